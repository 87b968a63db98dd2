package scoretest

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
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
	// 150 features fix a class's tail about as well as its size matters. A study of few subjects has few rearrangements,
	// and makes up for them with more features. With very many samples the tail nears the F distribution's, and fewer do.
	fewestInClass, usualInClass, mostInClass = 60, 150, 4000
	manySamples                              = 500
	minCommon, maxCommon                     = 30, 500 // 500 fix a sample's size to a twentieth of one feature's noise
	commonPrevalenceQuotient                 = 4       // a common feature is seen in a quarter of the samples
)

// lotted is a table's rows, each with a lot that its ID alone decides.
type lotted struct {
	*study.Counts
	lots []uint64
}

func drawLots(counts *study.Counts) lotted {
	t := lotted{counts, make([]uint64, len(counts.Features()))}
	for i, id := range counts.Features() {
		t.lots[i] = random.Lot(0, id)
	}
	return t
}

// panel stands for all testable features. It starts with the common ones, which set
// the sizes and the baseline.
type panel struct {
	rows   []study.Row
	common int
}

// choose does not look at the labels.
func (q *question) choose(t lotted) (p panel) {
	type seen struct {
		row, present int
		lot          uint64
	}
	testable := make([]seen, 0, len(t.lots))
	var found []int32
	for i, row := range t.All() {
		if found = q.find(row, found[:0]); q.testable(found) {
			testable = append(testable, seen{i, len(found), t.lots[i]})
		}
	}
	var taken [classes]int
	isCommon := make([]bool, len(t.lots))
	for _, f := range index.Least(slices.Values(testable), maxCommon, func(a, b seen) int { return cmp.Or(b.present-a.present, cmp.Compare(a.lot, b.lot)) }) {
		if p.common < minCommon || commonPrevalenceQuotient*f.present >= len(q.samples) {
			p.rows, p.common, isCommon[f.row] = append(p.rows, t.Row(f.row)), p.common+1, true
			taken[classOf(f.present)]++
		}
	}
	quota := max(mostInClass>>max(len(q.groups())-6, 0), int(usualInClass*q.effort()), fewestInClass) // each subject more doubles the rearrangements
	for class := range classes {
		others := func(yield func(seen) bool) {
			for _, f := range testable {
				if classOf(f.present) == class && !isCommon[f.row] && !yield(f) {
					return
				}
			}
		}
		for _, f := range index.Least(others, quota-taken[class], func(a, b seen) int { return cmp.Compare(a.lot, b.lot) }) {
			p.rows = append(p.rows, t.Row(f.row))
		}
	}
	return p
}

// effort is the share of the usual number of null statistics that a question needs.
func (q *question) effort() float64 { return min(manySamples/float64(len(q.samples)), 1) }

// evidenceOf hands use what each of the rows, which are testable, says by the first score against
// no change from sizes. It does so on several threads, and the next call on one overwrites the slices.
func (u *units) evidenceOf(ctx context.Context, rows []study.Row, sizes []float64, threads int, use func(row int, e *evidence)) error {
	offsets := u.newOffsets(sizes, sizes)
	return parallel.For(ctx, len(rows), threads, func() func(int) {
		s, own := u.newScorer(u.newPoints(nil, 0), sizes, nil), u.newEvidence(1)
		return func(i int) {
			s.load(rows[i])
			s.weigh(offsets, own)
			use(i, &own[0])
		}
	})
}
