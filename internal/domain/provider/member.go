package provider

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
)

// MaxMembers is the longest that an agency's staff list may be.
const MaxMembers = 2000

// Why a staff list cannot change.
var (
	ErrTooManyMembers = fault.Define(fault.Conflict, "too_many_members", "A staff list holds at most {{.max}} people.")
	ErrMemberBusy     = fault.Define(fault.Conflict, "member_busy", "This person is named on unfinished jobs: {{.orders}}. Finish those, or name someone else, first.")
)

func checkMember(name, phone string) error {
	return cmp.Or(fault.RequireText("name", name, 50), fault.CheckText("phone", phone, 30))
}

// CreateMember adds a person to an agency's staff list.
func CreateMember(ctx context.Context, tx *db.Tx, agency Ref, name, phone string) (id.Member, error) {
	listed, err := New(tx).countMembers(ctx, countMembersParams{CityID: agency.City, ProviderID: agency.ID})
	if err := cmp.Or(err, checkMember(name, phone)); err != nil {
		return 0, err
	}
	if listed >= MaxMembers {
		return 0, ErrTooManyMembers.With("max", strconv.Itoa(MaxMembers))
	}
	member := id.Next[id.Member](tx.IDs)
	db.Announce(tx, Changed, agency)
	return member, New(tx).insertMember(ctx, insertMemberParams{
		CityID: agency.City, ID: member, ProviderID: agency.ID, Name: name, Phone: phone,
	})
}

// EditMember changes one of an agency's own people.
func (p Locked) EditMember(ctx context.Context, tx *db.Tx, member id.Member, name, phone string) error {
	if err := checkMember(name, phone); err != nil {
		return err
	}
	return oneRow(New(tx).updateMember(ctx, updateMemberParams{CityID: p.City, ProviderID: p.ID, ID: member, Name: name, Phone: phone}))
}

// RemoveMember takes a person off the list, unless a live job counts on them. Past crews keep the name.
func (p Locked) RemoveMember(ctx context.Context, tx *db.Tx, member id.Member) error {
	live, err := New(tx).listLiveOrdersOfMember(ctx, listLiveOrdersOfMemberParams{CityID: p.City, ProviderID: p.ID, MemberID: member})
	if err != nil {
		return err
	}
	if len(live) > 0 {
		numbers := make([]string, len(live))
		for i, o := range live {
			numbers[i] = o.String()
		}
		return ErrMemberBusy.With("orders", strings.Join(numbers, ", "))
	}
	if err := oneRow(New(tx).removeMember(ctx, removeMemberParams{CityID: p.City, ProviderID: p.ID, ID: member, RemovedAt: tx.Now})); err != nil {
		return err
	}
	// Their time off would go on counting against those who are left.
	leaves, err := LeavesOf(ctx, tx, p.Ref, tx.Now)
	for i := 0; err == nil && i < len(leaves); i++ {
		if leaves[i].MemberID == member {
			err = p.CancelLeave(ctx, tx, leaves[i])
		}
	}
	return err
}

func oneRow(changed int64, err error) error {
	if err == nil && changed == 0 {
		return fault.ErrNotFound
	}
	return err
}

// LoadMembers reads an agency's staff list.
func LoadMembers(ctx context.Context, q db.Querier, agency Ref) ([]Member, error) {
	return New(q).listMembers(ctx, listMembersParams{CityID: agency.City, ProviderID: agency.ID})
}

// LoadMember reads one of an agency's own people.
func LoadMember(ctx context.Context, q db.Querier, agency Ref, member id.Member) (Member, error) {
	return db.Found(New(q).getMember(ctx, getMemberParams{CityID: agency.City, ProviderID: agency.ID, ID: member}))
}

// Members lists an agency's own people.
func (s *Service) Members(ctx context.Context, who actor.Actor) ([]Member, error) {
	if err := who.Require(actor.Agency); err != nil {
		return nil, err
	}
	return LoadMembers(ctx, s.db.Reader(), Ref{City: who.City, ID: who.Provider})
}
