package account

import (
	"context"
	"errors"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
)

// RetryWithin is how long the browser that used a link may use it again, in case the answer was lost.
const RetryWithin = 10 * time.Minute

// Refusals of a sign-in link.
var (
	ErrLinkUsed   = fault.Define(fault.Invalid, "sign_in_link_used", "This link has been used already.")
	ErrLinkLapsed = fault.Define(fault.Invalid, "sign_in_link_expired", "This link has expired.")
	ErrLinkVoid   = fault.Define(fault.Invalid, "sign_in_link_void", "This link was revoked, or is incomplete.")
)

var actionUseLink = journal.Define("account.use_link")

type signInLink struct{}

// LinkID names a sign-in link, and the session that it starts.
type LinkID = id.Of[signInLink]

func (l SignInLink) live(now clock.Instant) bool { return l.RevokedAt == 0 && now < l.ExpiresAt }

func (l SignInLink) unused(now clock.Instant) bool { return l.live(now) && l.UsedAt == 0 }

// check refuses a link that the browser which holds secret cannot use.
func (l SignInLink) check(secret ViewSecret, now clock.Instant) error {
	retried := secret != "" && l.Taker == string(secret.Challenge()) && l.live(now) && now.Sub(l.UsedAt) < RetryWithin
	switch {
	case l.unused(now), retried:
		return nil
	case l.UsedAt != 0:
		return ErrLinkUsed
	case l.RevokedAt != 0:
		return ErrLinkVoid
	default:
		return ErrLinkLapsed
	}
}

// openLink also returns the owner of a link that it refuses, if the key is known.
func openLink(ctx context.Context, q db.Querier, key LinkKey, secret ViewSecret, now clock.Instant) (SignInLink, Profile, error) {
	link, err := db.Found(New(q).findSignInLink(ctx, key.digest()))
	if errors.Is(err, fault.ErrNotFound) {
		err = ErrLinkVoid
	}
	if err != nil {
		return link, Profile{}, err
	}
	owner, err := LoadProfile(ctx, q, link.AccountID)
	if err == nil {
		err = link.check(secret, now)
	}
	if err == nil && owner.FrozenAt != 0 {
		err = ErrFrozen
	}
	if err == nil && link.UsedAt == 0 {
		err = checkIssuer(ctx, q, link)
	}
	return link, owner, err
}

// checkIssuer voids a link that its maker could no longer make, as once its owner has a bank account.
func checkIssuer(ctx context.Context, q db.Querier, link SignInLink) error {
	if link.IssuerID == 0 {
		return nil
	}
	issuer, err := LoadProfile(ctx, q, link.IssuerID)
	if err != nil {
		return err
	}
	h, _, err := vet(ctx, q, issuer.Actor, link.AccountID)
	if err == nil && (h.Refusal != nil || issuer.RequireStaff(LinkIssuers...) != nil) {
		return ErrLinkVoid
	}
	return err
}

// RecheckLinks revokes the unused links, to or by an account, that a change has made void, so that staff see who needs another.
func RecheckLinks(ctx context.Context, tx *db.Tx, account id.Account) error {
	links, err := New(tx).listUnusedLinks(ctx, listUnusedLinksParams{AccountID: account, Now: tx.Now})
	for i := 0; err == nil && i < len(links); i++ {
		if err = checkIssuer(ctx, tx, links[i]); errors.Is(err, ErrLinkVoid) {
			err = revoke(ctx, tx, links[i].AccountID, links[i].ID)
		}
	}
	return err
}

// PeekAtLink says which a sign-in link is and whose, without using it up. One that no longer works
// comes with its refusal, and with only the Actor of its owner.
func (s *Service) PeekAtLink(ctx context.Context, key LinkKey, secret ViewSecret) (LinkID, Profile, error) {
	link, owner, err := openLink(ctx, s.db.Reader(), key, secret, s.db.Now())
	if err != nil {
		owner = Profile{Actor: owner.Actor}
	}
	return link.ID, owner, err
}

// SignInByLink uses up a link, and starts a session that lasts while it is used. The secret may be empty.
func (s *Service) SignInByLink(ctx context.Context, key LinkKey, secret ViewSecret, on Handset) (Session, error) {
	_, peeked, err := s.PeekAtLink(ctx, key, secret)
	if err != nil {
		return Session{}, err
	}
	var link SignInLink
	var owner Profile
	err = s.db.Write(ctx, func(tx *db.Tx) (err error) {
		if err := New(tx).lockAccount(ctx, peeked.Account); err != nil {
			return err
		}
		if link, owner, err = openLink(ctx, tx, key, secret, tx.Now); err != nil || link.UsedAt != 0 {
			return err
		}
		return useLink(ctx, tx, link.ID, owner, secret, on)
	})
	if err != nil {
		return Session{}, err
	}
	return s.sign(owner, link.ID)
}

func useLink(ctx context.Context, tx *db.Tx, link LinkID, owner Profile, secret ViewSecret, on Handset) error {
	if err := New(tx).useSignInLink(ctx, useSignInLinkParams{
		ID: link, UsedAt: tx.Now, ExpiresAt: tx.Now.Add(PhoneLife), Taker: string(secret.Challenge()), System: on.System, InWechat: on.InWeChat,
	}); err != nil {
		return err
	}
	if err := trimAccess(ctx, tx, owner.Account); err != nil {
		return err
	}
	city, err := reach(ctx, tx, actor.Platform, owner)
	if err != nil {
		return err
	}
	return actionUseLink.RecordAnyone(ctx, tx, owner.Actor, journal.Deed{City: city, Subject: int64(owner.Account), Person: owner.Account, Detail: string(on.System)})
}

// PhoneTail is the last four digits of the phone: enough for its owner to know it, on a card that others see.
func (p Profile) PhoneTail() string { return p.Phone[max(0, len(p.Phone)-4):] }
