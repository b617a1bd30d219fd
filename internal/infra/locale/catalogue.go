package locale

import (
	"embed"
	"io/fs"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"

	"shangmen/internal/base/fault"
)

// Key names a message, such as "board.title".
type Key string

// Missing starts the text that stands in for a message that could not be written.
// A page with a gap is of more use than no page; tests look for this mark.
const Missing = "⟦"

//go:embed messages/*.toml
var files embed.FS

type catalogue struct {
	localizer *i18n.Localizer
	keys      map[Key]bool
	simple    map[Key]simple
}

var (
	strict     = &template.TextParser{Option: "missingkey=error"}
	catalogues = sync.OnceValue(func() map[Language]catalogue {
		all := map[Language]catalogue{}
		for _, l := range Languages {
			loaded, err := load(l)
			if err != nil {
				panic(err) // the files are part of the program
			}
			all[l] = loaded
		}
		return all
	})
)

func load(l Language) (catalogue, error) {
	paths, err := fs.Glob(files, "messages/*."+string(l)+".toml")
	if err != nil {
		return catalogue{}, err
	}
	bundle := i18n.NewBundle(language.Make(string(l)))
	bundle.RegisterUnmarshalFunc("toml", toml.Unmarshal)
	keys, simples := map[Key]bool{}, map[Key]simple{}
	for _, path := range paths {
		file, err := bundle.LoadMessageFileFS(files, path)
		if err != nil {
			return catalogue{}, &fs.PathError{Op: "load", Path: path, Err: err}
		}
		for _, message := range file.Messages {
			keys[Key(message.ID)] = true
			if s, is := asSimple(message); is {
				simples[Key(message.ID)] = s
			}
		}
	}
	return catalogue{localizer: i18n.NewLocalizer(bundle, string(l)), keys: keys, simple: simples}, nil
}

// Has reports whether the language has a message for key.
func (l Language) Has(key Key) bool { return catalogues()[l].keys[key] }

// Text writes a message. Its placeholders are given as name, value, name, value.
func (l Language) Text(key Key, pairs ...string) string {
	if text, filled := l.fill(key, pairs); filled {
		return text
	}
	return l.write(&i18n.LocalizeConfig{MessageID: string(key), TemplateData: named(pairs)})
}

// Count writes a message in the plural form that suits n, which fills {{.n}}.
func (l Language) Count(key Key, n int, pairs ...string) string {
	pairs = append(slices.Clip(pairs), "n", strconv.Itoa(n))
	// Chinese has one form. An English message that lacks its singular must be reported.
	if text, filled := l.fill(key, pairs); filled && l == Chinese {
		return text
	}
	return l.write(&i18n.LocalizeConfig{MessageID: string(key), TemplateData: named(pairs), PluralCount: n})
}

func (l Language) fill(key Key, pairs []string) (text string, filled bool) {
	if s, is := catalogues()[l].simple[key]; is {
		return s.fill(pairs)
	}
	return "", false
}

// Refusal writes a refusal's sentence, without its field. English is the
// refusal's own template; other languages have the key "error.CODE". A parameter
// that is a program's word, such as a status, is replaced by "term.NAME.VALUE".
func (l Language) Refusal(refusal *fault.Error) string {
	for name, value := range refusal.Params {
		if term := Key("term." + name + "." + value); l.Has(term) {
			refusal = refusal.With(name, l.Text(term))
		}
	}
	key := Key("error." + refusal.Code)
	if !l.Has(key) {
		return refusal.Message()
	}
	return l.write(&i18n.LocalizeConfig{MessageID: string(key), TemplateData: refusal.Params})
}

// Word writes a program's word, from the key "KIND.VALUE", or else leaves it as it is.
func (l Language) Word(kind, value string) string {
	if key := Key(kind + "." + value); l.Has(key) {
		return l.Text(key)
	}
	return value
}

// Field is the label of an input.
func (l Language) Field(name string) string { return l.Word("field", name) }

// Explain writes a refusal after the label of its field, if it names one.
func (l Language) Explain(refusal *fault.Error) string {
	if refusal.Field == "" {
		return l.Refusal(refusal)
	}
	return l.Labelled(l.Field(refusal.Field), l.Refusal(refusal))
}

// Sentences runs together those that are not empty, with a space only in a language that has them.
func (l Language) Sentences(each ...string) (text string) {
	for _, next := range each {
		if text == "" || next == "" {
			text += next
		} else {
			text = l.Text("format.sentences", "first", text, "next", next)
		}
	}
	return text
}

// Labelled puts a label before a sentence, unless the sentence begins with it.
func (l Language) Labelled(label, sentence string) string {
	if strings.HasPrefix(sentence, label) {
		return sentence
	}
	return l.Text("format.labelled", "label", label, "text", sentence)
}

func (l Language) write(config *i18n.LocalizeConfig) string {
	config.TemplateParser = strict
	text, err := catalogues()[l].localizer.Localize(config)
	if err != nil {
		slog.Error("writing a message", "key", config.MessageID, "language", l, "error", err)
		return Missing + config.MessageID + "⟧"
	}
	return text
}

func named(pairs []string) map[string]string {
	params := make(map[string]string, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		params[pairs[i]] = pairs[i+1]
	}
	return params
}
