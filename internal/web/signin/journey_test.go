package signin_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/domain/account"
	"shangmen/internal/gateway/wechat/wechatfake"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/web/browsertest"
)

func TestFromTheSetUpLinkToAFrozenWorker(t *testing.T) {
	f := newFirm(t)
	b := browsertest.Open(t, f.URL, browsertest.Desk)
	shows := func(name string, texts ...string) {
		t.Helper()
		b.See("main", texts...)
		b.Screenshot("accounts-" + name)
	}
	b.Visit("/")
	shows("unclaimed", "还没有管理员")
	setUp := must(f.Accounts.SetUpLink(t.Context(), actor.Platform)).URL("")
	b.Visit(setUp)
	b.Fill("#field-name", "测试店长")
	b.Fill("#field-login", "boss")
	b.Fill("#field-password", "short")
	b.Follow("#save")
	shows("set-up", "至少 8 个字符")
	b.Fill("#field-password", password)
	b.Follow("#save")
	b.See(".user", "测试店长")
	b.Visit(setUp)
	shows("used-link", "已经用过")

	b.Visit("/console/staff/new")
	b.Fill("#field-name", "测试客服")
	b.Fill("#field-login", "13700000001")
	b.Click("[name=role][value=support]")
	b.Click("[name=city_ids]")
	shows("member", "杭州")
	b.Follow("#save")
	shows("link", "只显示这一次")
	invitation := strings.TrimPrefix(browsertest.Eval[string](b, `document.getElementById("link").value`), f.URL)
	b.Follow("#done")
	shows("staff", "测试客服", "待设置密码", "杭州")

	t.Log("a worker and an agency join")
	b.Resize(browsertest.Phone)
	b.Visit("/worker/jobs")
	shows("worker-sign-in", "服务人员登录")
	b.Fill("#field-phone", phone)
	b.Follow("#send")
	b.Follow("#send")
	shows("worker-code", phone, "60")
	b.Fill("#field-code", f.sms.LastCode(phone))
	b.Follow("#sign-in")
	b.Wait(`location.pathname === "/worker/profile"`)
	b.Visit("/worker/security")
	b.Fill("#field-password", password)
	b.Follow("#save")
	shows("worker-security", "密码已保存", "当前密码")
	b.Resize(browsertest.Desk)
	f.Advance(f.Clock.Now().Add(time.Minute))
	b.Visit("/agency")
	shows("agency-sign-in", "忘记密码")
	b.Follow("#register")
	b.Fill("#field-phone", phone)
	b.Follow("#send")
	b.Fill("#field-code", f.sms.LastCode(phone))
	b.Fill("#field-name", "测试家政公司")
	b.Fill("#field-password", password)
	shows("register", "验证码已发送")
	b.Follow("#sign-in")
	b.Wait(`location.pathname === "/agency/profile"`)

	t.Log("the administrator freezes the worker, who is told")
	b.Visit("/console/accounts?phone=" + phone)
	shows("find", "服务人员", "测试家政公司")
	b.Visit("/console/accounts/" + must(account.FindByPhone(t.Context(), f.DB.Reader(), actor.Worker, phone)).String())
	b.Fill("#field-reason", "证件存疑")
	b.Confirm("#freeze")
	shows("account", "账号已冻结", "证件存疑")
	b.Visit("/console/audit-log")
	shows("log", "冻结账号", "证件存疑", "客服 · 杭州")
	b.Visit("/console/audit-log?first_day=2027-03-06")
	shows("log-empty", "没有符合条件")
	b.Visit("/worker")
	shows("frozen", "已被冻结")

	t.Log("the colleague takes up the invitation, and later comes back to where they were going")
	b.Visit(invitation)
	b.Fill("#field-password", password)
	b.Follow("#save")
	b.Follow("#security")
	shows("security", "13700000001")
	b.Confirm("#sign-out-everywhere")
	shows("staff-sign-in", "已退出所有设备")
	b.Visit("/console/accounts")
	b.Fill("#field-login", "13700000001")
	b.Fill("#field-password", password)
	b.Follow("#sign-in")
	shows("find-empty", "按手机号查找")
}

// Only a browser enforces form-action, which a redirect to WeChat after a form would break.
func TestABrowserReachesWeChatAfterAForm(t *testing.T) {
	f := newFirm(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("User-Agent", inWeChat)
		f.Site.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	b := browsertest.Open(t, site.URL, browsertest.Phone)
	b.Visit("/sign-in?manual=1&next=/security")
	b.Screenshot("accounts-customer-sign-in")
	b.Fill("#field-phone", phone)
	b.Follow("#send")
	b.Wait(`document.activeElement.id === "field-code"`)
	b.Fill("#field-code", f.sms.LastCode(phone))
	b.Click("#sign-in")
	testenv.Eventually(t, "the customer is linked", func() bool {
		customer, _ := account.FindByPhone(t.Context(), f.DB.Reader(), actor.Customer, phone)
		openID, _ := account.OpenID(t.Context(), f.DB.Reader(), customer, wechatfake.WebID)
		return openID == "visitor"
	})
}
