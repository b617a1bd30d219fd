package coupon

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/batch"
	"shangmen/internal/infra/db"
)

// claimsPerBatch keeps one transaction from holding up other writers.
const claimsPerBatch = 200

// sale is one node's gate for a campaign. Claims queue here, and go to the database a
// batch at a time. Nothing is reserved outside a transaction, so no stock can be stranded.
type sale struct {
	// winners is set once the campaign has sold out: every claimant, sorted.
	winners atomic.Pointer[[]id.Account]
	queue   *batch.Queue[*claim]
}

type claim struct {
	customer id.Account
	won      Held
	refusal  error
}

// Claim gives a customer their one coupon of a campaign, and returns once that is committed.
func (s *Service) Claim(ctx context.Context, who actor.Actor, wanted id.Campaign) (Held, error) {
	if err := who.Require(actor.Customer); err != nil {
		return Held{}, err
	}
	c, err := s.cached(ctx, wanted)
	if err == nil {
		err = c.requireOnSale(s.db.Now())
	}
	if err != nil {
		return Held{}, err
	}
	gate, err := s.sales.Load(ctx, wanted, func(context.Context, id.Campaign) (*sale, error) { return s.openSale(wanted), nil })
	if err == nil {
		err = gate.refusal(who.Account)
	}
	if err != nil {
		return Held{}, err
	}
	mine := &claim{customer: who.Account}
	if err := gate.queue.Do(ctx, mine); err != nil {
		return Held{}, err
	}
	return mine.won, mine.refusal
}

func (c Campaign) requireOnSale(now clock.Instant) error {
	if c.GrantOnly {
		return fault.ErrNotFound
	}
	return c.requireRunning(now)
}

// refusal answers for a campaign that has sold out, and is otherwise nil.
func (g *sale) refusal(customer id.Account) error {
	winners := g.winners.Load()
	if winners == nil {
		return nil
	}
	if _, won := slices.BinarySearch(*winners, customer); won {
		return ErrAlreadyClaimed
	}
	return ErrSoldOut
}

func (s *Service) openSale(campaign id.Campaign) *sale {
	gate := &sale{}
	gate.queue = batch.New(1, claimsPerBatch, func(ctx context.Context, claims []*claim) error {
		if hopeful := s.sift(ctx, campaign, gate, claims); len(hopeful) > 0 {
			s.sell(ctx, campaign, gate, hopeful)
		}
		return nil
	})
	return gate
}

// sift answers the claims that need no database, and returns the others.
func (s *Service) sift(ctx context.Context, campaign id.Campaign, gate *sale, claims []*claim) (hopeful []*claim) {
	var unrefused []*claim
	var names []string
	for _, c := range claims {
		if c.refusal = gate.refusal(c.customer); c.refusal == nil {
			unrefused, names = append(unrefused, c), append(names, c.customer.String())
		}
	}
	for i, repeats := range s.claimants.Has(ctx, campaign.String(), names) {
		if c := unrefused[i]; repeats {
			c.refusal = ErrAlreadyClaimed
		} else {
			hopeful = append(hopeful, c)
		}
	}
	return hopeful
}

// sell answers every claim, and teaches the gate what the database said.
func (s *Service) sell(ctx context.Context, campaign id.Campaign, gate *sale, claims []*claim) {
	after, err := db.WriteValue(ctx, s.db, func(tx *db.Tx) (Campaign, error) { return issueClaims(ctx, tx, campaign, claims) })
	var claimants []string
	for _, c := range claims {
		if err != nil {
			c.won, c.refusal = Held{}, err
		} else if !errors.Is(c.refusal, ErrSoldOut) {
			claimants = append(claimants, c.customer.String())
		}
	}
	s.claimants.Add(ctx, campaign.String(), claimants)
	if after.SoldOut() {
		// If this fails, the next batch asks the database and tries again.
		if winners, err := New(s.db.Reader()).listClaimants(ctx, campaign); err == nil {
			gate.winners.Store(&winners)
		}
	}
}
