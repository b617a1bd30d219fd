package catalog

import (
	"cmp"
	"database/sql/driver"
	"slices"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/money"
	"shangmen/internal/base/phone"
	"shangmen/internal/engine/fit"
	"shangmen/internal/engine/rank"
	"shangmen/internal/infra/db"
)

// Mode is how an order first looks for a provider.
type Mode string

// A grab order enters the hall at once, and an auto order only if it stays undispatched.
// Both join automatic dispatch shortly before they start. A manual order goes to the desk.
const (
	Grab   Mode = "grab"
	Auto   Mode = "auto"
	Manual Mode = "manual"
)

// Modes lists them.
var Modes = []Mode{Grab, Auto, Manual}

// Handover is what automatic dispatch does with its winner.
type Handover string

// The winner is given the job outright, or asked first.
const (
	Outright Handover = "assign"
	ByOffer  Handover = "offer"
)

// Handovers lists them.
var Handovers = []Handover{Outright, ByOffer}

// PayLater says whether customers may choose to pay after service. Staff can always book that way.
type PayLater string

// They may not, they may, or they do unless they choose otherwise.
const (
	LaterOff     PayLater = "off"
	LaterOffered PayLater = "offered"
	LaterUsual   PayLater = "default"
)

// PayLaters lists them.
var PayLaters = []PayLater{LaterOff, LaterOffered, LaterUsual}

const (
	maxRadiusSteps        = 10
	maxRadius      geo.Km = 500
	maxBonus              = 10_000 * money.Yuan
)

// ErrRadiusSteps refuses a search that does not widen.
var ErrRadiusSteps = fault.Define(fault.Invalid, "bad_radius_steps", "Give 1 to 10 distances that rise, above 0 and up to 500 km.")

// Settings are a city's rules. They are stored as JSON and read over the defaults,
// so a new setting needs no migration.
type Settings struct {
	Mode                 Mode          `json:"mode" doc:"For orders that match no routing rule: grab, auto or manual."`
	Handover             Handover      `json:"handover" doc:"For those orders, whether the engine's winner is assigned outright (assign) or asked (offer)."`
	Strategy             rank.Strategy `json:"strategy" doc:"How automatic dispatch ranks candidates."`
	PoolLeadMinutes      clock.Minutes `json:"pool_lead_minutes" doc:"How long before its earliest start an order joins automatic dispatch."`
	RetryMinutes         clock.Minutes `json:"retry_minutes" doc:"The wait after an attempt that found nobody."`
	RadiusStepsKm        []geo.Km      `json:"radius_steps_km" doc:"The distances through which a search widens."`
	WorkerCap            int           `json:"worker_cap" doc:"The most live jobs for a worker."`
	AgencyCap            int           `json:"agency_cap" doc:"The most live jobs for an agency."`
	SpeedKmh             geo.Speed     `json:"speed_kmh" doc:"Turns distance into travel time."`
	GridMinutes          clock.Minutes `json:"grid_minutes" doc:"Jobs start on multiples of this, from midnight."`
	LeadMinutes          clock.Minutes `json:"lead_minutes" doc:"The least notice that a booking needs."`
	HorizonDays          int           `json:"horizon_days" doc:"How far ahead a booking may be."`
	PayWithinMinutes     clock.Minutes `json:"pay_within_minutes" doc:"An order still unpaid after this long is cancelled."`
	PayAfterService      PayLater      `json:"pay_after_service" doc:"Whether customers may book to pay after service: off, offered or default."`
	MaxUnpaidOrders      int           `json:"max_unpaid_orders" doc:"How many orders a customer may owe on before they must pay first. A series counts as one."`
	EarlyStartMinutes    clock.Minutes `json:"early_start_minutes" doc:"How long before its planned start a job may begin."`
	ProviderSharePercent int           `json:"provider_share_percent" doc:"The provider's part of an order's total, rounded down."`
	LateCancelMinutes    clock.Minutes `json:"late_cancel_minutes" doc:"Cancelling an assigned order less than this long before its start is late."`
	LateCancelFen        money.Fen     `json:"late_cancel_fen" doc:"What a customer pays for cancelling late."`
	CloseWithinDays      int           `json:"close_within_days" doc:"For how long after a job staff may close or refund its order."`
	Weights              rank.Weights  `json:"weights" doc:"The weights of the score."`
	WeightsVersion       int64         `json:"weights_version" readOnly:"true" doc:"Rises each time that the weights change."`
	InstantMinutes       clock.Minutes `json:"instant_minutes" doc:"An order that may start this soon after it is paid is instant; others are reserved."`
	AudienceSize         int           `json:"audience_size" doc:"How many of the best providers are shown an order in the hall."`
	HallAfterMinutes     clock.Minutes `json:"hall_after_minutes" doc:"How long an automatic order stays undispatched before it enters the hall."`
	HallBonusFen         money.Fen     `json:"hall_bonus_fen" doc:"The bonus that it then gains."`
	SurgeStepFen         money.Fen     `json:"surge_step_fen" doc:"What an order's bonus gains each time that candidates run out."`
	BonusCapFen          money.Fen     `json:"bonus_cap_fen" doc:"The most bonus on one order. Finance sets it."`
	OfferSeconds         int           `json:"offer_seconds" doc:"The time to answer an offer."`
	PositionMinutes      clock.Minutes `json:"position_minutes" doc:"For how long a worker's reported position counts."`
	UrgentMinutes        clock.Minutes `json:"urgent_minutes" doc:"An order still unassigned this near its latest start raises an alarm on the desk."`
	FreezeAfterPenalties int           `json:"freeze_after_penalties" doc:"This many penalties within 24 hours bring a penalty freeze; 0 is never."`
	FreezeMinutes        clock.Minutes `json:"freeze_minutes" doc:"How long that freeze lasts."`
	ManualAlarmPercent   int           `json:"manual_alarm_percent" doc:"The share of orders assigned by hand at which the desk is warned."`
	BeyondCapacity       bool          `json:"beyond_capacity" doc:"Accept bookings whether or not anyone is free, and hold nobody's time for them."`
	CutOffMinutes        clock.Minutes `json:"cut_off_minutes" doc:"Until this long before the start, a customer may reschedule and a provider may give a job back."`
	FreeGiveBacks        int           `json:"free_give_backs" doc:"How many jobs a provider may give back in 30 days before each is a penalty."`
	NobodyHomeMinutes    clock.Minutes `json:"nobody_home_minutes" doc:"How long past the start a provider waits before reporting that nobody is home."`
	NobodyHomeFen        money.Fen     `json:"nobody_home_fen" doc:"What the customer then pays."`
	PartsSharePercent    int           `json:"parts_share_percent" doc:"The provider's part of the price of parts supplied on site, rounded down."`
	FirstReminderMinutes clock.Minutes `json:"first_reminder_minutes" doc:"How long before a visit its customer and provider are reminded; 0 is never."`
	LastReminderMinutes  clock.Minutes `json:"last_reminder_minutes" doc:"The same, for a second reminder."`
	OfficePhone          string        `json:"office_phone" required:"false" doc:"The number that customers and providers are given to ring; empty for none."`

	CategoryShares []CategoryShare `json:"category_shares,omitempty" doc:"Categories for which the provider's part differs."`
}

// DefaultSettings are those of a new city.
func DefaultSettings() Settings {
	return Settings{
		Mode: Grab, Handover: Outright, Strategy: rank.ByScore, Weights: rank.FairHours.Weights(), WeightsVersion: 1,
		PoolLeadMinutes: 120, RetryMinutes: 3, RadiusStepsKm: []geo.Km{3, 5, 8},
		WorkerCap: 10, AgencyCap: 100, SpeedKmh: 15, GridMinutes: 30,
		LeadMinutes: 60, HorizonDays: 30, PayWithinMinutes: 15, EarlyStartMinutes: 120,
		ProviderSharePercent: 80, LateCancelMinutes: 120, CloseWithinDays: 15,
		InstantMinutes: 120, AudienceSize: 1000, HallAfterMinutes: 5,
		HallBonusFen: 5 * money.Yuan, SurgeStepFen: 5 * money.Yuan, BonusCapFen: 20 * money.Yuan,
		OfferSeconds: 60, PositionMinutes: 15, UrgentMinutes: 30, FreezeAfterPenalties: 5, FreezeMinutes: 120, ManualAlarmPercent: 20,
		CutOffMinutes: 120, FreeGiveBacks: 2, NobodyHomeMinutes: 15, NobodyHomeFen: 30 * money.Yuan, PartsSharePercent: 100,
		FirstReminderMinutes: fit.DayMinutes, LastReminderMinutes: 60, PayAfterService: LaterOff, MaxUnpaidOrders: 3,
	}
}

// MaxHorizonDays is the furthest ahead that any city may take bookings.
const MaxHorizonDays = 3660

// Check names the first setting that is out of bounds.
func (s Settings) Check() error {
	return cmp.Or(
		fault.CheckChoice("mode", s.Mode, Modes...),
		fault.CheckChoice("handover", s.Handover, Handovers...),
		fault.CheckChoice("strategy", s.Strategy, rank.Strategies()...),
		fault.CheckRange("pool_lead_minutes", s.PoolLeadMinutes, 1, 30*fit.DayMinutes),
		fault.CheckRange("retry_minutes", s.RetryMinutes, 1, 120),
		checkRadiusSteps(s.RadiusStepsKm),
		fault.CheckRange("worker_cap", s.WorkerCap, 1, 1000),
		fault.CheckRange("agency_cap", s.AgencyCap, 1, 10_000),
		fault.CheckRange("speed_kmh", s.SpeedKmh, 1, 200),
		fault.CheckRange("grid_minutes", s.GridMinutes, 1, 240),
		fault.CheckRange("lead_minutes", s.LeadMinutes, 0, 7*fit.DayMinutes),
		fault.CheckRange("horizon_days", s.HorizonDays, 1, MaxHorizonDays),
		fault.CheckRange("pay_within_minutes", s.PayWithinMinutes, 1, 120),
		fault.CheckChoice("pay_after_service", s.PayAfterService, PayLaters...),
		fault.CheckRange("max_unpaid_orders", s.MaxUnpaidOrders, 1, 100),
		fault.CheckRange("early_start_minutes", s.EarlyStartMinutes, 0, fit.DayMinutes),
		fault.CheckRange("provider_share_percent", s.ProviderSharePercent, 0, 100),
		checkCategoryShares(s.CategoryShares),
		fault.CheckRange("late_cancel_minutes", s.LateCancelMinutes, 0, 7*fit.DayMinutes),
		fault.CheckRange("late_cancel_fen", int64(s.LateCancelFen), 0, int64(MaxPrice)),
		fault.CheckRange("close_within_days", s.CloseWithinDays, 0, 365),
		s.Weights.Check(),
		fault.CheckRange("instant_minutes", s.InstantMinutes, 0, fit.DayMinutes),
		fault.CheckRange("audience_size", s.AudienceSize, 1, 100_000),
		fault.CheckRange("hall_after_minutes", s.HallAfterMinutes, 0, 30*fit.DayMinutes),
		fault.CheckRange("hall_bonus_fen", int64(s.HallBonusFen), 0, int64(maxBonus)),
		fault.CheckRange("surge_step_fen", int64(s.SurgeStepFen), 0, int64(maxBonus)),
		fault.CheckRange("bonus_cap_fen", int64(s.BonusCapFen), 0, int64(maxBonus)),
		fault.CheckRange("offer_seconds", s.OfferSeconds, 5, 3600),
		fault.CheckRange("position_minutes", s.PositionMinutes, 1, 240),
		fault.CheckRange("urgent_minutes", s.UrgentMinutes, 1, fit.DayMinutes),
		fault.CheckRange("freeze_after_penalties", s.FreezeAfterPenalties, 0, 1000),
		fault.CheckRange("freeze_minutes", s.FreezeMinutes, 1, 30*fit.DayMinutes),
		fault.CheckRange("manual_alarm_percent", s.ManualAlarmPercent, 1, 100),
		fault.CheckRange("cut_off_minutes", s.CutOffMinutes, 0, 7*fit.DayMinutes),
		fault.CheckRange("free_give_backs", s.FreeGiveBacks, 0, 1000),
		fault.CheckRange("nobody_home_minutes", s.NobodyHomeMinutes, 0, 240),
		fault.CheckRange("nobody_home_fen", int64(s.NobodyHomeFen), 0, int64(MaxPrice)),
		fault.CheckRange("parts_share_percent", s.PartsSharePercent, 0, 100),
		fault.CheckRange("first_reminder_minutes", s.FirstReminderMinutes, 0, 7*fit.DayMinutes),
		fault.CheckRange("last_reminder_minutes", s.LastReminderMinutes, 0, 7*fit.DayMinutes),
		phone.CheckOffice("office_phone", s.OfficePhone),
	)
}

func checkRadiusSteps(steps []geo.Km) error {
	valid := len(steps) > 0 && len(steps) <= maxRadiusSteps
	var previous geo.Km
	for _, step := range steps {
		valid = valid && step > previous && step <= maxRadius
		previous = step
	}
	if !valid {
		return ErrRadiusSteps.On("radius_steps_km")
	}
	return nil
}

func (s Settings) clone() Settings {
	s.RadiusStepsKm, s.CategoryShares = slices.Clone(s.RadiusStepsKm), slices.Clone(s.CategoryShares)
	return s
}

// Value stores the settings.
func (s Settings) Value() (driver.Value, error) { return db.JSONValue(s) }

// Scan reads stored settings over the defaults.
func (s *Settings) Scan(src any) error {
	*s = DefaultSettings()
	// A city that was stored without this setting has been taking every booking.
	s.BeyondCapacity = true
	return db.ScanJSON(src, s)
}
