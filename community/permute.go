package community

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/random"
)

const (
	// One pass over the inner products serves this many arrangements,
	batchArrangements = 16
	// and this many are held at once.
	heldArrangements = 64 * batchArrangements
	// Statistics this close are equal but for rounding.
	tieTolerance = 1e-7
)

// permute fills in a test's statistic and p-value. The samples and the covariates
// stay in place, and the term's variable moves as design.Exchange allows.
func (c comparison) permute(ctx context.Context, p points, opts Options, test *Test) error {
	q, term, n := c.question, c.term, len(c.samples)
	units := independentUnits(q)
	w := newWeighting(p, c.samples, units)
	covariates, _ := c.model(w)
	products, err := p.residuals(ctx, c.samples, w, covariates)
	if err != nil || trace(products, n) == 0 { // nothing varies, so there is nothing to test
		return err
	}
	r := rearranger{comparison: c, exchange: q.ExchangeOf(term), weighting: w, f: newPseudoF(products, covariates, units)}
	for _, other := range q.Terms {
		if !slices.Contains(term.Columns, other.Columns[0]) && involves(other, r.exchange.Moved) {
			r.columns = append(r.columns, other.Columns...)
		}
	}
	r.carried, r.columns = len(r.columns), append(r.columns, c.termColumns()...)

	permutations := cmp.Or(opts.Permutations, DefaultPermutations)
	sources := r.drawn(permutations, opts.Seed)
	exhaustive := r.exchange.Arrangements() <= float64(permutations+1)
	if exhaustive {
		sources = r.exchange.All()
	} else if len(term.Variables) == 1 && r.carried == 0 && q.Joint == nil {
		r.predicted = predictedByNumbers(q, term.Name, r.columns, r.exchange)
	}
	observed := make([]float64, 1)
	if r.newWorker()(observed, [][]int{index.All(n)}); math.IsNaN(observed[0]) { // no replicates, as when the term names the subjects
		return nil
	}
	null, err := r.statistics(ctx, sources, opts.Threads)
	if err != nil {
		return err
	}
	test.Statistic, test.Arrangements = observed[0], len(null)
	test.P, test.SmallestP = shareReaching(null, test.Statistic), 1/float64(len(null))
	if exhaustive { // mirror images tie, as when two equal groups trade names
		test.SmallestP = shareReaching(null, floats.Max(null))
	}
	return nil
}

// shareReaching gives an arrangement without a statistic the benefit of the doubt.
func shareReaching(null []float64, statistic float64) float64 {
	reaches := func(f float64) bool { return f >= statistic*(1-tieTolerance) || math.IsNaN(f) }
	return float64(max(floats.Count(reaches, null), 1)) / float64(len(null))
}

// rearranger computes the statistic under rearrangements.
type rearranger struct {
	comparison
	exchange  *design.Exchange
	weighting weighting
	f         *pseudoF
	// columns are those of the model matrix that a rearrangement changes. The first
	// few are carried along, as treatment is when treatment:time is tested.
	columns []int
	carried int
	// predicted, unless nil, is taken off each column before it moves.
	predicted [][]float64
}

// predictedByNumbers returns the covariates' fit to each column of a main effect, or
// nil if no covariate is a number. Exchange cannot hold a number in place, so its
// rearrangements lose the term's tie to it. Moving only the residual of that fit
// (the method of Smith in Winkler and others 2014) gives them the same leverages
// as the observed arrangement, without which small studies reject too often.
func predictedByNumbers(q *design.Question, term string, moved []int, e *design.Exchange) [][]float64 {
	units := slices.Concat(e.Blocks...)
	columns, anyNumber := []int{0}, false
	for _, other := range q.Terms {
		for _, k := range other.Columns {
			variesWithin := func(unit design.Unit) bool {
				return slices.ContainsFunc(unit, func(j int) bool { return q.Matrix.At(j, k) != q.Matrix.At(unit[0], k) })
			}
			if other.Name != term && !slices.ContainsFunc(units, variesWithin) {
				columns = append(columns, k)
				anyNumber = anyNumber || slices.ContainsFunc(other.Variables, func(v design.Variable) bool { return v.Factor == nil })
			}
		}
	}
	if !anyNumber {
		return nil
	}
	covariates := linalg.Span(matrixColumns(q, columns, weighting{}))
	predicted := matrixColumns(q, moved, weighting{})
	for _, column := range predicted {
		residual := slices.Clone(column)
		covariates.Remove(residual)
		floats.Sub(column, residual)
	}
	return predicted
}

// drawn yields the observed arrangement, then random ones.
func (r *rearranger) drawn(permutations int, seed uint64) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		source := index.All(len(r.samples))
		for b := 0; yield(source) && b < permutations; b++ {
			r.exchange.Draw(random.Stream(seed, b), source)
		}
	}
}

func (r *rearranger) statistics(ctx context.Context, sources iter.Seq[[]int], threads int) ([]float64, error) {
	var statistics []float64
	var held [][]int
	flush := func() error {
		results := make([]float64, len(held))
		err := parallel.For(ctx, (len(held)+batchArrangements-1)/batchArrangements, threads, func() func(int) {
			work := r.newWorker()
			return func(batch int) {
				from, to := batch*batchArrangements, min((batch+1)*batchArrangements, len(held))
				work(results[from:to], held[from:to])
			}
		})
		statistics, held = append(statistics, results...), held[:0]
		return err
	}
	for source := range sources {
		if held = append(held, slices.Clone(source)); len(held) == heldArrangements {
			if err := flush(); err != nil {
				return nil, err
			}
		}
	}
	err := flush()
	return statistics, err
}

// newWorker returns a function that sets dst to the statistics of a batch of arrangements.
func (r *rearranger) newWorker() func(dst []float64, sources [][]int) {
	width := len(r.columns)
	columns, images := newVectors(batchArrangements*width, len(r.samples)), newVectors(batchArrangements*width, len(r.samples))
	return func(dst []float64, sources [][]int) {
		used := len(sources) * width
		for k, column := range columns[:used] {
			r.exchange.Column(sources[k/width], r.columns[k%width], column)
			if r.predicted != nil {
				for j, from := range sources[k/width] {
					column[j] -= r.predicted[k%width][from]
				}
			}
			r.weighting.apply(column)
		}
		for b := range sources {
			r.isolate(r.columns[r.carried:], columns[b*width:][r.carried:width])
		}
		r.f.products.multiply(images[:used], columns[:used])
		for b := range sources {
			dst[b] = r.f.ratio(columns[b*width:][:width], images[b*width:][:width], width-r.df())
		}
	}
}
