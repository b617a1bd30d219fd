package web_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"shangmen/internal/api"
	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/billing"
	"shangmen/internal/backoffice/payout"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/coupon"
	"shangmen/internal/domain/notify/robot"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/wecom/wecomfake"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/infra/upload"
	"shangmen/internal/web"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/dispatch/routing"
	"shangmen/internal/workflow/enrol"
	"shangmen/internal/workflow/roster"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// The rules are stated apart from the routes, so that none can appear or widen unread.
const rulesFile = "testdata/rules.txt"

var restate = flag.Bool("restate", false, "rewrite "+rulesFile+" from the routes, to be reviewed as a diff")

var everyRole = slices.Concat([]actor.Role{actor.Anonymous}, actor.SignedIn)

// door is a route of the API or of the pages.
type door struct {
	method, path string
	audience     page.Audience
	admits       func(actor.Role) bool
}

func (d door) String() string { return d.path + " " + d.method }

func (d door) rule() string {
	if d.admits(actor.Anonymous) {
		return "anyone"
	}
	return strings.Trim(fmt.Sprint(slices.DeleteFunc(append(slices.Clone(actor.SignedIn), actor.Client), func(r actor.Role) bool { return !d.admits(r) })), "[]")
}

type walk struct {
	*apptest.World
	url     string
	handler http.Handler
	doors   []door
	spec    struct {
		Paths map[string]map[string]struct {
			Parameters  []parameterName
			RequestBody struct {
				Content map[string]struct{ Schema schema }
			}
		}
		Components struct{ Schemas map[string]schema }
	}
}

type parameterName struct{ Name string }

type schema struct {
	Ref        string `json:"$ref"`
	Type       any
	Pattern    string
	Format     string
	Enum       []any
	Required   []string
	Properties map[string]schema
}

func newWalk(t *testing.T, config db.Config) *walk {
	w := &walk{World: apptest.Open(t, app.Config{DB: config, NoRateLimits: true})}
	calls, site, mux := api.New(w.App), web.New(w.App, web.Options{}), http.NewServeMux()
	mux.Handle("/", site)
	mux.Handle("/api/", calls)
	mux.Handle("/healthz", calls)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	w.url, w.handler = server.URL, mux
	for _, r := range calls.Routes() {
		w.doors = append(w.doors, door{method: r.Method, path: r.Path, admits: r.Rule.Admits})
	}
	for _, r := range site.Routes() {
		w.doors = append(w.doors, door{r.Method, r.Path, r.Audience, r.Rule.Admits})
	}
	slices.SortFunc(w.doors, func(a, b door) int { return strings.Compare(a.String(), b.String()) })
	_, spec := w.knock(actor.Actor{}, door{method: "GET"}, api.Prefix+"/openapi.json")
	w.Must(json.Unmarshal([]byte(spec), &w.spec))
	return w
}

// typed is what a caller might send, so that a request gets past validation to the question of whose record it is.
var typed = map[string]any{
	"name": "别人", "phone": "13900000009", "reason": "原因", "note": "备注", "text": "内容", "password": "a long password 9", "channel": "sandbox",
	"level": "vip", "area": "滨江区", "detail": "1 幢", "holder": "别人", "bank": "某银行", "number": "6222021234567890", "stars": 5,
	"amount_fen": 100, "price_fen": 100, "role": "support", "login": "someone", "city_id": "1", "lng": 120.15, "lat": 30.27,
	"visits": 10, "minutes": 30,
}

func (w *walk) sample(name string, s schema) any {
	if s.Ref != "" {
		s = w.spec.Components.Schemas[s.Ref[strings.LastIndex(s.Ref, "/")+1:]]
	}
	switch value, known := typed[name]; {
	case len(s.Enum) > 0:
		return s.Enum[0]
	case known:
		return value
	case s.Type == "object":
		object := map[string]any{}
		for _, field := range s.Required {
			object[field] = w.sample(field, s.Properties[field])
		}
		// These are optional only for some callers, or in place of another field.
		for _, field := range []string{"reason", "note", "amount_fen", "minutes"} {
			if optional, has := s.Properties[field]; has && len(optional.Enum) == 0 {
				object[field] = typed[field]
			}
		}
		return object
	case s.Format == "date-time":
		return "2027-03-05T12:00:00+08:00"
	default:
		return map[any]any{"string": "1", "integer": 1, "number": 1, "boolean": true, "array": []any{}}[s.Type]
	}
}

// knock sends one request. A page's way of saying 401 is to lead to its sign-in.
func (w *walk) knock(who actor.Actor, d door, path string) (status int, body string) {
	form := url.Values{}
	for name, value := range typed {
		form.Set(name, fmt.Sprint(value))
	}
	content, kind := []byte(form.Encode()), "application/x-www-form-urlencoded"
	if d.audience.Name == "" {
		content, kind = nil, "application/json"
		if described, has := w.spec.Paths[d.path][strings.ToLower(d.method)].RequestBody.Content[kind]; has {
			content, _ = json.Marshal(w.sample("", described.Schema))
		}
	}
	request, err := http.NewRequestWithContext(w.T.Context(), d.method, w.url+path, bytes.NewReader(content))
	w.Must(err)
	request.Header.Set("Content-Type", kind)
	if who.Account != 0 {
		token := w.Token(who)
		request.Header.Set("Authorization", "Bearer "+token)
		request.AddCookie(&http.Cookie{Name: d.audience.SessionCookie(), Value: token})
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	w.Must(err)
	defer response.Body.Close()
	if response.Header.Get("Content-Type") == "text/event-stream" {
		return response.StatusCode, ""
	}
	text, err := io.ReadAll(response.Body)
	w.Must(err)
	if d.audience.Name != "" && strings.HasPrefix(response.Header.Get("Location"), d.audience.SignInPath()) {
		return http.StatusUnauthorized, ""
	}
	return response.StatusCode, string(text)
}

func (w *walk) stated(t *testing.T) map[string]string {
	if *restate {
		var text strings.Builder
		for _, d := range w.doors {
			fmt.Fprintf(&text, "%s: %s\n", d, d.rule())
		}
		w.Must(os.WriteFile(rulesFile, []byte(text.String()), 0o644))
	}
	text, err := os.ReadFile(rulesFile)
	w.Must(err)
	rules := map[string]string{}
	for line := range strings.Lines(string(text)) {
		route, rule, _ := strings.Cut(strings.TrimSpace(line), ": ")
		rules[route] = rule
	}
	if len(rules) != len(w.doors) {
		t.Errorf("%s states %d rules for %d routes", rulesFile, len(rules), len(w.doors))
	}
	return rules
}

// people has one of each role, with staff limited to cities if any are given.
func (w *walk) people(cities ...id.City) map[actor.Role]actor.Actor {
	agency, _ := w.Agency("另一家", 0)
	people := map[actor.Role]actor.Actor{actor.Customer: w.Customer(0).Actor, actor.Worker: w.Worker("另一位", 0), actor.Agency: agency}
	for _, role := range actor.Staff {
		people[role] = w.Account(role, "员工")
		dbtest.Exec(w.T, w.DB, "UPDATE accounts SET staff_cities = $1 WHERE id = $2", db.List(cities), people[role].Account)
	}
	return people
}

var parameter = regexp.MustCompile(`[\w-]*/\{\w+\}`)

// fill puts records into a path by the word before each parameter, and reports whether it used any.
func fill(path string, records map[string]string) (filled string, owned bool) {
	return strings.TrimSuffix(parameter.ReplaceAllStringFunc(path, func(part string) string {
		kind, _, _ := strings.Cut(part, "/")
		if record, known := records[kind]; known {
			owned = true
			return kind + "/" + record
		}
		return kind + "/999"
	}), "{$}"), owned
}

const private = "私密"

// belongings makes a record of every kind that has an owner, once for a worker and once for an agency.
func (w *walk) belongings() (all []map[string]string) {
	ctx, customer := w.T.Context(), w.Customer(1)
	agency, member := w.Agency(private, 0)
	admin, rule := w.Account(actor.Admin, "管理员"), routing.Blank()
	rule.Name, rule.CityID = private, w.City.ID
	rule, err := w.Routing.Add(ctx, admin, rule)
	w.Must(err)
	campaign := w.Campaign(func(t *coupon.Terms) { t.Name, t.Cities, t.GrantOnly = private, []id.City{w.City.ID}, true })
	pack, series := w.BuyPack(customer, 2, 10, 90000), w.Weekly(customer, time.Monday, 10*60, 1, func(n *roster.NewSeries) { n.Notes = private })
	for _, provider := range []actor.Actor{w.Worker(private, 0), agency} {
		o := w.Book(customer, w.At("07:30"), 1)
		w.Grab(provider, o)
		complaint, err := w.Booking.Complain(ctx, customer.Actor, o, private, nil)
		w.Must(err)
		w.Done(w.Booking.Refund(ctx, w.Account(actor.Finance, "财务"), o, booking.Part{Amount: 100, Reason: private}, ""))
		var picture bytes.Buffer
		w.Must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
		photo, err := w.Uploads.Save(ctx, provider, upload.Identity, &picture)
		w.Must(err)
		number := map[actor.Role]string{actor.Worker: "11010519491231002X", actor.Agency: "91350100M000100Y43"}[provider.Role]
		certification, err := w.Enrol.Submit(ctx, provider, provider.Provider, enrol.Submission{LegalName: private, Number: number, Photos: []id.Upload{photo}})
		w.Must(err)
		w.Done(w.Enrol.SetBankAccount(ctx, provider, provider.Provider, enrol.NewBankAccount{Holder: private, Bank: private, Number: "6222020000000001"}))
		w.Done(w.Dispatch.Act(ctx, admin, dispatch.Move{Order: w.Book(w.Customer(1), w.At("15:00"), 1), Provider: provider.Provider, Reason: private}))
		leave, err := w.Roster.EnterLeave(ctx, provider, roster.TimeOff{Kind: "leave", From: w.On(5, "08:00"), Until: w.On(5, "12:00"), Note: private})
		w.Must(err)
		compensation, err := w.Booking.Compensate(ctx, admin, o, booking.Damage{Amount: 100, Reason: private}, "")
		w.Must(err)
		link, err := w.Accounts.IssueLink(ctx, admin, provider.Account, 1, "")
		w.Must(err)
		w.Devices.Note(ctx, provider, "a-phone-that-both-of-them-use")
		all = append(all, map[string]string{
			"offers": w.Offer(provider).Offer.String(), "rules": rule.ID.String(), "devices": fmt.Sprint(dbtest.Int(w.T, w.DB, "SELECT max(id) FROM devices")),
			"orders": o.String(), "jobs": o.String(), "pay": o.String(), "providers": provider.Provider.String(), "members": member.String(),
			"accounts": provider.Account.String(), "certifications": certification.ID.String(), "files": photo.String(), "pictures": photo.String(),
			"campaigns": campaign.String(), "addresses": customer.Address.String(), "customers": customer.Account.String(),
			"complaints": complaint.ID.String(), "refunds": fmt.Sprint(dbtest.Int(w.T, w.DB, "SELECT max(id) FROM refunds")),
			"inbox":  fmt.Sprint(dbtest.Int(w.T, w.DB, "SELECT max(id) FROM messages")),
			"series": series.ID.String(), "visits": series.FirstAt.In(time.UTC).Format(time.RFC3339), "leaves": leave.ID.String(), "time-off": leave.ID.String(),
			"regulars": series.ID.String(), "workers": provider.Provider.String(),
			"links": link.Link.String(), "sign-in-links": link.Link.String(),
			"packs": pack.String(), "pack-deals": fmt.Sprint(dbtest.Int(w.T, w.DB, "SELECT max(id) FROM pack_deals")), "compensations": compensation.ID.String(),
		})
	}
	for _, records := range all {
		payee, _ := id.Parse[id.Provider](records["providers"])
		w.Must(w.Pay.Adjust(ctx, admin, payee, payout.Adjustment{Amount: 100, Reason: private, Date: "2027-03-04"}, ""))
	}
	period, err := w.Pay.Close(ctx, admin, w.City.ID, "2027-03-04")
	w.Must(err)
	for _, records := range all {
		records["periods"], records["pay-periods"], records["cash"] = period.ID.String(), period.ID.String(), records["providers"]
		records["statements"] = fmt.Sprint(dbtest.Int(w.T, w.DB, "SELECT id FROM statements WHERE provider_id = "+records["providers"]))
	}
	saved := w.Estate(private+"区", private, nil)
	for _, records := range all {
		records["estates"] = saved.ID.String()
	}
	fee := w.Book(customer, w.At("18:00"), 1)
	w.Done(w.Booking.Cancel(ctx, admin, fee, booking.Cancellation{Reason: private, Fee: 100}))
	w.Done(w.Billing.SaveCompany(ctx, admin, customer.Account, billing.Company{Name: private, TaxNumber: "91350100M000100Y43"}))
	invoice, err := w.Billing.RequestInvoice(ctx, admin, billing.Request{
		Customer: customer.Account, Orders: []id.Order{fee}, Title: billing.Title{Buyer: billing.ToPerson, Name: private, Email: "a@example.com"},
	}, "")
	w.Must(err)
	w.AddCodes()
	claim, err := w.Booking.Claim(ctx, customer.Actor, w.Place(customer, w.At("19:00"), 1), payment.NewClaim{Channel: payment.WeChatCode, Note: private})
	w.Must(err)
	w.Sell(customer, w.At("20:00"), booking.Sale{Source: "美团"})
	remittance, err := w.Billing.Remit(ctx, admin, w.City.ID, billing.NewRemittance{Source: "美团", Amount: 100, Note: private}, "")
	w.Must(err)
	for _, records := range all {
		records["invoices"] = invoice.ID.String()
		records["claims"], records["payment-claims"], records["remittances"] = claim.ID.String(), claim.ID.String(), remittance.ID.String()
	}
	terms := robot.Usual()
	terms.Name, terms.City, terms.Address = private, w.City.ID, wecomfake.Start(w.T, w.Clock).AddRobot().Address
	group, err := w.Robots.Add(ctx, admin, terms)
	w.Must(err)
	all[0]["robots"] = group.ID.String()
	w.Book(w.Customer(1), w.At("10:00").Add(24*time.Hour), 1)
	w.Done(w.Dispatch.PlanDay(ctx, admin, w.City.ID, ""))
	return all
}

// contents is what a stranger must not be able to change.
func (w *walk) contents() (all string) {
	for _, table := range []string{"briefings", "campaigns", "coupons", "events", "journal", "providers", "members", "addresses", "estates", "certifications", "bank_accounts", "messages", "trades", "pay_links", "refunds", "complaints", "ratings", "offers", "routing_rules", "device_accounts", "dispatch_queue", "drafts", "leaves", "stances", "series", "visits", "pack_deals", "packs", "extras", "compensations", "earnings", "base_pay", "pay_periods", "statements", "companies", "receipts", "robots", "invoices", "sign_in_links"} {
		all += fmt.Sprintf("%q", w.Rows("SELECT * FROM "+table+" ORDER BY 1, 2, 3"))
	}
	return all
}

func TestEveryRouteAsEveryRoleAndAsAnotherOwner(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		w := newWalk(t, config)
		rules, people := w.stated(t), w.people()
		for _, d := range w.doors {
			rule, stated := rules[d.String()]
			if !stated || rule != d.rule() {
				t.Errorf("%s admits %q, and %s says %q", d, d.rule(), rulesFile, rule)
			}
			path, _ := fill(d.path, nil)
			for _, role := range everyRole {
				status, body := w.knock(people[role], d, path)
				admitted := rule == "anyone" || slices.Contains(strings.Fields(rule), string(role))
				if refused := status == http.StatusUnauthorized || status == http.StatusForbidden; status == http.StatusInternalServerError ||
					(!admitted && !refused) || (admitted && refused && !strings.Contains(d.path, "sign-")) {
					t.Errorf("%s as %q: %d %.150s", d, role, status, body)
				}
			}
		}

		belongings, strangers := w.belongings(), w.people(w.OtherCity("宁波").City.ID)
		before, tried := w.contents(), 0
		for _, d := range w.doors {
			earlier := tried
			for _, records := range belongings {
				if !d.admits(actor.Anonymous) {
					records = maps.Clone(records)
					records["cities"] = w.City.ID.String()
					if !d.admits(actor.Customer) {
						records["services"] = w.Service.String()
					}
				}
				path, owned := fill(d.path, records)
				for _, role := range slices.Sorted(maps.Keys(strangers)) {
					if !owned || !d.admits(role) {
						continue
					}
					tried++
					status, body := w.knock(strangers[role], d, path)
					// A form's refusal is shown on the page that it leads to.
					refused := status == http.StatusForbidden || status == http.StatusNotFound || (d.audience.Name != "" && d.method == "POST" && status != http.StatusOK)
					if !refused || strings.Contains(body, private) || strings.Contains(body, apptest.Door) {
						t.Errorf("%s as another %s: %d %.150s", d, role, status, body)
					}
				}
			}
			if tried == earlier {
				continue
			}
			if after := w.contents(); after != before {
				t.Errorf("%s let a stranger change something", d)
				before = after
			}
		}
		t.Logf("%d routes; %d requests for another's record", len(w.doors), tried)
	})
}
