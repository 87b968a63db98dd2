package scoretest

import (
	"context"
	"slices"
	"sync"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Calibration is all that testing one feature on one question takes from the others.
type Calibration struct {
	Moderation
	Baseline     Baseline // of the real labels
	Tails        []Tail   // by prevalence class
	Arrangements int
}

const (
	// With this many null statistics a p-value of 1e-3, about where hits are called,
	// has a Monte Carlo error of 6%.
	nullStatistics = 300_000
	// Features share arrangements, and move together under them, so many are needed however many features there are.
	minArrangements = 500
	maxArrangements = 20_000
	// A class with fewer null statistics cannot see p = 0.01, and joins its neighbour.
	minClassStatistics = 100 * minTailCount
	// arrangementBatch columns stay in cache while the panel streams past them.
	arrangementBatch = 16
)

// calibrator works out baselines and null distributions on the panel.
type calibrator struct {
	Moderation
	panel     []moderated // the reference features come first
	reference int
	// typical is each bounded score's median variance among the reference features.
	typical  [logScore]float64
	bulk     bulkLaw
	question *question
}

// newCalibrator scores the panel.
func newCalibrator(ctx context.Context, q *question, p *panel, sizes, scoreSizes []float64, threads int) (*calibrator, error) {
	c := &calibrator{question: q, panel: make([]moderated, len(p.members)), reference: p.reference}
	err := p.each(ctx, len(p.members), sizes, threads, func() func(int, *feature) {
		scorer := q.newScorer(scoreSizes)
		return func(i int, y *feature) {
			c.panel[i].scores = q.newScores()
			scorer.run(y, &c.panel[i].scores)
		}
	})
	if err != nil {
		return nil, err
	}
	c.Moderation = fitModeration(q, c.panel)
	for i := range c.panel {
		c.setPrior(&c.panel[i])
	}
	variances := make([]float64, c.reference)
	for k := range c.typical {
		for i := range variances {
			variances[i] = c.variance(&c.panel[i], k, 0)
		}
		c.typical[k] = vec.Median(variances)
	}
	c.Floor = centerVariance(c.typical[abundanceScore], c.reference)
	return c, nil
}

// observed is the baseline of the real labels.
func (c *calibrator) observed() Baseline {
	view := c.newView()
	view.project([][]float64{c.question.x}, c.reference)
	return view.baseline(0, true)
}

func calibrate(ctx context.Context, q *question, p *panel, sizes, scoreSizes []float64, threads int) (*Calibration, error) {
	var (
		columns [][]float64
		c       *calibrator
		err     error
	)
	parallel.Beside(threads,
		func() {
			columns = q.rearrangements(min(max(nullStatistics/len(p.members), minArrangements), maxArrangements))
		},
		func() { c, err = newCalibrator(ctx, q, p, sizes, scoreSizes, threads) })
	if err != nil {
		return nil, err
	}
	c.thin(len(columns))
	c.bulk = c.fitBulkLaw(columns)
	counts, err := c.nullHistograms(ctx, columns, threads)
	if err != nil {
		return nil, err
	}
	return &Calibration{c.Moderation, c.observed(), fitTails(counts, c.totalDF()), len(columns)}, nil
}

// thin keeps the reference features, and of each class as many others as its null distribution needs.
func (c *calibrator) thin(arrangements int) {
	var taken [classCount]int
	kept := c.panel[:0]
	for i, s := range c.panel {
		if taken[s.class]++; i < c.reference || taken[s.class]*arrangements <= nullStatistics {
			kept = append(kept, s)
		}
	}
	c.panel = kept
}

func (c *calibrator) nullHistograms(ctx context.Context, columns [][]float64, threads int) ([]histogram, error) {
	var lock sync.Mutex
	var parts [][]histogram
	batches := slices.Collect(slices.Chunk(columns, arrangementBatch))
	err := parallel.For(ctx, len(batches), threads, func() func(int) {
		var none [scoreCount]float64
		view, counts := c.newView(), make([]histogram, classCount)
		lock.Lock()
		defer lock.Unlock()
		parts = append(parts, counts)
		return func(batch int) {
			view.project(batches[batch], len(c.panel))
			for b := range batches[batch] {
				baseline := view.baseline(b, false)
				for i := range c.panel {
					s := &c.panel[i]
					counts[s.class].add(c.statistic(s, &view.projections[b][i], &none, &baseline))
				}
			}
		}
	})
	sum := make([]histogram, classCount)
	for _, counts := range parts {
		for class := range counts {
			sum[class].merge(&counts[class])
		}
	}
	return sum, err
}

// fitTails gives each class a tail, pooling neighbours until they have enough null statistics.
func fitTails(counts []histogram, df float64) []Tail {
	remaining := 0.0
	for class := range counts {
		remaining += counts[class].total()
	}
	tails := make([]Tail, len(counts))
	var pool histogram
	first := 0
	for class := range counts {
		pool.merge(&counts[class])
		remaining -= counts[class].total()
		if class == len(counts)-1 || min(pool.total(), remaining) >= minClassStatistics {
			tail := fitTail(&pool, df)
			for ; first <= class; first++ {
				tails[first] = tail
			}
			pool = histogram{}
		}
	}
	return tails
}
