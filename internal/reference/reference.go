// Package reference lets tests compare with values that an independent program made.
package reference

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// File holds lines that each start with a name and go on with numbers, separated
// by spaces. Lines of one name keep their order. NA is NaN.
type File map[string][][]float64

// Load reads a File.
func Load(t testing.TB, path string) File {
	t.Helper()
	text, err := os.ReadFile(path) //nolint:gosec // a test names its own data
	if err != nil {
		t.Fatal(err)
	}
	file := File{}
	for line := range strings.Lines(string(text)) {
		name, numbers, _ := strings.Cut(line, " ")
		var values []float64
		for field := range strings.FieldsSeq(strings.ReplaceAll(numbers, "NA", "NaN")) {
			value, err := strconv.ParseFloat(field, 64)
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			values = append(values, value)
		}
		file[name] = append(file[name], values)
	}
	return file
}

// Counts makes a table with the features f0, f1, ... and the samples s0, s1, ...
func Counts(rows [][]float64) *study.Counts {
	names := func(prefix string, n int) []string {
		ids := make([]string, n)
		for i := range ids {
			ids[i] = prefix + strconv.Itoa(i)
		}
		return ids
	}
	return studytest.Reads(names("f", len(rows)), names("s", len(rows[0])), rows)
}

// Error is the relative error of got. It is 0 if both are NaN, and +Inf if one is.
func Error(got, want float64) float64 {
	if got == want || math.IsNaN(got) && math.IsNaN(want) {
		return 0
	}
	if relative := math.Abs((got - want) / want); !math.IsNaN(relative) {
		return relative
	}
	return math.Inf(1)
}

// Check fails the test if the relative error of got exceeds tolerance.
func Check(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if e := Error(got, want); e > tolerance {
		t.Errorf("%s = %.17g, want %.17g: relative error %.2g", what, got, want, e)
	}
}

// CheckAll is Check for each element, of which there must be some.
func CheckAll(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		Check(t, what+"["+strconv.Itoa(i)+"]", got[i], want[i], tolerance)
	}
}
