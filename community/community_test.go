package community

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

var (
	byGroup      = design.Spec{Formula: "group"}
	bySubject    = design.Spec{Formula: "group", Subject: "subject"}
	allDistances = []Distance{
		ExpectedVST, RarefiedBrayCurtis, RarefiedJaccard, ProportionBrayCurtis, Aitchison,
		UnweightedUniFrac, WeightedUniFrac, GeneralizedUniFrac, ProportionWeightedUniFrac,
	}
)

// apart sequences specimens whose groups differ plainly.
func apart(specimens []specimen) *study.Study {
	return sequence(random.Stream(4, 0), changed(specimens, func(s *specimen) { s.shift = 2 * float64(s.group) }), 80)
}

func text(t testing.TB, r *Result) string {
	var b strings.Builder
	for _, table := range r.Tables() {
		if err := format.WriteTable(t.Context(), &b, table.Name, table.Table, 1); err != nil {
			t.Fatal(err)
		}
	}
	return b.String()
}

func wantNote(t *testing.T, r *Result, part string) {
	t.Helper()
	if !strings.Contains(note.Text(r.Notes), part) {
		t.Errorf("no note has %q: %q", part, r.Notes)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	s := sequence(random.Stream(5, 0), changed(repeated(groups(7, 6, 5), func() int { return 2 }), deeper(1)), 300)
	phylogeny, _ := heap(t, random.Stream(5, 1), 300)
	spec := design.Spec{Formula: "time + group", Subject: "subject"}
	for _, distance := range allDistances {
		opts := Options{Distance: distance, Tree: phylogeny, Permutations: 39, Threads: 1}
		if distance.facts().draws {
			opts.Rarefactions = 3
		}
		one := text(t, run(t, s, spec, opts))
		if opts.Threads = 5; text(t, run(t, s, spec, opts)) != one {
			t.Errorf("%s: the tables depend on the number of threads", distance)
		}
	}
}

func TestOrderChangesNoPValue(t *testing.T) {
	rng := random.Stream(16, 0)
	s := sequence(rng, changed(repeated(groups(5, 6, 7), func() int { return 2 }), func(s *specimen) { s.age, s.reads = rng.Float64(), float64(500+rng.IntN(900)) }), 40)
	phylogeny, _ := heap(t, rng, 40)
	shuffle := func(v *study.Values) *study.Values {
		order := rng.Perm(len(v.Rows))
		return (&study.Values{Features: index.Pick(v.Features, order), Samples: v.Samples, Rows: index.Pick(v.Rows, order)}).Transposed()
	}
	shuffled, err := study.Join(studytest.Must(shuffle(shuffle(s.Counts().Values())).As(study.Reads)), s.Metadata())
	if err != nil {
		t.Fatal(err)
	}
	for _, distance := range []Distance{ExpectedVST, RarefiedBrayCurtis, WeightedUniFrac} {
		pValues := func(s *study.Study) []float64 {
			r := run(t, s, design.Spec{Formula: "age + group", Subject: "subject"}, Options{Distance: distance, Tree: phylogeny, Permutations: 99})
			tests := slices.Concat(r.Permanova.Terms, r.Permanova.Pairs)
			for _, index := range append(r.Indices(), r.Dispersion) {
				tests = append(append(tests, *index.Test), index.Pairs...)
			}
			return each(tests, func(t Test) float64 { return t.P })
		}
		if got, want := pValues(shuffled), pValues(s); !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", distance, got, want)
		}
	}
}

func TestALowCommonDepth(t *testing.T) {
	for _, c := range []struct {
		shallow, rest, asked float64
		want                 string
	}{
		{2, 8, 0, "no sample has 10 reads"},
		{2, 40, 0, `2 reads is too low to compare communities at: choose another, such as the option "depth" = 10, which 8 of the 12`},
		{30, 900, 0, `30 reads is too low to compare communities at: choose another, such as the option "depth" = 100, which 8 of the 12`},
		{30, 900, 30, "At the common depth of 30 reads only the commonest"},
		{30, 40, 0, "At the common depth of 30 reads only the commonest"},
	} {
		s := apart(changed(groups(4, 8), func(s *specimen) { s.reads = []float64{c.shallow, c.rest}[s.group] }))
		if r, err := Run(t.Context(), s, nil, Options{Depth: c.asked}); err == nil {
			wantNote(t, r, c.want)
		} else if !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestSuppliedDistancesJoinByID(t *testing.T) {
	specimens := groups(6, 6)
	specimens[3].reads = 20 // too shallow to be kept by default
	s := apart(specimens)
	all := run(t, s, byGroup, Options{Distance: ProportionBrayCurtis, Depth: 20})
	order := []int{11, 3, 9, 1, 7, 5, 6, 4, 8, 2, 10}
	rows := newVectors(len(order), len(order))
	for i, from := range order {
		rows[i] = index.Pick(all.Distances.matrix.row(from), order)
	}
	own, err := NewDistances(index.Pick(all.Samples, order), rows)
	if err != nil {
		t.Fatal(err)
	}
	got := run(t, s, byGroup, Options{Distances: own})
	want := run(t, s.KeepSamples(func(j int) bool { return j > 0 }), byGroup, Options{Distance: ProportionBrayCurtis, Depth: 20})
	if len(got.LeftOut) != 1 || got.LeftOut[0].Sample != "s0" || !near(got.Permanova.Tested.R2, want.Permanova.Tested.R2, 1e-12) || got.Permanova.Tested.P != want.Permanova.Tested.P {
		t.Errorf("left out %v; %+v, want %+v", got.LeftOut, got.Permanova.Tested, want.Permanova.Tested)
	}
}

func TestFewArrangementsAreCountedAndSaid(t *testing.T) {
	fiveTimes := func() int { return 5 }
	for name, c := range map[string]struct {
		specimens    []specimen
		spec         design.Spec
		arrangements int
		p            float64
	}{
		"3 v 3":          {groups(3, 3), byGroup, 20, 0.1},
		"2 v 4":          {groups(2, 4), byGroup, 15, 1.0 / 15},
		"4 v 4":          {groups(4, 4), byGroup, 70, 2.0 / 70},
		"3 v 3 subjects": {repeated(groups(3, 3), fiveTimes), bySubject, 20, 0.1},
		"5 pairs":        {changed(groups(5, 5), func(s *specimen) { s.subject %= 5 }), bySubject, 32, 2.0 / 32},
	} {
		r := run(t, apart(c.specimens), c.spec, Options{})
		if got := r.Permanova.Tested; got.Arrangements != c.arrangements || got.P != c.p || got.SmallestP != c.p {
			t.Errorf("%s: %+v, want p = %v of %d", name, got, c.p, c.arrangements)
		}
		if said := strings.Contains(note.Text(r.Notes), "cannot be below"); said != (c.p > level) {
			t.Errorf("%s: notes %q", name, r.Notes)
		}
	}
	wantNote(t, run(t, apart(groups(3, 3, 8)), byGroup, Options{}), "to reach 0.05 in: b vs a.")
}

func TestSubjectsGiveTheFamiliarT(t *testing.T) {
	r := run(t, apart(changed(groups(8, 8), func(s *specimen) { s.subject %= 8 })), bySubject, Options{})
	differences := make([]float64, 8)
	for k := range differences {
		differences[k] = r.Shannon.Values[8+k] - r.Shannon.Values[k]
	}
	mean, variance := stat.MeanVariance(differences, nil)
	if got, want := r.Shannon.Test.Statistic, 8*mean*mean/variance; !near(got, want, 1e-9) {
		t.Errorf("pairs: %v, want the paired t squared, %v", got, want)
	}

	r = run(t, apart(repeated(groups(4, 6), func() int { return 3 })), bySubject, Options{})
	var means []float64
	for samples := range slices.Chunk(r.Shannon.Values, 3) {
		means = append(means, stat.Mean(samples, nil))
	}
	meanA, varianceA := stat.MeanVariance(means[:4], nil)
	meanB, varianceB := stat.MeanVariance(means[4:], nil)
	if got, want := r.Shannon.Test.Statistic, (meanA-meanB)*(meanA-meanB)/(varianceA/4+varianceB/6); !near(got, want, 1e-9) {
		t.Errorf("clusters: %v, want Welch's t squared on subjects' means, %v", got, want)
	}
}

func TestSubjectsAsATermAreSubjects(t *testing.T) {
	s := apart(repeated(groups(5, 5), func() int { return 4 }))
	want := text(t, run(t, s, design.Spec{Formula: "group * numeric(time)", Subject: "subject"}, Options{Permutations: 99}))
	if got := text(t, run(t, s, design.Spec{Formula: "subject + group * numeric(time)"}, Options{Permutations: 99})); got != want {
		t.Errorf("got\n%.400s\nwant\n%.400s", got, want)
	}
}

func TestACovariateOfCagesIsNotTestedOnMice(t *testing.T) {
	specimens := changed(groups(12), func(s *specimen) { s.group, s.batch = s.subject%perCage, s.subject/(3*perCage) })
	spec := design.Spec{Formula: "batch + group", Subject: "subject", OtherSubjects: []string{"cage"}}
	r := run(t, apart(repeated(specimens, func() int { return 2 })), spec, Options{})
	if slices.ContainsFunc(r.Permanova.Terms, func(t Test) bool { return t.Term == "batch" }) {
		t.Errorf("%+v", r.Permanova.Terms)
	}
	wantNote(t, r, "batch is constant within cage")
}

func TestNumbersAndTheirDistancesGiveOneTest(t *testing.T) {
	rng := random.Stream(6, 0)
	specimens := changed(repeated(groups(6, 5, 7), func() int { return 1 + rng.IntN(3) }), func(s *specimen) { s.age = rng.Float64() })
	r := run(t, apart(specimens), design.Spec{Formula: "age + group", Subject: "subject"}, Options{})
	distances := measureDense(t, euclidean, r.Samples, [][]float64{r.Richness.Values})
	got, err := TestDistances(t.Context(), distances, r.Question, Options{})
	if want := r.Richness.Test; err != nil || !near(got.Statistic, want.Statistic, 1e-8) || got.P != want.P {
		t.Errorf("%+v, %v; want %+v", got, err, want)
	}
}

func TestDispersionFindsTheWiderGroup(t *testing.T) {
	rng := random.Stream(7, 0)
	specimens := changed(groups(20, 20), func(s *specimen) { s.shift = 1.5 * float64(s.group) * rng.NormFloat64() })
	r := run(t, sequence(rng, specimens, 80), byGroup, Options{})
	if medians := r.Question.Groups.MedianBy(r.Dispersion.Values); r.Dispersion.Test.P > 0.01 || medians[1] < medians[0] {
		t.Errorf("p = %v, medians %v", r.Dispersion.Test.P, medians)
	}
	if r = run(t, apart(groups(2, 9)), byGroup, Options{}); r.Dispersion != nil {
		t.Error("a group of two was given a test of its spread")
	}
	wantNote(t, r, "Dispersion is not tested")
}

func TestShallowSamplesAreLeftOutByName(t *testing.T) {
	// The only sample of batch 1 is shallow, and so is all of the reference group.
	specimens := changed(groups(2, 6, 6), func(s *specimen) { s.reads = 5000 })
	specimens[0].reads, specimens[0].batch, specimens[1].reads = 30, 1, 40
	r := run(t, apart(specimens), design.Spec{Formula: "batch + group"}, Options{Depth: 5000})
	if r.Depth != 5000 || len(r.Samples) != 12 || len(r.LeftOut) != 2 || r.LeftOut[1].Sample != "s1" || r.Permanova.Tested.DF != 1 {
		t.Errorf("depth %v, left out %v, %+v", r.Depth, r.LeftOut, r.Permanova.Tested)
	}
	wantNote(t, r, "2 of 2 in a")
	if !strings.Contains(text(t, r), "\ns1\ta\t40\t5000\tNA\t") {
		t.Error("the table of diversity lacks the group and the reads of a shallow sample")
	}

	// The default depth may not take a whole group away.
	for samples, want := range map[int]string{8: `"depth" = 30 keeps them all`, 14: `= 30 keeps that group, and the option "depth" = 5000 compares`} {
		s, q, err := design.Apply(apart(specimens[:samples]), byGroup, design.Query{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Run(t.Context(), s, q, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d samples: got %v, want %q", samples, err, want)
		}
	}
}

func TestPairsKeepHowColumnsWereRead(t *testing.T) {
	specimens := changed(groups(6, 6, 6), func(s *specimen) { s.age = float64(1 + s.subject%3 + s.group) })
	s := apart(specimens)
	r := run(t, s, design.Spec{Formula: "log(age) + group", References: map[string]string{"group": "c"}}, Options{Distance: ProportionBrayCurtis})
	alone, err := s.Prepare(study.Selection{Where: []study.Condition{{Column: "group", Value: "a,b"}}})
	if err != nil {
		t.Fatal(err)
	}
	want := run(t, alone, design.Spec{Formula: "log(age) + group"}, Options{Distance: ProportionBrayCurtis}).Permanova.Tested
	if got := r.Permanova.Pairs[2]; got.Comparison != "b vs a" || !near(got.Statistic, want.Statistic, 1e-9) || got.P != want.P || got.Q < got.P {
		t.Errorf("%+v, want %+v", got, want)
	}
}

func TestDegenerateTables(t *testing.T) {
	meta := sheet(groups(4, 4))
	table := func(rows ...[]float64) *study.Study {
		return studytest.Join(studytest.Reads([]string{"f0", "f1", "f2"}[:len(rows)], meta.Samples, rows), meta)
	}
	phylogeny, _ := heap(t, random.Stream(5, 1), 3)
	same := slices.Repeat([]float64{70}, 8)
	for _, distance := range allDistances {
		for _, s := range []*study.Study{table(same, same, same), table(same)} {
			r := run(t, s, byGroup, Options{Distance: distance, Tree: phylogeny})
			if len(r.Axes) != 0 || !math.IsNaN(r.Permanova.Tested.P) || !math.IsNaN(r.Shannon.Test.P) {
				t.Errorf("%s on identical samples: %d axes, %+v", distance, len(r.Axes), r.Permanova.Tested)
			}
		}
		r := run(t, table([]float64{90, 90, 90, 90, 0, 0, 0, 0}, []float64{0, 0, 0, 0, 90, 90, 90, 90}, make([]float64, 8)), byGroup, Options{Distance: distance, Tree: phylogeny})
		got := r.Permanova.Tested
		if len(r.Axes) != 1 || got.P != 2.0/70 || !math.IsInf(got.Statistic, 1) || !near(got.R2, 1, 1e-9) || r.Dispersion.Test.P <= level {
			t.Errorf("%s on two points: %d axes, %+v, dispersion %+v", distance, len(r.Axes), got, r.Dispersion.Test)
		}
	}
}

func TestRefusals(t *testing.T) {
	s := apart(groups(3, 3))
	for want, opts := range map[string]Options{
		"there is no distance":  {Distance: "unifrac"},
		"uses no dispersion":    {Distance: Aitchison, Phi: new(1.0)},
		"draws no rarefactions": {Rarefactions: 5},
		"needs a phylogeny":     {Distance: WeightedUniFrac},
		"are empty":             {Distances: &Distances{}},
		"too low to compare":    {Depth: 9},
		"permutations must be":  {Permutations: -1},
		"whole number":          {Depth: 100.5},
		"no sample has":         {Depth: 1e9},
	} {
		if _, err := Run(t.Context(), s, nil, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want %q", opts, err, want)
		}
	}
	if _, err := Run(t.Context(), s, &design.Question{}, Options{}); err == nil {
		t.Errorf("another design: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, s, nil, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

// BenchmarkRun is the default analysis of 5,000 samples, with its tables formatted.
func BenchmarkRun(b *testing.B) {
	s := sequence(random.Stream(8, 0), changed(groups(2500, 2500), func(s *specimen) { s.reads = float64(5000 + 4*s.subject) }), 10_000)
	for b.Loop() {
		text(b, run(b, s, byGroup, Options{}))
	}
}
