package phone

import "regexp"

var inText = regexp.MustCompile(`(^|\D)(?:86)?(1[3-9]\d)(?:[ -]?\d{4}){2}\b`)

// Mask hides all but the first digits of each mobile number in a text.
func Mask(text string) string { return inText.ReplaceAllString(text, "${1}${2}********") }
