package browsertest

import (
	"os"

	"shangmen/internal/infra/locale"
)

// ScreenshotInEachLanguage saves the whole page as NAME-LANGUAGE.png for each, if ScreenshotsVariable names a folder.
// It loads the page again, so whatever was typed is lost.
func (b *Browser) ScreenshotInEachLanguage(name string) {
	b.t.Helper()
	if os.Getenv(ScreenshotsVariable) == "" {
		return
	}
	size := Eval[Size](b, "({Width: innerWidth, Height: innerHeight})")
	for _, language := range locale.Languages {
		b.Resize(Size{Width: size.Width, Height: Eval[int64](b, "document.documentElement.scrollHeight")})
		b.Screenshot(name + "-" + string(language))
		b.Resize(size)
		b.Follow("#language")
	}
}
