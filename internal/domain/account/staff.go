package account

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/base/phone"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/install"
	"shangmen/internal/infra/journal"
)

// Refusals of a change to staff.
var (
	ErrBadLogin   = fault.Define(fault.Invalid, "bad_login", "Use 2 to 50 letters, digits or the marks . _ - @, with no spaces.")
	ErrLoginTaken = fault.Define(fault.Conflict, "login_taken", "Another member of staff has this login name.")
	ErrLastAdmin  = fault.Define(fault.Conflict, "last_administrator", "This is the only active administrator of all cities. Appoint another first.")
)

// The detail of these actions is the role that was given, then any cities, between spaces.
var (
	ActionInvite    = journal.Define("staff.invite")
	ActionEditStaff = journal.Define("staff.edit")
)

var loginName = regexp.MustCompile(`^[\pL\d._@-]{2,50}$`)

// staffLock is a row whose lock orders every change to who is in charge.
const staffLock install.Fact[bool] = "staff_lock"

func lockStaff(ctx context.Context, tx *db.Tx) error {
	_, err := staffLock.Establish(ctx, tx, true)
	return err
}

// readLogin ignores case and width, and reads a phone number however it is spaced.
func readLogin(typed string) (string, error) {
	if number, err := phone.Mobile("login", typed); err == nil {
		return number, nil
	}
	login := strings.ToLower(strings.TrimSpace(width.Fold.String(typed)))
	switch {
	case login == "":
		return "", fault.ErrRequired.On("login")
	case !loginName.MatchString(login):
		return "", ErrBadLogin.On("login")
	}
	return login, nil
}

// InCharge reports whether who may manage staff: an administrator with no limit, or a command.
func InCharge(who actor.Actor) bool { return who.Is(actor.Admin, actor.System) && len(who.Cities) == 0 }

func requireInCharge(who actor.Actor) error {
	if InCharge(who) {
		return nil
	}
	return cmp.Or[error](who.RequireStaff(), fault.ErrForbidden)
}

// StaffDetails is what an administrator says about a member of staff.
type StaffDetails struct {
	Name, Login string
	Role        actor.Role
	// Cities limits them; empty means every city.
	Cities []id.City
}

func (d *StaffDetails) check() (err error) {
	d.Name, d.Cities = strings.TrimSpace(d.Name), slices.Compact(slices.Sorted(slices.Values(d.Cities)))
	d.Login, err = readLogin(d.Login)
	return cmp.Or(fault.RequireText("name", d.Name, maxNameChars), err, fault.CheckChoice("role", d.Role, actor.Staff...))
}

// recordRights notes the role, and the names of any cities, that a member was given.
func recordRights(ctx context.Context, tx *db.Tx, action journal.Action, who actor.Actor, p Profile) error {
	cities, err := New(tx).listCityNames(ctx, db.List(p.Cities))
	if err != nil {
		return err
	}
	detail := strings.Join(append([]string{string(p.Role)}, cities...), " ")
	return action.Record(ctx, tx, who, journal.Deed{Subject: int64(p.Account), Person: p.Account, Detail: detail})
}

func saveStaff(ctx context.Context, tx *db.Tx, account id.Account, d StaffDetails) (Profile, error) {
	known, err := New(tx).listCityNames(ctx, db.List(d.Cities))
	if err != nil || len(known) != len(d.Cities) {
		return Profile{}, cmp.Or[error](err, fault.ErrUnknown.On("city_ids"))
	}
	err = New(tx).setStaff(ctx, setStaffParams{ID: account, Name: d.Name, Login: d.Login, Role: d.Role, StaffCities: db.List(d.Cities)})
	if db.IsUniqueViolation(err) {
		return Profile{}, ErrLoginTaken.On("login")
	}
	if err != nil {
		return Profile{}, err
	}
	db.Announce(tx, Changed, Notice{Account: account})
	return LoadProfile(ctx, tx, account)
}

func createStaff(ctx context.Context, tx *db.Tx, d StaffDetails, password PasswordHash) (Profile, error) {
	account, err := Create(ctx, tx, NewAccount{Role: d.Role, Name: d.Name, Password: password})
	if err != nil {
		return Profile{}, err
	}
	return saveStaff(ctx, tx, account, d)
}

func lockMember(ctx context.Context, tx *db.Tx, account id.Account) (Profile, error) {
	p, err := lockProfile(ctx, tx, account)
	if err == nil && !p.Is(actor.Staff...) {
		return Profile{}, fault.ErrNotFound
	}
	return p, err
}

// keepSomeoneInCharge follows a change to an account that was as before says. The
// caller holds staffLock, or two administrators could each remove the other.
func keepSomeoneInCharge(ctx context.Context, tx *db.Tx, before Profile) error {
	if !InCharge(before.Actor) {
		return nil
	}
	admins, err := New(tx).countAdministrators(ctx)
	if err == nil && admins.InCharge == 0 {
		return ErrLastAdmin
	}
	return err
}

// Invite adds a member of staff, who chooses a password at the link.
func (s *Service) Invite(ctx context.Context, who actor.Actor, d StaffDetails) (p Profile, link Link, err error) {
	if err := cmp.Or(requireInCharge(who), d.check()); err != nil {
		return p, link, err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) (err error) {
		if p, err = createStaff(ctx, tx, d, ""); err != nil {
			return err
		}
		if link, err = issueLink(ctx, tx, ToSetPassword, p.Account, invitationLife); err != nil {
			return err
		}
		return recordRights(ctx, tx, ActionInvite, who, p)
	})
	return p, link, err
}

// EditStaff replaces a member's details. Their sessions go on, with the new rights.
func (s *Service) EditStaff(ctx context.Context, who actor.Actor, account id.Account, d StaffDetails) (Profile, error) {
	if err := cmp.Or(requireInCharge(who), d.check()); err != nil {
		return Profile{}, err
	}
	return db.WriteValue(ctx, s.db, func(tx *db.Tx) (Profile, error) {
		if err := lockStaff(ctx, tx); err != nil {
			return Profile{}, err
		}
		before, err := lockMember(ctx, tx, account)
		if err != nil {
			return Profile{}, err
		}
		after, err := saveStaff(ctx, tx, account, d)
		if err != nil {
			return Profile{}, err
		}
		if err := keepSomeoneInCharge(ctx, tx, before); err != nil {
			return Profile{}, err
		}
		if err := RecheckLinks(ctx, tx, account); err != nil {
			return Profile{}, err
		}
		return after, recordRights(ctx, tx, ActionEditStaff, who, after)
	})
}

// Staff lists every member, oldest first.
func (s *Service) Staff(ctx context.Context, who actor.Actor, request paging.Request) (paging.Page[Profile], error) {
	window, err := request.Window(paging.Ascending)
	if err := cmp.Or(requireInCharge(who), err); err != nil {
		return paging.Page[Profile]{}, err
	}
	rows, err := New(s.db.Reader()).listStaff(ctx, listStaffParams{AfterID: window.ID, Most: window.Fetch()})
	if err != nil {
		return paging.Page[Profile]{}, err
	}
	members := make([]Profile, len(rows))
	for i, row := range rows {
		if members[i], err = getAccountRow(row).profile(); err != nil {
			return paging.Page[Profile]{}, err
		}
	}
	return paging.Cut(window, members, func(p Profile) paging.Position { return paging.Position{ID: int64(p.Account)} }), nil
}

// FindStaff returns the member with a login name, or fault.ErrNotFound.
func (s *Service) FindStaff(ctx context.Context, who actor.Actor, typedLogin string) (id.Account, error) {
	login, err := readLogin(typedLogin)
	if err := cmp.Or(requireInCharge(who), err); err != nil {
		return 0, err
	}
	return db.Found(New(s.db.Reader()).findAccountByLogin(ctx, login))
}
