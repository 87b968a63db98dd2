package scoretest

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

// Property tests draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

// sheet gives each column as values separated by spaces.
type sheet map[string]string

func (s sheet) frame(t *testing.T, spec design.Spec) *frame {
	t.Helper()
	meta := &study.Metadata{}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		meta.Columns = append(meta.Columns, study.Column{Name: name, Values: strings.Fields(s[name])})
	}
	for j := range meta.Columns[0].Values {
		meta.Samples = append(meta.Samples, fmt.Sprintf("s%03d", j))
	}
	d, err := design.Build(meta, spec)
	if err != nil {
		t.Fatal(err)
	}
	return newFrame(d)
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.10g, want %.10g", what, got, want)
	}
}
