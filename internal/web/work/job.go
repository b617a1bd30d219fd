package work

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/web/reviewform"
)

// Job is one of a provider's jobs.
type Job struct {
	reviewform.Words
	Order    order.Detail
	Pictures []orderview.Album
	// Live is false on the answer to a refused form, whose address cannot be fetched again.
	Live bool
	// Steps is what there is to do next, and what came of the job, drawn alike for every audience.
	Steps template.HTML
	// Offer is that of another order, if one waits for an answer.
	Offer template.HTML
	// News is what the reader has yet to acknowledge of this one.
	News template.HTML
	// About is what sets the job apart, drawn alike too.
	About template.HTML
	// Staffing is for an agency.
	Staffing Staffing
	Reader   id.Provider
}

// Pay is the reader's own.
func (j Job) Pay() money.Fen { return j.Order.PayStandingOf(j.Reader) }

// Bonus is the part of Pay that is one. A crew's is split with the rest, and so not shown.
func (j Job) Bonus() money.Fen {
	if len(j.Order.Shares) > 0 {
		return 0
	}
	return j.Order.BonusStanding(j.Order.Job.BonusFen)
}

// Leads reports whether the job is the reader's own, and not one in which they assist.
func (j Job) Leads() bool { return j.Order.Job.ProviderID == j.Reader }

// Route opens AMap with the way to the job, or with a search for its words if its position is only
// approximate. It is empty once the address is withheld.
func (j Job) Route() string {
	if j.Order.Contact == (order.Contact{}) || j.Order.Contact.Forgotten() {
		return ""
	}
	// Commas part the name from the point, so it can have none.
	name := strings.ReplaceAll(strings.TrimSpace(j.Order.Area+" "+j.Order.Contact.Detail), ",", " ")
	name = strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
	if j.Order.Accuracy.Approximate() {
		return "https://uri.amap.com/search?keyword=" + name + "&city=" + url.QueryEscape(cmp.Or(j.City.Adcode, j.City.Name)) + "&callnative=1&src=shangmen"
	}
	return fmt.Sprintf("https://uri.amap.com/navigation?to=%.6f,%.6f,%s&mode=ride&coordinate=gaode&callnative=1&src=shangmen", j.Order.Lng, j.Order.Lat, name)
}

func (p pages) showJob(r *page.Request) error {
	wanted, err := page.PathID[id.Order](r, "order")
	if err != nil {
		return err
	}
	job := Job{Live: r.Method != http.MethodPost, Reader: r.Actor.Provider}
	if job.Order, err = p.Orders.Get(r.Context(), r.Actor, wanted); err != nil {
		return err
	}
	if job.Words, err = reviewform.In(r, p.App, job.Order.CityID); err != nil {
		return err
	}
	if job.Offer, err = p.offer(r, job.Words.Words); err != nil {
		return err
	}
	if job.News, err = p.briefing(r, job.Words.Words, wanted); err != nil {
		return err
	}
	job.Pictures = job.Albums(r.Audience(), job.Order)
	for i, album := range job.Pictures {
		if album.Stage == order.AtStart && job.Order.Job.Status == order.JobInVain {
			job.Pictures[i].Title = job.Text("work.nobody.photos")
		}
	}
	if r.Actor.Is(actor.Agency) && job.Order.Can(order.Staff) {
		if job.Staffing, err = p.staffing(r, job); err != nil {
			return err
		}
	}
	if job.About, err = p.about(r, job); err != nil {
		return err
	}
	if job.Steps, err = p.steps(r, job); err != nil {
		return err
	}
	return p.views.Job.Render(r, job)
}
