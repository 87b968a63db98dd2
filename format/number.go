package format

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/wastenot-bio/wastenot/study"
)

// What can be wrong with a cell. Each completes "the cell ...".
var (
	errEmpty     = errors.New("is empty; write 0 where there are no reads")
	errMissing   = errors.New("is a missing value; write 0 where there are no reads, or remove the sample")
	errNotNumber = errors.New("is not a number")
	errPercent   = errors.New("is a percentage")
	errNegative  = errors.New("is negative, as transformed values can be; give the values from before that step")
	errTooLarge  = errors.New("is too large for a count")
)

// The two marks that are a decimal sign in some countries and part thousands in others.
const (
	marks        = ".,"
	point, comma = 0, 1 // their indices
)

// spelling gathers what a table's numbers show of how it uses each mark.
type spelling [len(marks)]struct {
	decimal, thousands bool
	unclear            string // the first number such as 1.234, which could be either
	line               int    // where that is
}

// An unclear number has at most six digits. Until the whole table has been seen
// it is stored as those digits, plus this for a comma, negated.
const unclearComma = 1e6

// parse reads a cell that is not plain digits. Unclear numbers are left for settle.
func (s *spelling) parse(cell []byte, line int) (float64, error) {
	if len(cell) > 64 {
		return 0, errNotNumber
	}
	var buffer [64]byte
	digits := append(buffer[:0], cell...)
	if bytes.ContainsAny(cell, " '\u00a0\u202f") {
		if digits = withoutSpacing(digits); digits == nil {
			return 0, cellFault(cell)
		}
	}
	used, unclear := *s, -1
	if at := bytes.LastIndexAny(digits, marks); at >= 0 {
		mark := bytes.IndexByte([]byte(marks), digits[at])
		switch whole := digits[:at]; {
		case isGrouped(digits, digits[at]) && bytes.IndexByte(whole, digits[at]) >= 0:
			used[mark].thousands = true
			digits = without(digits, digits[at])
		case isGrouped(digits, digits[at]):
			unclear, digits = mark, without(digits, digits[at])
		case isGrouped(whole, marks[1-mark]):
			used[mark].decimal, used[1-mark].thousands = true, true
			digits = without(digits, marks[1-mark])
			digits[bytes.IndexByte(digits, marks[mark])] = '.'
		default:
			used[mark].decimal, digits[at] = true, '.'
		}
	}
	v, err := strconv.ParseFloat(string(digits), 64)
	switch {
	case err != nil || math.IsNaN(v) || math.IsInf(v, 0) || bytes.ContainsAny(digits, "xX_"):
		return 0, cellFault(cell)
	case v < 0:
		return 0, errNegative
	case v >= study.MaxValue:
		return 0, errTooLarge
	}
	if *s = used; unclear < 0 {
		return v, nil
	}
	if s[unclear].unclear == "" {
		s[unclear].unclear, s[unclear].line = string(cell), line
	}
	return -(v + float64(unclear)*unclearComma), nil
}

func cellFault(cell []byte) error {
	switch {
	case len(cell) == 0:
		return errEmpty
	case isMissing(string(cell)):
		return errMissing
	case cell[len(cell)-1] == '%':
		return errPercent
	}
	return errNotNumber
}

// withoutSpacing removes the spaces or apostrophes between thousands, or returns nil if they are anything else.
func withoutSpacing(number []byte) []byte {
	number = bytes.Map(func(r rune) rune {
		if r == '\'' || r == '\u00a0' || r == '\u202f' {
			return ' '
		}
		return r
	}, number)
	whole := number
	if at := bytes.IndexAny(number, marks); at >= 0 {
		whole = number[:at]
	}
	if !isGrouped(whole, ' ') {
		return nil
	}
	return without(number, ' ')
}

// isGrouped reports whether the number is digits with the mark between thousands.
func isGrouped(number []byte, mark byte) bool {
	if len(number) < 5 || len(number)%4 == 0 || number[0] == '0' {
		return false
	}
	for k, c := range number {
		if atMark := (len(number)-k)%4 == 0; atMark && c != mark || !atMark && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}

func without(number []byte, mark byte) []byte {
	kept := number[:0]
	for _, c := range number {
		if c != mark {
			kept = append(kept, c)
		}
	}
	return kept
}

func isNumber(cell string) bool {
	if isDigits(cell) {
		return true
	}
	_, err := new(spelling).parse([]byte(cell), 0)
	return err == nil || errors.Is(err, errNegative) || errors.Is(err, errPercent) || errors.Is(err, errTooLarge)
}

func (s *spelling) add(other spelling) {
	for m, o := range other {
		s[m].decimal, s[m].thousands = s[m].decimal || o.decimal, s[m].thousands || o.thousands
		if o.unclear != "" && (s[m].unclear == "" || o.line < s[m].line) {
			s[m].unclear, s[m].line = o.unclear, o.line
		}
	}
}

// meaning says how the clear numbers use a mark. The other mark's use speaks only where its own does not.
func (s *spelling) meaning(mark int) (decimal, thousands bool) {
	if use := s[mark]; use.decimal || use.thousands {
		return use.decimal, use.thousands
	}
	return s[1-mark].thousands, s[1-mark].decimal
}

// settle gives the unclear numbers the meaning that the rest of the table shows,
// or else the one that fits the declared kind of values, which may be nil.
func (s *spelling) settle(values *study.Values, separator byte, declared *study.Kind, a *account) error {
	if s[point].unclear == "" && s[comma].unclear == "" {
		return nil
	}
	divisors := [len(marks)]float64{1000, 1000}
	for m, use := range s {
		if use.unclear == "" {
			continue
		}
		decimal, thousands := s.meaning(m)
		switch {
		case decimal != thousands:
		case declared != nil:
			decimal, thousands = *declared != study.Reads, *declared == study.Reads
		case !decimal && m == comma && separator != ';':
			thousands = true
		}
		if decimal == thousands {
			return atLine(use.line, "%q may be a fraction, or a whole number with %q between its thousands; give %v for whole numbers, and %v or %v for fractions",
				use.unclear, marks[m:m+1], optValues.Is(study.Reads), optValues.Is(study.EstimatedCounts), optValues.Is(study.Proportions))
		}
		if thousands {
			divisors[m] = 1
			a.caveat("read the %q in numbers such as %s as parting thousands", marks[m:m+1], use.unclear)
		}
	}
	values.Map(func(_, _ int, v float64) float64 {
		if v < 0 {
			return math.Mod(-v, unclearComma) / divisors[int(-v/unclearComma)]
		}
		return v
	})
	return nil
}
