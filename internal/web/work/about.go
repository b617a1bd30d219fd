package work

import (
	"errors"
	"html/template"
	"strconv"

	"shangmen/internal/base/fault"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
)

// marks say what sets a job apart from a single visit by one person.
func marks(words orderview.Words, o order.Order) (badges []page.Badge) {
	if o.SeriesID != 0 {
		badges = append(badges, page.Badge{Tone: page.Brand, Text: words.Text("work.mark.regular")})
	}
	if o.FollowUp != "" {
		badges = append(badges, page.Badge{Tone: page.Waiting, Text: words.Text(orderview.Key("work.mark", o.FollowUp))})
	}
	if o.CrewSize > 1 {
		badges = append(badges, page.Badge{Tone: page.Neutral, Text: words.Text("work.mark.crew", "size", strconv.FormatInt(o.CrewSize, 10))})
	}
	return badges
}

// relative is an order that a job follows, or that follows it.
type relative struct {
	order.Order
	// Path is empty unless the reader has its job.
	Path string
}

type aboutView struct {
	Job
	Marks []page.Badge
	First relative
	Later []relative
}

var aboutPart = page.Define[aboutView](templates, "about.html")

// about draws the kind of job that it is, the orders that it is linked to, and its crew of the firm's workers.
func (p pages) about(r *page.Request, job Job) (drawn template.HTML, err error) {
	view := aboutView{Job: job, Marks: marks(job.Words.Words, job.Order.Order)}
	if job.Order.FollowsID != 0 {
		if view.First, err = p.relative(r, order.Order{ID: job.Order.FollowsID}); err != nil {
			return "", err
		}
	}
	for _, o := range job.Order.FollowUps {
		later, err := p.relative(r, o)
		if err != nil {
			return "", err
		}
		view.Later = append(view.Later, later)
	}
	return aboutPart.HTML(r, view)
}

func (p pages) relative(r *page.Request, o order.Order) (relative, error) {
	_, err := p.Orders.Get(r.Context(), r.Actor, o.ID)
	if errors.Is(err, fault.ErrNotFound) {
		return relative{Order: o}, nil
	}
	return relative{o, jobPath(r, o.ID)}, err
}
