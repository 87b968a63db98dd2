package design

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// layout makes a column of n samples whose value steps every run samples and starts over after levels values.
func layout(name string, n, run, levels int) string {
	text := name + ":"
	for j := range n {
		text += fmt.Sprintf(" %c%d", name[0], j/run%levels)
	}
	return text
}

// sequence draws counts in which each value of a column, or of "a:b", shifts every
// feature with the given standard deviation. A sample's own is 0.4.
func sequence(rng *rand.Rand, meta *study.Metadata, shifts map[string]float64) *study.Study {
	var features []string
	var rows [][]float64
	for i := range 40 {
		row := make([]float64, len(meta.Samples))
		for _, name := range slices.Sorted(maps.Keys(shifts)) {
			levels, _ := Spec{Subject: name}.nestedSubjects(meta)
			for _, samples := range levels[0].members() {
				shift := shifts[name] * rng.NormFloat64()
				for _, j := range samples {
					row[j] += shift
				}
			}
		}
		for j := range row {
			row[j] = math.Round(500 * math.Exp(row[j]+0.4*rng.NormFloat64()))
		}
		features, rows = append(features, fmt.Sprint("f", i)), append(rows, row)
	}
	return studytest.Join(studytest.Reads(features, meta.Samples, rows), meta)
}

func verdict(s *study.Study, spec request) string {
	_, q, err := apply(s, spec)
	if err != nil {
		_, cure, _ := strings.Cut(err.Error(), `"subject" = `)
		subject, _, _ := strings.Cut(cure, ",")
		return "refused " + subject
	}
	return summarise(slices.DeleteFunc(q.Findings, func(f Finding) bool { return f.Kind == UnevenDepth }))
}

func TestSamplesThatAreNotIndependent(t *testing.T) {
	type shifts = map[string]float64
	g := func(n int) string { return layout("g", n, n/2, 2) }
	byGroup := request{Formula: "g"}
	for name, c := range map[string]struct {
		meta   *study.Metadata
		shifts shifts
		spec   request
		want   string
	}{
		"mice":                  {sheet(g(24), layout("mouse", 24, 3, 8)), shifts{"mouse": 0.3}, byGroup, "refused mouse"},
		"mice that do not tell": {sheet(g(24), layout("mouse", 24, 3, 8)), nil, byGroup, ""},
		"few mice":              {sheet(g(12), layout("mouse", 12, 2, 6)), shifts{"mouse": 0.33}, byGroup, "refused mouse"},
		"overridden":            {sheet(g(24), layout("mouse", 24, 3, 8)), shifts{"mouse": 0.3}, request{Formula: "g", Subject: "None"}, "likely_subject[mouse g]"},
		"named as the subject":  {sheet(g(24), layout("mouse", 24, 3, 8)), shifts{"mouse": 0.3}, request{Formula: "g", Subject: "mouse"}, ""},
		"any name":              {sheet(g(24), layout("box", 24, 3, 8)), shifts{"box": 0.3}, byGroup, "refused box"},
		"cages over mice":       {sheet(g(48), layout("mouse", 48, 2, 24), layout("cage", 48, 8, 6)), shifts{"mouse": 0.2, "cage": 0.4}, byGroup, "refused cage"},
		"cages beside mice":     {sheet(g(48), layout("mouse", 48, 2, 24), layout("cage", 48, 8, 6)), shifts{"cage": 0.4}, request{Formula: "g", Subject: "mouse"}, "likely_subject[cage g]"},
		"runs of three":         {sheet(g(18), layout("replicate", 18, 3, 3), layout("lane", 18, 1, 3)), shifts{"g:replicate": 0.8}, byGroup, "refused g:replicate"},
		"runs of two of two":    {sheet(g(8), layout("replicate", 8, 2, 2)), shifts{"g:replicate": 0.8}, byGroup, "refused g:replicate"},
		"runs under any name":   {sheet(g(12), layout("flask", 12, 2, 3)), shifts{"g:flask": 0.8}, byGroup, "refused g:flask"},
		"runs as the subject":   {sheet(g(18), layout("replicate", 18, 3, 3)), shifts{"g:replicate": 0.8}, request{Formula: "g", Subject: "g:replicate"}, ""},
		"units within two factors": {
			sheet(g(36), layout("zone", 36, 9, 2), layout("plot", 36, 3, 3)), shifts{"g:zone:plot": 0.35}, request{Formula: "g * zone"}, "refused g:zone:plot",
		},
		"units within a covariate": {
			sheet(g(36), layout("zone", 36, 9, 2), layout("core", 36, 3, 3)), shifts{"g:zone:core": 0.35}, request{Formula: "zone + g"}, "refused zone:g:core",
		},
		"units that span a covariate": {
			sheet(g(36), layout("zone", 36, 9, 2), layout("core", 36, 3, 3)), shifts{"g:core": 0.5}, request{Formula: "zone + g"}, "refused g:core",
		},
		"two units a cell": {
			sheet(g(24), layout("zone", 24, 6, 2), layout("core", 24, 3, 2)), shifts{"g:zone:core": 0.8}, request{Formula: "g * zone"}, "likely_subject[core g:zone]",
		},
		"labels within two factors": {sheet(g(36), layout("zone", 36, 9, 2), layout("plot", 36, 3, 3)), shifts{"g:zone": 1}, request{Formula: "g * zone"}, ""},
		"an age of their own": {
			sheet("age: 21.5 21.5 21.5 30 30 30 44 44 44 52 52 52 60 60 60", layout("patient", 15, 3, 5)),
			shifts{"patient": 0.6}, request{Formula: "age"}, "refused patient",
		},
		"a dose that bends": {
			sheet("dose: 0.5 0.5 0.5 1 1 1 2 2 2 4 4 4 8 8 8", layout("label", 15, 3, 5)),
			shifts{"dose": 0.6}, request{Formula: "dose"}, "",
		},
		"pairs":             {sheet(g(16), layout("code", 16, 1, 8)), shifts{"code": 0.6}, byGroup, "likely_subject[code]"},
		"pairs as a term":   {sheet(g(16), layout("code", 16, 1, 8)), shifts{"code": 0.6}, request{Formula: "code + g"}, ""},
		"a batch":           {sheet(g(48), layout("batch", 48, 1, 4)), shifts{"batch": 1}, byGroup, ""},
		"a batch that acts": {sheet(g(48), layout("batch", 48, 1, 4)), shifts{"g:batch": 1}, byGroup, ""},
		"sexes that differ": {sheet(g(48), layout("sex", 48, 1, 2)), shifts{"g:sex": 1}, byGroup, ""},
		"lines that differ": {sheet(g(24), layout("line", 24, 1, 3)), shifts{"g:line": 1}, request{Formula: "line + g"}, "interacts[line g]"},
		"stages":            {sheet(g(120), layout("stage", 120, 20, 6)), shifts{"stage": 0.12}, byGroup, "nested[stage g]"},
		"a joined column":   {sheet(g(24), layout("drug", 24, 4, 3), layout("condition", 24, 4, 6)), shifts{"drug": 1}, byGroup, ""},
		"one cage a group":  {sheet(g(12), layout("cage", 12, 6, 2)), nil, byGroup, "likely_subject[cage]"},
		"one run a group":   {sheet(g(12), layout("run", 12, 6, 2)), nil, byGroup, "confounded[g run]"},
	} {
		if got := verdict(sequence(random.Stream(1, 0), c.meta, c.shifts), c.spec); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

// Independent samples of two community types fall into alike clusters by chance, in every feature at once.
func TestChanceLikenessIsNoGroundForRefusal(t *testing.T) {
	refused := 0
	for k := range 100 {
		rng := random.Stream(2, k)
		meta := sheet(layout("g", 24, 12, 2), layout("mouse", 24, 3, 8), layout("type", 24, 1, 2))
		rng.Shuffle(24, func(a, b int) { v := meta.Columns[2].Values; v[a], v[b] = v[b], v[a] })
		s := sequence(rng, meta, map[string]float64{"type": 0.8})
		s = studytest.Join(s.Counts(), &study.Metadata{Samples: meta.Samples, Columns: meta.Columns[:2]})
		if strings.HasPrefix(verdict(s, request{Formula: "g"}), "refused") {
			refused++
		}
	}
	if refused > 1 {
		t.Errorf("%d of 100 refused", refused)
	}
}

func TestSurvey(t *testing.T) {
	meta := sheet(layout("g", 16, 8, 2), layout("run", 16, 8, 2), layout("mouse", 16, 2, 8), "percent:"+strings.Repeat(" 0.5 1.5 2.5 3.5 4.5 5.5 6.5 7.5", 2))
	s := sequence(random.Stream(1, 0), meta, map[string]float64{"mouse": 0.6})
	s = studytest.Join(s.Counts().Map(func(_, j int, x float64) float64 { return x * []float64{5, 1}[j/8] }), meta)
	if got, want := summarise(Survey(s)), "likely_subject[mouse] confounded[g run] nested[mouse g] depth[g]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
