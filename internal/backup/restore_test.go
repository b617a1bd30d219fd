package backup_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/backup"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/infra/blob"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/seal"
	"shangmen/internal/infra/task"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/workflow/dispatch"
)

func TestTheStoredBackupOfFormat39Restores(t *testing.T) {
	eachPlace(t, func(t *testing.T, p *place) {
		report := p.restore(stored)
		w := p.serve()
		checkReadable(t, w)
		for _, table := range []string{"orders", "past_orders", "ledger_lines", "accounts"} {
			if rows := dbtest.Int(t, w.DB, "SELECT count(*) FROM "+table); rows == 0 || rows < report.Tables[table] {
				t.Errorf("%s has %d rows of %d", table, rows, report.Tables[table])
			}
		}
		w.Must(w.Exports.Drain(t.Context()))
		if ready, files := dbtest.Int(t, w.DB, "SELECT count(*) FROM exports WHERE status = 'ready'"), filesIn(t, filepath.Join(p.dir, "files", "exports")); ready != 1 || len(files) != 1 {
			t.Errorf("%d exports were made again, as %v", ready, files)
		}
		refused(t, backup.ErrOccupied, "holds an installation")(backup.Restore(t.Context(), stored, p.Target))
	})
}

type entry struct {
	tar.Header
	content []byte
}

// rewritten is the stored archive after an edit, with gzip's own checksum in order.
func rewritten(t testing.TB, edit func([]entry) []entry) []byte {
	whole, _ := os.ReadFile(stored)
	unzipped, err := gzip.NewReader(bytes.NewReader(whole))
	if err != nil {
		t.Fatal(err)
	}
	var entries []entry
	for in := tar.NewReader(unzipped); ; {
		header, err := in.Next()
		if err != nil {
			break
		}
		content, _ := io.ReadAll(in)
		entries = append(entries, entry{*header, content})
	}
	var archive bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&archive, gzip.BestSpeed)
	out := tar.NewWriter(zipped)
	for _, e := range edit(entries) {
		e.Size = int64(len(e.content))
		err = errors.Join(err, out.WriteHeader(&e.Header))
		_, _ = out.Write(e.content)
	}
	if err := errors.Join(err, out.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func TestABadArchiveIsRefusedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	const label, file, database, key, manifest = 0, 1, 5, 6, 7
	whole, err := os.ReadFile(stored)
	must(t, err)
	changed := func(i int, change func(*entry)) []byte {
		return rewritten(t, func(all []entry) []entry { change(&all[i]); return all })
	}
	replaced := func(i int, old, with string) []byte {
		return changed(i, func(e *entry) { e.content = bytes.Replace(e.content, []byte(old), []byte(with), 1) })
	}
	without := func(i int) []byte {
		return rewritten(t, func(all []entry) []entry { return slices.Delete(all, i, i+1) })
	}
	for name, bad := range map[string]struct {
		archive []byte
		want    error
	}{
		"empty":            {nil, backup.ErrForeign},
		"text":             {[]byte("id,rating\nW01,4.9\n"), backup.ErrForeign},
		"another tar":      {without(label), backup.ErrForeign},
		"half":             {whole[:len(whole)/2], backup.ErrDamaged},
		"all but one byte": {whole[:len(whole)-1], backup.ErrDamaged},
		"twice over":       {slices.Concat(whole, whole), backup.ErrDamaged},
		"no file":          {without(file), backup.ErrDamaged},
		"no database":      {without(database), backup.ErrDamaged},
		"no key":           {without(key), backup.ErrDamaged},
		"no manifest":      {without(manifest), backup.ErrDamaged},
		"changed file":     {replaced(file, "PNG", "JPG"), backup.ErrDamaged},
		"changed database": {replaced(database, "A100", "A200"), backup.ErrDamaged},
		"changed key":      {replaced(key, "27", "28"), backup.ErrDamaged},
		"changed count":    {replaced(manifest, `"cities": 1`, `"cities": 2`), backup.ErrDamaged},
		"up and out":       {changed(file, func(e *entry) { e.Name = "files/../../escaped" }), backup.ErrDamaged},
		"backslashes":      {changed(file, func(e *entry) { e.Name = `files/..\escaped` }), backup.ErrDamaged},
		"absolute":         {changed(file, func(e *entry) { e.Name = filepath.Join(t.TempDir(), "escaped") }), backup.ErrDamaged},
		"link":             {changed(file, func(e *entry) { e.Typeflag, e.Linkname, e.content = tar.TypeSymlink, "..", nil }), backup.ErrDamaged},
		"newer data":       {replaced(label, `"format": 39`, `"format": 9999`), db.ErrNewer},
		"newer layout":     {replaced(label, `"layout": 1`, `"layout": 99`), db.ErrNewer},
	} {
		t.Run(name, func(t *testing.T) {
			p, path := newPlace(t, ""), filepath.Join(t.TempDir(), "bad")
			must(t, os.WriteFile(path, bad.archive, 0o600))
			refused(t, bad.want, path)(backup.Restore(t.Context(), path, p.Target))
			if left := filesIn(t, filepath.Dir(p.dir)); len(left) != 1 {
				t.Errorf("left %v", left)
			}
		})
	}
}

func FuzzUnpackAcceptsOnlyTheSameDatabase(f *testing.F) {
	whole, _ := os.ReadFile(stored)
	unpack := func(t testing.TB, archive []byte) ([]byte, error) {
		path := filepath.Join(t.TempDir(), "db")
		err := backup.Unpack(bytes.NewReader(archive), path)
		content, _ := os.ReadFile(path)
		return content, err
	}
	want, err := unpack(f, whole)
	if err != nil {
		f.Fatal(err)
	}
	for at := 0; at < len(whole); at += len(whole) / 20 {
		f.Add(uint(at), []byte{0x55})
	}
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		archive := slices.Clone(whole)
		copy(archive[at%uint(len(archive)):], patch)
		switch got, err := unpack(t, archive); {
		case err == nil && !bytes.Equal(got, want):
			t.Error("a changed database was accepted")
		case err != nil && !errors.Is(err, backup.ErrDamaged) && !errors.Is(err, backup.ErrForeign) && !errors.Is(err, db.ErrNewer):
			t.Error(err)
		}
	})
}

func TestAFailedRestoreTakesBackOnlyWhatItAdded(t *testing.T) {
	t.Parallel()
	source, p, ctx := newPlace(t, ""), newPlace(t, dbtest.Postgres(t).URL), t.Context()
	source.restore(stored)
	had := blob.Key(source.read("SELECT min(blob_key) FROM uploads")[0])
	must(t, p.Files.Put(ctx, had, []byte("rotten"), ""))
	untouched := func() {
		t.Helper()
		if left, rows := filesIn(t, p.dir), p.read("SELECT (SELECT count(*) FROM installation) + (SELECT count(*) FROM accounts)"); len(left) != 1 || rows[0] != "0" {
			t.Fatalf("left %v and %v rows", left, rows)
		}
	}

	var puts atomic.Int64
	flaky, errFull := p.Target, errors.New("full")
	flaky.Files = watchedStore{Store: p.Files, onPut: func(blob.Key) error {
		if puts.Add(1) == 3 {
			return errFull
		}
		return nil
	}}
	refused(t, errFull)(backup.Restore(ctx, stored, flaky))
	untouched()

	p.exec(`CREATE FUNCTION skim() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.amount_fen = NEW.amount_fen - 1; RETURN NEW; END';
		CREATE TRIGGER skim BEFORE INSERT ON remittances FOR EACH ROW EXECUTE FUNCTION skim()`)
	refused(t, nil, "remittances", "differ")(backup.Restore(ctx, stored, p.Target))
	untouched()

	p.exec("DROP TRIGGER skim ON remittances")
	p.restore(stored)
	checkReadable(t, p.serve())
}

func TestAnotherProgramsDatabaseIsLeftAlone(t *testing.T) {
	t.Parallel()
	p := newPlace(t, testenv.PostgresURL(t))
	p.exec("CREATE TABLE wiki_pages (title TEXT)")
	refused(t, backup.ErrOccupied, "wiki_pages")(backup.Restore(t.Context(), stored, p.Target))
	if tables := p.read("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"); len(tables) != 1 {
		t.Errorf("it now has %v", tables)
	}
}

func TestARestoredInstallationPartsFromItsLaterPast(t *testing.T) {
	t.Parallel()
	live, ctx := newPlace(t, ""), t.Context()
	live.restore(stored)
	w := live.serve()
	dbtest.Exec(t, w.DB, "INSERT INTO leases VALUES ('node:1', 1, 9000000000000)")
	dbtest.Exec(t, w.DB, "UPDATE tasks SET lease = 1, leased_until_at = 9000000000000")
	archive, _ := live.backUp()
	var latest actor.Actor
	for range 3 {
		latest = w.Node().Account(actor.Admin, "后来的")
	}
	token := w.Token(latest)

	// The log of the lost database, full of later commits, is still in the folder.
	p := newPlace(t, "")
	log, err := os.ReadFile(live.DB.File + "-wal")
	must(t, errors.Join(err, os.WriteFile(p.DB.File+"-wal", log, 0o600)))
	if warnings := p.restore(archive).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "-wal") {
		t.Errorf("warned of %q", warnings)
	}
	restored := p.serve()
	if _, err := restored.Accounts.Authenticate(ctx, account.Token(token)); err == nil {
		t.Error("the token of an account from after the backup works")
	}
	if first := restored.Account(actor.Admin, "新的"); first.Account <= latest.Account {
		t.Errorf("the id %d comes again, since %d was issued", first.Account, latest.Account)
	}
	nodes, err := task.Serving(ctx, restored.DB.Reader())
	if leased := dbtest.Int(t, restored.DB, "SELECT count(*) FROM tasks WHERE leased_until_at > 0"); nodes != 0 || leased != 0 || err != nil {
		t.Errorf("%d nodes hold %d tasks: %v", nodes, leased, err)
	}
	was, _ := app.Describe(ctx, w.DB.Reader())
	if is, err := app.Describe(ctx, restored.DB.Reader()); err != nil || is.ID == was.ID {
		t.Errorf("its names in Redis are the same: %v", err)
	}
}

func TestWorkThatFellDueSinceTheBackupIsNotRefundedUnasked(t *testing.T) {
	t.Parallel()
	open := func(p *place, at clock.Instant) app.Config {
		p.DB.Clock = clock.NewManual(at)
		return app.Config{Purpose: app.Live, DB: p.DB, Files: p.Files, SecretKey: &seal.Key{}, Channels: payment.Channels{payment.SandboxName: payment.Sandbox{}}}
	}
	live, p := newPlace(t, ""), newPlace(t, "")
	live.Key, p.Key = &seal.Key{}, &seal.Key{}
	w := apptest.Open(t, open(live, apptest.Opening))
	c, worker := w.Customer(0), w.Worker("甲", 0)
	served, forgotten := w.Book(c, w.At("10:00"), 1), w.Book(c, w.At("12:00"), 1)
	archive, _ := live.backUp()

	config := open(p, w.At("18:00"))
	p.restore(archive)
	restored := apptest.Reopen(t, config)
	restored.Advance(w.At("18:10"))
	restored.Expect(forgotten, order.Dispatching)
	restored.Done(restored.Dispatch.Act(t.Context(), actor.Platform, dispatch.Move{Action: dispatch.DoAssign, Order: served, Provider: worker.Provider, Reason: "已服务"}))
	restored.Done(restored.Dispatch.Act(t.Context(), actor.Platform, dispatch.Move{Action: dispatch.DoHold, Order: forgotten, Until: w.On(1, "18:05"), Reason: "再问问"}))
	restored.Advance(w.On(1, "18:10"))
	restored.Expect(served, order.Assigned)
	if s := restored.Expect(forgotten, order.Closed); s.RefundedFen != s.PaidFen {
		t.Errorf("a day later it is %+v", s)
	}
}
