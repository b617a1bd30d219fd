package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"shangmen/internal/app"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/blob"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/seal"
	"shangmen/internal/infra/wholefile"
	"shangmen/internal/workflow/booking"
)

// ErrOtherKey refuses a target whose secret key is not the backup's.
var ErrOtherKey = errors.New("this is not the key that the backup's data is sealed with")

// Target is where a backup is restored. The folder of DB.File must exist, even with a URL.
type Target struct {
	Installation
	// KeyFile is where the backup's key goes when the target has no Key of its own.
	KeyFile string
}

// Restore makes an installation of an archive, in this program's format. The database comes
// last and all at once, and a failure takes back what came before.
func Restore(ctx context.Context, path string, to Target) (Report, error) {
	archive, err := os.Open(path)
	if err != nil {
		return Report{}, err
	}
	defer archive.Close()
	if err := checkNoDatabase(to.DB.File); err != nil {
		return Report{}, err
	}
	work, err := openScratch(filepath.Dir(to.DB.File))
	if err != nil {
		return Report{}, err
	}
	defer work.remove()
	r := restoration{to: to, archive: archive, staged: work.path(databaseEntry), files: delivery{store: to.Files}}
	if to.DB.URL != "" {
		if r.postgres, err = findVacant(ctx, to.DB, work); err != nil {
			return Report{}, err
		}
	}
	if err := r.stage(ctx); err != nil {
		return Report{}, fmt.Errorf("%s: %w", path, err)
	}
	if err := r.chooseKey(); err != nil {
		return Report{}, err
	}
	if err := r.apply(ctx); mayStand(err) {
		return Report{}, err
	} else if err != nil {
		return Report{}, errors.Join(err, r.undo(ctx))
	}
	return r.report, nil
}

func exists(path string) (bool, error) {
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func checkNoDatabase(file string) error {
	found, err := exists(file)
	if found {
		err = fmt.Errorf("%w: %s holds an installation; restore into a new folder, or move this one aside", ErrOccupied, filepath.Dir(file))
	}
	return err
}

type restoration struct {
	to       Target
	postgres *postgresTarget
	archive  io.ReadSeeker
	// staged is the archive's database, in the scratch folder.
	staged  string
	profile app.Profile
	// key is the archive's, and is dropped if the target does not need it written.
	key      *seal.Key
	wroteKey bool
	files    delivery
	report   Report
}

// stage checks everything that can be checked without touching the target.
func (r *restoration) stage(ctx context.Context) error {
	manifest, key, err := unpack(stoppable{ctx, r.archive}, r.staged)
	if err != nil {
		return err
	}
	r.report, r.key = newReport(manifest), key
	if err := r.inspect(ctx); err != nil {
		return err
	}
	database, err := db.Open(ctx, db.Config{File: r.staged, Clock: r.to.DB.Clock})
	if err != nil {
		return err
	}
	err = database.Write(ctx, func(tx *db.Tx) error { return forgetLaterPast(ctx, tx) })
	if err := cmp.Or(err, database.Close()); err != nil {
		return err
	}
	return db.Release(ctx, r.staged)
}

func (r *restoration) inspect(ctx context.Context) error {
	staged, err := db.Connect(ctx, db.Config{File: r.staged})
	if err != nil {
		return blame(err, ErrDamaged)
	}
	defer staged.Close()
	format, profile, err := describe(ctx, staged)
	if errors.Is(err, db.ErrNewer) {
		return err
	} else if err != nil {
		return blame(err, ErrDamaged)
	}
	r.profile = profile
	switch counts, err := countRows(ctx, staged); {
	case err != nil:
		return blame(err, ErrDamaged)
	case format != r.report.Format || profile.Purpose != r.report.Purpose || !maps.Equal(counts, r.report.Tables):
		return damaged("the database is not the one that the manifest describes")
	case r.key != nil && placeOf(r.key, profile) != keyInArchive:
		return damaged("%s is not the database's", keyEntry)
	}
	return nil
}

// forgetLaterPast parts a restored installation from what the original did after the backup.
func forgetLaterPast(ctx context.Context, tx *db.Tx) error {
	var run int64
	if err := tx.QueryRowContext(ctx, "SELECT last FROM runs").Scan(&run); err != nil {
		return err
	}
	// Ids that it issued live on in tokens and other systems, and must never name something else. The
	// leap is random because a backup may be restored twice, and a share of what is left so that some always is.
	least := (id.MaxRun - run) / 1000
	if _, err := tx.ExecContext(ctx, "UPDATE runs SET last = $1", run+least+rand.Int64N(4*least+1)); err != nil {
		return err
	}
	for _, statement := range []string{"DELETE FROM leases", "UPDATE tasks SET lease = 0, leased_until_at = 0", remakeExports} {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return cmp.Or(app.Reidentify(ctx, tx), historyFact.Set(ctx, tx, History{}), booking.RestoredAt.Set(ctx, tx, tx.Now))
}

func (r *restoration) chooseKey() error {
	if r.to.Key != nil && !r.profile.KeepsKey {
		if placeOf(r.to.Key, r.profile) == keyMissing {
			return ErrOtherKey
		}
		r.key = nil
	} else if r.report.Key == keyMissing {
		r.report.warn("%s", noKey)
	}
	if r.report.Files.Missing > 0 {
		r.report.warn("when the backup was made, %s", r.report.Files.describeMissing())
	}
	return nil
}

func (r *restoration) apply(ctx context.Context) error {
	if err := r.deliverFiles(ctx); err != nil {
		return err
	}
	if r.key != nil {
		if err := r.key.Save(r.to.KeyFile); err != nil {
			return err
		}
		r.wroteKey = true
	}
	if r.postgres != nil {
		_, err := r.postgres.load(ctx, r.staged, &r.report)
		return err
	}
	if err := checkNoDatabase(r.to.DB.File); err != nil {
		return err
	}
	if err := r.setLogsAside(); err != nil {
		return err
	}
	return wholefile.Rename(r.staged, r.to.DB.File)
}

// deliverFiles reads the archive a second time, and passes over what was deleted while it was written.
func (r *restoration) deliverFiles(ctx context.Context) error {
	staged, err := db.Connect(ctx, db.Config{File: r.staged})
	if err != nil {
		return err
	}
	defer staged.Close()
	var wanted []blob.Key
	if err := eachUpload(ctx, staged, func(u upload) error { wanted = append(wanted, u.key); return nil }); err != nil {
		return err
	}
	slices.Sort(wanted)
	if _, err := r.archive.Seek(0, io.SeekStart); err != nil {
		return err
	}
	entries, err := openArchive(stoppable{ctx, r.archive})
	if err != nil {
		return err
	}
	return r.files.run(ctx, func(send func(blob.Key, []byte) error) error {
		read, _, err := entries.eachFile(func(key blob.Key, content []byte) error {
			if _, found := slices.BinarySearch(wanted, key); !found {
				return nil
			}
			return send(key, content)
		})
		if err == nil && read != r.report.Files.Contents {
			err = errors.New("the backup changed while it was being restored")
		}
		return err
	})
}

// setLogsAside keeps SQLite from replaying an earlier database's log over the restored one.
// It is not deleted, since it may hold that database's last commits.
func (r *restoration) setLogsAside() error {
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		stale := r.to.DB.File + suffix
		if err := os.Rename(stale, stale+".before-restore"); err == nil {
			r.report.warn("%s was left by an earlier database, and now ends in .before-restore", stale)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (r *restoration) undo(ctx context.Context) error {
	err := r.files.undo(ctx)
	if r.wroteKey {
		err = errors.Join(err, os.Remove(r.to.KeyFile))
	}
	return err
}
