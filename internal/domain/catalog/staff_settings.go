package catalog

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
)

// Settings shows staff a city's settings.
func (s *Service) Settings(ctx context.Context, who actor.Actor, city id.City) (Settings, error) {
	if err := who.RequireStaffIn(city, actor.Staff...); err != nil {
		return Settings{}, err
	}
	found, err := s.City(ctx, city)
	// The cached city is shared, and callers edit what they get.
	return found.Settings.clone(), err
}

// Amend edits a city's settings as they stand in its row, so that two people who
// change different ones at once both have their way. Edit may run more than once.
// Jobs already given keep the rules that they were claimed under.
func (s *Service) Amend(ctx context.Context, who actor.Actor, city id.City, edit func(*Settings) error) (Settings, error) {
	if err := who.RequireStaffIn(city); err != nil {
		return Settings{}, err
	}
	return s.amend(ctx, who, city, edit)
}

// CapBonus has finance set the most bonus. Bonuses already promised stand.
func (s *Service) CapBonus(ctx context.Context, who actor.Actor, city id.City, most money.Fen) (Settings, error) {
	if err := who.RequireStaffIn(city, actor.Finance); err != nil {
		return Settings{}, err
	}
	return s.amend(ctx, who, city, func(stored *Settings) error {
		stored.BonusCapFen = most
		return nil
	})
}

func (s *Service) amend(ctx context.Context, who actor.Actor, city id.City, edit func(*Settings) error) (Settings, error) {
	return db.WriteValue(ctx, s.db, func(tx *db.Tx) (Settings, error) {
		settings, err := db.Found(New(tx).lockSettings(ctx, city))
		if err != nil {
			return Settings{}, err
		}
		before := settings.clone()
		if err := edit(&settings); err != nil {
			return Settings{}, err
		}
		if err := settings.Check(); err != nil {
			return Settings{}, err
		}
		if err := checkNewlyShared(ctx, tx, before.CategoryShares, settings.CategoryShares); err != nil {
			return Settings{}, err
		}
		if settings.WeightsVersion = before.WeightsVersion; settings.Weights != before.Weights {
			settings.WeightsVersion++
			if err := keepWeights(ctx, tx, who.Account, city, settings); err != nil {
				return Settings{}, err
			}
		}
		if changes := strings.Join(differences("", reflect.ValueOf(before), reflect.ValueOf(settings)), "; "); changes != "" {
			if err := configuredCity.Record(ctx, tx, who, journal.Deed{City: city, Subject: int64(city), Detail: changes}); err != nil {
				return Settings{}, err
			}
		}
		db.Announce(tx, CityChanged, city)
		return settings, New(tx).updateSettings(ctx, updateSettingsParams{ID: city, Settings: settings})
	})
}

// differences lists the fields of two structs that differ, as in "weights.rating: 0.2 → 3".
func differences(prefix string, before, after reflect.Value) (changes []string) {
	for field, is := range after.Fields() {
		name, was := prefix+strings.TrimSuffix(field.Tag.Get("json"), ",omitempty"), before.FieldByIndex(field.Index)
		if is.Kind() == reflect.Struct {
			changes = append(changes, differences(name+".", was, is)...)
		} else if fmt.Sprint(was) != fmt.Sprint(is) {
			changes = append(changes, fmt.Sprintf("%s: %v → %v", name, was, is))
		}
	}
	return changes
}
