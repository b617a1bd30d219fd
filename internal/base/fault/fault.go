// Package fault describes the refusals that users may see. Any other error is
// internal: it is logged, and the user learns only that something went wrong.
package fault

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Kind is the class of a refusal.
type Kind int

// The kinds of refusal.
const (
	Invalid Kind = iota + 1
	Unauthenticated
	Forbidden
	NotFound
	Conflict
	TooLarge
	TooMany
	Unavailable
)

// Code is the stable name that programs and translations know a refusal by.
type Code string

// Error is a refusal. Its methods return copies, so definitions can be shared.
type Error struct {
	Kind Kind
	Code Code
	// Template is the English message, with {{.name}} for each of Params. One clause
	// may stand between {{if .name}} and {{end}}, and is left out while that parameter is empty.
	Template string
	// Field names the input at fault, if there is one.
	Field  string
	Params map[string]string
}

var defined []*Error

// Define declares a refusal. Call it only to initialise a package variable.
func Define(kind Kind, code Code, template string) *Error {
	if slices.ContainsFunc(defined, func(e *Error) bool { return e.Code == code }) {
		panic(fmt.Sprintf("fault %q is defined twice", code))
	}
	e := &Error{Kind: kind, Code: code, Template: template}
	defined = append(defined, e)
	return e
}

// Defined lists every refusal linked into the program.
func Defined() []*Error { return slices.Clone(defined) }

// From finds the refusal in err, if it holds one.
func From(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// On names the input at fault.
func (e *Error) On(field string) *Error {
	named := *e
	named.Field = field
	return &named
}

// With fills in one parameter of the message.
func (e *Error) With(name, value string) *Error {
	filled := *e
	filled.Params = map[string]string{}
	maps.Copy(filled.Params, e.Params)
	filled.Params[name] = value
	return &filled
}

// Message is the English sentence, without the field.
func (e *Error) Message() string {
	template := e.Template
	if before, rest, optional := strings.Cut(template, "{{if ."); optional {
		name, rest, _ := strings.Cut(rest, "}}")
		clause, after, _ := strings.Cut(rest, "{{end}}")
		if template = before + after; e.Params[name] != "" {
			template = before + clause + after
		}
	}
	if len(e.Params) == 0 {
		return template
	}
	pairs := make([]string, 0, 2*len(e.Params))
	for name, value := range e.Params {
		pairs = append(pairs, "{{."+name+"}}", value)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message()
	}
	return e.Field + ": " + e.Message()
}

// Is matches by code, whatever the field and parameters.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}
