package booking

import (
	"cmp"
	"context"
	"errors"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/once"
	"shangmen/internal/workflow/dispatch"
)

// twinsWithin is how soon the same booking again is a double tap.
const twinsWithin = 10 * time.Second

// Why a booking is refused.
var (
	ErrElsewhere = fault.Define(fault.Invalid, "address_elsewhere", "This address is not in the city of that service.")
	ErrNewPrice  = fault.Define(fault.Conflict, "price_differs", "This booking comes to ¥{{.yuan}}. Check the price and confirm again.")
)

// Request is a booking. The server sets the price and the duration.
type Request struct {
	Service id.Service
	Address id.Address
	// The job may start from Start to Latest. A zero Latest fixes the time.
	Start, Latest clock.Instant
	Quantity      int64
	Notes         string
	// Photos show the problem.
	Photos []id.Upload
	// ExternalID is the order's id in the file or system that it came from.
	ExternalID string
	Coupon     id.Coupon
	// Agreed, if set, is the total that the customer was shown, before any coupon. Any other is refused.
	Agreed *money.Fen
	// Provider, if set, is the only one who will do. A customer may ask for anyone who has served them.
	Provider id.Provider `json:",omitzero"`
	// Pack pays with one of its visits. Surcharges are still to pay.
	Pack id.Pack `json:",omitzero"`
	// Preferred is when the customer would pay, among their Choices. Unless given, it is the city's usual time.
	Preferred order.Terms `json:",omitzero"`
}

// Place books an order for a customer, and holds someone's time for it. Repeated with the same key, or within ten
// seconds, it returns the same order.
func (s *Service) Place(ctx context.Context, who actor.Actor, r Request, key once.Key) (order.State, error) {
	if err := who.Require(actor.Customer); err != nil {
		return order.State{}, err
	}
	return s.placeAtAddress(ctx, who, StaffRequest{Request: r, Customer: who.Account, Terms: r.Preferred}, key)
}

func (s *Service) placeAtAddress(ctx context.Context, who actor.Actor, r StaffRequest, key once.Key) (order.State, error) {
	address, err := s.addressFor(ctx, who, r.Customer, r.Address)
	if err == nil && r.visit.Series == 0 {
		err = s.CheckWanted(ctx, who, r.Customer, address.CityID, r.Provider)
	}
	if err != nil {
		return order.State{}, err
	}
	return s.place(ctx, who, r, address, key)
}

func (s *Service) addressFor(ctx context.Context, who actor.Actor, customer id.Account, wanted id.Address) (account.Address, error) {
	address, err := account.LoadAddress(ctx, s.db.Reader(), customer, wanted)
	if err == nil && !who.Covers(address.CityID) {
		err = fault.ErrNotFound
	}
	return address, fault.NotFoundAt("address_id", err)
}

func (s *Service) place(ctx context.Context, who actor.Actor, r StaffRequest, address account.Address, key once.Key) (order.State, error) {
	err := cmp.Or(fault.CheckText("notes", r.Notes, order.MaxNoteChars), fault.CheckText("external_id", r.ExternalID, order.MaxExternalIDChars))
	if err != nil {
		return order.State{}, err
	}
	openDiary := s.dispatch.Diary
	if r.Provider != 0 {
		// They may need the rest of a crew.
		openDiary = s.dispatch.WholeDiary
	}
	diary, err := openDiary(ctx, address.CityID)
	if err != nil {
		return order.State{}, err
	}
	city := diary.City()
	var refused order.State
	placed, err := db.WriteValue(ctx, s.db, func(tx *db.Tx) (order.State, error) {
		o := r.draft(address)
		o.ID = id.Number[id.Order](tx.IDs, tx.Now.In(city.Zone), city.ID)
		number, err := r.numberFor(ctx, tx, who, o, key)
		if err != nil {
			return order.State{}, err
		}
		if number != o.ID {
			return order.Load(ctx, tx, number)
		}
		placed := &step{State: order.State{Order: o}, tx: tx, city: city, who: who}
		if placed.Terms, err = s.termsOf(ctx, tx, city, r); err != nil {
			return order.State{}, err
		}
		unfitTerms := s.CheckTerms(ctx, tx, who, city, placed.Terms)
		if err := placed.create(ctx, r, address); err != nil {
			return order.State{}, err
		}
		// A pack may have left nothing to pay, and a series has had its terms checked.
		if unfitTerms != nil && r.visit.Series == 0 && placed.OwingFen() > 0 {
			return order.State{}, unfitTerms
		}
		free, err := diary.Hold(ctx, tx, placed.Order, r.wish(city, who, tx.Now))
		if err == nil && !free && !r.BeyondCapacity {
			refused, err = placed.State, ErrSlotFull
		}
		if err == nil && placed.Status == order.Dispatching {
			err = placed.enter(ctx)
		}
		return placed.State, cmp.Or(err, placed.scheduleReminder(ctx))
	})
	if refused.ID = 0; errors.Is(err, ErrSlotFull) {
		err = s.suggestTimes(ctx, who, city, refused, r.wish(city, who, s.db.Now()))
	}
	return placed, err
}

// create prices the step's draft, and stores it.
func (s *step) create(ctx context.Context, r StaffRequest, at account.Address) error {
	listing, err := catalog.LoadListing(ctx, s.tx, r.Service)
	if err != nil {
		return fault.NotFoundAt("service_id", err)
	}
	if err := r.check(s.city, listing, s.tx.Now, s.who); err != nil {
		return err
	}
	lines := r.price(&s.Order, listing, s.city.Zone)
	listed := s.TotalFen
	if r.visit.planned != 0 {
		if lines, err = s.chargeMovedVisit(ctx, r.visit.move, listing, lines); err != nil {
			return err
		}
	}
	if r.visit.Series != 0 {
		if r.Pack, err = s.beginVisit(ctx, r); err != nil {
			return err
		}
		r.Price = r.visitPrice(s.TotalFen - listed)
	}
	if lines, err = s.settleTerms(ctx, r, lines); err != nil {
		return err
	}
	if err := s.acceptSale(ctx, r.SoldBy); err != nil {
		return err
	}
	s.PayByAt = payBy(s.Order, s.city, s.tx.Now)
	contact := order.Contact{Name: at.Name, Phone: at.Phone, Detail: at.Detail, Notes: r.Notes}
	if s.State, err = order.Create(ctx, s.tx, s.Order, lines, contact, s.who); err != nil {
		return err
	}
	if err := cmp.Or(s.AddPhotos(ctx, s.tx, s.who, order.AtBooking, r.Photos), s.postDrawn(ctx, s.DrawnFen), s.recordSale(ctx)); err != nil {
		return err
	}
	switch {
	case r.visit.Series != 0:
		return s.tell(ctx, notify.VisitBooked, s.OwingFen())
	case r.followUp.kind != "":
		return inTurn(func() error { return s.tell(ctx, notify.Booked, 0) }, func() error { return s.record(ctx, bookedFollowUp, r.followUp.reason) })
	case s.who.Is(actor.Staff...):
		return s.accountForStaff(ctx, r, listed)
	default:
		return nil
	}
}

// settleTerms takes the order from its listed price to what is to be paid.
func (s *step) settleTerms(ctx context.Context, r StaffRequest, lines []order.Line) ([]order.Line, error) {
	switch {
	case r.Agreed != nil && *r.Agreed != s.TotalFen:
		return nil, ErrNewPrice.With("yuan", s.TotalFen.String())
	case r.followUp.kind != "":
		return append(lines, s.adjust(order.FollowUpLine, -s.TotalFen)), s.checkRoomToFollow(ctx)
	case r.Pack != 0 && (r.Coupon != 0 || r.Price != nil):
		return nil, ErrPackAlone.On("pack_id")
	case r.Pack != 0:
		err := s.drawVisit(ctx, r.Pack, r.Quantity)
		return append(lines, s.adjust(order.PackLine, s.DrawnFen-lines[0].AmountFen)), err
	case r.Price != nil && *r.Price != s.TotalFen:
		// The listed lines stay, so that the order shows what was given away.
		lines = append(lines, s.adjust(order.NegotiatedLine, *r.Price-s.TotalFen))
	}
	return lines, r.redeem(ctx, s.tx, &s.Order)
}

// adjust changes the price of an order that is not yet stored, and returns the line for that.
func (s *step) adjust(kind order.LineKind, by money.Fen) order.Line {
	s.TotalFen, s.PayableFen = s.TotalFen+by, s.PayableFen+by
	return lump(kind, "", by)
}

func lump(kind order.LineKind, name string, amount money.Fen) order.Line {
	return order.Line{Kind: kind, Name: name, Unit: string(catalog.PerVisit), Quantity: 1, UnitPriceFen: amount, AmountFen: amount}
}

// payBy gives a visit of a series until the day before.
func payBy(o order.Order, city catalog.City, now clock.Instant) clock.Instant {
	by := min(now.Add(city.Settings.PayWithinMinutes.Duration()), max(o.LatestAt, now.Add(time.Minute)))
	if o.SeriesID != 0 {
		return max(by, o.EarliestAt.Add(-visitPaidAhead))
	}
	return by
}

func (r StaffRequest) draft(at account.Address) order.Order {
	return order.Order{
		CityID: at.CityID, ExternalID: r.ExternalID, CustomerID: r.Customer, AddressID: at.ID, ServiceID: r.Service, Terms: r.Terms,
		Area: at.Area, Lng: at.Lng, Lat: at.Lat, Accuracy: at.Accuracy, EarliestAt: r.Start, LatestAt: max(r.Start, r.Latest),
		WantedID: r.Provider, PackID: r.Pack, SeriesID: r.visit.Series, Voucher: r.SoldBy.voucher(),
		FollowUp: r.followUp.kind, FollowsID: r.followUp.first, AllowanceFen: r.followUp.allowance,
	}
}

// wish leaves a customer the whole time to pay. Staff can see for themselves whether that is too long.
func (r StaffRequest) wish(city catalog.City, who actor.Actor, now clock.Instant) dispatch.Wish {
	wish := dispatch.Wish{Insist: (r.visit.Series == 0 || r.visit.First) && !r.BeyondCapacity}
	if who.Is(actor.Customer) {
		wish.Ready = now.Add(city.Settings.PayWithinMinutes.Duration())
	}
	return wish
}

// numberFor is the number of the order that this request has already made, or else o's.
func (r StaffRequest) numberFor(ctx context.Context, tx *db.Tx, who actor.Actor, o order.Order, key once.Key) (id.Order, error) {
	if err := account.TakeTurn(ctx, tx, o.CustomerID); err != nil {
		return 0, err
	}
	if o.SeriesID != 0 {
		// Its series sees that each visit is placed once.
		return o.ID, nil
	}
	twin, err := order.Twin(ctx, tx, o, r.Quantity, r.Coupon, tx.Now.Add(-twinsWithin))
	if err != nil {
		return 0, err
	}
	return once.Reserve(ctx, tx, who.Account, key, r, cmp.Or(twin, o.ID))
}

func (r StaffRequest) check(city catalog.City, listing catalog.Listing, now clock.Instant, who actor.Actor) error {
	if listing.CityID != city.ID {
		return ErrElsewhere.On("address_id")
	}
	if r.visit.Series != 0 && who.Is(actor.System) {
		// A series keeps its own horizon.
		return listing.CheckQuantity(r.Quantity)
	}
	return cmp.Or(NoticeFor(city, who, now).check(r.Start, r.Latest), listing.CheckQuantity(r.Quantity))
}

// price copies what the order needs of the listing, so that later edits cannot change it.
func (r StaffRequest) price(o *order.Order, l catalog.Listing, zone *time.Location) []order.Line {
	quote := l.Quote(r.Quantity, cmp.Or(r.visit.planned, r.Start).In(zone))
	o.ItemID, o.CategoryID, o.ServiceName, o.Minutes = l.ItemID, l.CategoryID, l.Name, cmp.Or(r.Minutes, l.UnitMinutes*clock.Minutes(r.Quantity))
	o.TotalFen, o.PayableFen, o.CrewSize, o.CallOut = quote.Total, quote.Total, l.CrewSize, l.CallOut
	lines := []order.Line{{
		Kind: order.ServiceLine, Name: l.Name, Unit: string(l.Unit), Quantity: r.Quantity, UnitPriceFen: l.PriceFen, AmountFen: quote.Base,
	}}
	for _, extra := range quote.Extras {
		lines = append(lines, lump(order.SurchargeLine, extra.Name, extra.Amount))
	}
	return lines
}
