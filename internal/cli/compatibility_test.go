package cli_test

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"shangmen/internal/cli"
	"shangmen/internal/infra/compattest"
	"shangmen/internal/sim/demo"
)

// promisesOf lists what a script or a unit file may rely on, in a command and those under it.
func promisesOf(command *kong.Node) (promises []string) {
	// All that a command needs is on one line, so that needing more is a break.
	least := command.FullPath()
	for _, flag := range command.Flags {
		name := command.FullPath() + " --" + flag.Name
		if flag.Required {
			least += " --" + flag.Name
		}
		if flag.IsBool() {
			promises = append(promises, name+" is a switch")
		} else {
			promises = append(promises, name+" takes a value")
		}
		promises = append(promises, fmt.Sprintf("%s defaults to %q", name, defaultOf(flag)))
		for _, variable := range flag.Envs {
			promises = append(promises, name+" reads "+variable)
		}
		for choice := range flag.EnumMap() {
			if choice != "" {
				promises = append(promises, name+" takes "+choice)
			}
		}
	}
	for _, argument := range command.Positional {
		least += " " + argument.Summary()
		for choice := range argument.EnumMap() {
			if choice != "" {
				promises = append(promises, command.FullPath()+" "+argument.Summary()+" takes "+choice)
			}
		}
	}
	for _, child := range command.Children {
		promises = append(promises, promisesOf(child)...)
	}
	return append(promises, least+" is enough")
}

// defaultOf is the same on every machine.
func defaultOf(flag *kong.Flag) string {
	if n, err := strconv.Atoi(flag.Default); err == nil && flag.Name == "max-requests" {
		return fmt.Sprintf("%d a core", n/runtime.GOMAXPROCS(0))
	}
	return cmp.Or(flag.Default, cli.LateDefault(flag))
}

func TestCompatibleCommandsAndSettings(t *testing.T) {
	compattest.Keep(t, "testdata/commands.txt", promisesOf(cli.Parser(t.Context()).Model.Node))
}

// fieldsOf lists what a script may find in the JSON of a value, under its path as jq writes it.
func fieldsOf(t *testing.T, path string, of reflect.Type) (promises []string) {
	is := func(kind string) []string { return []string{path + " is " + kind} }
	switch value := reflect.Zero(of); {
	case of.Kind() == reflect.Pointer:
		return fieldsOf(t, path, of.Elem())
	case of.Implements(reflect.TypeFor[encoding.TextMarshaler]()), of.Kind() == reflect.String, of == reflect.TypeFor[[]byte]():
		return is("text")
	case of.Kind() == reflect.Bool:
		return is("true or false")
	case value.CanInt(), value.CanUint():
		return is("a whole number")
	case value.CanFloat():
		return is("a number")
	case of.Kind() == reflect.Slice:
		return append(is("a list"), fieldsOf(t, path+"[]", of.Elem())...)
	case of.Kind() == reflect.Map:
		return append(is("a map"), fieldsOf(t, path+"[]", of.Elem())...)
	case of.Kind() != reflect.Struct:
		t.Fatalf("%s is a %s, which this test cannot describe", path, of)
	}
	for field := range of.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && name == "" {
			promises = append(promises, fieldsOf(t, path, field.Type)...)
		} else if field.IsExported() && name != "-" {
			inner := path + "." + cmp.Or(name, field.Name)
			if promises = append(promises, fieldsOf(t, inner, field.Type)...); !strings.Contains(options, "omit") {
				promises = append(promises, inner+" is always there")
			}
		}
	}
	return promises
}

// resultsOf lists the fields that a command, and those under it, print as JSON.
func resultsOf(t *testing.T, command *kong.Node) (promises []string) {
	if hasFlag(command.Flags, "--json") {
		name, results := command.FullPath(), cli.Results[command.Target.Type()]
		if command.Parent.Name == "import" {
			name = "shangmen import KIND" // they are all one type
		}
		if len(results) == 0 {
			t.Errorf("%s takes --json, and Results does not say what it prints", name)
		}
		for flags, result := range results {
			promises = append(promises, fieldsOf(t, name+" "+flags+" ", result)...)
		}
	}
	for _, child := range command.Children {
		promises = append(promises, resultsOf(t, child)...)
	}
	return promises
}

func TestCompatibleResults(t *testing.T) {
	manifest := fieldsOf(t, "demo.json ", reflect.TypeFor[demo.Manifest]())
	compattest.Keep(t, "testdata/results.txt", append(manifest, resultsOf(t, cli.Parser(t.Context()).Model.Node)...))
}
