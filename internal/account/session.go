package account

import (
	"context"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/cache"
	"shangmen/internal/infra/db"
)

const (
	// SessionLife is how long a token lasts, by the real clock.
	SessionLife = 30 * 24 * time.Hour

	// recheckAfter bounds how long a token keeps lost rights on a node that missed the news.
	recheckAfter   = 3 * time.Second
	cachedSessions = 100_000
	maxTokenBytes  = 1024
)

// ErrFrozen refuses everything that a frozen account asks.
var ErrFrozen = fault.Define(fault.Forbidden, "account_frozen", "This account has been frozen. Please contact support.")

// Token is a signed JWT. It names only the account: rights are read from rows.
type Token string

// Session is the outcome of signing in.
type Session struct {
	Token   Token
	Expires time.Time
	Profile Profile
}

type claims struct {
	jwt.RegisteredClaims
	Epoch int64 `json:"epoch"`
}

// bearer is what a genuine token says.
type bearer struct {
	account id.Account
	epoch   int64
}

// rights is what an account's rows say.
type rights struct {
	who    actor.Actor
	epoch  int64
	frozen bool
}

// sessionCache keeps rights by account, so that one notice reaches all of its tokens.
type sessionCache struct {
	bearers cache.Cache[Token, bearer]
	rights  cache.Cache[id.Account, rights]
	load    func(context.Context, id.Account) (rights, error)
}

func newSessionCache(database *db.DB) sessionCache {
	c := sessionCache{
		bearers: cache.New[Token, bearer](cachedSessions, recheckAfter, nil),
		rights:  cache.New[id.Account, rights](cachedSessions, recheckAfter, nil),
		load: func(ctx context.Context, account id.Account) (rights, error) {
			// Other requests may be waiting on this one's read.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
			defer cancel()
			p, err := LoadProfile(ctx, database.Reader(), account)
			if p.DeletedAt != 0 { // a sign-in may have overtaken the deletion
				err = fault.ErrNotFound
			}
			return rights{who: p.Actor, epoch: p.epoch, frozen: p.FrozenAt != 0}, err
		},
	}
	Changed.Subscribe(database.Bus(), func(n Notice) { c.rights.Forget(n.Account) })
	return c
}

// Issue signs an account in. The caller must already know that it is the owner asking.
func (s *Service) Issue(ctx context.Context, account id.Account) (Token, error) {
	p, err := LoadProfile(ctx, s.db.Reader(), account)
	if err != nil {
		return "", err
	}
	session, err := s.sign(p)
	return session.Token, err
}

// admit starts a session from the very reading of the account that the proof was
// checked against, so that a password changed meanwhile ends it.
func (s *Service) admit(p Profile, err error) (Session, error) {
	if err != nil {
		return Session{}, err
	}
	if p.FrozenAt != 0 {
		return Session{}, ErrFrozen
	}
	return s.sign(p)
}

func (s *Service) sign(p Profile) (Session, error) {
	s.sessions.rights.Forget(p.Account)
	expires := jwt.NewNumericDate(time.Now().Add(SessionLife))
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{Subject: p.Account.String(), ExpiresAt: expires}, Epoch: p.epoch,
	}).SignedString(s.signingKey)
	return Session{Token: Token(signed), Expires: expires.Time, Profile: p}, err
}

// Authenticate finds who holds token, or refuses with fault.ErrUnauthenticated or ErrFrozen.
func (s *Service) Authenticate(ctx context.Context, token Token) (actor.Actor, error) {
	b, err := s.verify(token)
	if err != nil {
		return actor.Actor{}, fault.ErrUnauthenticated
	}
	current, err := s.sessions.rights.Load(ctx, b.account, s.sessions.load)
	if err == nil && current.epoch < b.epoch { // another node signed it after a change that this one missed
		s.sessions.rights.Forget(b.account)
		current, err = s.sessions.rights.Load(ctx, b.account, s.sessions.load)
	}
	switch {
	case errors.Is(err, fault.ErrNotFound), err == nil && current.epoch != b.epoch:
		return actor.Actor{}, fault.ErrUnauthenticated
	case err != nil:
		return actor.Actor{}, err
	case current.frozen:
		return actor.Actor{}, ErrFrozen
	}
	return current.who, nil
}

func (s *Service) verify(token Token) (bearer, error) {
	if b, ok := s.sessions.bearers.Get(token); ok {
		return b, nil
	}
	var signed claims
	if err := parseSigned(string(token), s.signingKey, &signed); err != nil {
		return bearer{}, err
	}
	account, err := id.Parse[id.Account](signed.Subject)
	if err != nil {
		return bearer{}, err
	}
	b := bearer{account: account, epoch: signed.Epoch}
	s.sessions.bearers.Set(token, b)
	return b, nil
}

func parseSigned(text string, key []byte, into jwt.Claims) error {
	if len(text) > maxTokenBytes {
		return jwt.ErrTokenMalformed
	}
	_, err := jwt.ParseWithClaims(text, into, func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired())
	return err
}

// endSessions also forgets the account's links and WeChat users, which would sign
// the same device straight back in.
func endSessions(ctx context.Context, tx *db.Tx, account id.Account) error {
	q := New(tx)
	if err := errors.Join(q.raiseSessionEpoch(ctx, account), q.deleteLinks(ctx, account), q.deleteOpenIDs(ctx, account)); err != nil {
		return err
	}
	return announce(ctx, tx, account)
}
