package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestExportBesideARunningDemo(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	data, folder := t.TempDir(), t.TempDir()
	start(t, "demo", "--still", "--workers", "2", "--customers", "1", "--data", data)
	out := filepath.Join(folder, "a.xlsx")
	headed := func(want string) {
		t.Helper()
		file, err := excelize.OpenFile(out)
		if err != nil {
			t.Fatal(err)
		}
		if first, err := file.GetCellValue(file.GetSheetName(0), "A1"); first != want || err != nil || file.Close() != nil {
			t.Errorf("the workbook begins with %q: %v", first, err)
		}
	}
	for kind, header := range map[string]string{"orders": "Order", "ledger": "Time", "statements": "Statement", "providers": "Provider id", "dashboard": "Date"} {
		said, progress := run(t, 0, "export", kind, "--out", out, "--data", data)
		wantText(t, said+progress, "Wrote "+out, "100%")
		headed(header)
	}
	said, _ := run(t, 0, "export", "providers", "--out", out, "--data", data, "--provider-kind", "worker", "--status", "ready", "--language", "zh", "--json")
	wantText(t, said, `"kind":"providers"`, `"rows":2`)

	for flag, value := range map[string]string{"--from": "March", "--city": "没有", "--category": "没有", "--status": "ready", "--period-id": "7", "--out": "a.csv"} {
		_, complaint := run(t, 1, "export", "orders", "--out", out, "--data", data, flag, value)
		wantText(t, complaint, "shangmen: "+flag+": ")
	}
	headed("服务方编号")
	if files, err := os.ReadDir(folder); err != nil || len(files) != 1 {
		t.Errorf("the folder has %v: %v", files, err)
	}
}
