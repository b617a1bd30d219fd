package catalog_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestEverySettingHasBounds(t *testing.T) {
	bounds := map[string]struct{ good, bad []string }{
		"mode":                   {[]string{`"auto"`, `"manual"`}, []string{`""`, `"Grab"`}},
		"office_phone":           {[]string{`""`, `"0571-88886666"`}, []string{`"ring us"`, `"12"`}},
		"strategy":               {[]string{`"round_robin"`}, []string{`""`}},
		"radius_steps_km":        {[]string{"[0.5,500]"}, []string{"[]", "[0]", "[3,3]", "[501]", "[1,2,3,4,5,6,7,8,9,10,11]"}},
		"pool_lead_minutes":      {[]string{"1", "43200"}, []string{"0", "43201"}},
		"retry_minutes":          {[]string{"1", "120"}, []string{"0", "121"}},
		"worker_cap":             {[]string{"1", "1000"}, []string{"0", "1001"}},
		"agency_cap":             {[]string{"1", "10000"}, []string{"0", "10001"}},
		"speed_kmh":              {[]string{"1", "200"}, []string{"0.9", "201"}},
		"grid_minutes":           {[]string{"1", "240"}, []string{"0", "241"}},
		"lead_minutes":           {[]string{"0", "10080"}, []string{"-1", "10081"}},
		"horizon_days":           {[]string{"1", "3660"}, []string{"0", "3661"}},
		"pay_within_minutes":     {[]string{"1", "120"}, []string{"0", "121"}},
		"early_start_minutes":    {[]string{"0", "1440"}, []string{"-1", "1441"}},
		"late_cancel_minutes":    {[]string{"0", "10080"}, []string{"-1", "10081"}},
		"late_cancel_fen":        {[]string{"0", "100000000"}, []string{"-1", "100000001"}},
		"close_within_days":      {[]string{"0", "365"}, []string{"-1", "366"}},
		"provider_share_percent": {[]string{"0", "100"}, []string{"-1", "101"}},
		"handover":               {[]string{`"offer"`}, []string{`""`}},
		"weights":                {[]string{`{"rating":0,"half_life_days":365}`}, []string{`{"rating":-1}`, `{"missed":1e6}`, `{"half_life_days":0}`}},
		"weights_version":        {}, // whatever is given is ignored
		"instant_minutes":        {[]string{"0", "1440"}, []string{"-1", "1441"}},
		"audience_size":          {[]string{"1", "100000"}, []string{"0", "100001"}},
		"hall_after_minutes":     {[]string{"0", "43200"}, []string{"-1", "43201"}},
		"hall_bonus_fen":         {[]string{"0", "1000000"}, []string{"-1", "1000001"}},
		"surge_step_fen":         {[]string{"0", "1000000"}, []string{"-1", "1000001"}},
		"bonus_cap_fen":          {[]string{"0", "1000000"}, []string{"-1", "1000001"}},
		"offer_seconds":          {[]string{"5", "3600"}, []string{"4", "3601"}},
		"position_minutes":       {[]string{"1", "240"}, []string{"0", "241"}},
		"urgent_minutes":         {[]string{"1", "1440"}, []string{"0", "1441"}},
		"freeze_after_penalties": {[]string{"0", "1000"}, []string{"-1", "1001"}},
		"freeze_minutes":         {[]string{"1", "43200"}, []string{"0", "43201"}},
		"manual_alarm_percent":   {[]string{"1", "100"}, []string{"0", "101"}},
		"beyond_capacity":        {[]string{"true", "false"}, nil},
		"cut_off_minutes":        {[]string{"0", "10080"}, []string{"-1", "10081"}},
		"free_give_backs":        {[]string{"0", "1000"}, []string{"-1", "1001"}},
		"nobody_home_minutes":    {[]string{"0", "240"}, []string{"-1", "241"}},
		"nobody_home_fen":        {[]string{"0", "100000000"}, []string{"-1", "100000001"}},
		"parts_share_percent":    {[]string{"0", "100"}, []string{"-1", "101"}},
		"first_reminder_minutes": {[]string{"0", "10080"}, []string{"-1", "10081"}},
		"category_shares": {
			[]string{"[]", `[{"category_id":"1","provider_share_percent":100},{"category_id":"2"}]`},
			[]string{`[{"category_id":"1","provider_share_percent":101}]`, `[{"category_id":"1"},{"category_id":"1"}]`},
		},
		"pay_after_service":     {[]string{`"off"`, `"offered"`, `"default"`}, []string{`"always"`}},
		"max_unpaid_orders":     {[]string{"1", "100"}, []string{"0", "101"}},
		"last_reminder_minutes": {[]string{"0", "10080"}, []string{"-1", "10081"}},
	}
	for field := range reflect.TypeFor[catalog.Settings]().Fields() {
		name := strings.TrimSuffix(field.Tag.Get("json"), ",omitempty")
		check := func(value string) error {
			settings := catalog.DefaultSettings()
			return errors.Join(json.Unmarshal(fmt.Appendf(nil, `{%q:%s}`, name, value), &settings), settings.Check())
		}
		if _, listed := bounds[name]; !listed {
			t.Errorf("%s has no bounds here", name)
		}
		for _, value := range bounds[name].good {
			if err := check(value); err != nil {
				t.Errorf("%s = %s gave %v", name, value, err)
			}
		}
		for _, value := range bounds[name].bad {
			if refusal, ok := fault.From(check(value)); !ok || strings.TrimRight(strings.Split(refusal.Field, ".")[0], "[01]") != name {
				t.Errorf("%s = %s gave %v", name, value, refusal)
			}
		}
	}
}

func TestChangesAtOnceAllCountAndShowAtOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		var changing sync.WaitGroup
		for range 40 {
			changing.Go(func() {
				written, err := w.Catalog.Amend(t.Context(), actor.Platform, w.City.ID, func(s *catalog.Settings) error {
					s.WorkerCap++
					return nil
				})
				seen, readErr := w.Catalog.City(t.Context(), w.City.ID)
				if err := errors.Join(err, readErr); err != nil || seen.Settings.WorkerCap < written.WorkerCap {
					t.Errorf("wrote %d and then saw %d: %v", written.WorkerCap, seen.Settings.WorkerCap, err)
				}
			})
		}
		changing.Wait()
		if settings, err := w.Catalog.Settings(t.Context(), actor.Platform, w.City.ID); err != nil || settings.WorkerCap != 50 {
			t.Errorf("the cap is %d: %v", settings.WorkerCap, err)
		}
	})
}

func TestEditingACopyOfSettingsChangesNothing(t *testing.T) {
	w := apptest.New(t)
	for range 2 {
		settings, err := w.Catalog.Settings(t.Context(), actor.Platform, w.City.ID)
		if err != nil || settings.RadiusStepsKm[0] != 3 {
			t.Fatalf("got %v: %v", settings.RadiusStepsKm, err)
		}
		settings.RadiusStepsKm[0] = 1
	}
}

func TestOnlyACitysAdministratorConfiguresIt(t *testing.T) {
	w := apptest.New(t)
	for _, who := range []actor.Actor{{Role: actor.Dispatcher}, {Role: actor.Worker}, {Role: actor.Admin, Cities: []id.City{2}}} {
		if _, err := w.Catalog.Amend(t.Context(), who, w.City.ID, func(*catalog.Settings) error { return nil }); !errors.Is(err, fault.ErrForbidden) {
			t.Errorf("%+v got %v", who, err)
		}
	}
}

func TestStoredSettingsAreReadOverTheDefaults(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		dbtest.Exec(t, w.DB, `UPDATE cities SET settings = '{"lead_minutes":0}'`)
		want := catalog.DefaultSettings()
		// A city stored before there were holds goes on taking every booking.
		want.LeadMinutes, want.BeyondCapacity = 0, true
		if cities, err := w.Catalog.Cities(t.Context()); err != nil || !reflect.DeepEqual(cities[0].Settings, want) {
			t.Errorf("got %+v: %v", cities, err)
		}
	})
}

func TestCitiesAreNumberedInTurn(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		create := func(name, zone string) error {
			return w.DB.Write(t.Context(), func(tx *db.Tx) error {
				_, err := catalog.CreateCity(t.Context(), tx, catalog.NewCity{Name: name, Zone: zone, Status: catalog.Draft, Settings: w.City.Settings})
				return err
			})
		}
		for want, err := range map[*fault.Error]error{
			catalog.ErrNameTaken: create(w.City.Name, ""), catalog.ErrUnknownZone: create("甲", "Local"), fault.ErrRequired: create(" ", ""),
		} {
			if !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
		if _, err := w.Catalog.City(t.Context(), 2); !errors.Is(err, fault.ErrNotFound) {
			t.Errorf("a city that is yet to be gave %v", err)
		}
		var creating sync.WaitGroup
		for i := range 4 {
			creating.Go(func() {
				if err := create(fmt.Sprint("城", i), "Asia/Urumqi"); err != nil {
					t.Error(err)
				}
			})
		}
		creating.Wait()
		for number := id.City(2); number <= 5; number++ {
			if city, err := w.Catalog.City(t.Context(), number); err != nil || city.Zone.String() != "Asia/Urumqi" {
				t.Errorf("city %s is %+v: %v", number, city, err)
			}
		}
	})
}

func TestSearchFindsOnlyWhatIsOnSale(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.AddService("VIP 保洁", 100)
		_, withdrawn := w.AddService("开荒保洁", 100)
		dbtest.Exec(t, w.DB, "UPDATE services SET status = 'disabled' WHERE id = $1", withdrawn)
		for keyword, want := range map[string]int{"": 2, " 保洁 ": 2, "vip": 1, "开荒": 0, "%": 0} {
			if found, err := w.Catalog.Search(t.Context(), w.City.ID, keyword); err != nil || len(found) != want {
				t.Errorf("%q found %+v: %v", keyword, found, err)
			}
		}
		if _, err := catalog.LoadListing(t.Context(), w.DB.Reader(), withdrawn); !errors.Is(err, fault.ErrNotFound) {
			t.Errorf("a withdrawn service gave %v", err)
		}
	})
}
