package enrol_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/account"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/workflow/enrol"
)

const day = 24 * time.Hour

func linkFor(w *apptest.World, who actor.Actor) account.Handout {
	return must(w.Accounts.IssueLink(w.T.Context(), actor.Platform, who.Account, account.UsualLinkDays, ""))
}

func use(w *apptest.World, link account.Handout, secret account.ViewSecret) (account.Session, error) {
	return w.Accounts.SignInByLink(w.T.Context(), link.Key, secret, account.HandsetOf("Mozilla/5.0 (Linux; Android 13) MicroMessenger/8.0"))
}

func pass(w *apptest.World, d time.Duration) { w.Clock.AdvanceTo(w.Clock.Now().Add(d)) }

func TestALinkSignsInOnePhoneWhichLastsWhileItIsUsed(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, worker := t.Context(), w.Worker("阿姨", 0)
		link, idle := linkFor(w, worker), linkFor(w, worker)
		if stored := strings.Join(cells(w, "SELECT * FROM sign_in_links"), " ") + strings.Join(cells(w, "SELECT * FROM journal"), " "); strings.Contains(stored, string(link.Key)) {
			t.Error("the key is stored")
		}
		secrets, sessions := []account.ViewSecret{"a", "b", "c", "d"}, make([]account.Session, 4)
		errs := apptest.AtOnce(len(secrets), func(i int) (err error) {
			sessions[i], err = use(w, link, secrets[i])
			return err
		})
		winner := slices.Index(errs, nil)
		for i, err := range errs {
			if i != winner && !errors.Is(err, account.ErrLinkUsed) {
				t.Fatalf("a race gave %v", errs)
			}
		}
		w.Done(use(w, link, secrets[winner]))
		w.Refused(account.ErrLinkUsed)(use(w, link, ""))
		pass(w, account.RetryWithin)
		w.Refused(account.ErrLinkUsed)(use(w, link, secrets[winner]))

		// A fresh node has checked nothing lately.
		token := sessions[winner].Token
		for range 2 {
			pass(w, account.PhoneLife-day)
			if who, err := w.Node().Accounts.Authenticate(ctx, token); err != nil || who.Provider != worker.Provider {
				t.Fatalf("a phone in use is %+v: %v", who, err)
			}
		}
		access := must(w.Accounts.Access(ctx, actor.Platform, worker.Account))
		if len(access.Unused) != 0 || len(access.Phones) != 1 || access.Phones[0].SeenAt != w.Clock.Now() || access.Phones[0].System != account.Android {
			t.Errorf("staff see %+v", access)
		}
		w.Refused(account.ErrLinkLapsed)(use(w, idle, ""))
		pass(w, account.PhoneLife)
		w.Refused(fault.ErrUnauthenticated)(w.Node().Accounts.Authenticate(ctx, token))
	})
}

func TestRevokingOnePhoneOrAll(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, worker, dispatcher := t.Context(), w.Worker("阿姨", 0), w.Account(actor.Dispatcher, "调度")
		first, unused, spare := linkFor(w, worker), linkFor(w, worker), linkFor(w, worker)
		lost, kept := must(use(w, first, "a")).Token, must(use(w, linkFor(w, worker), "")).Token
		w.Done(w.Accounts.Authenticate(ctx, lost))
		if err := w.Accounts.RevokeLink(ctx, dispatcher, w.Worker("别人", 0).Account, first.Link); !errors.Is(err, fault.ErrNotFound) {
			t.Errorf("revoking under another account gave %v", err)
		}
		for _, link := range []account.LinkID{first.Link, first.Link, unused.Link} {
			w.Must(w.Accounts.RevokeLink(ctx, dispatcher, worker.Account, link))
		}
		w.Refused(fault.ErrUnauthenticated)(w.Accounts.Authenticate(ctx, lost))
		w.Refused(account.ErrLinkUsed)(use(w, first, "a"))
		w.Refused(account.ErrLinkVoid)(use(w, unused, ""))
		w.Done(w.Accounts.Authenticate(ctx, kept))
		if n := dbtest.Int(t, w.DB, "SELECT count(*) FROM journal WHERE action LIKE 'account.revoke%'"); n != 2 {
			t.Errorf("the journal has %d revocations", n)
		}

		w.Done(w.Accounts.Freeze(ctx, dispatcher, worker.Account, "核查"))
		w.Refused(account.ErrFrozen)(use(w, spare, ""))
		w.Done(w.Accounts.Unfreeze(ctx, dispatcher, worker.Account, "没事"))
		w.Refused(account.ErrLinkVoid)(use(w, spare, ""))
		w.Refused(fault.ErrUnauthenticated)(w.Accounts.Authenticate(ctx, kept))

		t.Log("only the newest five links are kept")
		oldest := linkFor(w, worker)
		for range 5 {
			linkFor(w, worker)
		}
		w.Refused(account.ErrLinkVoid)(use(w, oldest, ""))
	})
}

func TestWhoMayLetWhomIn(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, other, admin, support := t.Context(), w.OtherCity("宁波"), w.Account(actor.Admin, "店长"), w.Account(actor.Support, "客服")
		support.Cities = []id.City{w.City.ID}
		worker, paid, frozen, customer, roaming := w.Worker("阿姨", 0), w.Worker("有卡", 0), w.Worker("冻结", 0), w.Customer(1), other.Customer(1)
		w.Done(w.Enrol.SetBankAccount(ctx, paid, paid.Provider, enrol.NewBankAccount{Holder: "有卡", Bank: "某银行", Number: card}))
		w.Done(w.Accounts.Freeze(ctx, admin, frozen.Account, "核查"))
		dbtest.Exec(t, w.DB, "UPDATE addresses SET account_id = $1 WHERE id = $2", roaming.Account, w.Customer(1).Address)
		want := map[id.Account]*fault.Error{
			worker.Account: nil, customer.Account: nil, paid.Account: account.ErrNoLinkForPaid, frozen.Account: account.ErrNoLinkForFrozen,
			roaming.Account: account.ErrOtherCitiesToo, other.Worker("外地", 0).Account: fault.ErrForbidden, admin.Account: fault.ErrForbidden, 7: fault.ErrNotFound,
		}
		people := []id.Account{worker.Account, customer.Account}
		for person := range want {
			people = append(people, person)
		}
		sheet, reloaded := must(w.Accounts.IssueLinks(ctx, support, people, 3, "once")), must(w.Accounts.IssueLinks(ctx, support, people, 3, "once"))
		for i, h := range sheet {
			if h.Refusal != want[h.Owner.Account] || (h.Key == "") != (h.Refusal != nil) || h.Key != reloaded[i].Key || (h.Refusal == fault.ErrForbidden && h.Owner.Name != "") {
				t.Errorf("got %+v, and then %+v", h, reloaded[i])
			}
		}
		if n := dbtest.Int(t, w.DB, "SELECT count(*) FROM journal WHERE action = 'account.issue_link' AND city_id = "+w.City.ID.String()); n != 2 || len(sheet) != len(want) {
			t.Errorf("the journal has %d links for %d people", n, len(sheet))
		}
		w.Done(w.Accounts.IssueLink(ctx, admin, paid.Account, 1, ""))
		w.Refused(account.ErrNoLinkForStaff)(w.Accounts.IssueLink(ctx, admin, support.Account, 1, ""))
		w.Refused(fault.ErrForbidden)(w.Accounts.IssueLink(ctx, w.Account(actor.Finance, "财务"), worker.Account, 1, ""))
		w.Refused(fault.ErrOutOfRange.On("days"))(w.Accounts.IssueLink(ctx, admin, worker.Account, account.MaxLinkDays+1, ""))

		t.Log("a link lasts only while its maker could make it again")
		soonPaid := w.Worker("新来的", 0)
		spare := must(w.Accounts.IssueLink(ctx, support, soonPaid.Account, 30, ""))
		w.Done(w.Enrol.SetBankAccount(ctx, soonPaid, soonPaid.Provider, enrol.NewBankAccount{Holder: "新来的", Bank: "某银行", Number: card}))
		w.Refused(account.ErrLinkVoid)(use(w, spare, ""))
		if listed := must(w.Accounts.Access(ctx, admin, soonPaid.Account)).Unused; len(listed) > 0 {
			t.Errorf("staff still see %+v", listed)
		}
		demoted := w.Account(actor.Support, "调岗的")
		spare = must(w.Accounts.IssueLink(ctx, demoted, worker.Account, 30, ""))
		w.Done(w.Accounts.EditStaff(ctx, admin, demoted.Account, account.StaffDetails{Name: "调岗的", Login: "moved", Role: actor.Dispatcher}))
		w.Refused(account.ErrLinkVoid)(use(w, spare, ""))

		t.Log("whoever leaves takes no links along")
		session := must(use(w, sheet[0], ""))
		w.Refused(account.ErrLinkSpent)(w.Accounts.IssueLink(ctx, support, worker.Account, 3, "once"))
		w.Done(w.Accounts.Freeze(ctx, admin, support.Account, "离职"))
		w.Refused(account.ErrLinkVoid)(use(w, sheet[1], ""))
		w.Done(w.Accounts.Authenticate(ctx, session.Token))

		w.Write(func(ctx context.Context, tx *db.Tx) error { return account.Forget(ctx, tx, customer.Account) })
		w.Refused(account.ErrDeleted)(w.Accounts.IssueLink(ctx, admin, customer.Account, 1, ""))
		if dbtest.Int(t, w.DB, "SELECT count(*) FROM sign_in_links WHERE account_id = $1", customer.Account) != 0 {
			t.Error("a deleted customer's links are kept")
		}
	})
}

func TestTheRollShowsWhoIsNotSignedInYet(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, support := t.Context(), w.Account(actor.Support, "客服")
		support.Cities = []id.City{w.City.ID}
		in, waiting := w.Worker("扫码", 0), w.Worker("有卡", 0)
		w.Worker("没卡", 0)
		w.OtherCity("宁波").Worker("外地", 0)
		byPassword := must(w.Enrol.Add(ctx, support, w.City.ID, "worker", enrol.Recruit{Name: "密码", Phone: "13900000001"}, "correct horse"))
		w.Done(w.Accounts.SignInProvider(ctx, actor.Worker, byPassword.Phone, "correct horse", ""))
		w.Done(use(w, linkFor(w, in), ""))
		linkFor(w, waiting)
		expect := func(want map[account.Standing]string) {
			t.Helper()
			for standing, names := range want {
				var got []string
				for _, e := range must(w.Accounts.Roll(ctx, support, account.RollQuery{Role: actor.Worker, Standing: standing}, paging.Request{})).Items {
					if got = append(got, e.Name); e.Standing != standing && standing != account.NotSignedIn {
						t.Errorf("%s is listed as %s", e.Name, standing)
					}
				}
				if strings.Join(got, " ") != names {
					t.Errorf("%s: %v, want %s", standing, got, names)
				}
			}
		}
		expect(map[account.Standing]string{account.SignedIn: "扫码 密码", account.LinkUnused: "有卡", account.NoLink: "没卡", account.NotSignedIn: "有卡 没卡"})
		w.Done(w.Accounts.SignOut(ctx, support, byPassword.Account))
		pass(w, account.UsualLinkDays*day)
		expect(map[account.Standing]string{account.SignedIn: "扫码", account.NoLink: "有卡 没卡 密码"})
	})
}

func BenchmarkAuthenticate(b *testing.B) {
	w := apptest.New(b)
	worker := w.Worker("阿姨", 0)
	for name, token := range map[string]account.Token{"password": account.Token(w.Token(worker)), "link": must(use(w, linkFor(w, worker), "")).Token} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(w.Accounts.Authenticate(b.Context(), token))
			}
		})
	}
}
