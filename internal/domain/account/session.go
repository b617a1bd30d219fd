package account

import (
	"context"
	"errors"
	"strings"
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
	// phoneTokenLife outlasts any phone. It is the link's row that ends such a session.
	phoneTokenLife = 20 * 365 * 24 * time.Hour
	// noteSessionEvery spares a write at each launch of the mini-program.
	noteSessionEvery = 24 * time.Hour

	// recheckAfter bounds how long a token keeps lost rights on a node that missed the news.
	recheckAfter   = 3 * time.Second
	rememberTokens = time.Hour
	cachedSessions = 100_000
	maxTokenBytes  = 1024
)

// ErrFrozen refuses everything that a frozen account asks.
var ErrFrozen = fault.Define(fault.Forbidden, "account_frozen", "This account has been frozen. Please contact support.")

// Token is a signed JWT. It names only the account, and any link that it came by: rights are read from rows.
type Token string

// Session is the outcome of signing in.
type Session struct {
	Token   Token
	Expires time.Time
	Profile Profile
}

type claims struct {
	jwt.RegisteredClaims
	Epoch int64  `json:"epoch"`
	Phone LinkID `json:"phone,omitzero"`
}

// bearer is what a genuine token says.
type bearer struct {
	account id.Account
	epoch   int64
	phone   LinkID
	expires time.Time
}

// sessionCache keeps rights by account, so that one notice reaches all of its tokens.
type sessionCache struct {
	bearers cache.Cache[Token, bearer]
	rights  cache.Cache[id.Account, rights]
	load    func(context.Context, id.Account) (rights, error)
	// phones has the sessions of links that were lately found to stand.
	phones    cache.Cache[LinkID, struct{}]
	loadPhone func(context.Context, LinkID) (struct{}, error)
}

func newSessionCache(database *db.DB) sessionCache {
	c := sessionCache{
		bearers: cache.New[Token, bearer](cachedSessions, rememberTokens, nil),
		rights:  cache.New[id.Account, rights](cachedSessions, recheckAfter, nil),
		load:    rightsReader(database),
		phones:  cache.New[LinkID, struct{}](cachedSessions, recheckAfter, nil),
		loadPhone: func(ctx context.Context, phone LinkID) (struct{}, error) {
			ctx, cancel := shared(ctx)
			defer cancel()
			return struct{}{}, checkPhone(ctx, database, phone)
		},
	}
	Changed.Subscribe(database.Bus(), func(n Notice) {
		c.rights.Forget(n.Account)
		c.phones.Forget(n.Phone)
	})
	return c
}

// shared is for a read that other requests may be waiting on.
func shared(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
}

// Issue signs an account in. The caller must already know that it is the owner asking.
func (s *Service) Issue(ctx context.Context, account id.Account) (Token, error) {
	p, err := LoadProfile(ctx, s.db.Reader(), account)
	if err != nil {
		return "", err
	}
	session, err := s.sign(p, 0)
	return session.Token, err
}

// admit starts a session from the very reading of the account that the proof was
// checked against, so that a password changed meanwhile ends it.
func (s *Service) admit(ctx context.Context) func(Profile, error) (Session, error) {
	return func(p Profile, err error) (Session, error) {
		if err != nil {
			return Session{}, err
		}
		if p.FrozenAt != 0 {
			return Session{}, ErrFrozen
		}
		if err := s.noteSession(ctx, p); err != nil {
			return Session{}, err
		}
		return s.sign(p, 0)
	}
}

// noteSession lets Roll tell who needs no link.
func (s *Service) noteSession(ctx context.Context, p Profile) error {
	until := s.db.Now().Add(SessionLife)
	if !p.Is(LinkRoles...) || p.sessionUntil.Add(noteSessionEvery) > until {
		return nil
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return New(tx).noteSession(ctx, noteSessionParams{ID: p.Account, SessionEpoch: p.epoch, SessionUntilAt: until})
	})
}

// sign makes the token of a session, which is that of a link unless phone is 0.
func (s *Service) sign(p Profile, phone LinkID) (Session, error) {
	s.sessions.rights.Forget(p.Account)
	now, life, tokenLife := time.Now().Truncate(time.Second), SessionLife, SessionLife
	if phone != 0 {
		life, tokenLife = PhoneLife, phoneTokenLife
	}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{Subject: p.Account.String(), ExpiresAt: jwt.NewNumericDate(now.Add(tokenLife))},
		Epoch:            p.epoch, Phone: phone,
	}).SignedString(s.signingKey)
	return Session{Token: Token(signed), Expires: now.Add(life), Profile: p}, err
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
	if err == nil && b.phone != 0 {
		_, err = s.sessions.phones.Load(ctx, b.phone, s.sessions.loadPhone)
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
	if b, ok := s.sessions.bearers.Get(token); ok && time.Now().Before(b.expires) {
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
	b := bearer{account: account, epoch: signed.Epoch, phone: signed.Phone, expires: signed.ExpiresAt.Time}
	s.sessions.bearers.Set(Token(strings.Clone(string(token))), b) // it is part of a header, which may be long
	return b, nil
}

var tokenParser = jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired())

func parseSigned(text string, key []byte, into jwt.Claims) error {
	if len(text) > maxTokenBytes {
		return jwt.ErrTokenMalformed
	}
	_, err := tokenParser.ParseWithClaims(text, into, func(*jwt.Token) (any, error) { return key, nil })
	return err
}

// endSessions also forgets the account's links and WeChat users, which would sign
// the same device straight back in.
func endSessions(ctx context.Context, tx *db.Tx, account id.Account) error {
	q := New(tx)
	if err := errors.Join(
		q.raiseSessionEpoch(ctx, account), q.deleteLinks(ctx, account), q.deleteOpenIDs(ctx, account),
		q.revokeSignInLinks(ctx, revokeSignInLinksParams{AccountID: account, RevokedAt: tx.Now}),
	); err != nil {
		return err
	}
	return announce(ctx, tx, account)
}
