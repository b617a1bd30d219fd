package page

import "net/http"

// Sender is a file that answers a request by itself, headers and all.
type Sender interface{ Send(w http.ResponseWriter) }

// Send is Download for a file that is too large to hold in memory.
func (r *Request) Send(file Sender) error {
	file.Send(r.w)
	return nil
}
