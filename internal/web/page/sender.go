package page

import (
	"context"
	"net/http"
)

// AnswerWith leaves the whole reply to send, as for a file that is written while it goes.
func (r *Request) AnswerWith(send func(context.Context, http.ResponseWriter) error) error {
	return send(r.Context(), r.w)
}
