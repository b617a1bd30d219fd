package cli

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/alecthomas/kong"

	"shangmen/internal/backoffice/audit"
	"shangmen/internal/backoffice/importer"
	"shangmen/internal/infra/sheet"
	"shangmen/internal/sim/demo"
)

// Parser is the program's own, for a test that reads a command line without running it.
func Parser(ctx context.Context) *kong.Kong {
	return newTerminal(io.Discard, io.Discard).newParser(ctx, func() {})
}

// LateDefault is what a command takes for a flag that the parser leaves nil, so that its absence can be told.
func LateDefault(flag *kong.Flag) string {
	if flag.Target.Kind() != reflect.Pointer {
		return ""
	}
	return map[string]string{
		"workers": strconv.Itoa(demo.DefaultWorkers), "customers": strconv.Itoa(demo.DefaultCustomers), "time": usualPlanTime.String(),
		"habits": fmt.Sprintf("%v, or with --generate %v", simulateCommand{}.habits(), simulateCommand{dayFlags: dayFlags{Generate: &citySize{}}}.habits()),
	}[flag.Name]
}

// Results has what each command prints as JSON, under the flags that ask for it.
var Results = map[reflect.Type]map[string]reflect.Type{
	reflect.TypeFor[auditCommand]():    {"--json": reflect.TypeFor[audit.Report]()},
	reflect.TypeFor[backupCommand]():   {"--json": reflect.TypeFor[backupResult]()},
	reflect.TypeFor[exportCommand]():   {"--json": reflect.TypeFor[exportResult]()},
	reflect.TypeFor[importFile]():      {"--json": reflect.TypeFor[importer.Report](), "--show-columns --json": reflect.TypeFor[sheet.Outline]()},
	reflect.TypeFor[moveCommand]():     {"--json": reflect.TypeFor[copyResult]()},
	reflect.TypeFor[planCommand]():     {"--json": reflect.TypeFor[planResult]()},
	reflect.TypeFor[restoreCommand]():  {"--json": reflect.TypeFor[copyResult]()},
	reflect.TypeFor[simulateCommand](): {"--json": reflect.TypeFor[simulation]()},
}
