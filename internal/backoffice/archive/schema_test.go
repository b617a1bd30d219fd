package archive_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shangmen/internal/app/apptest"
)

func column(w *apptest.World, at int, query string, args ...any) (values []string) {
	w.T.Helper()
	for _, row := range w.Rows(query, args...) {
		values = append(values, row[at])
	}
	return values
}

func TestHistoryHasEveryColumnAndEveryTableThatRefersToAnOrder(t *testing.T) {
	w := apptest.New(t)
	twins := column(w, 0, "SELECT substr(name, 6) FROM sqlite_schema WHERE type = 'table' AND name GLOB 'past_*'")
	for _, table := range twins {
		const columns = "SELECT name FROM pragma_table_info($1)"
		if working, past := column(w, 0, columns, table), column(w, 0, columns, "past_"+table); !slices.Equal(working, past) {
			t.Errorf("%s has %v, and its history %v", table, working, past)
		}
	}
	referring := column(w, 0, `SELECT DISTINCT s.name FROM sqlite_schema s, pragma_foreign_key_list(s.name) k WHERE k."table" IN ('orders', 'jobs')`)
	// Only an order that is dispatching is in the queue.
	if left := slices.DeleteFunc(referring, func(table string) bool { return slices.Contains(twins, table) }); !slices.Equal(left, []string{"dispatch_queue"}) {
		t.Errorf("%v refer to orders and have no history", left)
	}
}

var (
	generatedQuery = regexp.MustCompile("(?s)`-- name: (\\w+) (.*?)`")
	readsHistory   = regexp.MustCompile(`\b(all|past)_(orders|order_|jobs|crews|events|offers|decisions|dispatch_steps|extras|pay_links)`)
	readsItAll     = regexp.MustCompile(`^SCAN past_|INDEX past_\w+ \(city_id=\?\)$|AUTOMATIC`)
)

// These read all of a city's history, or of every city's, by design. Those of setup stop at the first row.
var wholeReaders = []string{"audit/", " deleteUnusedProvider", "setup/"}

// SQLite copies a whole view when it cannot work a condition into it, which no small test would notice.
func TestQueriesReachHistoryByAnIndex(t *testing.T) {
	w, source, examined := apptest.New(t), os.DirFS("../.."), 0
	w.Must(fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".sql.go") {
			return err
		}
		text, err := fs.ReadFile(source, path)
		for _, query := range generatedQuery.FindAllStringSubmatch(string(text), -1) {
			name := path + " " + query[1]
			if !readsHistory.MatchString(query[2]) || slices.ContainsFunc(wholeReaders, func(part string) bool { return strings.Contains(name, part) }) {
				continue
			}
			examined++
			plan := column(w, 3, "EXPLAIN QUERY PLAN "+strings.Trim(query[0], "`"), slices.Repeat([]any{1}, 30)...)
			if slices.ContainsFunc(plan, readsItAll.MatchString) {
				t.Errorf("%s:\n%s", name, strings.Join(plan, "\n"))
			}
		}
		return err
	}))
	if examined < 20 {
		t.Errorf("only %d queries were found", examined)
	}
}
