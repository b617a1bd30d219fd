package page

import (
	"fmt"
	"html/template"
)

// icons are outlines on a grid of 24, each a single path.
var icons = map[string]string{
	"alarm":    "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2",
	"arrow":    "M4 12h16M14 6l6 6-6 6",
	"back":     "m15 5-7 7 7 7",
	"bell":     "M6 16.5V11a6 6 0 0 1 12 0v5.5l1.5 2h-15zM10 21h4",
	"bolt":     "M13 3 5 13.5h6L10.5 21 19 10h-6.5z",
	"building": "M3 21h18M5 21V4h10v17M15 10h4v11M8.5 8h3M8.5 12h3M8.5 16h3",
	"calendar": "M4 6h16v14H4zM4 10.5h16M8 3.5V7M16 3.5V7",
	"card":     "M3 5.5h18v13H3zM3 10h18M6.5 14.5h4",
	"chart":    "M4 4v16h16M8.5 16v-4M13 16V7.5M17.5 16v-6",
	"check":    "m5 12.5 4.5 4.5L19 7.5",
	"clock":    "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7.5V12l3 2",
	"close":    "M6 6l12 12M18 6 6 18",
	"door":     "M3 21h18M6 21V10a6 6 0 0 1 12 0v11M14.3 13.5v1.5",
	"download": "M12 4v11M7.5 10.5 12 15l4.5-4.5M4 16v4h16v-4",
	"edit":     "M4 20h4L19.5 8.5l-4-4L4 16zM13.5 6.5l4 4",
	"fit":      "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
	"forward":  "m9 5 7 7-7 7",
	"globe":    "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18",
	"grid":     "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
	"history":  "M4 12a8 8 0 1 0 2.6-5.9L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5",
	"home":     "M3 11.5 12 4l9 7.5M5.5 10v10h13V10M10 20v-5.5h4V20",
	"info":     "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v5.5M12 7.7v.2",
	"keyboard": "M2.5 6.5h19v11h-19zM6.5 10.3h.1M10.2 10.3h.1M13.8 10.3h.1M17.5 10.3h.1M8 14h8",
	"leave":    "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
	"menu":     "M4 6h16M4 12h16M4 18h16",
	"list":     "M6 3h12v18H6zM9.5 8h5M9.5 12h5M9.5 16h3",
	"lock":     "M5 11h14v10H5zM8 11V7.5a4 4 0 0 1 8 0V11M12 15v2.5",
	"map":      "M3 6.5 9 4l6 2.5L21 4v13.5L15 20l-6-2.5L3 20zM9 4v13.5M15 6.5V20",
	"minus":    "M5 12h14",
	"phone":    "M7 3h10v18H7zM11 17.5h2",
	"pin":      "M12 21c4.5-4.5 7-8 7-11a7 7 0 0 0-14 0c0 3 2.5 6.5 7 11M12 7.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
	"plus":     "M5 12h14M12 5v14",
	"search":   "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.3 15.3 20 20",
	"shield":   "M12 3 4.5 6v6c0 4.5 3 7.5 7.5 9 4.5-1.5 7.5-4.5 7.5-9V6zM8.5 12l2.5 2.5 4.5-5",
	"sparkle":  "M10 5c.7 4.5 2.5 6.3 7 7-4.5.7-6.3 2.5-7 7-.7-4.5-2.5-6.3-7-7 4.5-.7 6.3-2.5 7-7M19 3v4M17 5h4M19 17v3M17.5 18.5h3",
	"star":     "m12 3.5 2.6 5.5 6 .8-4.4 4.2 1.1 6L12 17l-5.3 3 1.1-6-4.4-4.2 6-.8z",
	"ticket":   "M3 6h18v4a2 2 0 0 0 0 4v4H3v-4a2 2 0 0 0 0-4zM14.5 6v2M14.5 11v2M14.5 16v2",
	"toolbox":  "M3 8h18v12H3zM8.5 8V4.5h7V8M3 13.5h18M12 12v3.5",
	"trash":    "M4 7h16M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
	"trend":    "M3 17l6-6 4 4 8-8M15.5 7H21v5.5",
	"upload":   "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 16v4h16v-4",
	"user":     "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20.5c.7-3.5 3.5-5.5 7.5-5.5s6.8 2 7.5 5.5",
	"users":    "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2.5 20c.5-3.3 3-5 6.5-5s6 1.7 6.5 5M16 5.5a3.3 3.3 0 0 1 0 6.2M18 15.3c2 .7 3.2 2.3 3.5 4.7",
	"yuan":     "M7 4l5 7 5-7M12 11v9M7.5 12h9M7.5 16h9",
}

func icon(name string) (template.HTML, error) {
	path, ok := icons[name]
	if !ok {
		return "", fmt.Errorf("no icon is named %q", name)
	}
	return template.HTML(`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="` + path + `"/></svg>`), nil //nolint:gosec // constants
}
