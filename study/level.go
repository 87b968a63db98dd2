package study

import (
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// FoldLevel keeps of a metadata value what a reader would take it to mean. Values
// that differ only in case, spacing, typography or the spelling of a date fold alike.
func FoldLevel(value string) string {
	if date, ok := parseDate(value); ok {
		return date.Format(time.DateTime)
	}
	var folded []rune
	spaced := false
	for _, r := range strings.TrimSuffix(norm.NFKC.String(value), ".") {
		switch {
		case unicode.IsSpace(r):
			spaced = true
			continue
		case r == '\u2019' || r == '\u2018':
			r = '\''
		case unicode.Is(unicode.Pd, r):
			r = '-'
		case spaced && unicode.IsDigit(r) && len(folded) > 0 && unicode.IsDigit(folded[len(folded)-1]):
			folded = append(folded, ' ') // "1 12" is not "11 2"
		}
		folded, spaced = append(folded, unicode.ToLower(r)), false
	}
	return string(folded)
}

// parseDate leaves out forms such as 3/1/2024, since they may be day or month first.
func parseDate(value string) (time.Time, bool) {
	if n := len(value); n >= 8 && n <= 20 && strings.Trim(value[n-1:], "0123456789") == "" {
		for _, layout := range []string{"2006-1-2", "2006-1-2 15:04:05", "2006/1/2", "2.1.2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006"} {
			if date, err := time.Parse(layout, value); err == nil {
				return date, true
			}
		}
	}
	return time.Time{}, false
}
