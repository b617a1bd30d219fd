package privacy_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"shangmen/internal/backoffice/export"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/account"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
)

// rows writes each row of a query as one line.
func (w world) rows(query string) (lines []string) {
	w.T.Helper()
	for _, row := range w.Rows(query) {
		lines = append(lines, strings.Join(row, " "))
	}
	slices.Sort(lines)
	return lines
}

// tablesWith lists those that have a column which meets a condition on its name and kind.
func (w world) tablesWith(condition string) []string {
	columns := `SELECT s.name AS owner, c.name, lower(c.type) AS kind FROM sqlite_schema s, pragma_table_info(s.name) c WHERE s.type = 'table'`
	if w.Config.DB.URL != "" {
		columns = `SELECT table_name AS owner, column_name AS name, data_type AS kind FROM information_schema.columns
			JOIN information_schema.tables USING (table_schema, table_name) WHERE table_schema = current_schema() AND table_type = 'BASE TABLE'`
	}
	return w.rows("SELECT DISTINCT owner FROM (" + columns + ") AS c WHERE " + condition)
}

// stored has every row of every table, and every file, each after the name of where it is.
func (w world) stored() (all []string) {
	for _, table := range w.tablesWith("TRUE") {
		for _, row := range w.rows("SELECT * FROM " + table) {
			all = append(all, table+": "+row)
		}
	}
	w.Must(filepath.WalkDir(w.files, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		all = append(all, "file: "+string(content))
		if workbook, zipErr := zip.NewReader(bytes.NewReader(content), int64(len(content))); zipErr == nil {
			for _, part := range workbook.File {
				text, _ := fs.ReadFile(workbook, part.Name) // a folder has none
				all = append(all, "workbook: "+string(text))
			}
		}
		return err
	}))
	return all
}

func containing(lines []string, texts ...string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(line, text) })
	})
}

func (w world) expectForgotten() {
	w.T.Helper()
	for _, left := range containing(w.stored(), append(secrets, taxNumber, bankAccount)...) {
		w.T.Errorf("left behind in %.400s", left)
	}
}

func (w world) books() (all []string) {
	for _, query := range []string{
		"* FROM ledger_lines", "* FROM earnings", "* FROM statements", "* FROM refunds", "* FROM packs", "* FROM redemptions", "* FROM providers", "* FROM all_jobs",
		"id, amount_fen, refunding_fen, status, channel_number, paid_at FROM trades", "order_id, position, amount_fen FROM all_order_lines",
		"* FROM invoices", "id, amount_fen FROM receipts", "order_id, stars FROM ratings", "id, status FROM complaints", "id, amount_fen, status FROM compensations", "id FROM past_orders",
		"id, status, version, total_fen, discount_fen, payable_fen, waived_fen, paid_fen, refunded_fen, drawn_fen FROM all_orders",
	} {
		all = append(all, w.rows("SELECT "+query)...)
	}
	return all
}

// noText are the tables about customers or orders that the story leaves empty, and whose text is only the program's own words.
var noText = []string{"briefings", "calendar", "dispatch_queue", "penalties", "vouchers"}

func TestNothingPersonalIsLeftAnywhereAndTheBooksStand(t *testing.T) {
	each(t, func(t *testing.T, w world) {
		s := w.tell()
		w.Done(w.Pay.Close(t.Context(), w.finance, w.City.ID, "2027-03-10"))
		before, books := w.stored(), w.books()
		for _, typed := range slices.Concat(s.theirs, s.internal, secrets, []string{"past_order_contacts: ", "file: "}) {
			if len(containing(before, typed)) == 0 {
				t.Errorf("%s was never stored, so its absence would prove nothing", typed)
			}
		}
		if len(containing(containing(before, "workbook: "), mark)) == 0 {
			t.Error("no workbook names the customer")
		}
		withText := w.tablesWith("kind = 'text'")
		for _, table := range w.tablesWith("name IN ('customer_id', 'order_id')") {
			if slices.Contains(withText, table) && !slices.Contains(noText, table) && len(containing(before, table+": ")) == 0 {
				t.Errorf("the story leaves %s empty, so nothing shows that it is erased", table)
			}
		}

		w.Must(w.delete(s.c))
		w.Refused(fault.ErrUnauthenticated)(w.Accounts.Authenticate(t.Context(), s.session.Token))
		w.Refused(account.ErrPhoneNeeded.On("phone_code"))(w.Accounts.SignInByMiniProgram(t.Context(), w.wechat.LoginCode(s.theirs[len(s.theirs)-1], ""), "", ""))
		w.wait(0)
		w.expectForgotten()
		if !slices.Equal(books, w.books()) {
			t.Error("the books changed")
		}
		for _, rows := range []string{
			"trades WHERE payer <> ''", "all_decisions WHERE trail LIKE '%trip_km%'", "all_pay_links", "uploads WHERE purpose <> 'picture'", "stances", "customer_levels", "inbox_marks",
			"messages WHERE hearer = 'customer'", "sign_in_links", "imported_rows",
		} {
			if left := w.rows("SELECT * FROM " + rows); len(left) > 0 {
				t.Errorf("left behind in %s: %.300s", rows, left[0])
			}
		}
		if kept := w.rows("SELECT request FROM exports"); len(kept) != 1 {
			t.Errorf("the exports left are %v, want the ledger's", kept)
		}
		if w.Config.DB.URL == "" {
			s.expectPagesToSayDeleted()
		}

		afresh := w.signIn().Profile
		if afresh.Account == s.c.Account || afresh.Name != "" {
			t.Errorf("the phone signed in to %+v", afresh)
		}
	})
}

func (s *story) expectPagesToSayDeleted() {
	served, admin, worker := s.serve(), s.Token(s.admin), s.Token(s.worker)
	customer, o := s.c.Account.String(), s.served[1].String()
	for path, token := range map[string]string{
		"/console/orders/" + s.served[0].String(): admin, "/console/orders/" + o: admin, "/console/orders": admin, "/console?order=" + o: admin,
		"/console/customers/" + customer: admin, "/console/complaints/" + s.complaint.String(): admin, "/console/series": admin,
		"/console/series/" + s.series.String(): admin, "/console/packs/" + s.pack.String(): admin, "/console/audit-log": admin,
		"/console/desk/orders/" + o: admin, "/console/finance/compensation?status=paid": admin, "/worker/jobs/" + o: worker,
		"/console/billing/customers/" + customer: admin,
	} {
		_, text := served.ask(token, http.MethodGet, path, "")
		if !strings.Contains(text, "Deleted customer") || strings.Contains(text, actor.DeletedName) || strings.Contains(text, "amap.com") {
			s.T.Errorf("%s does not say Deleted customer, and only that", path)
		}
	}
	if _, list := served.ask(admin, http.MethodGet, "/console/customers", ""); strings.Contains(list, customer) {
		s.T.Error("the customer is still listed")
	}
	ids := map[string][]string{
		"order": {s.served[0].String(), o}, "customer": {customer}, "account": {customer}, "city": {s.City.ID.String()}, "provider": {s.worker.Provider.String()},
		"series": {s.series.String()}, "pack": {s.pack.String()}, "id": {s.served[0].String(), customer, s.series.String()},
	}
	for _, path := range served.paths(s.admin.Role, page.Console, http.MethodGet, ids) {
		if strings.Contains(path, customer) || strings.Contains(path, o) || strings.Contains(path, ids["order"][0]) || strings.Contains(path, s.series.String()) {
			served.ask(admin, http.MethodGet, path, "")
		}
	}
}

func TestErasingGoesInBatchesAndResumes(t *testing.T) {
	w := open(t, dbtest.SQLite(t))
	c := w.register()
	var orders []id.Order
	for i := range 50 {
		if i == 25 {
			w.Advance(w.On(16, "06:00"))
			w.Done(w.Archive.Sweep(t.Context(), w.City.ID))
		}
		orders = append(orders, w.Place(c, w.On(20, "09:00"), 1))
		w.Done(w.Booking.Cancel(t.Context(), c.Actor, orders[i], booking.Cancellation{Reason: mark}))
	}
	dbtest.Exec(t, w.DB, "CREATE TRIGGER crash BEFORE UPDATE ON order_contacts WHEN new.order_id = "+slices.Min(orders).String()+" BEGIN SELECT raise(ABORT, 'crash'); END")
	w.Must(w.delete(c))
	w.wait(0)
	if left := len(w.rows("SELECT 1 FROM all_order_contacts WHERE phone <> ''")); left != 10 {
		t.Errorf("%d orders are left after two batches and a crash", left)
	}

	dbtest.Exec(t, w.DB, "DROP TRIGGER crash")
	w.World = w.Node()
	w.wait(time.Minute)
	w.expectForgotten()
	if archived := len(w.rows("SELECT id FROM past_orders")); archived != 25 {
		t.Errorf("%d orders are in history", archived)
	}
}

func TestWhatARequestWritesJustAfterTheDeletionIsErasedToo(t *testing.T) {
	w := open(t, dbtest.SQLite(t))
	c, worker := w.register(), w.Worker("甲", 0)
	o := w.Book(c, w.At("09:00"), 1)
	w.Grab(worker, o)
	w.Serve(worker, o)
	w.Must(w.delete(c))
	w.wait(0)

	w.Done(w.Booking.Rate(t.Context(), c.Actor, o, 5, mark))
	w.photo(c.Actor)
	w.Must(w.Accounts.RenameCustomer(t.Context(), c.Actor, mark))
	w.Refused(account.ErrDeleted)(w.Accounts.AddAddress(t.Context(), c.Actor, w.address("door")))
	w.wait(time.Hour)
	w.expectForgotten()
	if left := w.rows("SELECT * FROM erasures"); len(left) > 0 {
		t.Errorf("the erasure is unfinished: %v", left)
	}
}

func TestAnExportThatSoughtTheirPhoneGoesThoughTheyNeverOrdered(t *testing.T) {
	w := open(t, dbtest.SQLite(t))
	c := w.register()
	w.Done(w.Exports.Start(t.Context(), w.admin, export.Request{Kind: export.Orders, Language: locale.Chinese, Filter: export.Filter{Phone: ownPhone}}, ""))
	w.Must(w.Exports.Drain(t.Context()))
	w.Must(w.delete(c))
	w.wait(0)
	w.expectForgotten()
}

func TestTheAuditAllowsForABlurredPlace(t *testing.T) {
	w := open(t, dbtest.SQLite(t))
	c, worker := w.register(), w.Worker("甲", 0)
	// Half an hour is just enough for the trip, which blurring lengthens.
	orders := []id.Order{w.Book(c, w.At("09:00"), 1), w.Book(w.CustomerAt(home.Offset(7.4, 0)), w.At("10:30"), 1)}
	for _, o := range orders {
		w.Done(w.Dispatch.Assign(t.Context(), w.admin, o, worker.Provider, "顺路"))
	}
	w.Serve(worker, orders[0])
	w.Must(w.delete(c))
	w.wait(0)
	if trip := w.Order(orders[0]).Place().DistanceTo(w.Order(orders[1]).Place()); trip < 7.6 {
		t.Errorf("the trip is still %g km", trip)
	}
	w.Audit()
}

func TestSQLiteKeepsNoCopyInItsFreeSpace(t *testing.T) {
	config := dbtest.SQLite(t)
	// This runs once the database is closed, and its log folded in.
	t.Cleanup(func() {
		content, err := os.ReadFile(config.File)
		if err != nil || strings.Contains(string(content), mark) {
			t.Errorf("the file still holds the customer: %v", err)
		}
	})
	w := open(t, config)
	c := w.register()
	w.Done(w.Accounts.NoteCustomer(t.Context(), w.support, c.Account, strings.Repeat(mark, 200)))
	w.Must(w.delete(c))
	w.wait(0)
}
