package diff

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// metastats is the method of White, Nagarajan and Pop (2009): Welch's t on
// proportions against shuffled labels, Fisher's test for sparse features, and
// Storey's q-values. Unlike their script it counts ties, so that no p-value is 0.
type metastats struct{ independentGroups }

// The constants of the authors' script.
const (
	metastatsShuffles = 1000
	// With fewer samples than this in a group, all features share one null distribution.
	metastatsOwnNull = 8
)

// metastatsTies is the relative gap below which two values of t count as equal.
const metastatsTies = 1e-9

func (metastats) test(ctx context.Context, counts *study.Counts, asked *design.Question, opts Options) (*Result, error) {
	if err := checkExactTotal(counts); err != nil {
		return nil, err
	}
	depths, err := positiveDepths(counts)
	if err != nil {
		return nil, err
	}
	contrasts := everyPair(asked)
	loop := &featureLoop{counts: counts, opts: opts, passes: len(contrasts)}
	pairs, err := compareLevels(contrasts, levelSets(asked.Groups), func(g groupPair) ([]Estimate, error) {
		return metastatsPair(ctx, loop, asked, g, depths)
	})
	if err != nil {
		return nil, err
	}
	result := &Result{SizeFactors: centred(depths), Notes: []note.Note{
		note.Remarkf("Proportions are tested by t against 1,000 shuffles, features with under one read a sample by Fisher's test; q-values are Storey's."),
	}}
	result.setPairwise(asked, pairs, func(p []float64) []float64 {
		q, _ := fdr.Storey(p)
		return q
	})
	return result, nil
}

// pooledReads has a row for the feature and one for all others, and a column per group.
func (g groupPair) pooledReads(y, depths []float64) TwoByTwo {
	high, low := g.high.sum(y), g.low.sum(y)
	return TwoByTwo{{high, low}, {g.high.sum(depths) - high, g.low.sum(depths) - low}}
}

func metastatsPair(ctx context.Context, loop *featureLoop, q *design.Question, g groupPair, depths []float64) ([]Estimate, error) {
	sparse := func(y []float64) bool {
		return g.high.sum(y) < float64(len(g.high)) && g.low.sum(y) < float64(len(g.low))
	}
	labellings, err := g.labellings(q, loop.opts.Seed)
	if err != nil {
		return nil, err
	}
	var shared *sharedNull
	if min(len(g.high), len(g.low)) < metastatsOwnNull {
		shared = newSharedNull(loop.counts, sparse, newShuffledT(g, depths, labellings[:1]))
	}
	shuffles := newShuffledT(g, depths, labellings)
	estimates := make([]Estimate, len(loop.counts.Rows()))
	err = loop.pass(ctx, func() func(int, []float64) {
		t, squares := shuffles.workspace(), shuffles.workspace()
		return func(i int, y []float64) {
			estimates[i] = g.estimate(y, depths, func() float64 {
				if sparse(y) {
					return g.pooledReads(y, depths).Fisher()
				}
				shuffles.absolute(y, t, squares)
				if shared != nil {
					shared.add(t[1:])
					return math.NaN() // known once every feature has been added
				}
				asLarge := func(value float64) bool { return value >= t[0]*(1-metastatsTies) }
				return float64(floats.Count(asLarge, t)) / float64(len(t))
			})
		}
	})
	if shared != nil {
		shared.setPValues(estimates)
	}
	return estimates, err
}

// shuffledT computes Welch's t of a feature's proportions under many labellings.
// The first labelling is the real one.
type shuffledT struct {
	groupPair
	samples sampleSet
	depths  []float64
	inHigh  [][]float64 // for each of samples and each labelling, 1 or 0
}

// labellings says which of the pair's samples, in the table's order, are in the high
// group: first in truth, and then under each shuffle.
func (g groupPair) labellings(q *design.Question, seed uint64) ([][]bool, error) {
	keep := make([]bool, len(q.Samples))
	var truth []bool
	for j := range keep {
		if keep[j] = slices.Contains(g.high, j) || slices.Contains(g.low, j); keep[j] {
			truth = append(truth, slices.Contains(g.high, j))
		}
	}
	pair, err := q.Subset(keep)
	if err != nil {
		return nil, err
	}
	exchange, source, labellings := pair.Exchange(), make([]int, len(truth)), [][]bool{truth}
	for b := range metastatsShuffles {
		exchange.Draw(random.Stream(seed, b), source)
		shuffled := make([]bool, len(truth))
		for k, from := range source {
			shuffled[k] = truth[from]
		}
		labellings = append(labellings, shuffled)
	}
	return labellings, nil
}

func newShuffledT(g groupPair, depths []float64, labellings [][]bool) *shuffledT {
	s := &shuffledT{groupPair: g, samples: slices.Sorted(slices.Values(slices.Concat(g.high, g.low))), depths: depths}
	s.inHigh = make([][]float64, len(s.samples))
	for k := range s.inHigh {
		s.inHigh[k] = make([]float64, len(labellings))
		for b, high := range labellings {
			if high[k] {
				s.inHigh[k][b] = 1
			}
		}
	}
	return s
}

func (s *shuffledT) workspace() []float64 { return make([]float64, len(s.inHigh[0])) }

// absolute writes |t| for each labelling into t, and overwrites squares.
func (s *shuffledT) absolute(y, t, squares []float64) {
	// Measuring from the smallest proportion keeps zeros free and variances accurate.
	smallest := math.Inf(1)
	for _, j := range s.samples {
		smallest = min(smallest, y[j]/s.depths[j])
	}
	clear(t)
	clear(squares)
	var allSum, allSquares float64
	for k, j := range s.samples {
		if x := y[j]/s.depths[j] - smallest; x != 0 {
			floats.AddScaled(t, x, s.inHigh[k])
			floats.AddScaled(squares, x*x, s.inHigh[k])
			allSum, allSquares = allSum+x, allSquares+x*x
		}
	}
	if allSum == 0 {
		return
	}
	nHigh, nLow := float64(len(s.high)), float64(len(s.low))
	varianceOfMean := func(sum, squares, n float64) float64 { return (squares - sum*sum/n) / (n * (n - 1)) }
	for b, sum := range t {
		variance := varianceOfMean(sum, squares[b], nHigh) + varianceOfMean(allSum-sum, allSquares-squares[b], nLow)
		t[b] = math.Abs(sum/nHigh-(allSum-sum)/nLow) / math.Sqrt(max(variance, 0))
	}
}

// sharedNull counts the shuffled values of t, over all features, that reach each
// feature's observed one. It keeps counts, not the values.
type sharedNull struct {
	features []int     // by ascending observed t
	reach    []float64 // what ties with each one's observed t
	mutex    sync.Mutex
	reached  []int // reached[k] values reach the first k features and no more
}

func newSharedNull(counts *study.Counts, sparse func(y []float64) bool, observed *shuffledT) *sharedNull {
	var tested []int
	var reach []float64
	y, t, squares := make([]float64, len(counts.Samples())), observed.workspace(), observed.workspace()
	for i, row := range counts.Rows() {
		if row.Dense(y); !sparse(y) {
			observed.absolute(y, t, squares)
			tested, reach = append(tested, i), append(reach, t[0]*(1-metastatsTies))
		}
	}
	features := make([]int, len(tested))
	floats.Argsort(reach, features)
	for k, position := range features {
		features[k] = tested[position]
	}
	return &sharedNull{features: features, reach: reach, reached: make([]int, len(features)+1)}
}

func (n *sharedNull) add(shuffled []float64) {
	positions := make([]int, len(shuffled))
	for b, t := range shuffled {
		positions[b] = sort.Search(len(n.reach), func(k int) bool { return n.reach[k] > t })
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, k := range positions {
		n.reached[k]++
	}
}

func (n *sharedNull) setPValues(estimates []Estimate) {
	asLarge := 0
	for k, i := range slices.Backward(n.features) {
		asLarge += n.reached[k+1]
		estimates[i].P = float64(1+asLarge) / float64(1+metastatsShuffles*len(n.features))
	}
}
