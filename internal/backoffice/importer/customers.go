package importer

import (
	"context"
	"errors"
	"maps"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/account"
	"shangmen/internal/workflow/enrol"
)

// ErrOutOfSight refuses a customer whom the importer could not afterwards see.
var ErrOutOfSight = fault.Define(fault.Invalid, "import_out_of_sight",
	"A customer belongs to a city by an address in it. Give one, or have someone who covers every city import this row.")

const (
	remarkNoAddress    Remark = "no_address"
	remarkPositionKept Remark = "position_kept"
)

// customerRun applies customers' rows.
type customerRun struct {
	*run
	// named has the customers whose name a row has settled.
	named map[id.Account]bool
}

func (t *customerTable) apply(ctx context.Context, r *run) error {
	return applyEach(ctx, r, t.rows, customerRun{run: r, named: map[id.Account]bool{}}.save)
}

func (row customerRow) values() Values {
	v := Values{fieldPhone: row.phone}
	v.set(FieldName, row.name)
	v.set(fieldAddress, row.address)
	v.set(fieldNote, row.note)
	v.putPlace(row.place)
	put(v, fieldLevel, row.level, func(level account.CustomerLevel) string { return string(level) })
	return v
}

func (c customerRun) save(ctx context.Context, row customerRow) (RowOutcome, error) {
	values := row.values()
	failed := RowOutcome{Row: row.number, Values: values}
	customer, isNew, err := c.findOrAddCustomer(ctx, row.name, row.phone)
	if err != nil {
		return failed, err
	}
	// Each step below replaces the values that it finds were otherwise.
	stored := maps.Clone(values)
	address, addressIsNew, err := c.saveAddress(ctx, customer, row, stored)
	if err == nil {
		err = c.saveDetails(ctx, customer, row, address, stored)
	}
	if err != nil {
		return failed, err
	}
	if isNew {
		stored = nil
	}
	outcome := compare(row.number, values, stored)
	switch {
	case address.ID == 0:
		outcome.Remarks = []Remark{remarkNoAddress}
	case row.place != nil && *row.place != address.Place():
		outcome.Remarks = []Remark{remarkPositionKept}
	case row.address != "":
		outcome.Remarks = placeRemarks(address.Accuracy)
	}
	if addressIsNew {
		outcome.Effect = Added
	}
	return outcome, nil
}

// saveAddress returns the row's address or, for a row without one, the customer's first in the city, if any.
func (c customerRun) saveAddress(ctx context.Context, customer id.Account, row customerRow, stored Values) (_ account.Address, isNew bool, err error) {
	known, found, err := c.findAddress(ctx, customer, row.address)
	if err != nil || row.address == "" {
		return known, false, err
	}
	at := c.gazetteer.Find(row.address)
	if row.place != nil {
		if err := enrol.CheckNear(*row.place, c.city); err != nil {
			return known, false, err
		}
		at.Place, at.Accuracy = *row.place, geo.Exact
	}
	if !found {
		known, err = c.addAddress(ctx, customer, row.name, row.phone, at)
		return known, true, err
	}
	// An old spreadsheet must not move an address that someone has since stood at.
	if row.place == nil || !known.Accuracy.Approximate() {
		return known, false, nil
	}
	stored.putPlace(new(known.Place()))
	err = account.ImproveAddress(ctx, c.tx, known, *row.place, geo.Exact)
	known.Lng, known.Lat, known.Accuracy = row.place.Lng, row.place.Lat, geo.Exact
	return known, false, err
}

func (c customerRun) saveDetails(ctx context.Context, customer id.Account, row customerRow, address account.Address, stored Values) error {
	known, err := account.LoadCustomer(ctx, c.tx, c.who, customer)
	if errors.Is(err, fault.ErrNotFound) {
		return ErrOutOfSight.On(string(fieldAddress))
	}
	if err != nil {
		return err
	}
	details := account.ImportedDetails{Name: known.Name, Level: known.Level, Note: row.note}
	overwrite(&details.Level, row.level)
	names, err := c.names(ctx, known, row, address)
	if err != nil {
		return err
	}
	if names {
		details.Name, stored[FieldName] = row.name, known.Name
	}
	stored[fieldLevel] = string(known.Level)
	noted, err := account.SaveImportedDetails(ctx, c.tx, c.who, known, details)
	if noted {
		delete(stored, fieldNote)
	}
	c.named[customer] = c.named[customer] || row.name != "" && err == nil
	return err
}

// names reports whether a row's name is the customer's. Beside a second address, it is only whom to ask for there.
func (c customerRun) names(ctx context.Context, known account.CustomerSummary, row customerRow, address account.Address) (bool, error) {
	if row.name == "" || c.named[known.ID] {
		return false, nil
	}
	if row.address == "" || known.Name == "" {
		return true, nil
	}
	book, err := account.LoadAddresses(ctx, c.tx, known.ID)
	return len(book) > 0 && book[0].ID == address.ID, err
}
