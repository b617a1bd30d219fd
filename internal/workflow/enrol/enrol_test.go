package enrol_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/infra/upload"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/enrol"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const identity, card = "11010519491231002X", "6222021234567890123"

func join(w *apptest.World, name string) actor.Actor {
	w.T.Helper()
	who := w.Account(actor.Worker, "")
	p, err := w.Enrol.Join(w.T.Context(), who, w.City.ID, name)
	w.Must(err)
	who.Provider, who.City = p.ID, p.City
	return who
}

func documents(w *apptest.World, who actor.Actor) enrol.Submission {
	w.T.Helper()
	var picture bytes.Buffer
	w.Must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	photo, err := w.Uploads.Save(w.T.Context(), who, upload.Identity, &picture)
	w.Must(err)
	return enrol.Submission{LegalName: "甲", Number: strings.ToLower(identity), Photos: []id.Upload{photo}}
}

func submit(w *apptest.World, who actor.Actor) id.Certification {
	w.T.Helper()
	entry, err := w.Enrol.Submit(w.T.Context(), who, who.Provider, documents(w, who))
	w.Must(err)
	return entry.ID
}

// expect checks that the hall, the profile and the staff's filter all agree.
func expect(w *apptest.World, who actor.Actor, blocked fit.Reason, readiness provider.Readiness) {
	w.T.Helper()
	ctx := w.T.Context()
	if hall, err := w.Dispatch.Hall(ctx, who, dispatch.HallQuery{}); err != nil || hall.Blocked != blocked {
		w.T.Fatalf("the hall is blocked by %q, %v; want %q", hall.Blocked, err, blocked)
	}
	for _, asked := range provider.Readinesses {
		found, err := w.Enrol.Search(ctx, actor.Platform, 0, provider.Filter{Readiness: asked}, paging.Request{})
		w.Must(err)
		at := slices.IndexFunc(found.Items, func(p provider.Profile) bool { return p.ID == who.Provider })
		if (at >= 0) != (asked == readiness) || (at >= 0 && found.Items[at].Readiness(w.Clock.Now()) != asked) {
			w.T.Fatalf("searching for %s gave %+v; the provider is %s", asked, found.Items, readiness)
		}
	}
}

func refusedFor(reason fit.Reason) *fault.Error {
	return dispatch.ErrNotEligible.With("reason", string(reason))
}

func TestEachStepIsEnforcedUntilItIsDone(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, support, o := t.Context(), w.Account(actor.Support, "审核"), w.Book(w.Customer(0), w.At("15:00"), 1)
		w.Refused(refusedFor(dispatch.NoCity))(w.Dispatch.Grab(ctx, w.Account(actor.Worker, ""), o))
		who := join(w, "甲")
		blocked := func(reason fit.Reason, readiness provider.Readiness) {
			t.Helper()
			expect(w, who, reason, readiness)
			w.Refused(refusedFor(reason))(w.Dispatch.Grab(ctx, who, o))
		}
		edit := func(terms enrol.Terms) { w.Done(w.Enrol.Edit(ctx, who, who.Provider, enrol.Edit{Terms: terms})) }
		blocked(fit.NotCertified, provider.Uncertified)
		first := submit(w, who)
		blocked(fit.NotCertified, provider.InReview)
		w.Refused(provider.ErrPending)(w.Enrol.Submit(ctx, who, who.Provider, documents(w, who)))
		w.Refused(fault.ErrRequired.On("reason"))(nil, w.Enrol.Reject(ctx, support, first, " "))
		w.Must(w.Enrol.Reject(ctx, support, first, "照片模糊"))
		blocked(fit.NotCertified, provider.Uncertified)
		w.Must(w.Enrol.Approve(ctx, support, submit(w, who), ""))
		blocked(fit.LacksSkill, provider.Incomplete)
		edit(enrol.Terms{Skills: &[]id.Item{w.Item}})
		blocked(fit.NoArea, provider.Incomplete)
		edit(enrol.Terms{Home: &apptest.Centre, Radius: new(geo.Km(5))})
		blocked(fit.NotAccepting, provider.Paused)
		edit(enrol.Terms{Accepting: new(true)})
		expect(w, who, fit.Fits, provider.Ready)

		w.Done(w.Accounts.Freeze(ctx, actor.Platform, who.Account, "投诉"))
		blocked(fit.Frozen, provider.Frozen)
		w.Done(w.Accounts.Unfreeze(ctx, actor.Platform, who.Account, "已查清"))
		w.Must(w.Enrol.Revoke(ctx, support, who.Provider, "证件不符"))
		blocked(fit.NotCertified, provider.Uncertified)
		w.Refused(fault.ErrForbidden)(nil, w.Enrol.Certify(ctx, who, who.Provider, "本人", ""))
		w.Must(w.Enrol.Certify(ctx, support, who.Provider, "当面核验", ""))
		w.Grab(who, o)

		history, err := w.Enrol.History(ctx, who, who.Provider)
		var got []string
		for _, entry := range history {
			got = append(got, string(entry.Status)+entry.Reason+entry.Reviewer)
		}
		if want := []string{"approved当面核验", "revoked证件不符", "approved", "rejected照片模糊"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("the history is %v, %v", got, err)
		}
	})
}

func TestACertificateEndsAtMidnightAndARenewalDoesNotInterruptIt(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, who, c := t.Context(), w.Worker("甲", 0), w.Customer(0)
		w.Refused(enrol.ErrBadExpiry.On("valid_through"))(nil, w.Enrol.Certify(ctx, actor.Platform, who.Provider, "核验", "2027-03-04"))
		w.Must(w.Enrol.Certify(ctx, actor.Platform, who.Provider, "核验", "2027-03-05"))
		w.Must(w.Enrol.Reject(ctx, actor.Platform, submit(w, who), "模糊"))
		expect(w, who, fit.Fits, provider.Ready)
		late := w.Book(c, w.At("23:00"), 2)
		w.Refused(refusedFor(fit.PastExpiry))(w.Dispatch.Grab(ctx, who, late))
		last := w.Book(c, w.At("23:00"), 1)
		w.Grab(who, last)
		w.Serve(who, last)
		w.Expect(late, order.Closed)
		expect(w, who, fit.Expired, provider.Expired)
		renewal := submit(w, who)
		expect(w, who, fit.Expired, provider.InReview)
		w.Must(w.Enrol.Approve(ctx, actor.Platform, renewal, "2028-03-05"))
		submit(w, who)
		expect(w, who, fit.Fits, provider.Ready)
	})
}

func TestTheClaimRefusesWhatAStaleBoardWouldAllow(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		revoked, frozen, o := w.Worker("甲", 0), w.Worker("乙", 0), w.Book(w.Customer(0), w.At("10:00"), 1)
		expect(w, revoked, fit.Fits, provider.Ready)
		unheard := w.Node()
		w.Must(unheard.Enrol.Revoke(t.Context(), actor.Platform, revoked.Provider, "不符"))
		w.Done(unheard.Accounts.Freeze(t.Context(), actor.Platform, frozen.Account, "投诉"))
		w.Refused(refusedFor(fit.NotCertified))(w.Dispatch.Grab(t.Context(), revoked, o))
		w.Refused(refusedFor(fit.Frozen))(w.Dispatch.Grab(t.Context(), frozen, o))
		w.Advance(w.At("09:00"))
		w.Expect(o, order.Dispatching)
	})
}

func TestRacesHaveOneOutcome(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, who, joined := t.Context(), w.Account(actor.Worker, ""), make([]id.Provider, 6)
		w.Must(errors.Join(apptest.AtOnce(len(joined), func(i int) error {
			p, err := w.Enrol.Join(ctx, who, w.City.ID, "甲")
			joined[i] = p.ID
			return err
		})...))
		if joined = slices.Compact(joined); len(joined) != 1 {
			t.Fatalf("one account became %v", joined)
		}
		who.Provider, who.City = joined[0], w.City.ID
		entry := submit(w, who)
		outcomes := apptest.AtOnce(6, func(i int) error {
			if i%2 == 0 {
				return w.Enrol.Approve(ctx, actor.Platform, entry, "")
			}
			return w.Enrol.Reject(ctx, actor.Platform, entry, "模糊")
		})
		winner := slices.Index(outcomes, nil)
		for _, err := range slices.Delete(outcomes, winner, winner+1) {
			w.Refused(provider.ErrReviewed)(nil, err)
		}
		if p, err := w.Enrol.Get(ctx, who, who.Provider); err != nil || p.Uncertified != (winner%2 == 1) || p.Pending != 0 {
			t.Errorf("after reviewer %d won: %+v, %v", winner, p, err)
		}
	})
}

func TestNoTableHoldsAClearNumber(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, who, admin := t.Context(), join(w, "甲"), w.Account(actor.Admin, "管理")
		entry := submit(w, who)
		w.Done(w.Enrol.SetBankAccount(ctx, admin, who.Provider, enrol.NewBankAccount{Holder: "甲", Bank: "某银行", Number: "6222 0212 3456 7890 123"}))
		w.Must(w.Enrol.Reject(ctx, admin, entry, "号码 "+identity+" 与照片不符"))
		number, err := w.Enrol.RevealNumber(ctx, admin, entry)
		paidTo, bankErr := w.Enrol.RevealBankNumber(ctx, admin, who.Provider)
		if number != identity || paidTo != card {
			t.Fatalf("revealed %q, %v and %q, %v", number, err, paidTo, bankErr)
		}
		for _, action := range []journal.Action{"certification.reveal", "bank_account.reveal", "certification.reject", "bank_account.set"} {
			if found, err := journal.Search(ctx, w.DB.Reader(), admin, journal.Query{Action: action}, paging.Request{}); err != nil || len(found.Items) != 1 {
				t.Errorf("the journal has %v of %s, %v", found.Items, action, err)
			}
		}
		tables := "SELECT name FROM sqlite_master WHERE type = 'table'"
		if strings.HasPrefix(w.Config.DB.URL, "postgres") {
			tables = "SELECT CAST(table_name AS TEXT) FROM information_schema.tables WHERE table_schema = current_schema()"
		}
		var all []string
		for _, table := range cells(w, tables) {
			all = append(all, cells(w, "SELECT * FROM "+table)...)
		}
		dump := strings.ToUpper(strings.Join(all, "\n"))
		if !strings.Contains(dump, "**** 002X") || strings.Contains(dump, identity[:14]) || strings.Contains(dump, card[:12]) || strings.Contains(dump, "6222 0212") {
			t.Errorf("the database holds %s", dump)
		}
	})
}

func cells(w *apptest.World, query string) []string { return slices.Concat(w.Rows(query)...) }

func TestAReviewerIsWarnedOfASharedNumberWithinTheirCities(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		support, near := w.Account(actor.Support, "审核"), join(w, "乙")
		support.Cities = []id.City{w.City.ID}
		submit(w, near)
		far := submit(w, join(w.OtherCity("宁波"), "丙"))
		c, err := w.Enrol.Case(t.Context(), support, submit(w, join(w, "甲")))
		if err != nil || len(c.Sharers) != 2 || !slices.Contains(c.Sharers, provider.Sharer{}) ||
			!slices.Contains(c.Sharers, provider.Sharer{CityID: near.City, ID: near.Provider, Name: "乙"}) {
			t.Errorf("the sharers are %+v, %v", c.Sharers, err)
		}
		w.Refused(fault.ErrForbidden)(w.Enrol.RevealNumber(t.Context(), support, far))
		first, err := w.Enrol.Queue(t.Context(), support, 0, paging.Request{Limit: 1})
		w.Must(err)
		if rest, err := w.Enrol.Queue(t.Context(), support, 0, paging.Request{Cursor: first.Next}); err != nil || len(rest.Items) != 1 || rest.Items[0].ID == first.Items[0].ID {
			t.Errorf("the queue goes on with %+v, %v", rest, err)
		}
	})
}

func TestSavingAWorkerTwiceChangesNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, elsewhere := t.Context(), w.OtherCity("宁波")
		save := func(in *apptest.World, r enrol.Recruit) (enrol.Saved, error) {
			return db.WriteValue(ctx, w.DB, func(tx *db.Tx) (enrol.Saved, error) { return enrol.SaveWorker(ctx, tx, actor.Platform, in.City, r) })
		}
		bare := enrol.Recruit{Name: "甲", Phone: "+86 139 0000 0001"}
		full := enrol.Recruit{Name: "甲", Phone: "13900000001", Certified: true, Terms: enrol.Terms{
			ExternalID: new("W-1"), Home: &apptest.Centre, Skills: &[]id.Item{w.Item, w.Item}, Hours: new(fit.Daily(480, 1080)), Accepting: new(true),
		}}
		for i, r := range []enrol.Recruit{bare, bare, full, full, bare} {
			if got, err := save(w, r); err != nil || got.Created != (i == 0) || got.Changed != (i == 0 || i == 2) {
				t.Fatalf("save %d gave %+v, %v", i, got, err)
			}
		}
		p, err := enrol.FindWorker(ctx, w.DB.Reader(), w.City.ID, bare.Phone)
		if err != nil || p.Readiness(w.Clock.Now()) != provider.Ready || p.ExternalID != "W-1" {
			t.Fatalf("got %+v, %v", p, err)
		}
		w.Refused(enrol.ErrOtherCity.On("phone").With("city", "杭州"))(save(elsewhere, bare))
		w.Refused(account.ErrPhoneTaken.On("phone"))(w.Enrol.Add(ctx, actor.Platform, w.City.ID, provider.Worker, bare, ""))
		w.Refused(enrol.ErrFarFromCity.On("lng"))(w.Enrol.Edit(ctx, actor.Platform, p.ID, enrol.Edit{Terms: enrol.Terms{Home: &geo.Point{}}}))
		w.Refused(fault.ErrUnknown.On("skills"))(w.Enrol.Edit(ctx, actor.Platform, p.ID, enrol.Edit{Terms: enrol.Terms{Skills: &[]id.Item{1}}}))
		w.Must(w.Enrol.Revoke(ctx, actor.Platform, p.ID, "不符"))
		w.Refused(enrol.ErrLapsed.On("certified"))(save(w, full))
	})
}

func TestACityCanChangeUntilSomethingIsHandedIn(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		who, elsewhere := join(w, "甲"), w.OtherCity("宁波")
		token := account.Token(w.Token(who))
		w.Done(w.Accounts.Authenticate(t.Context(), token))
		w.Done(w.Enrol.Move(t.Context(), who, who.Provider, elsewhere.City.ID))
		who, err := w.Accounts.Authenticate(t.Context(), token)
		if err != nil || who.City != elsewhere.City.ID {
			t.Fatalf("the session is %+v, %v", who, err)
		}
		submit(w, who)
		w.Refused(enrol.ErrSettled.On("city_id"))(w.Enrol.Move(t.Context(), who, who.Provider, w.City.ID))
	})
}

func TestAMemberLeavesOnlyAfterTheirJobsAndPastCrewsKeepTheName(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, c := t.Context(), w.Customer(0)
		agency, member := w.Agency("甲", 0)
		done, next := w.Book(c, w.At("08:00"), 1), w.Book(c, w.At("08:00").Add(24*time.Hour), 1)
		w.Grab(agency, done)
		w.Grab(agency, next)
		w.Done(w.Booking.Staff(ctx, agency, done, member))
		w.Refused(provider.ErrMemberBusy.With("orders", done.String()))(nil, w.Enrol.RemoveMember(ctx, agency, agency.Provider, member))
		w.Serve(agency, done)
		w.Must(w.Enrol.RemoveMember(ctx, agency, agency.Provider, member))
		w.Refused(fault.ErrUnknown.On("member_id"))(w.Booking.Staff(ctx, agency, next, member))
		if past, err := w.Orders.Get(ctx, agency, done); err != nil || !strings.Contains(fmt.Sprint(past.Crew), "测试员工") {
			t.Errorf("the crew is %+v, %v", past.Crew, err)
		}
	})
}
