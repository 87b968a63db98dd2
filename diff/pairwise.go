package diff

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/exact"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// This file serves the methods that can only compare one group with another.

const optSubject note.Option = "subject"

// acceptOneFactor refuses any design but a single factor.
func acceptOneFactor(q *design.Question) error {
	const instead = "use the default method, deseq2, loglinear or betabinomial"
	if len(q.Term.Variables) != 1 || q.Term.Variables[0].Factor == nil {
		return fmt.Errorf("it compares the levels of one factor, so it cannot test %s: %s", q.Term.Name, instead)
	}
	for _, term := range q.Terms {
		if term.Name != q.Term.Name {
			return fmt.Errorf("it cannot adjust for %s: %s", term.Name, instead)
		}
	}
	for _, contrast := range q.Contrasts {
		if contrast.High == design.NoGroup {
			return fmt.Errorf("it compares two groups at a time, so it cannot test %s: %s", contrast.Label, instead)
		}
	}
	return nil
}

// acceptIndependent refuses a design whose samples share subjects.
func acceptIndependent(q *design.Question) error {
	if q.Subjects != nil {
		return note.Errorf("it treats every sample as independent, so it cannot honour %v: use the default method", optSubject.Is(q.Subjects.Name))
	}
	return nil
}

// independentGroups gives a method the designs with one factor and no subjects.
type independentGroups struct{}

func (independentGroups) accepts(q *design.Question) error {
	if err := acceptIndependent(q); err != nil {
		return err
	}
	return acceptOneFactor(q)
}

// sampleSet holds indices of samples.
type sampleSet []int

// levelSets returns the samples of each level of a factor.
func levelSets(f *design.Factor) []sampleSet {
	sets := make([]sampleSet, len(f.Levels))
	for j, level := range f.Index {
		sets[level] = append(sets[level], j)
	}
	return sets
}

func (s sampleSet) of(values []float64) []float64 {
	chosen := make([]float64, len(s))
	for k, j := range s {
		chosen[k] = values[j]
	}
	return chosen
}

func (s sampleSet) sum(values []float64) float64 {
	total := 0.0
	for _, j := range s {
		total += values[j]
	}
	return total
}

// scaledSum adds up counts divided by their size factors.
func (s sampleSet) scaledSum(y, sizes []float64) float64 {
	total := 0.0
	for _, j := range s {
		total += y[j] / sizes[j]
	}
	return total
}

// dominatedByOne reports whether one sample has ten times the scaled count of all
// others together, so that any mean is in effect that one sample's.
func (s sampleSet) dominatedByOne(y, sizes []float64) bool {
	largest := 0.0
	for _, j := range s {
		largest = max(largest, y[j]/sizes[j])
	}
	return largest > 10*(s.scaledSum(y, sizes)-largest)
}

// groupPair is the two sides of a contrast.
type groupPair struct{ high, low sampleSet }

func (g groupPair) samples() float64 { return float64(len(g.high) + len(g.low)) }

// estimate gives a feature the ratio of its mean scaled counts, and the p-value of
// test, which is called only if the pair has a read.
func (g groupPair) estimate(y, sizes []float64, test func() float64) Estimate {
	high := g.high.scaledSum(y, sizes) / float64(len(g.high))
	low := g.low.scaledSum(y, sizes) / float64(len(g.low))
	if high+low == 0 {
		return untested(StatusTooRare)
	}
	e := withP(test(), StatusOK)
	e.Log2FoldChange = finiteLog2Ratio(high, low, 1/(g.high.sum(sizes)+g.low.sum(sizes)))
	if high == 0 || low == 0 {
		e.Status = StatusAbsentInGroup
	} else if slices.Concat(g.high, g.low).dominatedByOne(y, sizes) {
		e.Status = StatusOutlier
	}
	return e
}

// compareLevels calls compare for each of some contrasts of a one-factor design.
func compareLevels(contrasts []design.Contrast, levels []sampleSet, compare func(groupPair) ([]Estimate, error)) ([]Comparison, error) {
	comparisons := make([]Comparison, len(contrasts))
	for k, contrast := range contrasts {
		estimates, err := compare(groupPair{levels[contrast.High], levels[contrast.Low]})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", contrast.Label, err)
		}
		comparisons[k] = Comparison{Label: contrast.Label, Estimates: estimates}
	}
	return comparisons, nil
}

// everyPair returns the design's contrasts and then the other pairs of levels. An
// overall test that combined only those with the reference would depend on which that is.
func everyPair(q *design.Question) []design.Contrast {
	pairs, seen := slices.Clone(q.Contrasts), map[[2]int]bool{}
	for k, c := range slices.Concat(q.Contrasts, q.AllPairs().Contrasts) {
		levels := [2]int{min(c.High, c.Low), max(c.High, c.Low)}
		if k >= len(q.Contrasts) && !seen[levels] {
			pairs = append(pairs, c)
		}
		seen[levels] = true
	}
	return pairs
}

// setPairwise fills in the comparisons of a method that has no test of several groups
// at once. Where one is due, it combines each feature's p-values for everyPair.
func (r *Result) setPairwise(q *design.Question, pairs []Comparison, adjust func([]float64) []float64) {
	r.Comparisons = pairs[:len(q.Contrasts)]
	if len(q.Term.Columns) > 1 {
		overall := Comparison{Label: overallLabel(q), Overall: true, Estimates: make([]Estimate, len(pairs[0].Estimates))}
		for i := range overall.Estimates {
			overall.Estimates[i] = simes(pairs, i)
		}
		r.Comparisons = append([]Comparison{overall}, r.Comparisons...)
		r.Notes = append(r.Notes, note.Remarkf("The overall test combines each feature's p-values for every pair of levels by Simes' rule.").
			Doing("The overall test combined the p-values of all pairs by Simes’ rule."))
	}
	setQValues(r.Comparisons, adjust)
}

// simes tests that none of a feature's comparisons differs (Simes 1986).
func simes(comparisons []Comparison, feature int) Estimate {
	var p []float64
	for _, c := range comparisons {
		if e := c.Estimates[feature]; !math.IsNaN(e.P) {
			p = append(p, e.P)
		}
	}
	if len(p) == 0 {
		return untested(StatusTooRare)
	}
	return withP(fdr.Simes(p), StatusOK)
}

// checkExactTotal refuses a table whose sums of counts would be rounded.
func checkExactTotal(counts *study.Counts) error {
	total := 0.0
	for _, row := range counts.Rows() {
		total += row.Total()
	}
	if total >= exact.MaxTotal {
		return errors.New("the table holds 2^53 reads or more, too many for an exact test: use the default method")
	}
	return nil
}
