package community

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/table"
)

// Constrained is the ordination of what the tested term explains once the other terms are taken out: distance-based
// redundancy analysis (McArdle and Anderson 2001), as R vegan's dbrda(d ~ term + Condition(others)).
type Constrained struct {
	// Axes has those of the term, at most one for each of its columns, and then the first of what the model leaves.
	Axes     []ConstrainedAxis
	Features []string
}

// ConstrainedAxis is one direction of a Constrained ordination. Share is of all variation, that of the other terms included.
type ConstrainedAxis struct {
	Name              string // dbRDA1, dbRDA2 and so on; MDS1 for what the model leaves
	Eigenvalue, Share float64
	Coordinates       []float64 // of each sample: vegan's site scores, times the root of the eigenvalue
	Fitted            []float64 // where the term alone would put it: vegan's linear combinations, scaled alike; nil for MDS1
	// Correlations are of each feature's root share with Coordinates, given the other terms. NaN for a feature that does not vary.
	Correlations []float64
}

func (j *job) constrain(ctx context.Context) error {
	q, c := j.Question, j.communities
	covariates, columns := comparison{question: q, term: q.Term}.model(weighting{})
	model := slices.Clip(covariates)
	for _, column := range columns {
		model.Extend(column)
	}
	n, total := len(q.Samples), j.Permanova.TotalSumOfSquares
	products, err := c.gower(ctx, index.All(n), weighting{}, covariates)
	if err != nil {
		return err
	}
	axes, err := explainedAxes(products, model[len(covariates):], negligible*total)
	if err != nil || axes == nil {
		return err
	}
	axes = axes[:min(len(axes), cmp.Or(j.opts.Axes, DefaultAxes))]
	if products, err = c.gower(ctx, index.All(n), weighting{}, model); err != nil {
		return err
	}
	rest, err := leadingEigenpairs(ctx, products, 1, c.threads)
	if err != nil {
		return err
	}
	if value := rest.values[0]; value > negligible*total {
		floats.Scale(math.Sqrt(value), rest.vectors[0])
		axes = append(axes, ConstrainedAxis{Name: "MDS1", Eigenvalue: value, Coordinates: rest.vectors[0]})
	}
	for k := range axes {
		a := &axes[k]
		sign := math.Copysign(1, floats.Max(a.Coordinates)+floats.Min(a.Coordinates)) // as for an Axis
		floats.Scale(sign, a.Coordinates)
		floats.Scale(sign, a.Fitted)
		a.Share = a.Eigenvalue / total
	}
	j.Constrained = &Constrained{Axes: axes, Features: j.values.Features()}
	j.correlate(axes, covariates)
	return nil
}

// explainedAxes solves the eigenproblem of the inner products within the span of the tested columns.
func explainedAxes(products square, tested [][]float64, least float64) (axes []ConstrainedAxis, err error) {
	images := newVectors(len(tested), products.n)
	products.multiply(images, tested)
	pairs, err := rayleighRitz(tested, images, len(tested))
	for k, value := range pairs.values {
		if !(value > least) || least == 0 {
			break
		}
		a := ConstrainedAxis{Name: "dbRDA" + strconv.Itoa(k+1), Eigenvalue: value, Fitted: pairs.vectors[k], Coordinates: make([]float64, products.n)}
		products.multiply([][]float64{a.Coordinates}, pairs.vectors[k:k+1])
		floats.Scale(1/math.Sqrt(value), a.Coordinates)
		floats.Scale(math.Sqrt(value), a.Fitted)
		axes = append(axes, a)
	}
	return axes, err
}

// correlate sets the axes' Correlations. The root keeps a few large shares from deciding
// (Legendre and Gallagher 2001). Coordinates already lack the covariates, so only the features' lengths need them taken out.
func (j *job) correlate(axes []ConstrainedAxis, covariates linalg.Basis) {
	totals := j.values.Depths()
	lengths := make([]float64, len(axes))
	for k, a := range axes {
		lengths[k] = linalg.Norm(a.Coordinates)
	}
	var roots []float64
	for _, row := range j.values.Rows() {
		roots = roots[:0]
		for k, sample := range row.Samples {
			roots = append(roots, math.Sqrt(row.Values[k]/totals[sample]))
		}
		along := func(v []float64) (sum float64) {
			for k, sample := range row.Samples {
				sum += roots[k] * v[sample]
			}
			return sum
		}
		all := vec.Dot(roots, roots)
		left := all
		for _, z := range covariates {
			left -= math.Pow(along(z), 2)
		}
		if left <= negligible*all {
			left = math.NaN()
		}
		for k := range axes {
			axes[k].Correlations = append(axes[k].Correlations, along(axes[k].Coordinates)/math.Sqrt(left)/lengths[k])
		}
	}
}

// constrainedTables have no rows without a constrained ordination.
func (r *Result) constrainedTables() []Table {
	c, samples := r.Constrained, r.Samples
	if c == nil {
		c, samples = new(Constrained), nil
	}
	scores := []table.Column{table.Texts("sample", table.Of(samples))}
	features := []table.Column{table.Texts("feature", table.Of(c.Features))}
	var fitted []table.Column
	for _, a := range c.Axes {
		scores = append(scores, table.Numbers(a.Name, table.Precise, table.Of(a.Coordinates)))
		features = append(features, table.Numbers(a.Name, table.Estimate, table.Of(a.Correlations)))
		if a.Fitted != nil {
			fitted = append(fitted, table.Numbers("fitted_"+a.Name, table.Precise, table.Of(a.Fitted)))
		}
	}
	return []Table{
		{"dbrda.tsv", &table.Table{Rows: len(samples), Columns: append(scores, fitted...)}},
		{"dbrda_axes.tsv", &table.Table{Rows: len(c.Axes), Columns: []table.Column{
			table.Texts("axis", func(k int) string { return c.Axes[k].Name }),
			precise("eigenvalue", c.Axes, func(a ConstrainedAxis) float64 { return a.Eigenvalue }),
			precise("share_of_variance", c.Axes, func(a ConstrainedAxis) float64 { return a.Share }),
		}}},
		{"dbrda_features.tsv", &table.Table{Rows: len(c.Features), Columns: features}},
	}
}
