package browsertest

import (
	"os"

	"shangmen/internal/infra/locale"
)

// ScreenshotInEachLanguage saves NAME-LANGUAGE.png for each, if ScreenshotsVariable names a folder.
// It loads the page again, so whatever was typed is lost.
func (b *Browser) ScreenshotInEachLanguage(name string) {
	b.t.Helper()
	if os.Getenv(ScreenshotsVariable) == "" {
		return
	}
	for _, language := range locale.Languages {
		b.Screenshot(name + "-" + string(language))
		b.Follow("#language")
	}
}
