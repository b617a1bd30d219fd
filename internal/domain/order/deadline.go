package order

import (
	"cmp"
	"context"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/task"
)

const (
	// grace is how late a job may start or finish before staff are alerted.
	grace = 15 * time.Minute
	// credit is how long an ended order may stay unpaid before they are.
	credit = 24 * time.Hour
)

// Alarm says why an order stands in the staff queue. It clears when the order moves on.
type Alarm string

// The alarms.
const (
	NoAlarm     Alarm = ""
	NotStarted  Alarm = "not_started"
	NotFinished Alarm = "not_finished"
	// Owing is for an order that has ended and has not been paid in full.
	Owing Alarm = "owing"
	// Unconfirmed is for an order that would have expired, or been chased, but is said to have been paid.
	Unconfirmed Alarm = "unconfirmed"
)

// Late reports whether the job began, or has yet to, past the grace.
func (j Job) Late(now clock.Instant) bool { return cmp.Or(j.StartedAt, now).Sub(j.StartAt) >= grace }

// DeadlineTask is the one pending deadline of an unfinished order.
var DeadlineTask = task.Kind[id.Order]{Name: "order.deadline", Lane: task.Deadline}

// ReminderTask is an order's next reminder.
var ReminderTask = task.Kind[id.Order]{Name: "order.reminder", Lane: task.Deadline}

// MarkReminded notes that the reminders due so far need no sending.
func (s State) MarkReminded(ctx context.Context, tx *db.Tx) error {
	return New(tx).setReminded(ctx, setRemindedParams{CityID: s.CityID, ID: s.ID, RemindedAt: tx.Now})
}

// RetimeReminder has the next reminder worked out again, for a job that may start anywhere in a window.
func (s State) RetimeReminder(ctx context.Context, tx *db.Tx) error {
	return cmp.Or(s.MarkReminded(ctx, tx), ReminderTask.Schedule(ctx, tx, s.CityID, s.ID, tx.Now))
}

// Deadline is when something must be done if the order has not moved on. It is
// clock.Never for an order that has ended and is paid, or that staff have been alerted to.
func (s State) Deadline() clock.Instant {
	switch {
	case s.Alarm != NoAlarm:
		return clock.Never
	case s.Status == Unpaid:
		return s.PayByAt
	case s.Status == Dispatching:
		return max(s.LatestAt, s.OpenUntilAt)
	case s.Status == Assigned:
		return s.Job.StartAt.Add(grace)
	case s.Status == InService:
		return max(s.Job.EndAt, s.Job.StartedAt.Add(s.Minutes.Duration())).Add(grace)
	case s.OwingFen() > 0:
		return s.EndedAt.Add(credit)
	default:
		return clock.Never
	}
}

// ScheduleDeadline makes the order's task agree with Deadline.
func (s State) ScheduleDeadline(ctx context.Context, tx *db.Tx) error {
	if due := s.Deadline(); due != clock.Never {
		return DeadlineTask.Schedule(ctx, tx, s.CityID, s.ID, due)
	}
	return DeadlineTask.Cancel(ctx, tx, s.CityID, s.ID)
}
