package page

import (
	"slices"

	"shangmen/internal/infra/locale"
)

// Field describes one input for the templates "input", "textarea", "select", "choices",
// "checks", "switch" and "files".
func (f *Form) Field(name string) Field {
	field := Field{Name: name, Label: f.language.Field(name), Value: f.values.Get(name), Values: f.values[name], Type: "text"}
	if f.refusal != nil && f.refusal.Field == name {
		field.Error, field.refusedBy = f.language.Refusal(f.refusal), f
	}
	return field
}

// Field is an input, ready to draw. Its methods return copies, for chaining in a template.
type Field struct {
	Name, Label, Value, Error string
	Type, Hint                string
	IsOptional, IsFilter      bool
	IsFocused                 bool
	Options                   []Option
	// Values has every box that is ticked.
	Values []string
	// Keyboard and Fill are the inputmode and autocomplete attributes.
	Keyboard, Fill string

	refusedBy *Form
}

// Option is one choice of a field.
type Option struct{ Value, Label, Detail string }

// Options words each value by the message that has it after prefix.
func Options[Value ~string](l locale.Language, prefix string, values ...Value) (all []Option) {
	for _, value := range values {
		all = append(all, Option{Value: string(value), Label: l.Text(locale.Key(prefix + string(value)))})
	}
	return all
}

// As sets the input's type.
func (f Field) As(inputType string) Field { f.Type = inputType; return f }

// Hinted adds a line of help.
func (f Field) Hinted(hint string) Field { f.Hint = hint; return f }

// Optional lets the field be left blank.
func (f Field) Optional() Field { f.IsOptional = true; return f }

// Filter makes it optional, and a blank choice mean any.
func (f Field) Filter() Field { f.IsOptional, f.IsFilter = true, true; return f }

// Focused puts the cursor in it when the page opens.
func (f Field) Focused() Field { f.IsFocused = true; return f }

// Among gives the field its choices.
func (f Field) Among(options []Option) Field { f.Options = options; return f }

// Labelled replaces the label that the field's name gives, in the form's Problem too.
func (f Field) Labelled(label string) Field {
	if f.Label = label; f.refusedBy != nil {
		f.refusedBy.refusedLabel = label
	}
	return f
}

// Keyed picks a phone's keyboard, such as "decimal".
func (f Field) Keyed(keyboard string) Field { f.Keyboard = keyboard; return f }

// Filled tells the browser what it may fill in, such as "one-time-code".
func (f Field) Filled(kind string) Field { f.Fill = kind; return f }

// Has reports whether a box is ticked.
func (f Field) Has(value string) bool { return slices.Contains(f.Values, value) }
