package diff

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/overdispersed"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// waldModel is a regression that is fitted to each feature and judged by Wald tests.
type waldModel struct {
	// fit estimates the coefficients and the spread, given the residual degrees of freedom.
	fit func(r *overdispersed.Regression, y []float64, df float64) overdispersed.Fit
	// testDF turns the residual degrees of freedom into those of the t or F reference.
	testDF     func(df float64) float64
	dispersion func(overdispersed.Fit) float64
}

// independentSamples gives a method every design without subjects.
type independentSamples struct{}

func (independentSamples) accepts(q *design.Question) error { return acceptIndependent(q) }

// waldHypothesis says that some weighted sums of the coefficients are all zero.
type waldHypothesis struct {
	weights *mat.Dense // a row for each sum
	null    *overdispersed.Regression
	samples sampleSet // those of the two groups compared, or else all
}

// waldTests holds the hypotheses of a design, one for each comparison.
type waldTests struct {
	loop        *featureLoop
	depths      []float64
	full        *overdispersed.Regression
	hypotheses  []waldHypothesis
	comparisons []Comparison
}

func newWaldTests(counts *study.Counts, q *design.Question, opts Options) (*waldTests, error) {
	depths, err := positiveDepths(counts)
	if err != nil {
		return nil, err
	}
	w := &waldTests{loop: &featureLoop{counts: counts, opts: opts, passes: 1}, depths: depths, full: overdispersed.New(q.Matrix, depths)}
	add := func(c Comparison, h waldHypothesis) {
		c.Estimates = slices.Repeat([]Estimate{untested(StatusTooRare)}, len(counts.Rows()))
		w.comparisons, w.hypotheses = append(w.comparisons, c), append(w.hypotheses, h)
	}
	if len(q.Term.Columns) > 1 {
		each := make([][]float64, len(q.Term.Columns))
		for k, column := range q.Term.Columns {
			each[k] = make([]float64, len(q.Columns))
			each[k][column] = 1
		}
		add(Comparison{Label: overallLabel(q), Overall: true}, newWaldHypothesis(q.Matrix, depths, each...))
	}
	for _, contrast := range q.Contrasts {
		h := newWaldHypothesis(q.Matrix, depths, contrast.Weights)
		if contrast.High != design.NoGroup {
			levels := levelSets(q.Groups)
			h.samples = slices.Concat(levels[contrast.High], levels[contrast.Low])
		}
		add(Comparison{Label: contrast.Label}, h)
	}
	return w, nil
}

// newWaldHypothesis says that weighted sums of the coefficients of x are zero. No
// column may be in two of them.
func newWaldHypothesis(x *mat.Dense, depths []float64, sums ...[]float64) waldHypothesis {
	n, p := x.Dims()
	columns := make([][]float64, p)
	for k := range columns {
		columns[k] = mat.Col(nil, k, x)
	}
	for _, weights := range sums { // each fixes one coefficient, whose column is shared out among the others
		fixed := floats.MaxIdx(floats.MulTo(make([]float64, p), weights, weights))
		for k, weight := range weights {
			if weight != 0 && k != fixed {
				floats.AddScaled(columns[k], -weight/weights[fixed], columns[fixed])
			}
		}
		columns[fixed] = nil
	}
	null := mat.DenseCopyOf(mat.NewDense(p-len(sums), n, slices.Concat(columns...)).T())
	all := index.All(len(depths))
	return waldHypothesis{mat.NewDense(len(sums), p, slices.Concat(sums...)), overdispersed.New(null, depths), all}
}

func (w *waldTests) run(ctx context.Context, model waldModel, notes ...note.Note) (*Result, error) {
	err := w.loop.pass(ctx, func() func(int, []float64) {
		return func(i int, y []float64) {
			if len(w.loop.counts.Rows()[i].Values) > 0 {
				w.feature(model, i, y)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	setQValues(w.comparisons, fdr.BenjaminiHochberg)
	return &Result{Comparisons: w.comparisons, SizeFactors: centred(w.depths), Notes: notes}, nil
}

func (w *waldTests) feature(model waldModel, i int, y []float64) {
	zeros := w.full.Zeros(y)
	var fit *overdispersed.Fit // not needed if every estimate is infinite
	for k, h := range w.hypotheses {
		var e Estimate
		switch {
		case h.samples.sum(y) == 0:
			continue
		case h.infinite(zeros):
			e = w.likelihoodRatio(h, y)
		default:
			if fit == nil {
				fit = new(model.fit(w.full, y, zeros.DF))
			}
			e = h.wald(*fit, model.testDF(zeros.DF))
			e.Dispersion = model.dispersion(*fit)
			if h.samples.dominatedByOne(y, w.depths) {
				e.Status = StatusOutlier
			}
		}
		if math.IsNaN(e.P) {
			e = untested(StatusNotConverged)
		}
		w.comparisons[k].Estimates[i] = e
	}
}

func (h waldHypothesis) sums() int { return h.weights.RawMatrix().Rows }

func (h waldHypothesis) infinite(zeros overdispersed.Zeros) bool {
	for k := range h.sums() {
		if zeros.Infinite(h.weights.RowView(k)) {
			return true
		}
	}
	return false
}

func (h waldHypothesis) wald(fit overdispersed.Fit, df float64) Estimate {
	var effects, scaled mat.VecDense
	var half, covariance mat.Dense
	effects.MulVec(h.weights, mat.NewVecDense(len(fit.Coefficients), fit.Coefficients))
	half.Mul(h.weights, fit.Covariance)
	covariance.Mul(&half, h.weights.T())
	if !fit.Converged || scaled.SolveVec(&covariance, &effects) != nil {
		return untested(StatusNotConverged)
	}
	sums := float64(h.sums())
	e := untested(StatusOK)
	if sums == 1 {
		e.Log2FoldChange, e.StandardError = effects.AtVec(0)/math.Ln2, math.Sqrt(covariance.At(0, 0))/math.Ln2
		margin := dist.StudentsT{DF: df}.Quantile(0.975) * e.StandardError
		e.CILow, e.CIHigh = e.Log2FoldChange-margin, e.Log2FoldChange+margin
	}
	e.setLogP(dist.F{DF1: sums, DF2: df}.LogSurvival(mat.Dot(&effects, &scaled) / sums))
	return e
}

// likelihoodRatio stands in where a group has only zeros: Wald's statistic then
// falls to 0 however strong the evidence. The test now turns on how likely a zero
// is, which neither a moment estimate nor a trend tells. So for every model it uses
// the beta-binomial, with the feature's own spread fitted under the null hypothesis.
func (w *waldTests) likelihoodRatio(h waldHypothesis, y []float64) Estimate {
	sums := float64(h.sums())
	null := h.null.BetaBinomial(y)
	full := w.full.BetaBinomialAt(y, null.Spread)
	if !null.Converged || !full.Converged {
		return untested(StatusNotConverged)
	}
	ratio := max(2*(full.LogLikelihood-null.LogLikelihood), 0)
	e := untested(StatusAbsentInGroup)
	e.Dispersion = shareDispersion(null)
	if sums == 1 {
		// One more read, shared out by depth, makes the fold change finite.
		padded := floats.AddScaledTo(make([]float64, len(y)), y, 1/floats.Sum(w.depths), w.depths)
		e.Log2FoldChange = floats.Dot(h.weights.RawRowView(0), w.full.Poisson(padded).Coefficients) / math.Ln2
	}
	e.setLogP(dist.F{DF1: sums, DF2: max(h.null.Zeros(y).DF-sums-1, 1)}.LogSurvival(ratio / sums))
	return e
}
