package page

import (
	"errors"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/infra/locale"
)

const maxFormKB = 64

// Refusals of a form as such.
var (
	ErrFormTooLarge   = fault.Define(fault.TooLarge, "form_too_large", "A form may hold at most {{.kb}} KB. Shorten it and try again.")
	ErrFormUnreadable = fault.Define(fault.Invalid, "form_unreadable", "The form could not be read. Reload the page and try again.")
	ErrNotANumber     = fault.Define(fault.Invalid, "not_a_number", "Give a whole number.")
	ErrNotADecimal    = fault.Define(fault.Invalid, "not_a_decimal", "Give a number.")
	ErrNotYuan        = fault.Define(fault.Invalid, "not_yuan", "Give an amount in yuan with at most two decimals, such as 19.90.")
)

// Form holds what was typed and why it was refused, so that a page can show both again.
type Form struct {
	language locale.Language
	values   url.Values
	files    map[string][]ChosenFile
	refusal  *fault.Error
	// refusedLabel is what the page calls the refused field, if not what its name gives.
	refusedLabel string
}

func (r *Request) readForm() error {
	r.Body = http.MaxBytesReader(r.w, r.Body, maxFormKB<<10)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return ErrFormTooLarge.With("kb", strconv.Itoa(maxFormKB))
	}
	if err != nil {
		return ErrFormUnreadable
	}
	r.Form.values = r.PostForm
	return nil
}

// Default gives a field its value, unless one was submitted.
func (f *Form) Default(name string, values ...string) {
	if !f.values.Has(name) {
		f.Set(name, values...)
	}
}

// Defaults is Default for several fields.
func (f *Form) Defaults(values map[string]string) {
	for name, value := range values {
		f.Default(name, value)
	}
}

// Set gives a field its value, whatever was submitted.
func (f *Form) Set(name string, values ...string) {
	if f.values == nil {
		f.values = url.Values{}
	}
	f.values[name] = values
}

// Text returns a field without surrounding space. Browsers count a line break as
// one character and send it as two, so it is made one again.
func (f *Form) Text(name string) string {
	return strings.ReplaceAll(strings.TrimSpace(f.values.Get(name)), "\r\n", "\n")
}

// Int reads a whole number; if there is none, the form is refused.
func (f *Form) Int(name string) int64 {
	n, err := strconv.ParseInt(f.Text(name), 10, 64)
	if err != nil {
		f.refuseField(name, ErrNotANumber)
	}
	return n
}

// Secret returns a field exactly as typed.
func (f *Form) Secret(name string) string { return f.values.Get(name) }

// Ticked reports whether a switch is on.
func (f *Form) Ticked(name string) bool { return f.values.Get(name) != "" }

// Float reads a number; if there is none, the form is refused.
func (f *Form) Float(name string) float64 {
	n, err := strconv.ParseFloat(f.Text(name), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		f.refuseField(name, ErrNotADecimal)
	}
	return n
}

// Yuan reads an amount such as 19.90; if there is none, the form is refused.
func (f *Form) Yuan(name string) money.Fen {
	amount, ok := money.ParseYuan(f.Text(name))
	if !ok {
		f.refuseField(name, ErrNotYuan)
	}
	return amount
}

// TypedYuan is an amount as someone would type it.
func TypedYuan(amount money.Fen) string { return strings.TrimSuffix(amount.String(), ".00") }

// Optional reads a field that may be left blank, which is then zero.
func Optional[T any](f *Form, name string, read func(string) T) (value T) {
	if f.Text(name) == "" {
		return value
	}
	return read(name)
}

// FormIDs reads the ids of the boxes that are ticked.
func FormIDs[ID ~int64](f *Form, name string) (ids []ID) {
	for _, value := range f.values[name] {
		parsed, err := id.Parse[ID](value)
		if err != nil {
			f.refuseField(name, id.ErrMalformed)
		}
		ids = append(ids, parsed)
	}
	return ids
}

// FormID reads an id; if there is none, the form is refused.
func FormID[ID ~int64](f *Form, name string) ID {
	parsed, err := id.Parse[ID](f.Text(name))
	if err != nil {
		f.refuseField(name, id.ErrMalformed)
	}
	return parsed
}

// OptionalID is FormID for a field that may be left blank, which is then zero.
func OptionalID[ID ~int64](f *Form, name string) ID {
	return Optional(f, name, func(name string) ID { return FormID[ID](f, name) })
}

func (f *Form) refuseField(name string, refusal *fault.Error) {
	if f.Text(name) == "" {
		refusal = fault.ErrRequired
	}
	f.Refuse(refusal.On(name))
}

// Err is the first refusal so far, or nil.
func (f *Form) Err() error {
	if f.refusal == nil {
		return nil
	}
	return f.refusal
}

// Refuse notes the refusal in err, and reports whether there was one.
func (f *Form) Refuse(err error) bool {
	refusal, ok := fault.From(err)
	if ok && f.refusal == nil {
		f.refusal = inYuan(refusal)
	}
	return ok
}

// inYuan restates the limits on an amount, which are in fen, as it was typed.
func inYuan(refusal *fault.Error) *fault.Error {
	if refusal.Code != fault.ErrOutOfRange.Code || refusal.Field != "yuan" && !strings.HasSuffix(refusal.Field, "_fen") {
		return refusal
	}
	for _, limit := range []string{"min", "max"} {
		if fen, err := strconv.ParseInt(refusal.Params[limit], 10, 64); err == nil {
			refusal = refusal.With(limit, Yuan(money.Fen(fen)))
		}
	}
	return refusal
}

// Problem is the refusal in a sentence, for the top of the form.
func (f *Form) Problem() string {
	if f.refusal == nil {
		return ""
	}
	if f.refusedLabel != "" {
		return f.language.Labelled(f.refusedLabel, f.language.Refusal(f.refusal))
	}
	return f.language.Explain(f.refusal)
}
