// Package staffform is the fields that staff's forms share: a time that may be beyond
// capacity, a provider by name, and amounts in yuan.
package staffform

import (
	"embed"
	"strconv"
	"strings"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/money"
)

//go:embed templates/*.html
var templates embed.FS

// InYuan restates the limits on an amount in fen as it was typed.
func InYuan(err error) error {
	refusal, refused := fault.From(err)
	if !refused || refusal.Code != fault.ErrOutOfRange.Code || !strings.HasSuffix(refusal.Field, "_fen") {
		return err
	}
	for _, limit := range []string{"min", "max"} {
		fen, _ := strconv.ParseInt(refusal.Params[limit], 10, 64) // a range check wrote it
		refusal = refusal.With(limit, money.Fen(fen).String())
	}
	return refusal
}
