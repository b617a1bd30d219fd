package browsertest

// paper is A4 within a browser's usual margins.
var paper = Size{Width: 718, Height: 1047}

// AsPrinted lays the page out as for paper, until another is loaded.
func (b *Browser) AsPrinted() {
	b.t.Helper()
	b.Resize(paper)
	Eval[bool](b, `[...document.styleSheets[0].cssRules].filter(rule => rule instanceof CSSMediaRule).every(({media}) =>
		media.mediaText = media.mediaText.replace(/print|screen/, kind => kind === "print" ? "screen" : "print"))`)
}
