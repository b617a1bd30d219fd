// Package browsertest drives pages in a real, headless Chromium. A test fails on
// any console error, content policy violation or missing message.
package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"shangmen/internal/infra/locale"
	"shangmen/internal/infra/testenv"
)

// ScreenshotsVariable names the environment variable that names a folder for screenshots.
const ScreenshotsVariable = "SHANGMEN_TEST_SCREENSHOTS"

// patience bounds each step. It is long because a busy machine is not a failure.
const patience = 30 * time.Second

// unusedFeatures are the two that chromedp turns off, those that start processes for
// no page of ours (the browser's own toolbar and a spare renderer), and those that start a new frame for each page.
const unusedFeatures = "Translate,BlinkGenPropertyTrees,SpareRendererForSitePerProcess,PreloadTopChromeWebUI," +
	"BackForwardCache,RenderDocument,InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"

// Size is a screen, in CSS pixels.
type Size struct{ Width, Height int64 }

// The screens that pages are designed for.
var (
	Phone = Size{Width: 390, Height: 844}
	Desk  = Size{Width: 1440, Height: 900}
)

// Browser is one tab, with cookies of its own, pointed at one site.
type Browser struct {
	t    *testing.T
	tab  context.Context //nolint:containedctx // chromedp knows a tab by its context
	site string
}

// Open starts a browser that asks for Chinese. Start the site first, so that the
// browser closes before it does.
func Open(t *testing.T, site string, size Size) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		// The headless shell draws pages with the same engine, for half the work.
		chromedp.ExecPath(testenv.Program(t, "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-features", unusedFeatures),
		chromedp.Flag("disable-software-rasterizer", true),
		chromedp.Flag("disable-site-isolation-trials", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("accept-lang", "zh-CN"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it will not start otherwise
	)
	process, stopProcess := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopProcess)
	tab, closeTab := chromedp.NewContext(process)

	messages, drained := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range messages {
			if err != nil {
				return
			}
			if isProblem(message) {
				t.Errorf("browser: %s (%s)", message, message.URL)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		<-drained
	})

	b := &Browser{t: t, tab: tab, site: site}
	b.Resize(size)
	return b
}

// isProblem passes over a page's own refusals, which the browser logs as failed
// loads, but not over an asset that failed to load or a server error.
func isProblem(message chromedp.ConsoleMessage) bool {
	if message.Source == "network" {
		return strings.Contains(message.URL, "/assets/") || strings.Contains(message.Text, "status of 500")
	}
	return message.Type == chromedp.ConsoleError || message.IsException()
}

func run[T any](b *Browser, doing string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%s: %v", doing, err)
	}
	return result
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return run(b, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Resize changes the screen.
func (b *Browser) Resize(size Size) {
	b.t.Helper()
	run(b, "resizing", chromedp.EmulateViewport(size.Width, size.Height))
}

// Visit loads a path of the site.
func (b *Browser) Visit(path string) {
	b.t.Helper()
	run(b, "visiting "+path, chromedp.Navigate(b.site+path))
	b.checkPage()
}

// Path is the current address, without the site.
func (b *Browser) Path() string {
	b.t.Helper()
	return Eval[string](b, "location.pathname + location.search")
}

// Click presses the first element that matches selector, with the mouse.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	element := "document.querySelector(" + quote(selector) + ")"
	b.Wait(element + "?.checkVisibility()")
	at := Eval[[2]float64](b, `(async e => {
		// A module that has yet to run may move things between here and the click.
		await Promise.allSettled([...document.querySelectorAll("[data-module]")].map(m => import(new URL(m.dataset.module + ".js", document.scripts[0].src))));
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+element+")")
	run(b, "clicking "+selector, chromedp.MouseClickXY(at[0], at[1]))
}

// Follow is Click for a link or button that loads another page, and waits for it.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	Eval[bool](b, "window.leaving = true")
	b.Click(selector)
	b.Wait(`!window.leaving && document.readyState === "complete"`)
	b.checkPage()
}

// Confirm presses a button that asks first, agrees, and waits for the next page.
func (b *Browser) Confirm(selector string) {
	b.t.Helper()
	b.Click(selector)
	b.Follow("#confirm [value=yes]")
}

// Fill sets the value of an input, a text area or a select.
func (b *Browser) Fill(selector, value string) {
	b.t.Helper()
	if got := Eval[string](b, "(e => (e.value = "+quote(value)+", e.value))(document.querySelector("+quote(selector)+"))"); got != value {
		b.t.Fatalf("%s does not take %q", selector, value)
	}
}

// Press types keys into whatever has the focus.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	run(b, "pressing "+keys, chromedp.KeyEvent(keys))
}

// Text is what the first element that matches selector shows.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return Eval[string](b, "document.querySelector("+quote(selector)+").innerText")
}

// See waits until some element that matches selector shows all of texts.
func (b *Browser) See(selector string, texts ...string) {
	b.t.Helper()
	condition := "true"
	for _, text := range texts {
		condition += " && (e.innerText ?? e.textContent).includes(" + quote(text) + ")"
	}
	b.Wait("[...document.querySelectorAll(" + quote(selector) + ")].some(e => " + condition + ")")
	b.checkPage()
}

// Gone waits until nothing matches selector.
func (b *Browser) Gone(selector string) {
	b.t.Helper()
	b.Wait("!document.querySelector(" + quote(selector) + ")")
}

// Wait waits until a JavaScript expression is true, across page loads.
func (b *Browser) Wait(condition string) {
	b.t.Helper()
	b.waitFor(condition, "String(Boolean("+condition+") || '')")
}

// waitFor evaluates a JavaScript string until it is not empty, and otherwise blames condition.
func (b *Browser) waitFor(condition, expression string) string {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	for ctx.Err() == nil {
		// An error here is a page going away in the middle of the question.
		if answer, err := chromedp.Run(ctx, chromedp.Evaluate[string](expression)); err == nil && answer != "" {
			return answer
		}
		time.Sleep(20 * time.Millisecond)
	}
	b.Screenshot("failed-" + strings.ReplaceAll(b.t.Name(), "/", "-"))
	b.t.Fatalf("never true: %s\n%s shows:\n%s", condition, b.Path(), b.Text("body"))
	return ""
}

// Screenshot saves NAME.png, if ScreenshotsVariable names a folder.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	folder := os.Getenv(ScreenshotsVariable)
	if folder == "" {
		return
	}
	picture := run(b, "taking a screenshot", chromedp.CaptureScreenshot())
	if err := os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600); err != nil {
		b.t.Fatal(err)
	}
}

// checkPage looks for what must be true of every page.
func (b *Browser) checkPage() {
	b.t.Helper()
	// One question, asked until it is answered, since some pages lead on by themselves.
	page := b.waitFor("there is a page", "(root => (root.scrollWidth > innerWidth ? 'wide' : '') + root.outerHTML)(document.documentElement)")
	if _, rest, found := strings.Cut(page, locale.Missing); found {
		b.t.Errorf("%s lacks a message: %.60s", b.Path(), rest)
	}
	if strings.HasPrefix(page, "wide") {
		b.t.Errorf("%s is wider than the screen", b.Path())
	}
}

func quote(text string) string {
	quoted, err := json.Marshal(text)
	if err != nil {
		panic(fmt.Sprintf("a string is always JSON: %v", err))
	}
	return string(quoted)
}
