package cli_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
)

type manifest struct {
	URL       string `json:"url"`
	CityID    string `json:"city_id"`
	ServiceID string `json:"service_id"`
	Campaign  string `json:"campaign_id"`
	Operator  struct{ Token string }
	Customers []struct {
		Token     string
		AddressID string `json:"address_id"`
	}
	Workers []struct{ ID, Token string }
}

func readManifest(t *testing.T, data string) (m manifest) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(data, "demo.json"))
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func inDays(days, hour int) string {
	day := time.Now().In(time.FixedZone("", 8*60*60)).AddDate(0, 0, days)
	return time.Date(day.Year(), day.Month(), day.Day(), hour, 0, 0, 0, day.Location()).Format(time.RFC3339)
}

func (n node) book(m manifest, customer int, start string) string {
	n.t.Helper()
	c := m.Customers[customer]
	placed := n.call(http.StatusCreated, "POST", "/api/v1/orders", c.Token,
		map[string]any{"service_id": m.ServiceID, "address_id": c.AddressID, "start": start, "quantity": 1})
	order := placed["id"].(string)
	n.call(http.StatusOK, "POST", "/api/v1/orders/"+order+"/payments", c.Token, map[string]any{"channel": "sandbox"})
	return order
}

func TestStillDemoKeepsItsPromises(t *testing.T) {
	data := t.TempDir()
	n := start(t, "demo", "--data", data, "--still", "--workers", "5", "--customers", "4", "--no-rate-limits")
	m := readManifest(t, data)
	if m.URL != n.url || len(m.Workers) != 5 || len(m.Customers) != 4 {
		t.Fatalf("%s lists %d workers and %d customers", m.URL, len(m.Workers), len(m.Customers))
	}
	n.call(http.StatusOK, "GET", "/healthz", "", nil)
	// Every worker can serve every address, at both ends of the day.
	var last string
	for c := range m.Customers {
		for i, w := range m.Workers {
			for _, hour := range []int{8, 20} {
				last = n.book(m, c, inDays(2+len(m.Workers)*c+i, hour))
				n.call(http.StatusOK, "POST", "/api/v1/hall/"+last+"/grab", w.Token, nil)
			}
		}
	}
	c := m.Customers[0]
	coupon := n.call(http.StatusCreated, "POST", "/api/v1/campaigns/"+m.Campaign+"/claims", c.Token, nil)["id"]
	n.call(http.StatusCreated, "POST", "/api/v1/orders", c.Token,
		map[string]any{"service_id": m.ServiceID, "address_id": c.AddressID, "start": inDays(1, 12), "quantity": 1, "coupon_id": coupon})
	if campaign := n.call(http.StatusOK, "GET", "/api/v1/campaigns/"+m.Campaign, m.Operator.Token, nil); campaign["stock"] != 100.0 || campaign["used"] != 1.0 {
		t.Errorf("the campaign is %v", campaign)
	}
	n.stop()

	again := start(t, "demo", "--data", data, "--still")
	if now := readManifest(t, data); now.URL != again.url || len(now.Workers) != 5 || now.Workers[4].ID != m.Workers[4].ID {
		t.Errorf("the demo did not continue: %+v", now)
	}
	if order := again.call(http.StatusOK, "GET", "/api/v1/orders/"+last, m.Operator.Token, nil); order["status"] != "assigned" {
		t.Errorf("after a restart: %v", order)
	}
	run(t, 0, "audit", "--data", data)
	again.stop()

	start(t, "demo", "--data", data, "--still", "--workers", "7", "--customers", "2")
	if now := readManifest(t, data); len(now.Workers) != 7 || len(now.Customers) != 2 {
		t.Errorf("asked for 7 and 2, got %d and %d", len(now.Workers), len(now.Customers))
	}
}

func TestDemoContinuesOnAnotherNode(t *testing.T) {
	shared := []string{"demo", "--still", "--workers", "2", "--customers", "1", "--database", testenv.PostgresURL(t), "--redis", testenv.RedisURL(t)}
	data := t.TempDir()
	first, second := start(t, append(shared, "--data", data)...), start(t, append(shared, "--data", t.TempDir())...)
	m := readManifest(t, data)
	order := first.book(m, 0, inDays(2, 9))
	second.call(http.StatusOK, "POST", "/api/v1/hall/"+order+"/grab", m.Workers[0].Token, nil)
	if lost := first.call(http.StatusConflict, "POST", "/api/v1/hall/"+order+"/grab", m.Workers[1].Token, nil); lost["code"] != "order_taken" {
		t.Errorf("the loser heard %v", lost)
	}
}

func sumOfColumn(t *testing.T, file, header string) (sum int64) {
	book, err := excelize.OpenFile(file)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	columns, _ := book.GetCols(book.GetSheetName(0), excelize.Options{RawCellValue: true})
	for _, column := range columns {
		for _, cell := range column[1:] {
			if n, _ := strconv.ParseInt(cell, 10, 64); column[0] == header {
				sum += n
			}
		}
	}
	return sum
}

func TestDemoIsAliveAndGoesOnWhereItStopped(t *testing.T) {
	data := t.TempDir()
	n := start(t, "demo", "--data", data)
	database := dbtest.Open(t, db.Config{File: filepath.Join(data, "shangmen.db")})
	for _, query := range []string{
		"SELECT count(*) FROM orders WHERE status = 'completed'", "SELECT count(*) FROM orders WHERE status = 'dispatching'",
		"SELECT count(*) FROM jobs WHERE via = 'grab'", "SELECT count(*) FROM jobs WHERE via = 'auto'",
		"SELECT count(*) / 60 FROM rolled_days", "SELECT count(*) FROM statements WHERE paid_at > 0", "SELECT count(*) FROM statements WHERE paid_at = 0",
		"SELECT count(*) FROM invoices", "SELECT count(*) FROM earnings WHERE kind = 'cash'", "SELECT count(*) FROM all_orders WHERE status = 'completed' AND paid_fen = 0 AND drawn_fen = 0",
	} {
		if dbtest.Int(t, database, query) == 0 {
			t.Errorf("the first visitor finds none: %s", query)
		}
	}
	n.stop()
	book := filepath.Join(t.TempDir(), "dashboard.xlsx")
	run(t, 0, "export", "dashboard", "--data", data, "--out", book, "--language", "en", "--from", time.Now().AddDate(0, 0, -70).Format(time.DateOnly))
	if exported, stored := sumOfColumn(t, book, "Orders placed"), dbtest.Int(t, database, "SELECT count(*) FROM all_orders"); exported != stored {
		t.Errorf("the export counts %d of %d orders", exported, stored)
	}

	events, latest := dbtest.Int(t, database, "SELECT count(*) FROM events"), dbtest.Int(t, database, "SELECT max(happened_at) FROM events")
	n = start(t, "demo", "--data", data)
	testenv.Eventually(t, "something happens", func() bool { return dbtest.Int(t, database, "SELECT count(*) FROM events") > events })
	if past := dbtest.Int(t, database, "SELECT count(*) FROM events WHERE happened_at <= $1", latest); past != events {
		t.Errorf("%d events were dated before the restart", past-events)
	}
	run(t, 0, "audit", "--data", data)
	n.stop()

	_, complaint := run(t, 1, "demo", "--data", data, "--still", "--listen", "127.0.0.1:0")
	wantText(t, complaint, "fast clock")
	if readManifest(t, data).URL != n.url {
		t.Error("the refused start changed demo.json")
	}
}

func TestServeAndDemoKeepApart(t *testing.T) {
	demoData, liveData := t.TempDir(), t.TempDir()
	start(t, "demo", "--data", demoData, "--still", "--workers", "1", "--customers", "1").stop()
	_, complaint := run(t, 1, "serve", "--data", demoData, "--listen", "127.0.0.1:0")
	wantText(t, complaint, "belongs to `shangmen demo`")

	t.Setenv("SHANGMEN_DATA", liveData)
	live := start(t, "serve")
	live.call(http.StatusOK, "GET", "/healthz", "", nil)
	live.call(http.StatusUnauthorized, "GET", "/api/v1/hall", readManifest(t, demoData).Workers[0].Token, nil)
	_, complaint = run(t, 1, "serve", "--listen", strings.TrimPrefix(live.url, "http://"))
	wantText(t, complaint, "--listen")
	live.stop()
	_, complaint = run(t, 1, "demo", "--listen", "127.0.0.1:0")
	wantText(t, complaint, "belongs to `shangmen serve`")
	if _, err := os.Stat(filepath.Join(liveData, "demo.json")); err == nil {
		t.Error("serve's folder has a demo.json")
	}
}
