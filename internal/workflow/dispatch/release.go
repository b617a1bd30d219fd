package dispatch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/db"
)

const (
	// breathingRoom keeps an order whose job is taken back from being closed under the dispatcher's hands.
	breathingRoom = time.Hour
	// giveBacksWithin is how far back give-backs count towards a penalty.
	giveBacksWithin = 30 * 24 * time.Hour
)

// ErrPastCutOff refuses a change that only staff can now make.
var ErrPastCutOff = fault.Define(fault.Conflict, "past_cut_off", "This could be done until {{.until}}. Please contact us.")

// CutOff is the last moment at which a customer may reschedule, or a provider give the job back.
func CutOff(s order.State, city catalog.City) clock.Instant {
	return s.StartAt().Add(-city.Settings.CutOffMinutes.Duration())
}

// CheckCutOff refuses once that has passed.
func CheckCutOff(s order.State, city catalog.City, now clock.Instant) error {
	if until := CutOff(s, city); now > until {
		return ErrPastCutOff.With("until", until.In(city.Zone).Format(clock.Layout))
	}
	return nil
}

// Vacate takes a locked order's live job off every calendar that has it. The caller applies the event that ends it.
func Vacate(ctx context.Context, tx *db.Tx, s *order.State) error {
	for _, p := range slices.Sorted(slices.Values(s.Providers())) {
		locked, err := provider.Lock(ctx, tx, provider.Ref{City: s.CityID, ID: p})
		if err == nil {
			err = locked.Unbook(ctx, tx, s.Job.ID, s.Job.EndAt)
		}
		if err != nil {
			return err
		}
		if p == s.Job.ProviderID {
			s.Job.EndedVersion = locked.Version
		}
	}
	return nil
}

// takeBack cancels a job that has not started, and leaves its order waiting with nothing in motion. It tells nobody.
// The trail puts it down to from, who in a crew may not be its lead.
func (t *turn) takeBack(ctx context.Context, from id.Provider, cause order.Cause, note string) (err error) {
	if err := Vacate(ctx, t.tx, &t.State); err != nil {
		return err
	}
	job := t.Job
	t.had, t.wait.Asked.TakenBack = t.State, true
	t.Job.EndCause, t.OpenUntilAt = cause, reopenedUntil(t.Order, t.tx.Now)
	if t.State, err = order.Apply(ctx, t.tx, t.State, order.Change{Action: order.GiveBack, Who: t.who, Cause: cause, Note: note}); err != nil {
		return err
	}
	t.wait.BonusFen = job.BonusFen
	if t.wait.Asked.Declined, err = New(t.tx).listDecliners(ctx, listDeclinersParams{CityID: t.CityID, OrderID: t.ID}); err != nil {
		return err
	}
	if _, err := t.route(ctx); err != nil {
		return err
	}
	detail := StepDetail{From: from}
	if cause != order.ByStaff {
		detail.Cause = cause
	}
	return t.step(ctx, Pulled, note, detail)
}

// reopenedUntil is how long an order stays open if its job is taken back now.
func reopenedUntil(o order.Order, now clock.Instant) clock.Instant {
	if until := now.Add(breathingRoom); until > o.LatestAt {
		return max(o.OpenUntilAt, until)
	}
	return o.OpenUntilAt
}

// replace takes the job from a provider who will not be coming, and has the engine look for another at once.
func (t *turn) replace(ctx context.Context, gone id.Provider, cause order.Cause, note string) error {
	had := t.State
	if err := t.takeBack(ctx, gone, cause, note); err != nil {
		return err
	}
	if len(had.Shares) > 0 {
		if replaced, err := t.replaceInCrew(ctx, had, gone); err != nil || replaced {
			return cmp.Or(err, t.tellLosers(ctx, had, notify.Released, t.Providers()), t.spareCall(ctx, gone, cause))
		}
	}
	t.wait.Asked.Hurry = true
	t.release()
	if err := cmp.Or(t.tellOfLoss(ctx, had, notify.Released, nil), t.spareCall(ctx, gone, cause)); err != nil {
		return err
	}
	if err := t.holdAgain(ctx); err != nil {
		return err
	}
	return t.save(ctx)
}

// stopHurrying follows an attempt that found no replacement. The desk hears of it, and the engine tries again at the usual time.
func (t *turn) stopHurrying(ctx context.Context) error {
	t.wait.Asked.Hurry, t.wait.AttemptAt = false, max(t.wait.AttemptAt, t.wait.PoolAt)
	if t.wait.Mode == catalog.Manual {
		return t.toDesk(ctx, ByRule)
	}
	return t.toDesk(ctx, Uncovered)
}

// GiveBack has a provider return a job, until the cut-off. They are never given that order again.
func (s *Service) GiveBack(ctx context.Context, who actor.Actor, wanted id.Order, excuse Excuse, note string) error {
	note = strings.TrimSpace(note)
	err := cmp.Or(who.Require(actor.Providers...), fault.CheckChoice("reason", excuse, Excuses...), fault.CheckText("note", note, order.MaxNoteChars))
	if err != nil {
		return err
	}
	_, err = s.onDiary(ctx, who, wanted, func(t *turn) error {
		if err := cmp.Or(t.Authorise(who), t.Allow(order.GiveBack), CheckCutOff(t.State, t.city, t.tx.Now)); err != nil {
			return err
		}
		had, q := t.State, New(t.tx)
		err := q.insertGiveBack(ctx, insertGiveBackParams{CityID: t.CityID, OrderID: t.ID, ProviderID: who.Provider, Reason: excuse, CreatedAt: t.tx.Now})
		if err == nil {
			err = t.replace(ctx, who.Provider, order.GivenBack, strings.TrimSuffix(string(excuse)+": "+note, ": "))
		}
		if err != nil {
			return err
		}
		// Counted under the provider's lock, so that two at once do not both go free.
		recent, err := q.countGiveBacks(ctx, countGiveBacksParams{CityID: t.CityID, ProviderID: who.Provider, CreatedAt: t.tx.Now.Add(-giveBacksWithin)})
		if err != nil || recent <= int64(t.city.Settings.FreeGiveBacks) {
			return err
		}
		return Penalise(ctx, t.tx, t.city, had, who.Provider, provider.GaveBack)
	})
	return err
}

// FreeGiveBacks is how many more jobs a provider can give back without a penalty.
func (s *Service) FreeGiveBacks(ctx context.Context, who actor.Actor) (int, error) {
	city, err := s.catalog.City(ctx, who.City)
	if err := cmp.Or(who.Require(actor.Providers...), err); err != nil {
		return 0, err
	}
	recent, err := New(s.db.Reader()).countGiveBacks(ctx, countGiveBacksParams{CityID: who.City, ProviderID: who.Provider, CreatedAt: s.db.Now().Add(-giveBacksWithin)})
	return max(0, city.Settings.FreeGiveBacks-int(recent)), err
}

// Absence is why a provider may have to lose a job.
type Absence struct {
	Provider id.Provider
	Cause    order.Cause
	// Applies is asked under the order's lock, once they are known to have its job and not to have started.
	Applies func(*db.Tx, order.State) (bool, error)
}

// Cover takes a job from a provider who is absent, and gives it to another if anyone is free. Otherwise
// the order goes to the desk. The caller has authorised who.
func (s *Service) Cover(ctx context.Context, who actor.Actor, wanted id.Order, a Absence) error {
	state, err := s.onDiary(ctx, who, wanted, func(t *turn) error {
		if !t.Can(order.GiveBack) || !slices.Contains(t.Providers(), a.Provider) {
			return nil
		}
		if applies, err := a.Applies(t.tx, t.State); err != nil || !applies {
			return err
		}
		return t.replace(ctx, a.Provider, a.Cause, "")
	})
	if err != nil || state.Status != order.Dispatching {
		return err
	}
	return s.attempt(ctx, wanted, nil)
}

// Reconsider brings one of a customer's orders into line with whom they have blocked. Past the cut-off only
// staff take a job away, or blocking would be a way round the fee for cancelling late. A job whose time is over
// may have been done without being reported, and stays.
func (s *Service) Reconsider(ctx context.Context, who actor.Actor, wanted id.Order) error {
	_, err := s.onDiary(ctx, who, wanted, func(t *turn) error {
		blocked, err := blockedFrom(ctx, t.tx, t.Order)
		sent := slices.IndexFunc(t.Providers(), func(p id.Provider) bool { return slices.Contains(blocked, p) })
		switch {
		case err != nil:
			return err
		case t.Status == order.Assigned && sent >= 0 && t.tx.Now < t.Job.EndAt && (who.Is(actor.Staff...) || t.tx.Now <= CutOff(t.State, t.city)):
			return t.replace(ctx, t.Providers()[sent], order.Blocked, "")
		case t.Status != order.Unpaid && (!t.waiting() || slices.Equal(blocked, t.wait.Asked.Blocked)):
			return nil
		}
		t.wait.Asked.Blocked = blocked
		if err := t.holdAgain(ctx); err != nil || !t.waiting() {
			return err
		}
		return errors.Join(t.withdrawOfferTo(ctx, blocked), t.save(ctx))
	})
	return err
}

func (t *turn) withdrawOfferTo(ctx context.Context, providers []id.Provider) error {
	if t.wait.OfferID == 0 {
		return nil
	}
	offer, err := New(t.tx).getOffer(ctx, getOfferParams{CityID: t.CityID, ID: t.wait.OfferID})
	if err == nil && slices.Contains(providers, offer.ProviderID) {
		_, err = t.failOffer(ctx, Withdrawn, "")
	}
	return err
}
