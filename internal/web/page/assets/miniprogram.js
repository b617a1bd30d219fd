// Inside the mini-program, signing in, paying and locating are done by its native pages.
// With data-module="miniprogram", a form with data-order or data-pack pays there, and a button with
// data-challenge signs in there; with data-at-once it does so without being pressed.

export const inMiniProgram = navigator.userAgent.includes("miniProgram");

const DRAFT = "shangmen-draft";

// This is the call behind wx.miniProgram.navigateTo in WeChat's JSSDK, which the content
// policy keeps out. WeChat may inject the bridge after the page has loaded.
let wanted = null;
function flush() {
  if (!wanted || !window.WeixinJSBridge?.invoke) return;
  window.WeixinJSBridge.invoke("invokeMiniProgramAPI", { name: "navigateTo", arg: { url: wanted } }, () => {});
  wanted = null;
}
document.addEventListener("WeixinJSBridgeReady", flush);

function openNative(name, parameters) {
  const query = Object.entries(parameters).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
  wanted = `/pages/${name}/${name}?${query.join("&")}`;
  flush();
}

// On the document, since a live page redraws its form.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.matches('[data-module="miniprogram"]:is([data-order], [data-pack])')) return;
  if (!form.querySelector('[value="wechatpay"]')) return; // a demo's sandbox needs no cashier
  event.preventDefault();
  const { order, pack } = form.dataset;
  openNative("pay", pack ? { pack } : { order });
});

const login = document.querySelector('[data-module="miniprogram"][data-challenge]');
if (login) {
  const start = () => openNative("login", { challenge: login.dataset.challenge, next: login.dataset.next });
  login.addEventListener("click", start);
  if ("atOnce" in login.dataset) start();
}

// nativeLocator returns a function that asks for the position, in GCJ-02. The answer comes
// in the page's fragment. That may reload the page, so what was typed waits in storage.
export function nativeLocator(form, found) {
  const here = location.pathname + location.search;
  const fields = [...form.elements].filter((field) => field.matches("input:not([type=hidden]), select, textarea"));

  function receive() {
    const answer = new URLSearchParams(location.hash.slice(1));
    const draft = JSON.parse(sessionStorage.getItem(DRAFT));
    if (!answer.has("lng") || draft?.here !== here) return;
    sessionStorage.removeItem(DRAFT);
    history.replaceState(null, "", here);
    for (const field of fields) Object.assign(field, draft.typed[field.name]);
    found(answer.get("lng"), answer.get("lat"));
  }
  addEventListener("hashchange", receive);
  receive();

  return () => {
    const typed = Object.fromEntries(fields.map(({ name, value, checked }) => [name, { value, checked }]));
    sessionStorage.setItem(DRAFT, JSON.stringify({ here, typed }));
    openNative("locate", { back: here });
  };
}
