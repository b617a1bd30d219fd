package audit

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"slices"
	"strings"

	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
)

func (r *records) entriesBalance(ctx context.Context, c *Check) error {
	entries, err := r.q.countEntries(ctx)
	if err != nil {
		return err
	}
	c.Examined = int(entries)
	faulty, err := r.q.listFaultyEntries(ctx)
	for _, e := range faulty {
		switch {
		case e.Total != 0:
			c.fail("Entry %s sums to %s yuan.", e.Source, money.Fen(e.Total))
		case e.Lines != e.LastPosition:
			c.fail("Entry %s has %d of its %d lines.", e.Source, e.Lines, e.LastPosition)
		default:
			c.fail("Entry %s has lines of more than one order.", e.Source)
		}
	}
	return err
}

// account is a line of the balance sheet, with its party if it is kept by party.
type account struct{ name, party string }

func (a account) String() string {
	if a.party == "" {
		return a.name
	}
	return a.name + " (" + a.party + ")"
}

// whereMoneyIs is the account of money that moved through a channel, or through a holder's hands.
func whereMoneyIs(channel, holder string) account {
	switch {
	case channel == "opening":
		return account{name: "opening_balance"}
	case channel == "transfer" && holder == "":
		return account{name: "bank"}
	case channel == "transfer" || channel == "cash":
		return account{"cash_held", holder}
	default:
		return account{"channel", channel}
	}
}

// balances adds what the ledger should hold of the trade's own money. Debits are positive.
func (t *trade) balances(into map[account]money.Fen) {
	into[whereMoneyIs(t.Channel, t.Holder)] += t.flow().paid
	for _, refund := range t.refunds {
		if refund.Status == "confirmed" {
			into[whereMoneyIs(refund.Channel, "")] -= refund.AmountFen
		} else {
			into[account{name: "refund_owed"}] -= refund.AmountFen
		}
	}
}

// balances works out what the ledger should hold for the order.
func (o *order) balances(into map[account]money.Fen) {
	for _, t := range o.trades {
		t.balances(into)
	}
	o.sellerBalances(into)
	into[account{"packs", o.PackID.String()}] = o.DrawnFen
	for _, c := range o.compensations {
		into[account{name: "compensation"}] += c.AmountFen - c.ProviderFen
		into[account{"provider_payable", c.ProviderID.String()}] += c.ProviderFen
		if c.Status == "paid" {
			into[whereMoneyIs(c.Channel, "")] -= c.AmountFen
		} else {
			into[account{name: "compensation_owed"}] -= c.AmountFen
		}
	}
	if !o.ended() {
		into[account{name: "prepaid"}] = -o.held()
		return
	}
	var discount, bonus, pay money.Fen
	if j := o.job(); j != nil && (j.Status == "finished" || j.Status == "in_vain") {
		// A follow-up's price is that of its extras, so refunds touch nothing else.
		extrasAlone := o.FollowUp != "" && !o.calledOff()
		if bonus = j.BonusFen; !extrasAlone {
			bonus = o.afterRefunds(bonus)
		}
		if j.Status == "finished" {
			discount = o.afterRefunds(o.DiscountFen)
		}
		for p, share := range j.shares() {
			earned := o.afterRefunds(share)
			if extrasAlone {
				earned = share - j.extrasOf(p) + o.afterRefunds(j.extrasOf(p))
			}
			pay += earned
			into[account{"provider_payable", p.String()}] -= earned
		}
	}
	into[account{name: "receivable"}] = o.due() - o.held()
	into[account{name: "discount"}] = discount
	into[account{name: "bonus"}] = bonus
	into[account{name: "revenue"}] = pay - discount - bonus - o.due()
}

// afterRefunds shrinks an amount as the order's price has shrunk, rounding down.
func (o *order) afterRefunds(amount money.Fen) money.Fen {
	price := o.PayableFen
	if j := o.job(); j != nil && j.Status == "in_vain" {
		// Its coupon went back.
		price += o.DiscountFen
	}
	if price == 0 {
		if o.calledOff() {
			return 0
		}
		return amount
	}
	return proportion(amount, o.due(), price)
}

func proportion(amount, part, whole money.Fen) money.Fen {
	product := new(big.Int).Mul(big.NewInt(int64(amount)), big.NewInt(int64(part)))
	return money.Fen(product.Quo(product, big.NewInt(int64(whole))).Int64())
}

// clientBalances works out what the ledger should hold, under no order, for packs' and other systems' trades.
func (r *records) clientBalances(into map[account]money.Fen) {
	for _, t := range r.trades {
		if t.forOrder() {
			continue
		}
		owedTo := account{"client_funds", strings.TrimPrefix(t.Client, "client:")}
		if t.forPack() {
			owedTo = account{"packs", t.Reference}
		}
		t.balances(into)
		into[owedTo] -= t.flow().held()
	}
}

func (r *records) ledgerAgrees(ctx context.Context, c *Check) error {
	rows, err := r.q.listBalances(ctx)
	// The rows come sorted by order, so each order's are one stretch of them.
	posted := make(map[id.Order][]listBalancesRow, len(r.orders))
	for i, row := range rows {
		posted[row.OrderID] = rows[i-len(posted[row.OrderID]) : i+1]
		if row.OrderID != 0 && r.orderByID[row.OrderID] == nil {
			c.fail("Account %s holds %s yuan for order %s, which does not exist.", account{row.Account, row.Party}, money.Fen(row.Total), row.OrderID)
		}
	}

	c.Examined = len(r.orders)
	want, got := map[account]money.Fen{}, map[account]money.Fen{}
	compare := func(subject string, o id.Order, balances func(map[account]money.Fen)) {
		clear(want)
		clear(got)
		balances(want)
		maps.DeleteFunc(want, func(_ account, amount money.Fen) bool { return amount == 0 })
		for _, row := range posted[o] {
			got[account{row.Account, row.Party}] = money.Fen(row.Total)
		}
		if !maps.Equal(want, got) {
			a := firstDifference(want, got)
			c.fail("%s has %s yuan on account %s, where its trades, refunds and job make %s.", subject, got[a], a, want[a])
		}
	}
	for _, o := range r.orders {
		compare("Order "+o.ID.String(), o.ID, o.balances)
	}
	compare("The money of pay, packs and other systems", 0, func(into map[account]money.Fen) {
		r.clientBalances(into)
		r.payBalances(into)
		r.remittanceBalances(into)
	})
	return err
}

func firstDifference(want, got map[account]money.Fen) account {
	accounts := slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(got))
	accounts = slices.DeleteFunc(accounts, func(a account) bool { return want[a] == got[a] })
	return slices.MinFunc(accounts, func(a, b account) int { return cmp.Compare(a.String(), b.String()) })
}
