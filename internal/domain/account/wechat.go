package account

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/gateway/wechat"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/limit"
	"shangmen/internal/infra/peer"
)

// TicketLife is how long a WeChat user has to bind a phone, by the real clock.
const TicketLife = 15 * time.Minute

// A mini-program signs in at each launch, and a carrier puts many phones behind one address.
var wechatPerAddress = limit.Rate{Count: 120, Per: time.Minute}

// ErrPhoneNeeded asks a mini-program to show its phone button and try again.
var ErrPhoneNeeded = fault.Define(fault.Conflict, "phone_needed", "Share your phone number to finish signing in.")

// WeChatTicket vouches that WeChat knew a browser as a user who has no account yet.
type WeChatTicket string

// SignInByMiniProgram trades the code from wx.login for a session. With the code from
// the phone button, it first binds the user to that phone's customer, new or not.
func (s *Service) SignInByMiniProgram(ctx context.Context, code, phoneCode string, from peer.Address) (Session, error) {
	if err := s.takeWeChatTurn(ctx, from); err != nil {
		return Session{}, err
	}
	user, err := s.outside.WeChat.Login(ctx, code)
	if err != nil {
		return Session{}, err
	}
	if phoneCode == "" {
		return s.signInBound(ctx, user)
	}
	number, err := s.outside.WeChat.Phone(ctx, phoneCode)
	if refusal, ok := fault.From(err); ok && refusal.Field != "" {
		err = refusal.On("phone_code")
	}
	if err != nil {
		return Session{}, err
	}
	return s.admit(ctx)(db.WriteValue(ctx, s.db, func(tx *db.Tx) (Profile, error) {
		p, err := findOrCreate(ctx, tx, actor.Customer, number)
		if err != nil {
			return Profile{}, err
		}
		return p, bindWeChat(ctx, tx, p, user, 0)
	}))
}

// WeChatAuthorizeURL is where to send a browser that is inside WeChat.
func (s *Service) WeChatAuthorizeURL(redirect, state string) string {
	return s.outside.WeChat.AuthorizeURL(redirect, state)
}

// SignInByWeChatWeb trades the code that a browser brought back for a session or,
// if the user has yet to bind a phone, for a ticket to give to SignInByCode.
func (s *Service) SignInByWeChatWeb(ctx context.Context, code string, from peer.Address) (Session, WeChatTicket, error) {
	user, err := s.identifyBrowser(ctx, code, from)
	if err != nil {
		return Session{}, "", err
	}
	session, err := s.signInBound(ctx, user)
	if !errors.Is(err, ErrPhoneNeeded) {
		return session, "", err
	}
	ticket, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Issuer: user.AppID, Subject: user.OpenID, ExpiresAt: jwt.NewNumericDate(time.Now().Add(TicketLife)),
	}).SignedString(s.ticketKey())
	return Session{}, WeChatTicket(ticket), err
}

// LinkWeChatWeb binds the user behind a browser's code to someone who is signed in. That
// can sign a customer in later; a provider's binding is only for sending them messages.
// Phone is the LinkOf the browser's session.
func (s *Service) LinkWeChatWeb(ctx context.Context, who actor.Actor, phone LinkID, code string, from peer.Address) error {
	if err := who.Require(LinkRoles...); err != nil {
		return err
	}
	before, err := LoadProfile(ctx, s.db.Reader(), who.Account)
	if err != nil {
		return err
	}
	user, err := s.identifyBrowser(ctx, code, from)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		p, err := lockProfile(ctx, tx, who.Account)
		var link SignInLink
		if err == nil && phone != 0 {
			link, err = New(tx).getSignInLink(ctx, phone)
		}
		if err != nil {
			return err
		}
		if p.epoch != before.epoch || link.RevokedAt != 0 {
			return fault.ErrUnauthenticated // the session ended while WeChat was asked
		}
		return bindWeChat(ctx, tx, p, user, phone)
	})
}

// OpenID is how one WeChat app knows an account, or fault.ErrNotFound.
func OpenID(ctx context.Context, q db.Querier, account id.Account, appID string) (string, error) {
	return db.Found(New(q).getOpenID(ctx, getOpenIDParams{AccountID: account, AppID: appID}))
}

func (s *Service) takeWeChatTurn(ctx context.Context, from peer.Address) error {
	return s.outside.Limits.Take(ctx, "wechat:"+string(from), wechatPerAddress)
}

func (s *Service) identifyBrowser(ctx context.Context, code string, from peer.Address) (wechat.Identity, error) {
	if err := s.takeWeChatTurn(ctx, from); err != nil {
		return wechat.Identity{}, err
	}
	return s.outside.WeChat.WebLogin(ctx, code)
}

// signInBound continues the session of the phone that made the binding, if a link signed that
// phone in and it still stands. Revoking the phone would otherwise leave this session behind.
func (s *Service) signInBound(ctx context.Context, user wechat.Identity) (Session, error) {
	var p Profile
	var phone SignInLink
	// One moment, so that a binding which is being undone cannot yield a lasting session.
	err := s.db.Snapshot(ctx, func(q db.Querier) error {
		bound, err := db.Found(New(q).findWeChatUser(ctx, findWeChatUserParams{AppID: user.AppID, OpenID: user.OpenID}))
		if err == nil {
			p, err = LoadProfile(ctx, q, bound.AccountID)
		}
		if err != nil || bound.LinkID == 0 {
			return err
		}
		if phone, err = New(q).getSignInLink(ctx, bound.LinkID); errors.Is(err, sql.ErrNoRows) {
			return nil // it lapsed long ago
		}
		return err
	})
	switch {
	case errors.Is(err, fault.ErrNotFound):
		return Session{}, ErrPhoneNeeded.On("phone_code")
	case err == nil && p.FrozenAt == 0 && phone.live(s.db.Now()):
		return s.sign(p, phone.ID)
	}
	return s.admit(ctx)(p, err)
}

// bindWeChat replaces what either side was bound to in that app and role.
func bindWeChat(ctx context.Context, tx *db.Tx, p Profile, user wechat.Identity, phone LinkID) error {
	if p.FrozenAt != 0 {
		return ErrFrozen
	}
	q := New(tx)
	if err := TakeTurn(ctx, tx, p.Account); err != nil {
		return err
	}
	if err := q.deleteOpenID(ctx, deleteOpenIDParams{AccountID: p.Account, AppID: user.AppID}); err != nil {
		return err
	}
	return q.putWeChatUser(ctx, putWeChatUserParams{AppID: user.AppID, OpenID: user.OpenID, AccountID: p.Account, Role: p.Role, LinkID: phone})
}

func (s *Service) ticketKey() []byte { return s.keyed("wechat ticket") }

func (s *Service) readTicket(ticket WeChatTicket) (user wechat.Identity, good bool) {
	var signed jwt.RegisteredClaims
	err := parseSigned(string(ticket), s.ticketKey(), &signed)
	return wechat.Identity{AppID: signed.Issuer, OpenID: signed.Subject}, err == nil
}
