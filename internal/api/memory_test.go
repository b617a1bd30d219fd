package api

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"unsafe"
	"weak"

	"shangmen/internal/app/apptest"
)

func TestWhatIsCachedKeepsNothingElseOfItsRequest(t *testing.T) {
	w := apptest.New(t)
	api, token := New(w.App), w.Token(w.Customer(0).Actor)
	ask := func(path string) (line, header weak.Pointer[byte]) {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, Prefix+path, nil)
		r.Header.Set("Authorization", "Bearer "+strings.Repeat(" ", 1000)+token)
		reply := httptest.NewRecorder()
		if api.ServeHTTP(reply, r); reply.Code != http.StatusOK {
			t.Fatalf("%s: %s", path, reply.Body)
		}
		return weak.Make(unsafe.StringData(r.RequestURI)), weak.Make(unsafe.StringData(r.Header.Get("Authorization")))
	}
	line, _ := ask("/cities/" + strings.Repeat("0", 1000) + w.City.ID.String() + "/services?q=x")
	_, header := ask("/me")
	runtime.GC()
	runtime.GC() // pools keep things for one more round
	if line.Value() != nil || header.Value() != nil {
		t.Errorf("kept the line: %t, and the header: %t", line.Value() != nil, header.Value() != nil)
	}
	runtime.KeepAlive(api)
}
