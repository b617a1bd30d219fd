const { Refusal, callAsCustomer } = require("../../lib/api.js");
const { errand } = require("../../lib/errand.js");
const { parameter, restartAt } = require("../../lib/view.js");

const WAY = { channel: "wechatpay", scene: "mini_program" };

async function showCashier({ timeStamp, nonceStr, package: prepay, signType, paySign }) {
  try {
    await wx.requestPayment({ timeStamp, nonceStr, package: prepay, signType, paySign });
  } catch (failure) {
    if (!/cancel/.test(failure.errMsg)) throw new Refusal("支付没有完成。重试不会重复扣款。");
  }
}

// billOf is what the query asks to pay for: its path in the API, and its page.
function billOf(query) {
  const pack = encodeURIComponent(parameter(query, "pack"));
  if (pack) return { path: `/packs/${pack}`, page: `/me/packs/${pack}` };
  const order = `/orders/${encodeURIComponent(parameter(query, "order"))}`;
  return { path: order, page: order };
}

// The cashier's word is not passed on: the bill's page asks WeChat Pay itself.
async function pay(query, phoneCode) {
  const { path, page } = billOf(query);
  const { payment } = await callAsCustomer("POST", `${path}/payments`, WAY, phoneCode);
  if (payment) await showCashier(payment.jsapi); // there is none if nothing is owed
  await restartAt(page);
}

Page(errand("正在发起支付…", pay));
