package deseq2

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	minToJudge   = 3   // replicates, for a sample to be called an outlier
	minToReplace = 7   // replicates, for its count to be replaced
	replaceTrim  = 0.2 // from each end, in the mean that replaces it
	// minRobustDispersion keeps the others in an outlier's cell from looking extreme too.
	minRobustDispersion = 0.04
)

// cells groups the samples that have the same row in the model matrix.
type cells struct {
	judged     [][]int // the samples of each cell with minToJudge or more
	replicates []int   // per sample, the size of its cell
	saturated  bool    // there is a coefficient for each cell
	cutoff     float64 // on Cook's distance
}

func newCells(matrix *mat.Dense) *cells {
	samples, coefficients := matrix.Dims()
	var members [][]int
	index := map[string]int{}
	for j := range samples {
		row := slices.Clone(matrix.RawRowView(j))
		floats.AddConst(0, row) // makes -0 print as 0
		key := fmt.Sprint(row)
		if _, known := index[key]; !known {
			index[key], members = len(members), append(members, nil)
		}
		members[index[key]] = append(members[index[key]], j)
	}
	c := &cells{
		replicates: make([]int, samples),
		saturated:  len(members) == coefficients,
		cutoff:     dist.F{DF1: float64(coefficients), DF2: float64(samples - coefficients)}.Quantile(0.99),
	}
	for _, cell := range members {
		for _, j := range cell {
			c.replicates[j] = len(cell)
		}
		if len(cell) >= minToJudge {
			c.judged = append(c.judged, cell)
		}
	}
	return c
}

type verdict struct {
	found      bool // some Cook's distance is above the cutoff, and w.cooks holds them all
	disqualify bool // one of them can be judged but not replaced
}

// findOutliers follows estimate.
func (w *worker) findOutliers(mean float64) verdict {
	if len(w.cells.judged) == 0 {
		return verdict{}
	}
	w.setLeverages()
	// DESeq2 measures residuals from the fitted means, without their floor, for a
	// Wald test, but from the pilot means for a likelihood-ratio test.
	if w.reduced == nil {
		vec.Exp(w.means, w.scoring.Predictor)
		vec.ProductAtLeast(w.means, w.means, w.sizes, 0)
	}
	counts, means, cooks := w.counts[:w.samples], w.means[:w.samples], w.cooks[:w.samples]
	limit, suspect := w.cells.cutoff*float64(w.full.size), false
	for j, leverage := range cooks {
		m := means[j]
		if residual := counts[j] - m; residual*residual*leverage > limit*m*(1+minRobustDispersion*m)*(1-leverage)*(1-leverage) {
			suspect = true
			break
		}
	}
	// Most features are clear even at the least dispersion, and need no sorting.
	if !suspect {
		return verdict{}
	}
	phi := w.robustDispersion(mean)
	var v verdict
	worst := 0
	for j, m := range means {
		scaled := (counts[j] - m) / (1 - cooks[j])
		cooks[j] *= scaled * scaled / (m * (1 + phi*m) * float64(w.full.size))
		if cooks[j] > w.cells.cutoff {
			v.found = true
			v.disqualify = v.disqualify || w.cells.replicates[j] >= minToJudge && w.cells.replicates[j] < minToReplace
		}
		if cooks[j] > cooks[worst] {
			worst = j
		}
	}
	// With two groups, DESeq2 forgives a count that three others exceed.
	if v.disqualify && w.TwoGroups {
		v.disqualify = floats.Count(func(y float64) bool { return y > w.counts[worst] }, w.counts) < 3
	}
	return v
}

// setLeverages puts the diagonal of the hat matrix in w.cooks.
func (w *worker) setLeverages() {
	g, weights := w.glm, w.scoring.Weights
	if g.maximised {
		// DESeq2's leverages do not follow it into the fallback.
		weights = g.lastWeights
		g.factorInformation(weights)
		defer g.factorInformation(w.scoring.Weights)
	}
	clear(w.cooks)
	for a := range g.size {
		scale := g.information.Whitener(g.step, a)
		g.Combine(w.scratch, g.step)
		vec.ProductAtLeast(w.scratch, w.scratch, w.scratch, 0)
		floats.AddScaled(w.cooks, scale, w.scratch)
	}
	vec.ProductAtLeast(w.cooks, w.cooks, weights, 0)
}

// robustDispersion is by moments, from the largest trimmed variance of any cell.
func (w *worker) robustDispersion(mean float64) float64 {
	variance := 0.0
	for _, cell := range w.cells.judged {
		// Small cells are trimmed more. The scale undoes the trimming for normal data.
		trim, scale := 1./8, 1.51
		if len(cell) <= 3 {
			trim, scale = 1./3, 2.04
		} else if len(cell) <= 23 {
			trim, scale = 1./4, 1.86
		}
		values := w.sorted[:0]
		for _, j := range cell {
			if v := w.normalised[j]; v > 0 {
				values = append(values, v)
			}
		}
		zeros := len(cell) - len(values)
		centre := trimmedMean(values, 0, zeros, trim)
		for k, v := range values {
			values[k] = (v - centre) * (v - centre)
		}
		variance = max(variance, scale*trimmedMean(values, centre*centre, zeros, trim))
	}
	return max((variance-mean)/(mean*mean), minRobustDispersion)
}

// replaceOutliers gives outlying samples with enough replicates the count that
// the trimmed mean of all samples predicts. It reports whether there were any.
func (w *worker) replaceOutliers() bool {
	typical := math.NaN()
	for j, distance := range w.cooks[:w.samples] {
		if distance > w.cells.cutoff && w.cells.replicates[j] >= minToReplace {
			if math.IsNaN(typical) {
				values := slices.DeleteFunc(append(w.sorted[:0], w.normalised...), func(v float64) bool { return v == 0 })
				typical = trimmedMean(values, 0, w.samples-len(values), replaceTrim)
			}
			w.counts[j] = math.Floor(typical * w.sizes[j])
		}
	}
	return !math.IsNaN(typical)
}

// trimmedMean is that of values, which it sorts, together with so many copies of tied.
func trimmedMean(values []float64, tied float64, copies int, trim float64) float64 {
	slices.Sort(values)
	n := len(values) + copies
	from := int(float64(n) * trim)
	to := n - from
	before, _ := slices.BinarySearch(values, tied)
	sum := tied * float64(max(min(before+copies, to)-max(before, from), 0))
	for k, v := range values {
		rank := k
		if k >= before {
			rank += copies
		}
		if rank >= from && rank < to {
			sum += v
		}
	}
	return sum / float64(to-from)
}
