package page

import (
	"fmt"
	"html/template"

	"shangmen/internal/infra/locale"
)

// functions are what a template may call, beside the methods of its data.
func functions(l locale.Language) template.FuncMap {
	return template.FuncMap{
		"t": func(key any, pairs ...any) string { return l.Text(locale.Key(fmt.Sprint(key)), texts(pairs)...) },
		"count": func(key locale.Key, n int, pairs ...any) string {
			return l.Count(key, n, texts(pairs)...)
		},
		"empty": func(icon string, title, help locale.Key) Empty {
			return Empty{Icon: icon, Title: l.Text(title), Help: l.Text(help)}
		},
		"notice": func(tone Tone, text string) Notice { return Notice{Tone: tone, Text: text} },
		"person": l.Person,
		"yuan":   Yuan,
		"km":     Wording{Language: l}.Km,
		"icon":   icon,
		"asset":  assetPath,
	}
}

func texts(values []any) []string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = fmt.Sprint(value)
	}
	return all
}
