package importer

import (
	"cmp"
	"regexp"

	"golang.org/x/text/unicode/norm"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/money"
	"shangmen/internal/infra/sheet"
)

// Refusals of what a row says was paid.
var (
	ErrNotPayment  = fault.Define(fault.Invalid, "import_not_payment", "Give the amount that has been paid, or write paid, unpaid or pack.")
	ErrTwoPayments = fault.Define(fault.Invalid, "import_two_payments",
		"The row's price, what was paid, what is owing and its payment status do not agree. Correct them, or give only the price and the amount paid.")
)

// settlement is what a word says of payment.
type settlement string

const (
	paidInFull settlement = "paid"
	paidInPart settlement = "part"
	unpaid     settlement = "unpaid"
	byPack     settlement = "pack"
)

var (
	settlementWords = map[settlement]*regexp.Regexp{
		paidInFull: regexp.MustCompile(`^(?:已(?:付|付款|支付|收|收款|结|结清|付清|缴费|预付|付全款)|付清|结清|全款|全额|paid|paidinfull|prepaid)$`),
		paidInPart: regexp.MustCompile(`^(?:部分(?:付款|支付|已付)?|(?:已[付收])?[定订]金|deposit|part|partial|partlypaid)$`),
		unpaid:     regexp.MustCompile(`^(?:[未待没](?:付|付款|支付|收|收款|结|结清|缴费)|到付|后付|月结|现结|欠款|(?:服务后|完工后?|上门)[付收]款?|unpaid|notpaid|due|owing)$`),
		byPack:     regexp.MustCompile(`^(?:次卡(?:抵扣|支付|扣除)?|[扣划]次?卡|卡扣|扣次|套餐(?:抵扣)?|pack)$`),
	}
	wallets       = regexp.MustCompile(`微信|支付宝|现金|转账|线上|线下`)
	wordAndAmount = regexp.MustCompile(`^(?:已[付收]款?|(?:已[付收])?[定订]金|预付)[: ]*¥?([\d.]+) ?元?$`)
)

// paymentNamed is empty for a word that says nothing of it.
func paymentNamed(word string) settlement {
	word = wallets.ReplaceAllString(looseKey(word), "")
	for named, words := range settlementWords {
		if words.MatchString(word) {
			return named
		}
	}
	return ""
}

// paymentRow is what a row says has been paid.
type paymentRow struct {
	said        settlement
	paid, owing *money.Fen
}

var (
	depositTitle = regexp.MustCompile(`(?i)[定订]金|deposit`)
	saysWhole    = regexp.MustCompile(`(?i)[全清]|full`)
	hasDigit     = regexp.MustCompile(`\pN`)
	yesOrNoWords = map[bool]settlement{true: paidInFull, false: unpaid}
)

func readPayment(row *sheet.Row) (p paymentRow) {
	p.owing = readAmount(row, fieldOwing)
	deposited := false
	for _, field := range []Field{fieldPaid, fieldPayment} {
		cell := norm.NFKC.String(cellText(row, field))
		word := paymentNamed(cell)
		switch parts := wordAndAmount.FindStringSubmatch(cell); {
		case cell == "" || word != "":
		case parts != nil && p.paid == nil:
			amount, ok := money.ParseYuan(parts[1])
			if p.paid = &amount; !ok {
				row.Refuse(string(field), sheet.ErrNotYuan)
			}
		case field == fieldPaid && hasDigit.MatchString(cell):
			p.paid = readAmount(row, field)
		default:
			yes, known := row.Answer(string(field), sheet.Answers{})
			if word = yesOrNoWords[yes]; !known {
				row.Refuse(string(field), ErrNotPayment)
			}
		}
		if word == paidInFull && depositTitle.MatchString(row.Title(string(field))) && !saysWhole.MatchString(cell) {
			word, deposited = "", true
		}
		if word != "" && p.said != "" && word != p.said && p.said != byPack {
			row.Refuse(string(field), ErrTwoPayments)
		}
		p.said = cmp.Or(p.said, word)
	}
	// A way of paying, such as 微信, does not say whether it has been. A pack's visit is both.
	if paymentNamed(cellText(row, fieldMethod)) == byPack {
		p.said = byPack
	}
	p.said = cmp.Or(p.said, paymentNamed(cellText(row, fieldStatus)))
	if deposited && p.said == "" && p.owing == nil {
		p.said = paidInPart // so the amount is needed
	}
	return p
}

// price is what the amounts alone make it, or nil.
func (p paymentRow) price() *money.Fen {
	switch {
	case p.owing != nil && *p.owing+orNothing(p.paid) > 0 && (p.paid != nil || p.said == unpaid):
		return new(*p.owing + orNothing(p.paid))
	case p.said == paidInFull && orNothing(p.paid) > 0:
		return p.paid
	}
	return nil
}

// of is how much of a price has been paid in money.
func (p paymentRow) of(price money.Fen) (money.Fen, error) {
	var paid money.Fen
	switch {
	case p.paid != nil:
		paid = *p.paid
	case p.said == byPack:
	case p.owing != nil:
		paid = price - *p.owing
	case p.said == paidInFull:
		paid = price
	}
	agrees := map[settlement]bool{"": true, paidInFull: paid == price, paidInPart: paid > 0 && paid < price, unpaid: paid == 0, byPack: paid == 0}
	if !agrees[p.said] || paid < 0 || (p.owing != nil && p.said != byPack && paid+*p.owing != price) {
		return 0, ErrTwoPayments.On(string(fieldPaid))
	}
	return paid, nil
}

// silent reports whether the row says nothing of it.
func (p paymentRow) silent() bool { return p == paymentRow{} }

func orNothing(amount *money.Fen) money.Fen {
	if amount == nil {
		return 0
	}
	return *amount
}
