package importer_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/importer"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/locale"
	"shangmen/internal/infra/sheet"
	"shangmen/internal/infra/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// office imports files of one kind into a world's city.
type office struct {
	*apptest.World
	kind importer.Kind
	who  actor.Actor
}

func workers(w *apptest.World) office  { return office{w, importer.Workers, actor.Platform} }
func services(w *apptest.World) office { return office{w, importer.Services, actor.Platform} }

func (o office) as(who actor.Actor) office { o.who = who; return o }

func (o office) try(file string, dryRun bool) (importer.Report, error) {
	return o.Imports.Import(o.T.Context(), o.who, importer.Request{
		Kind: o.kind, City: o.City.ID, File: strings.NewReader(file), DryRun: dryRun, Language: locale.English,
	})
}

// both makes a dry run, which must write nothing, and then the real one, which must report the same.
func (o office) both(file string) (importer.Report, error) {
	o.T.Helper()
	before := o.dump()
	preview, previewErr := o.try(file, true)
	if o.dump() != before {
		o.T.Fatal("the dry run wrote something")
	}
	report, err := o.try(file, false)
	if preview.DryRun = false; !reflect.DeepEqual(preview, report) || !errors.Is(err, previewErr) {
		o.T.Fatalf("the dry run gave %+v, %v; the real one %+v, %v", preview, previewErr, report, err)
	}
	if err != nil && o.dump() != before {
		o.T.Fatal("a refused file wrote something")
	}
	return report, err
}

func (o office) imports(file string, added, changed, unchanged int) importer.Report {
	o.T.Helper()
	r, err := o.both(file)
	if err != nil || r.Added != added || r.Changed != changed || r.Unchanged != unchanged {
		o.T.Fatalf("got %+v, %v; want %d added, %d changed, %d unchanged", r, err, added, changed, unchanged)
	}
	return r
}

// refuses takes each problem as "ROW COLUMN CODE".
func (o office) refuses(file string, want ...string) []importer.RowProblem {
	o.T.Helper()
	r, err := o.both(file)
	var got []string
	for _, p := range r.Problems {
		got = append(got, fmt.Sprintf("%d %s %s", p.Row, p.Column, p.Code))
	}
	if !errors.Is(err, importer.ErrRefused) || !reflect.DeepEqual(got, want) {
		o.T.Fatalf("got %q, %v; want %q", got, err, want)
	}
	return r.Problems
}

// dump is every row that an import could touch.
func (o office) dump() string {
	var all strings.Builder
	for _, table := range []string{"accounts", "providers", "certifications", "categories", "items", "services", "journal", "orders", "series", "packs", "trades", "addresses", "customer_notes", "estates"} {
		for _, row := range o.Rows("SELECT * FROM " + table + " ORDER BY id") {
			fmt.Fprintln(&all, strings.Join(row, " "))
		}
	}
	return all.String()
}

func crowd(n int) string {
	var file strings.Builder
	file.WriteString("姓名,手机号,工号,技能,工作时间,评分,经度,纬度,服务半径,是否认证,是否接单\n")
	for i := range n {
		fmt.Fprintf(&file, "阿姨%d,139%08d,W%d,日常保洁,08:00-18:00,4.8,120.15,30.27,5,是,是\n", i, i, i)
	}
	return file.String()
}

func TestTwoImportsAtOnceAddNothingTwice(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		nodes := []*apptest.World{w, w.Node(), w}
		for kind, file := range map[importer.Kind]string{
			importer.Workers: crowd(2), importer.Services: "名称,分类,单位,单价\n甲,新类,小时,1\n乙,新类,小时,2\n",
		} {
			reports := make([]importer.Report, len(nodes))
			var running sync.WaitGroup
			for i, node := range nodes {
				running.Go(func() {
					var err error
					if reports[i], err = (office{node, kind, actor.Platform}).try(file, false); err != nil {
						t.Error(err, reports[i].Problems)
					}
				})
			}
			running.Wait()
			added, unchanged := 0, 0
			for _, r := range reports {
				added, unchanged = added+r.Added, unchanged+r.Unchanged
			}
			if added != 2 || unchanged != 4 {
				t.Errorf("%s: %d added and %d unchanged, want 2 and 4", kind, added, unchanged)
			}
		}
	})
}

func TestWhoMayImport(t *testing.T) {
	w := apptest.New(t)
	elsewhere := []id.City{w.OtherCity("宁波").City.ID}
	for _, c := range []struct {
		who               actor.Actor
		workers, services bool
	}{
		{actor.Actor{Role: actor.Admin}, true, true},
		{actor.Actor{Role: actor.Admin, Cities: []id.City{w.City.ID}}, true, true},
		{actor.Actor{Role: actor.Admin, Cities: elsewhere}, false, false},
		{actor.Actor{Role: actor.Support}, true, false},
		{actor.Actor{Role: actor.Support, Cities: elsewhere}, false, false},
		{actor.Actor{Role: actor.Dispatcher}, false, false},
		{actor.Actor{Role: actor.Finance}, false, false},
		{actor.Actor{Role: actor.Agency, City: w.City.ID}, false, false},
	} {
		_, workersErr := workers(w).as(c.who).try(crowd(1), true)
		_, servicesErr := services(w).as(c.who).try("name,price\n日常保洁,60\n", true)
		for _, got := range []struct {
			err error
			may bool
		}{{workersErr, c.workers}, {servicesErr, c.services}} {
			if got.may && got.err != nil || !got.may && !errors.Is(got.err, fault.ErrForbidden) {
				t.Errorf("%+v: got %v and %v", c.who, workersErr, servicesErr)
			}
		}
	}
}

func TestAnImportIsJournalled(t *testing.T) {
	w := apptest.New(t)
	support := w.Account(actor.Support, "客服")
	workers(w).as(support).imports(crowd(3), 3, 0, 0)
	found, err := journal.Search(t.Context(), w.DB.Reader(), actor.Platform, journal.Query{Action: "import.workers", By: support.Account, City: w.City.ID}, paging.Request{})
	w.Must(err)
	if len(found.Items) != 1 || found.Items[0].Detail != "added=3 changed=0 unchanged=0" {
		t.Errorf("the journal holds %+v", found.Items)
	}
}

func TestTemplatesAreReadWholeAndTheirExamplesAreNotImported(t *testing.T) {
	for _, l := range locale.Languages {
		w := apptest.New(t)
		for _, o := range []office{services(w), workers(w)} {
			var file bytes.Buffer
			for _, format := range []sheet.Format{sheet.XLSX, sheet.CSV} {
				file.Reset()
				w.Must(o.kind.WriteTemplate(&file, format, l))
				r, _ := o.both(file.String())
				if len(r.Columns) != len(o.kind.TemplateFields()) || len(r.IgnoredColumns) > 0 || !reflect.DeepEqual(r.ExampleRows, []int{2, 3}) {
					t.Errorf("%s %s %s: %+v", o.kind, l, format, r)
				}
				o.refuses(file.String(), "0  import_only_examples")
			}
			// Without their marks, and moved to the test's city, the examples are good rows.
			filled := strings.NewReplacer("示例：日常保洁", "深度保洁", "示例：", "", "Example: ", "", "116.4074", "120.1", "39.9042", "30.2").Replace(file.String())
			if r := o.imports(filled, 2, 0, 0); len(r.Rows[0].Values) != len(o.kind.TemplateFields()) {
				t.Errorf("%s %s: read only %v", o.kind, l, r.Rows[0].Values)
			}
			o.imports(filled, 0, 0, 2)
		}
	}
}

func TestTheEncodingIsChosenAndNeverGuessed(t *testing.T) {
	w := apptest.New(t)
	file, err := simplifiedchinese.GB18030.NewEncoder().String("姓名,手机号\r\n刘䶮𠮷,13900000001\r\n")
	w.Must(err)
	workers(w).refuses(file, "0  sheet_not_utf8")
	r, err := w.Imports.Import(t.Context(), actor.Platform, importer.Request{
		Kind: importer.Workers, City: w.City.ID, File: strings.NewReader(file), Encoding: sheet.GB18030, Language: locale.Chinese,
	})
	if err != nil || r.Rows[0].Values["name"] != "刘䶮𠮷" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestLimits(t *testing.T) {
	o := workers(apptest.New(t))
	o.refuses(crowd(importer.MaxRows+1), fmt.Sprint(importer.MaxRows+2, "  sheet_too_many_rows"))
	o.refuses(strings.Repeat("x", importer.MaxFileMB<<20+1), "0  sheet_too_large")
	for _, file := range []string{strings.ReplaceAll(crowd(150), "4.8", "9"), strings.ReplaceAll(crowd(150), "日常保洁", "月嫂")} {
		if r, _ := o.both(file); len(r.Problems) != 100 || !r.MoreProblems {
			t.Errorf("got %d problems, more: %t", len(r.Problems), r.MoreProblems)
		}
	}
}

func BenchmarkImportWorkers(b *testing.B) {
	for _, n := range []int{importer.MaxRows / 10, importer.MaxRows} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			o, file := workers(apptest.New(b)), crowd(n)
			for b.Loop() {
				_, err := o.try(file, true)
				o.Must(err)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/row")
		})
	}
}
