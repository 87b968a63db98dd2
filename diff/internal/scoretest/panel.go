package scoretest

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// classes group features by the number of subjects, or independent samples, that they are seen in:
// up to 4, 8, and so on, and over 128. That number sets how far a statistic's law is from the normal.
const classes = 7

func classOf(present int) int { return min(max(bits.Len(uint(present-1))-2, 0), classes-1) }

// What features share is learnt from some of them, so that its cost does not grow with the table.
const (
	// 150 features fix a class's tail about as well as its size matters. A study of few
	// subjects has few rearrangements, and makes up for them with more features.
	minPanel, maxPanel       = 150, 4000
	minCommon, maxCommon     = 30, 500 // 500 fix a sample's size to a twentieth of one feature's noise
	commonPrevalenceQuotient = 4       // a common feature is seen in a quarter of the samples
)

// shuffled returns the rows in an order that their IDs alone decide.
func shuffled(counts *study.Counts) []int {
	type keyed struct {
		key uint64
		row int
	}
	keys, order := make([]keyed, len(counts.Rows())), make([]int, len(counts.Rows()))
	for i, id := range counts.Features() {
		keys[i] = keyed{random.Keyed(0, id).Uint64(), i}
	}
	slices.SortFunc(keys, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	for i, k := range keys {
		order[i] = k.row
	}
	return order
}

// panel stands for all testable features. It starts with the common ones, which set
// the sizes and the baseline.
type panel struct {
	rows   []study.Row
	common int
}

// choose does not look at the labels.
func (q *question) choose(rows []study.Row) (p panel) {
	type seen struct{ row, present int }
	var testable []seen
	var found []int32
	for i, row := range rows {
		if found = q.find(row, found[:0]); q.testable(found) {
			testable = append(testable, seen{i, len(found)})
		}
	}
	ranked := slices.Clone(testable)
	slices.SortFunc(ranked, func(a, b seen) int { return cmp.Or(b.present-a.present, a.row-b.row) })
	var taken [classes]int
	isCommon := make([]bool, len(rows))
	for _, f := range ranked[:min(len(ranked), maxCommon)] {
		if p.common < minCommon || commonPrevalenceQuotient*f.present >= len(q.samples) {
			p.rows, p.common, isCommon[f.row] = append(p.rows, rows[f.row]), p.common+1, true
			taken[classOf(f.present)]++
		}
	}
	quota := max(maxPanel>>max(len(q.groups())-6, 0), minPanel) // each subject more doubles the rearrangements
	for _, f := range testable {
		if class := classOf(f.present); !isCommon[f.row] && taken[class] < quota {
			p.rows = append(p.rows, rows[f.row])
			taken[class]++
		}
	}
	return p
}

// evidenceOf returns what each of the rows, which are testable, says by the first score against no change from sizes.
func (u *units) evidenceOf(ctx context.Context, rows []study.Row, sizes []float64, threads int) ([]evidence, error) {
	all, offsets := u.newEvidence(len(rows)), u.newOffsets(sizes, sizes)
	return all, parallel.For(ctx, len(rows), threads, func() func(int) {
		s := u.newScorer(sizes, nil)
		return func(i int) {
			s.load(rows[i])
			s.weigh(offsets, all[i:i+1])
		}
	})
}
