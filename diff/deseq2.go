package diff

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/deseq2"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// The statuses that only the deseq2 methods give.
const (
	StatusFiltered        Status = "filtered"         // a p-value but no q-value: left out for its low mean
	StatusOutlierReplaced Status = "outlier_replaced" // tested after its outlying counts were replaced
)

// filterLevel is the false discovery rate at which independent filtering seeks the most hits.
const filterLevel = 0.05

// deseq2Method is the test of Love, Huber and Anders (2014). Contrasts get Wald
// tests, and a term with several columns an overall likelihood-ratio test.
type deseq2Method struct {
	alwaysRatio bool // a term with one column gets the likelihood-ratio test too
}

func (deseq2Method) accepts(q *design.Question) error {
	if err := acceptIndependent(q); err != nil {
		return note.Errorf("%w, or, if each subject has one sample in each group, drop %v and add %s to the formula", err, optSubject, q.Subjects.Name)
	}
	return nil
}

func (m deseq2Method) test(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*Result, error) {
	sizes, notes, err := ratioSizes(ctx, counts, normalize.PositiveCounts, opts)
	if err != nil {
		return nil, err
	}
	problem := m.problem(q)
	problem.Counts, problem.SizeFactors, problem.Threads, problem.Progress = counts, sizes, opts.Threads, opts.Progress
	fitted, err := deseq2.Run(ctx, problem)
	if err != nil {
		return nil, err
	}

	result := &Result{SizeFactors: centred(sizes), Notes: notes}
	if fitted.LocalTrend {
		result.Notes = append(result.Notes, note.Remarkf("The dispersions do not follow a/mean + b, so their trend is a local regression."))
	}
	fit, columns := fitted.Fits[0], len(q.Term.Columns)
	result.noteOutliers(fit)
	if columns > 1 {
		overall := fitted.Fits[1]
		result.addFiltered(Comparison{Label: overallLabel(q), Overall: true}, overall, func(i int, e *Estimate) {
			e.setLogP(ratioLogP(overall.Features[i], columns))
		})
	}
	z := dist.NormalQuantile(0.975)
	for c, contrast := range q.Contrasts {
		result.addFiltered(Comparison{Label: contrast.Label}, fit, func(i int, e *Estimate) {
			effect, empty := fit.Effects[c][i], emptyGroups(counts.Rows()[i], q.Groups, contrast)
			if empty > 0 {
				e.Status = StatusAbsentInGroup
			}
			if empty == 2 || fit.Features[i].Mean == 0 {
				e.Log2FoldChange, e.P = 0, 1
				return
			}
			e.StandardError = effect.StandardError
			e.Log2FoldChange, e.CILow, e.CIHigh = effect.Value, effect.Value-z*effect.StandardError, effect.Value+z*effect.StandardError
			if m.alwaysRatio && columns == 1 {
				e.setLogP(ratioLogP(fit.Features[i], 1))
			} else {
				e.Statistic = effect.Value / effect.StandardError
				e.P = 2 * dist.NormalSurvival(math.Abs(e.Statistic))
			}
		})
	}
	return result, nil
}

// problem asks first for the fit that serves the contrasts, then for any overall test.
func (m deseq2Method) problem(q *design.Question) deseq2.Problem {
	problem := deseq2.Problem{
		Matrix:    q.Matrix,
		TwoGroups: len(q.Columns) == 2 && len(q.Term.Variables) == 1 && q.Groups != nil,
		Tests:     []deseq2.Test{{}},
	}
	if ratio := (deseq2.Test{Dropped: q.Term.Columns}); len(ratio.Dropped) > 1 {
		problem.Tests = append(problem.Tests, ratio)
	} else if m.alwaysRatio {
		problem.Tests[0] = ratio
	}
	for _, contrast := range q.Contrasts {
		problem.Contrasts = append(problem.Contrasts, contrast.Weights)
	}
	for _, term := range q.Terms {
		if slices.ContainsFunc(term.Variables, func(v design.Variable) bool { return v.Factor == nil }) {
			problem.Numbers = append(problem.Numbers, term.Columns...)
		}
	}
	return problem
}

func ratioLogP(feature deseq2.Feature, columns int) float64 {
	return dist.ChiSquared{DF: float64(columns)}.LogSurvival(max(feature.Deviance, 0))
}

// addFiltered appends a comparison. test gives each feature with reads its values,
// and q-values go to those that pass independent filtering.
func (r *Result) addFiltered(c Comparison, fit deseq2.Fit, test func(i int, e *Estimate)) {
	c.Estimates = make([]Estimate, len(fit.Features))
	means, p := make([]float64, len(fit.Features)), make([]float64, len(fit.Features))
	for i, feature := range fit.Features {
		e := &c.Estimates[i]
		*e = untested(StatusTooRare)
		if feature.Mean > 0 {
			e.Status, e.Dispersion = StatusOK, feature.Dispersion
		}
		if feature.Replaced {
			e.Status = StatusOutlierReplaced
		}
		if e.Status != StatusTooRare {
			test(i, e)
		}
		if feature.Outlier {
			e.P, e.Statistic, e.Status = math.NaN(), math.NaN(), StatusOutlier
		} else if feature.Unconverged {
			e.Status = StatusNotConverged
		}
		means[i], p[i] = feature.Mean, e.P
	}
	threshold, filtered := deseq2.FilterThreshold(means, p, filterLevel), 0
	for i, mean := range means {
		if mean < threshold && !math.IsNaN(p[i]) {
			p[i], c.Estimates[i].Status = math.NaN(), StatusFiltered
			filtered++
		}
	}
	for i, q := range fdr.BenjaminiHochberg(p) {
		c.Estimates[i].Q = q
	}
	if filtered > 0 {
		r.Notes = append(r.Notes, note.Remarkf("%s: independent filtering gives no q-value below a mean normalised count of %.3g (%d of %d features).",
			c.Label, threshold, filtered, len(means)).Doing("Independent filtering left features with low means without a q-value."))
	}
	r.Comparisons = append(r.Comparisons, c)
}

func (r *Result) noteOutliers(fit deseq2.Fit) {
	replaced, untestable := 0, 0
	for _, feature := range fit.Features {
		if feature.Outlier {
			untestable++
		} else if feature.Replaced {
			replaced++
		}
	}
	if replaced+untestable > 0 {
		r.Notes = append(r.Notes, note.Remarkf("Features with outliers by Cook's distance: %d refitted with those counts replaced, %d left without a p-value.",
			replaced, untestable).Doing("Outliers were found by Cook’s distance: %d features were refitted with those counts replaced, and %d were not tested.", replaced, untestable))
	}
}
