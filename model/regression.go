package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

// input is a table with what is known of its samples, checked.
type input struct {
	counts      *study.Counts
	sizeFactors []float64
	conditions  *design.Factor
	covariates  [][]float64
	threads     int
}

func newInput(counts *study.Counts, sizeFactors []float64, opts Options) (*input, error) {
	n, conditions := len(counts.Samples()), opts.Conditions
	if conditions == nil {
		conditions = &design.Factor{Levels: []string{"all"}, Index: make([]int, n)}
	}
	if len(sizeFactors) != n || len(conditions.Index) != n {
		return nil, fmt.Errorf("the table has %d samples, but there are %d size factors and %d condition labels", n, len(sizeFactors), len(conditions.Index))
	}
	if n == 0 {
		return nil, errors.New("the table has no samples")
	}
	for j, s := range sizeFactors {
		if !(s > 0) || math.IsInf(s, 1) {
			return nil, fmt.Errorf("sample %q has the size factor %v, which must be positive and finite", counts.Samples()[j], s)
		}
		if c := conditions.Index[j]; c < 0 || c >= len(conditions.Levels) {
			return nil, fmt.Errorf("sample %q is in condition %d, but there are %d", counts.Samples()[j], c, len(conditions.Levels))
		}
	}
	for k, column := range opts.Covariates {
		if length := linalg.Norm(column); len(column) != n || math.IsNaN(length) || math.IsInf(length, 1) {
			return nil, fmt.Errorf("covariate %d needs a finite value for each of the %d samples", k+1, n)
		}
	}
	return &input{counts, sizeFactors, conditions, opts.Covariates, opts.Threads}, nil
}

// regression gives each group of samples a mean. Without covariates each group is a part
// that is fitted alone; with them, all are one part.
type regression struct {
	*input
	groups      []int // per sample; may be Unused
	groupSizes  []int
	parts       []part
	part, place []int // per sample
}

type part struct {
	*gampois.Regression
	samples []int       // by ID, so that their order in the table changes no sum
	columns [][]float64 // the constant, the covariates, and an indicator of each later group
}

// newRegression takes the share of the default test's penalty that a fit with covariates is to have.
func (in *input) newRegression(groups []int, penalty float64) *regression {
	r := &regression{input: in, groups: groups, groupSizes: make([]int, slices.Max(groups)+1)}
	r.part, r.place = slices.Clone(groups), make([]int, len(groups))
	var order []int
	for j, g := range groups {
		if g != Unused {
			order = append(order, j)
			r.groupSizes[g]++
			if len(in.covariates) > 0 {
				r.part[j] = 0
			}
		}
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(in.counts.Samples()[a], in.counts.Samples()[b]) })
	r.parts = make([]part, slices.Max(r.part)+1)
	for _, j := range order {
		p := &r.parts[r.part[j]]
		r.place[j], p.samples = len(p.samples), append(p.samples, j)
	}
	for k := range r.parts {
		p := &r.parts[k]
		if p.samples == nil {
			continue
		}
		p.addColumn(func(int) float64 { return 1 })
		for _, covariate := range in.covariates {
			p.addColumn(func(j int) float64 { return covariate[j] })
		}
		for g := 1; g < len(r.groupSizes) && len(in.covariates) > 0; g++ {
			p.addColumn(func(j int) float64 { return indicator(groups[j] == g) })
		}
		if p.Regression = gampois.NewRegression(p.columns); len(p.Axes) > 1 {
			p.ScalePenalty(penalty)
		} else {
			p.ScalePenalty(0)
		}
	}
	return r
}

func (p *part) addColumn(at func(sample int) float64) {
	column := make([]float64, len(p.samples))
	for k, j := range p.samples {
		column[k] = at(j)
	}
	p.columns = append(p.columns, column)
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// df is the degrees of freedom left for the dispersion of a feature that every group has.
func (r *regression) df() (df int) {
	for _, p := range r.parts {
		if p.samples != nil {
			df += len(p.samples) - len(p.Axes)
		}
	}
	return df
}

// feature is one worker's workspace, holding one feature at a time.
type feature struct {
	fits       []*gampois.Exact // per part
	present    gampois.Shared   // the fits that have reads
	groupReads []float64
	df         int // groups without a read add nothing to it
}

// each calls work in parallel with each of the rows.
func (r *regression) each(ctx context.Context, rows []study.Row, work func(i int, f *feature)) error {
	df := r.df()
	return parallel.For(ctx, len(rows), r.threads, func() func(int) {
		f := &feature{fits: make([]*gampois.Exact, len(r.parts)), groupReads: make([]float64, len(r.groupSizes))}
		for k, p := range r.parts {
			if p.samples != nil {
				f.fits[k] = p.NewExact()
				for place, j := range p.samples {
					f.fits[k].Sizes[place] = r.sizeFactors[j]
				}
			}
		}
		return func(i int) {
			for _, fit := range f.present {
				clear(fit.Counts)
			}
			clear(f.groupReads)
			withReads := 0
			values := rows[i].Values
			for k, j := range rows[i].Samples {
				if g := r.groups[j]; g != Unused {
					count := math.RoundToEven(values[k]) // proportions at their resolution need not be whole
					f.fits[r.part[j]].Counts[r.place[j]] = count
					f.groupReads[g] += count
					withReads++
				}
			}
			f.present, f.df = f.present[:0], df
			for _, fit := range f.fits {
				if fit != nil && fit.Start() > 0 {
					f.present = append(f.present, fit)
				}
			}
			for g, reads := range f.groupReads {
				if reads == 0 {
					f.df -= max(r.groupSizes[g]-1, 0)
				}
			}
			// As phi grows, each count above zero costs log phi and each coefficient's adjustment
			// gives half of that back. With too few such counts the likelihood has no maximum.
			if len(f.present) == 0 || 2*withReads <= len(f.present[0].Axes) {
				f.df = 0
			}
			work(i, f)
		}
	})
}

// means estimates u for each condition and feature. phi gives a dispersion by condition
// and feature; with covariates, that of the first condition serves for all.
func (in *input) means(ctx context.Context, phi func(c, i int) float64) ([][]float64, error) {
	r := in.newRegression(in.conditions.Index, 1)
	logMeans, err := r.logMeans()
	if err != nil {
		return nil, err
	}
	means := make([][]float64, len(in.conditions.Levels))
	for c := range means {
		means[c] = make([]float64, len(in.counts.Rows()))
	}
	return means, r.each(ctx, in.counts.Rows(), func(i int, f *feature) {
		var coefficients []float64
		average := 1.0
		for c, reads := range f.groupReads {
			switch {
			case reads == 0:
				continue
			case len(in.covariates) == 0:
				coefficients = f.fits[c].Coefficients(phi(c, i))
			case coefficients == nil:
				coefficients = f.fits[0].Coefficients(phi(0, i))
				average = r.averageEffect(logMeans, coefficients)
			}
			means[c][i] = average * math.Exp(linalg.ShortDot(logMeans[c], coefficients))
		}
	})
}

// averageEffect is the mean over all samples of the factor that their covariates put on a count. The
// factor at the mean of the covariates would be near 0 for any feature that one batch lacks.
func (r *regression) averageEffect(logMeans [][]float64, coefficients []float64) (average float64) {
	p := &r.parts[0]
	for place, j := range p.samples {
		effect := 0.0
		for k, axis := range p.Axes {
			effect += (axis[place] - logMeans[r.groups[j]][k]) * coefficients[k]
		}
		average += math.Exp(effect) / float64(len(p.samples))
	}
	return average
}

// logMeans returns for each group the weights that turn its part's coefficients
// into its log mean where every covariate is 0.
func (r *regression) logMeans() ([][]float64, error) {
	weights := make([][]float64, len(r.groupSizes))
	if len(r.covariates) == 0 {
		for g, p := range r.parts {
			if p.samples != nil {
				weights[g] = p.Axes[0][:1]
			}
		}
		return weights, nil
	}
	var basis linalg.Basis
	var independent [][]float64
	for k, column := range r.parts[0].columns {
		if basis.Extend(column) {
			independent = append(independent, column)
		} else if g := k - len(r.covariates); g > 0 {
			return nil, fmt.Errorf("condition %s cannot be told apart from the covariates: leave out those that follow the conditions", r.conditions.Levels[g])
		}
	}
	_, inverse := linalg.Orthonormalize(independent)
	for g := range weights {
		weights[g] = slices.Clone(inverse[0])
		if g > 0 {
			floats.Add(weights[g], inverse[len(inverse)-len(weights)+g])
		}
	}
	return weights, nil
}
