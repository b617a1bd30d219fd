package importer

import (
	"context"
	"slices"
	"strconv"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/account"
	"shangmen/internal/infra/locale"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/dispatch/story"
)

// Why a row's order goes to the desk.
const (
	remarkDesk          Remark = "desk"
	remarkWorkerUnready Remark = "worker_unready"
)

// diaryRun is what applying bookings and regulars have in common.
type diaryRun struct {
	*run
	*directory
	taken paired
	// rowOf has the row of each order that the file has been found to be about, or has made.
	rowOf map[id.Order]int
}

func (r *run) openDiary(ctx context.Context) (diaryRun, error) {
	names, err := loadDirectory(ctx, r.tx, r.city)
	return diaryRun{run: r, directory: names, taken: paired{}, rowOf: map[id.Order]int{}}, err
}

// knownCustomer is 0 if nobody has the phone.
func (r *run) knownCustomer(ctx context.Context, phone string) (id.Account, error) {
	if phone == "" {
		return 0, nil
	}
	return orZero(account.FindByPhone(ctx, r.tx, actor.Customer, phone))
}

// standingOrders lists those of a customer's that have not been called off, earliest first.
func (r *run) standingOrders(ctx context.Context, customer id.Account, since, until clock.Instant) ([]listStandingOrdersRow, error) {
	return New(r.tx).listStandingOrders(ctx, listStandingOrdersParams{CityID: r.city.ID, CustomerID: customer, Since: since, Until: until})
}

// noteSameDay warns of a visit that may be another order over again, with its time or address written differently.
func (d diaryRun) noteSameDay(ctx context.Context, o *RowOutcome, customer id.Account, service id.Service, start clock.Instant) error {
	from, until := start.Day(d.city.Zone)
	orders, err := d.standingOrders(ctx, customer, from, until-1)
	if len(slices.DeleteFunc(orders, func(other listStandingOrdersRow) bool { return other.ServiceID != service })) > 1 {
		o.remark(remarkSameDay)
	}
	return err
}

func (d diaryRun) hindered(ctx context.Context, o id.Order) (bool, error) {
	n, err := New(d.tx).countHindered(ctx, countHinderedParams{CityID: d.city.ID, OrderID: o})
	return n > 0, err
}

// noteHindrance says why an order goes to the desk, if it does. A row with several orders gives the reason of the first.
func (d diaryRun) noteHindrance(o *RowOutcome, h dispatch.Hindrance) {
	if h.Provider == 0 || slices.Contains(o.Remarks, remarkDesk) || slices.Contains(o.Remarks, remarkWorkerUnready) {
		return
	}
	if h.Unready() {
		o.remark(remarkWorkerUnready)
	} else {
		o.remark(remarkDesk)
	}
	teller := story.Teller{Language: d.language, Moment: func(at clock.Instant) string { return at.In(d.city.Zone).Format(clock.Layout) }}
	name := d.text([]id.Provider{h.Provider})
	if row, inFile := d.rowOf[h.Order]; inFile {
		// In a preview, that row's order has no number yet.
		d.explain(o, "import.detail.clash", "name", name, "row", strconv.Itoa(row), "from", teller.Moment(h.From), "until", h.Until.In(d.city.Zone).Format("15:04"))
		return
	}
	d.explain(o, "import.detail.desk", "why", teller.Hindrance(h, name))
}

// explain adds a sentence to a row's Detail.
func (r *run) explain(o *RowOutcome, message locale.Key, pairs ...string) {
	o.Detail = r.language.Sentences(o.Detail, r.language.Text(message, pairs...))
}

// noteDifference says that a field of the row is not what its record has, which stands.
func (r *run) noteDifference(o *RowOutcome, field Field, stands string) {
	o.remark(remarkDiffers)
	r.explain(o, "import.detail.differs", "column", r.kind.Label(r.language, field), "value", r.kind.Show(r.language, field, stands))
}
