package account

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/gateway/aliyunsms"
	"shangmen/internal/gateway/aliyunsms/smsfake"
	"shangmen/internal/gateway/wechat"
	"shangmen/internal/gateway/wechat/wechatfake"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/limit"
	"shangmen/internal/infra/peer"
)

const (
	aPhone    = "13800000001"
	aPassword = "correct horse"
)

// lobby is a node with text messages, WeChat and a clock to move.
type lobby struct {
	*Service
	t      *testing.T
	config db.Config
	clock  *clock.Manual
	sms    *smsfake.Server
	wechat *wechatfake.Server
}

func inEachLobby(t *testing.T, test func(t *testing.T, l lobby)) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		l := lobby{t: t, clock: clock.NewManual(clock.At(time.Date(2027, 3, 5, 0, 0, 0, 0, time.UTC))), sms: smsfake.Start(t), wechat: wechatfake.Start(t)}
		l.config = config
		l.config.Clock = l.clock
		log := slog.New(slog.DiscardHandler)
		l.Service = must(NewService(t.Context(), dbtest.Open(t, l.config), Outside{
			Limits: limit.NewLocal(), SMS: must(aliyunsms.New(l.sms.Config(), log)), WeChat: must(wechat.New(l.wechat.Config(), log)),
		}))
		test(t, l)
	})
}

func (l lobby) wait(d time.Duration) { l.clock.AdvanceTo(l.clock.Now().Add(d)) }

// proof sends a code, late enough to be within the phone's quota.
func (l lobby) proof(purpose CodePurpose, role actor.Role, phone string) Proof {
	l.t.Helper()
	l.wait(3 * time.Hour)
	l.gives(nil, l.SendCode(l.t.Context(), CodeRequest{Purpose: purpose, Role: role, Phone: phone}))
	return Proof{Phone: phone, Code: l.sms.LastCode(phone)}
}

func (l lobby) gives(want, got error) {
	l.t.Helper()
	if !errors.Is(got, want) {
		l.t.Errorf("got %v, want %v", got, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func mistyped(p Proof) Proof {
	p.Code = string('0'+(p.Code[0]-'0'+1)%10) + p.Code[1:]
	return p
}

// race runs n attempts at once, and counts those that end in want.
func race(n int, want error, attempt func(i int) error) int {
	var running sync.WaitGroup
	var count atomic.Int32
	for i := range n {
		running.Go(func() {
			if errors.Is(attempt(i), want) {
				count.Add(1)
			}
		})
	}
	running.Wait()
	return int(count.Load())
}

func TestACodeWorksOnceForItsOwnPhoneAndPurpose(t *testing.T) {
	inEachLobby(t, func(t *testing.T, l lobby) {
		ctx, proof := t.Context(), l.proof(ToSignIn, actor.Worker, aPhone)
		var digest string
		l.gives(nil, l.db.Reader().QueryRowContext(ctx, "SELECT digest FROM sms_codes").Scan(&digest))
		if !sixDigits.MatchString(proof.Code) || len(digest) != 64 {
			t.Errorf("the code %q is stored as %q", proof.Code, digest)
		}
		l.gives(ErrCodeExpired, errorOf(l.SignInByCode(ctx, actor.Customer, proof, "")))
		l.gives(ErrCodeExpired, errorOf(l.ResetPassword(ctx, actor.Worker, proof, aPassword)))
		l.gives(ErrCodeExpired, errorOf(l.SignInByCode(ctx, actor.Worker, Proof{Phone: "13800000002", Code: proof.Code}, "")))
		l.gives(fault.ErrNotAChoice, errorOf(l.SignInByCode(ctx, actor.Admin, proof, "")))
		l.wait(CodeLife - time.Millisecond)
		if won := race(8, nil, func(int) error { return errorOf(l.SignInByCode(ctx, actor.Worker, proof, "")) }); won != 1 {
			t.Errorf("one code signed in %d times", won)
		}

		first := must(FindByPhone(ctx, l.db.Reader(), actor.Worker, aPhone))
		proof = l.proof(ToSignIn, actor.Worker, aPhone)
		proof.Phone = "+86 138 0000 0001"
		if who := must(l.Authenticate(ctx, must(l.SignInByCode(ctx, actor.Worker, proof, "")).Token)); who.Account != first || who.Provider != 0 {
			t.Errorf("the second visit is %+v", who)
		}
		proof = l.proof(ToSignIn, actor.Worker, aPhone)
		l.wait(CodeLife)
		l.gives(ErrCodeExpired, errorOf(l.SignInByCode(ctx, actor.Worker, proof, "")))
	})
}

func TestACodeAllowsFiveGuessesEvenAtOnce(t *testing.T) {
	inEachLobby(t, func(t *testing.T, l lobby) {
		for _, c := range []struct {
			guesses, judged int
			then            error
		}{{4, 4, nil}, {25, 5, ErrCodeExpired}} {
			proof := l.proof(ToSignIn, actor.Customer, aPhone)
			judged := race(c.guesses, ErrWrongCode, func(int) error { return errorOf(l.SignInByCode(t.Context(), actor.Customer, mistyped(proof), "")) })
			if judged != c.judged {
				t.Errorf("%d of %d guesses were judged", judged, c.guesses)
			}
			l.gives(c.then, errorOf(l.SignInByCode(t.Context(), actor.Customer, proof, "")))
		}
	})
}

func TestCodesAreLimitedByPhoneAndByAddress(t *testing.T) {
	inEachLobby(t, func(t *testing.T, l lobby) {
		send := func(phone string, from peer.Address) error {
			return l.SendCode(t.Context(), CodeRequest{Purpose: ToSignIn, Role: actor.Customer, Phone: phone, From: from})
		}
		l.sms.Refuse("isv.AMOUNT_NOT_ENOUGH")
		l.gives(aliyunsms.ErrNeedsAttention, send(aPhone, "a"))
		l.sms.Refuse("")
		if sent := race(6, nil, func(int) error { return send(aPhone, "a") }); sent != 1 || len(l.sms.Messages()) != 1 {
			t.Errorf("%d of six requests at once were sent", sent)
		}
		l.wait(time.Minute)
		l.gives(nil, send(aPhone, "a"))

		for i := range codesPerAddress.Count {
			l.gives(nil, send(fmt.Sprintf("139%08d", i), "b"))
		}
		l.gives(limit.ErrLimited, send("13700000000", "b"))
		l.gives(nil, send("13700000000", "c"))

		l.outside.SMS = nil
		l.gives(ErrNoSMS, send("13600000000", "c"))
	})
}

func TestAPhoneIsRefusedExactlyWhenAliyunWouldRefuseIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var now clock.Instant
		var sent []clock.Instant
		for _, gap := range rapid.SliceOfN(rapid.SampledFrom([]time.Duration{0, 59 * time.Second, time.Minute, 20 * time.Minute, 5 * time.Hour}), 30, 80).Draw(t, "gaps") {
			now = now.Add(gap)
			allowed := func(at clock.Instant) bool {
				within := func(span time.Duration) (n int) {
					for _, before := range sent {
						if at.Sub(before) < span {
							n++
						}
					}
					return n
				}
				return within(time.Minute) < 1 && within(time.Hour) < 5 && within(24*time.Hour) < 10
			}
			wait := waitForTurn(sent, now)
			if !allowed(now.Add(wait)) || (wait > 0 && allowed(now.Add(wait)-1)) {
				t.Fatalf("told to wait %s at %d, after %v", wait, now, sent)
			}
			if wait == 0 {
				sent = append(sent, now)
			}
		}
	})
}

func TestAnAgencysPassword(t *testing.T) {
	inEachLobby(t, func(t *testing.T, l lobby) {
		ctx, longest := t.Context(), strings.Repeat("密", 24)
		signIn := func(phone, password string) error {
			return errorOf(l.SignInProvider(ctx, actor.Agency, phone, password, "a"))
		}
		l.gives(ErrNotRegistered, errorOf(l.ResetPassword(ctx, actor.Agency, l.proof(ToResetPassword, actor.Agency, aPhone), aPassword)))

		proof := l.proof(ToRegister, actor.Agency, aPhone)
		l.gives(ErrPasswordShort, errorOf(l.RegisterAgency(ctx, proof, "家政", "七个字的密码啊")))
		l.gives(ErrPasswordLong, errorOf(l.RegisterAgency(ctx, proof, "家政", longest+"a")))
		first := must(l.RegisterAgency(ctx, proof, "家政", longest))
		l.gives(nil, signIn(aPhone, longest))
		l.gives(ErrPasswordLong, signIn(aPhone, longest+"a"))
		if wrong, unknown := signIn(aPhone, aPassword), signIn("13800000002", aPassword); !errors.Is(wrong, ErrBadCredentials) || wrong.Error() != unknown.Error() {
			t.Errorf("a wrong password gives %v, and an unknown account %v", wrong, unknown)
		}

		who := must(l.Authenticate(ctx, first.Token))
		l.gives(ErrWrongPassword, errorOf(l.ChangePassword(ctx, who, "not this one", aPassword, "a")))
		second := must(l.ChangePassword(ctx, who, longest, aPassword, "a"))
		l.gives(fault.ErrUnauthenticated, errorOf(l.Authenticate(ctx, first.Token)))
		l.gives(nil, errorOf(l.Authenticate(ctx, second.Token)))

		must(l.ResetPassword(ctx, actor.Agency, l.proof(ToResetPassword, actor.Agency, aPhone), "a third one"))
		l.gives(fault.ErrUnauthenticated, errorOf(l.Authenticate(ctx, second.Token)))
		l.gives(ErrBadCredentials, signIn(aPhone, aPassword))
		l.gives(nil, signIn(aPhone, "a third one"))
	})
}

func TestPasswordGuessesAreLimitedByAccountAndByAddress(t *testing.T) {
	inEachLobby(t, func(t *testing.T, l lobby) {
		ctx := t.Context()
		for i := range guessesPerAccount.Count {
			l.gives(ErrBadCredentials, errorOf(l.SignInStaff(ctx, "nobody", aPassword, peer.Address(fmt.Sprint(i)))))
		}
		l.gives(limit.ErrLimited, errorOf(l.SignInStaff(ctx, " NOBODY ", aPassword, "new")))
		for range guessesPerAddress.Count {
			l.gives(nil, l.takeGuess(ctx, "busy"))
		}
		l.gives(limit.ErrLimited, errorOf(l.SignInStaff(ctx, "another", aPassword, "busy")))
		l.gives(limit.ErrLimited, errorOf(l.SignInByCode(ctx, actor.Worker, Proof{Phone: aPhone, Code: "123456", From: "busy"}, "")))
	})
}

func TestBothWeChatAppsLeadToThePhonesOneCustomer(t *testing.T) {
	inEachLobby(t, func(t *testing.T, l lobby) {
		ctx := t.Context()
		launch := func(phoneCode string) (Session, error) {
			return l.SignInByMiniProgram(ctx, l.wechat.LoginCode("in-mini", ""), phoneCode, "a")
		}
		l.gives(ErrPhoneNeeded, errorOf(launch("")))
		l.gives(wechat.ErrBadCode, errorOf(launch("stale")))
		customer := must(launch(l.wechat.PhoneCode(aPhone))).Profile

		none, ticket, err := l.SignInByWeChatWeb(ctx, l.wechat.WebCode("in-web", ""), "a")
		if err != nil || none.Token != "" {
			t.Fatalf("an unbound user got %+v: %v", none, err)
		}
		l.gives(fault.ErrUnauthenticated, errorOf(l.Authenticate(ctx, Token(ticket))))
		bound := must(l.SignInByCode(ctx, actor.Customer, l.proof(ToSignIn, actor.Customer, aPhone), ticket))
		back, _, err := l.SignInByWeChatWeb(ctx, l.wechat.WebCode("in-web", ""), "a")
		l.gives(nil, err)
		for _, session := range []Session{must(launch("")), bound, back} {
			if session.Profile.Account != customer.Account {
				t.Errorf("signed in as %+v", session.Profile)
			}
		}

		l.gives(nil, l.LinkWeChatWeb(ctx, customer.Actor, 0, l.wechat.WebCode("relinked", ""), "a"))
		for app, want := range map[string]string{wechatfake.MiniProgramID: "in-mini", wechatfake.WebID: "relinked"} {
			if got := must(OpenID(ctx, l.db.Reader(), customer.Account, app)); got != want {
				t.Errorf("%s knows them as %q", app, got)
			}
		}
		must(l.Freeze(ctx, actor.Platform, customer.Account, "test"))
		l.gives(ErrFrozen, errorOf(launch("")))
		l.gives(nil, l.SignOutEverywhere(ctx, customer.Actor))
		l.gives(ErrPhoneNeeded, errorOf(launch("")))
	})
}

func TestRevokingAPhoneEndsTheSessionsThatItsWeChatStarted(t *testing.T) {
	inEachLobby(t, func(t *testing.T, l lobby) {
		ctx := t.Context()
		byCode := must(l.SignInByCode(ctx, actor.Customer, l.proof(ToSignIn, actor.Customer, aPhone), ""))
		customer := byCode.Profile.Actor
		bindPhone := func() Session {
			link := must(l.IssueLink(ctx, actor.Platform, customer.Account, UsualLinkDays, ""))
			phone := must(l.SignInByLink(ctx, link.Key, "", Handset{InWeChat: true}))
			l.gives(nil, l.LinkWeChatWeb(ctx, customer, l.LinkOf(phone.Token), l.wechat.WebCode("in-web", ""), "a"))
			return phone
		}
		throughWeChat := func() Token {
			session, _, err := l.SignInByWeChatWeb(ctx, l.wechat.WebCode("in-web", ""), "a")
			l.gives(nil, cmp.Or(err, errorOf(l.Authenticate(ctx, session.Token))))
			return session.Token
		}

		// Someone who only signed out can come back.
		l.gives(nil, l.EndPhone(ctx, bindPhone().Token))
		throughWeChat()

		lost := bindPhone()
		again := throughWeChat()
		l.gives(nil, l.RevokeLink(ctx, actor.Platform, customer.Account, l.LinkOf(lost.Token)))
		l.gives(fault.ErrUnauthenticated, errorOf(l.Authenticate(ctx, again)))
		l.gives(fault.ErrUnauthenticated, l.LinkWeChatWeb(ctx, customer, l.LinkOf(lost.Token), l.wechat.WebCode("in-web", ""), "a"))
		l.gives(nil, errorOf(l.Authenticate(ctx, byCode.Token)))
	})
}
