package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"shangmen/internal/backoffice/audit"
	"shangmen/internal/backup"
	"shangmen/internal/infra/db"
)

// wholeInstallation says where the data, the files and the key are.
type wholeInstallation struct {
	installation
	secretFlag
	S3 s3Flags `embed:"" prefix:"s3-" envprefix:"SHANGMEN_S3_" group:"Files in S3, in place of the data folder"`
}

func (w wholeInstallation) parts(ctx context.Context, config db.Config) (parts backup.Installation, err error) {
	parts.DB = config
	if parts.Key, err = w.findKey(w.Data); err != nil {
		return parts, err
	}
	parts.Files, err = w.S3.open(ctx, w.Data)
	return parts, err
}

type backupCommand struct {
	wholeInstallation
	Out               string `required:"" placeholder:"FILE" help:"The archive to write, a .tar.gz whatever its name."`
	AllowMissingFiles bool   `help:"Write it even if some uploaded files cannot be found."`
	JSON              bool   `name:"json" help:"Print one JSON object."`
}

func (c backupCommand) Validate() error {
	if c.Out == "" || c.Out == "-" {
		return errors.New("--out: give the name of a file")
	}
	return nil
}

func (c backupCommand) Run(ctx context.Context, term terminal) error {
	config, err := c.existing()
	if err != nil {
		return err
	}
	from, err := c.parts(ctx, config)
	if err != nil {
		return err
	}
	report, err := backup.Write(ctx, from, c.Out, c.AllowMissingFiles)
	if errors.Is(err, backup.ErrFilesMissing) {
		return fmt.Errorf("%w\nGive the server's --data or --s3-* flags, or --allow-missing-files to back up the rest", err)
	} else if err != nil {
		return err
	}
	term.warn(report.Warnings)
	if c.JSON {
		return term.printJSON(backupResult{c.Out, report})
	}
	fmt.Fprintf(term.out, "Wrote %s (%.1f MB): %s.\nIt holds keys and personal data, so guard it as you do the server.\n", c.Out, float64(report.Bytes)/1e6, sizeOf(report))
	return nil
}

// backupResult is what backup prints.
type backupResult struct {
	File string `json:"file"`
	backup.Report
}

func sizeOf(report backup.Report) string {
	return fmt.Sprintf("%d rows in %d tables, and %d files", report.Rows(), len(report.Tables), report.Files.Count)
}

func (t terminal) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(t.err, "shangmen: warning: %s\n", warning)
	}
}

// copyResult is what restore and move print.
type copyResult struct {
	backup.Report
	Audit audit.Report `json:"audit"`
}

// auditCopy ends a restore or a move. The copy stands whatever is found, since it equals its original.
func (t terminal) auditCopy(ctx context.Context, config db.Config, report backup.Report, asJSON bool, done ...string) error {
	t.warn(report.Warnings)
	findings, err := auditOf(ctx, config)
	if err != nil {
		return fmt.Errorf("the data is in place, but `shangmen audit` has yet to check it: %w", err)
	}
	if asJSON {
		err = t.printJSON(copyResult{report, findings})
	} else {
		fmt.Fprintln(t.out, strings.Join(done, "\n"))
		for _, check := range findings.Checks {
			if check.Violations > 0 {
				printCheck(t.out, check)
			}
		}
		fmt.Fprintf(t.out, "The audit made %d checks and found %d violations.\n", len(findings.Checks), findings.Violations)
	}
	if failed := verdict(findings); failed != nil {
		return errors.Join(err, fmt.Errorf("the data is in place, but %w", failed))
	}
	return err
}
