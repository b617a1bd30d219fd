package enrol

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/ident"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/upload"
)

const maxBankChars = 100

var (
	bankSet      = journal.Define("bank_account.set")
	bankRevealed = journal.Define("bank_account.reveal")
)

// NewBankAccount says where to pay a provider.
type NewBankAccount struct {
	Holder, Bank, Number string
	// Photos are loose uploads for upload.BankCard. There may be none.
	Photos []id.Upload
}

// BankAccount shows a provider, or finance, where it is paid. It refuses with
// fault.ErrNotFound if that has not been said.
func (s *Service) BankAccount(ctx context.Context, who actor.Actor, wanted id.Provider) (provider.BankAccount, error) {
	ref, err := s.locate(ctx, who, wanted, actor.Finance)
	if err != nil {
		return provider.BankAccount{}, err
	}
	return provider.LoadBankAccount(ctx, s.db.Reader(), ref)
}

// SetBankAccount has a provider, or finance, replace the account and its photos.
func (s *Service) SetBankAccount(ctx context.Context, who actor.Actor, wanted id.Provider, b NewBankAccount) (provider.BankAccount, error) {
	ref, err := s.locate(ctx, who, wanted, actor.Finance)
	number, badNumber := ident.BankNumber("number", b.Number)
	if err := cmp.Or(err, fault.RequireText("holder", b.Holder, maxLegalNameChars), fault.RequireText("bank", b.Bank, maxBankChars), badNumber); err != nil {
		return provider.BankAccount{}, err
	}
	stored := provider.BankAccount{
		Holder: withoutNumbers(strings.TrimSpace(b.Holder)), Bank: withoutNumbers(strings.TrimSpace(b.Bank)), MaskedNumber: mask(number), Photos: b.Photos,
	}
	if stored.SealedNumber, err = s.box.Seal(provider.BankLabel(ref.ID), number); err != nil {
		return provider.BankAccount{}, err
	}
	err = s.change(ctx, who, ref, func(h held) error {
		before, err := provider.LoadBankAccount(ctx, h.tx, ref)
		if err != nil && !errors.Is(err, fault.ErrNotFound) {
			return err
		}
		if err := upload.Drop(ctx, h.tx, before.Photos...); err != nil {
			return err
		}
		if err := h.keep(ctx, upload.BankCard, b.Photos); err != nil {
			return err
		}
		if err := h.lock.SaveBankAccount(ctx, h.tx, stored); err != nil {
			return err
		}
		if err := account.RecheckLinks(ctx, h.tx, h.Account); err != nil {
			return err
		}
		return bankSet.RecordAnyone(ctx, h.tx, who, journal.Deed{City: ref.City, Subject: int64(ref.ID), Person: h.Account})
	})
	if err != nil {
		return provider.BankAccount{}, err
	}
	return provider.LoadBankAccount(ctx, s.db.Reader(), ref)
}

// RevealBankNumber shows finance the whole number, once that is in the journal.
func (s *Service) RevealBankNumber(ctx context.Context, who actor.Actor, wanted id.Provider) (string, error) {
	ref, err := s.locateForStaff(ctx, who, wanted, actor.Finance)
	if err != nil {
		return "", err
	}
	stored, err := provider.LoadBankAccount(ctx, s.db.Reader(), ref)
	if err != nil {
		return "", err
	}
	number, err := s.box.Open(provider.BankLabel(ref.ID), stored.SealedNumber)
	if err == nil {
		err = s.recordSight(ctx, who, ref, bankRevealed)
	}
	if err != nil {
		return "", err
	}
	return number, nil
}
