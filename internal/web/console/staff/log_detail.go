package staff

import (
	"cmp"
	"regexp"
	"strings"

	"shangmen/internal/backoffice/export"
	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/locale"
)

// A wording puts the program's words in a detail into a language. It knows them by their
// place, so that a reason which happens to be "cash" stays as it was typed.
type wording func(l locale.Language, detail string) string

// wordings are by action, or else by the part of it before the dot.
var wordings = map[journal.Action]wording{
	"order.place":      at(` (\w+)$`, "terms"),
	"order.extra":      at(`^(\w+)`, "work.extra"),
	"order.receive":    channelFirst,
	"billing.receive":  channelFirst,
	"pay.hand_in":      channelFirst,
	"bill":             channelFirst,
	"code":             channelFirst,
	"claim":            at(`^\S* (\w+) ¥`, "channel"),
	"pay.paid":         at(`^\S+ \S+ (\w+)`, "channel"),
	"pay.rate":         at(`^(\w+).* → (\w+)`, "pay.basis", "pay.basis"),
	"pack.sell":        at(` (\w+)$`, "channel"),
	"compensation.pay": at(` (\w+)$`, "channel"),
	"invoice.request":  at(` (\w+)$`, "billing.invoice.kind"),
	"company.save":     at(`^(\w+)`, "field"),
	"series.begin":     at(` (\w+) (\w+)$`, "pattern", "terms"),
	"series.import":    at(` (\w+)$`, "pattern"),
	"customer.stance":  at(`^(\w+)$`, "office.stance"),
	"customer.level":   at(`^(\w+) → (\w+)$`, "customers.level", "customers.level"),
	"leave":            at(`^(\w+)`, "desk.leave.kind"),
	"provider.call":    at(`^(\w+):`, "calls.result"),
	"account.use_link": at(`^(\w+)$`, "links.system"),
	"item":             at(`/(\w+) \(\d+ (min), ≥\d+\)$`, "unit", "audit_log.word"),
	"webhook":          at(` (orders|client)(?::\d+)?$`, "audit_log.word"),
	"rule.move":        at(`: (before|after) `, "audit_log.word"),
	"setup.test":       wordTrial,
	"staff.invite":     wordMember,
	"staff.edit":       wordMember,
	"export":           wordExport,
	"city.configure":   wordSettings,

	"provider.add":       wordChanges,
	"provider.edit":      wordChanges,
	"rule.create":        wordRule,
	"rule.edit":          wordRule,
	"rule.delete":        wordRule,
	"account.issue_link": wordPairs,
	"import":             wordPairs,
	"pack.deal":          wordPairs,
	"plan":               wordPairs,
}

var channelFirst = at(`^(\w+)`, "channel")

func wordDetail(l locale.Language, action journal.Action, detail string) string {
	area, _, _ := strings.Cut(string(action), ".")
	for _, key := range []journal.Action{action, journal.Action(area)} {
		if word, listed := wordings[key]; listed {
			return word(l, detail)
		}
	}
	return detail
}

// at words each group of a pattern as a value of its kind.
func at(pattern string, kinds ...string) wording {
	places := regexp.MustCompile(pattern)
	return func(l locale.Language, detail string) string {
		found := places.FindStringSubmatchIndex(detail)
		for i := len(found)/2 - 1; i > 0; i-- {
			from, until := found[2*i], found[2*i+1]
			detail = detail[:from] + l.Word(kinds[i-1], detail[from:until]) + detail[until:]
		}
		return detail
	}
}

func wordMember(l locale.Language, detail string) string {
	role, cities, _ := strings.Cut(detail, " ")
	return l.Word("role", role) + " · " + cmp.Or(cities, l.Text("staff.all_cities"))
}

// wordTrial says only that a test failed. Why is on the set-up page, and a search still finds its code.
func wordTrial(l locale.Language, detail string) string {
	connection, verdict, _ := strings.Cut(detail, " ")
	if verdict != "passed" {
		verdict = "failed"
	}
	return l.Word("start.connection", connection) + " · " + l.Word("start", verdict)
}

var pair = regexp.MustCompile(`(?:^|[:,]? )(\w+)=([^\s,:]*(?::\d[^\s,:]*)*)`)

func wordExport(l locale.Language, detail string) string {
	request := export.Request{Language: l}
	kind, _, _ := strings.Cut(detail, " ")
	return l.Word("exports.kind", kind) + pair.ReplaceAllStringFunc(detail[len(kind):], func(found string) string {
		name, value, _ := strings.Cut(strings.TrimSpace(found), "=")
		return " · " + labelled(l, request.Label(name), request.Wording(name, value))
	})
}

// wordPairs words each name=value whose name has a label.
func wordPairs(l locale.Language, detail string) string {
	worded := pair.ReplaceAllStringFunc(detail, func(found string) string {
		name, value, _ := strings.Cut(strings.TrimLeft(found, ":, "), "=")
		if label(l, name) == name {
			return found
		}
		return " · " + labelled(l, label(l, name), choice(l, name, value))
	})
	return strings.TrimPrefix(worded, " · ")
}

var reviewed = regexp.MustCompile(`(handover=\w*) review\b`)

func wordRule(l locale.Language, detail string) string {
	return wordPairs(l, reviewed.ReplaceAllString(detail, "$1 review=true"))
}

// wordChanges takes a list of names, some with their new values.
func wordChanges(l locale.Language, detail string) string {
	changes := strings.Split(detail, ", ")
	for i, change := range changes {
		if name, value, valued := strings.Cut(change, "="); valued {
			changes[i] = labelled(l, label(l, name), choice(l, name, value))
		} else {
			changes[i] = l.Word("role", label(l, name))
		}
	}
	return strings.Join(changes, " · ")
}

var setting = regexp.MustCompile(`(?:^|; )([\w.]+): (.*?) → ([^;]*)`)

func wordSettings(l locale.Language, detail string) string {
	var changes []string
	for _, found := range setting.FindAllStringSubmatch(detail, -1) {
		name := found[1]
		changes = append(changes, labelled(l, label(l, name), choice(l, name, found[2])+" → "+choice(l, name, found[3])))
	}
	return strings.Join(changes, "\n")
}

func labelled(l locale.Language, label, text string) string {
	return l.Text("format.labelled", "label", label, "text", text)
}

// label is a name's own in the log, or else that of the input or column which sets it.
func label(l locale.Language, name string) string {
	for _, kind := range []string{"audit_log.name", "field", "import.services.header"} {
		if worded := l.Word(kind, name); worded != name {
			return worded
		}
	}
	return name
}

// vocabularies says what kind of word a name takes, where it is not a number or typed.
var vocabularies = map[string]string{
	"mode": "catalogue.mode", "handover": "catalogue.handover", "strategy": "audit_log.strategy", "pay_after_service": "collection.later",
	"complaint": "routing.complaint", "timing": "routing.timing", "unit": "unit", "beyond_capacity": "catalogue.beyond_capacity",
	"accepting": "audit_log.word", "on_sale": "audit_log.word", "review": "audit_log.word", "listed": "audit_log.word", "featured": "audit_log.word",
}

func choice(l locale.Language, name, value string) string {
	if kind, isChoice := vocabularies[name]; isChoice {
		return l.Word(kind, value)
	}
	return value
}
