// Package ident reads identity, company and bank numbers as people type them.
package ident

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"shangmen/internal/base/fault"
)

// Why a number is refused. None of them repeats it.
var (
	ErrNotResidentID = fault.Define(fault.Invalid, "not_resident_id", "This is not a valid resident identity number. Check all 18 characters.")
	ErrNotCreditCode = fault.Define(fault.Invalid, "not_credit_code", "This is not a valid unified social credit code. Check all 18 characters.")
	ErrNotBankNumber = fault.Define(fault.Invalid, "not_bank_number", "A bank account number has 8 to 32 digits.")
)

// creditAlphabet leaves out I, O, S, V and Z.
const creditAlphabet = "0123456789ABCDEFGHJKLMNPQRTUWXY"

var (
	residentShape = regexp.MustCompile(`^[1-9]\d{5}(?:19|20)\d{9}[\dX]$`)
	creditShape   = regexp.MustCompile(`^[` + creditAlphabet + `]{18}$`)
	// Company accounts have no check digit that every bank shares.
	bankShape = regexp.MustCompile(`^\d{8,32}$`)
)

// ResidentID reads a person's 身份证号.
func ResidentID(field, typed string) (string, error) {
	return Read(field, typed, isResidentID, ErrNotResidentID)
}

// CreditCode reads a company's 统一社会信用代码, which is also its tax number.
func CreditCode(field, typed string) (string, error) {
	return Read(field, typed, isCreditCode, ErrNotCreditCode)
}

// BankNumber reads that of a bank account.
func BankNumber(field, typed string) (string, error) {
	return Read(field, typed, bankShape.MatchString, ErrNotBankNumber)
}

// Read returns the Bare number, if it is valid.
func Read(field, typed string, valid func(string) bool, refusal *fault.Error) (string, error) {
	switch number := Bare(typed); {
	case number == "":
		return "", fault.ErrRequired.On(field)
	case !valid(number):
		return "", refusal.On(field)
	default:
		return number, nil
	}
}

// Bare drops the spaces and dashes that people group a number with, and undoes a Chinese keyboard's wide forms.
func Bare(typed string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Dash, unicode.Cf) {
			return -1
		}
		return unicode.ToUpper(r)
	}, width.Narrow.String(typed))
}

// isResidentID follows GB 11643: a date of birth, and an ISO 7064 MOD 11-2 check character.
func isResidentID(number string) bool {
	if !residentShape.MatchString(number) {
		return false
	}
	sum := 0
	for _, digit := range number[:17] {
		sum = (sum + int(digit-'0')) * 2 % 11
	}
	_, err := time.Parse("20060102", number[6:14])
	return err == nil && number[17] == "0123456789X"[(12-sum)%11]
}

// isCreditCode follows GB 32100, whose weights are the powers of 3 modulo 31.
func isCreditCode(number string) bool {
	if !creditShape.MatchString(number) {
		return false
	}
	sum, weight := 0, 1
	for _, character := range number[:17] {
		sum, weight = sum+weight*strings.IndexRune(creditAlphabet, character), weight*3%31
	}
	return number[17] == creditAlphabet[(31-sum%31)%31]
}
