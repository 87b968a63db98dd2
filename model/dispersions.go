package model

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/special"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	// A feature seen in one of n samples has a dispersion of about n·log(count).
	// This bound is above that for any real study.
	maxDispersion = 1e6
	// A batch without a read says nothing of a dispersion, which holds only while phi times its
	// fitted mean is far below 1. This share of the default test's penalty sees to that.
	dispersionPenalty = 1e-3
)

// rawDispersion maximises the adjusted likelihood. It is NaN without degrees of freedom.
func (f *feature) rawDispersion() float64 {
	if f.df <= 0 {
		return math.NaN()
	}
	start, negligible := f.present.Rough()
	if phi := f.present.Dispersion(gampois.Flat, negligible, start, maxDispersion); phi > negligible {
		return phi
	}
	return 0
}

// shrunkenDispersion is the posterior mode of log phi under a normal prior around
// the trend. It lies between the raw dispersion and the trend.
func (f *feature) shrunkenDispersion(raw, trend, priorVariance float64) float64 {
	if math.IsNaN(raw) {
		return trend
	}
	raw = max(raw, MinDispersion)
	// The search starts where the mode would be if the likelihood were normal, with the information of gamma variables.
	start := trend * math.Pow(max(raw/trend, 0.1), priorVariance/(priorVariance+2/float64(f.df)))
	return f.present.Dispersion(gampois.Prior{Mean: math.Log(trend), Variance: priorVariance}, min(raw, trend), start, max(raw, trend))
}

// dispersions follows the three steps of Love, Huber and Anders (2014):
// each feature alone, a trend through all, and shrinkage of each to the trend.
func (r *regression) dispersions(ctx context.Context, trend TrendKind) (*Dispersions, error) {
	rows := r.counts.Rows()
	missing := func() []float64 { return slices.Repeat([]float64{math.NaN()}, len(rows)) }
	d := &Dispersions{Moments: newMoments(r.counts, r.sizeFactors, r.groups), Raw: missing(), Fitted: missing(), Shrunken: missing()}
	// The trend is drawn against reads per unit of depth. Unlike the mean of the
	// normalised counts, that is not thrown by one read in a very shallow sample.
	means, dfs, depth := make([]float64, len(rows)), make([]int, len(rows)), 0.0
	for _, p := range r.parts {
		for _, j := range p.samples {
			depth += r.sizeFactors[j]
		}
	}
	err := r.each(ctx, rows, func(i int, f *feature) {
		means[i], dfs[i], d.Raw[i] = floats.Sum(f.groupReads)/depth, f.df, f.rawDispersion()
	})
	if err != nil {
		return nil, err
	}
	if d.Trend, err = fitTrend(cmp.Or(trend, Local), means, d.Raw, 0); err != nil {
		return nil, err
	}
	for i, mean := range means {
		if mean > 0 {
			d.Fitted[i] = d.Trend.At(mean)
		}
	}
	d.PriorVariance = priorVariance(d, means, dfs)
	return d, r.each(ctx, rows, func(i int, f *feature) {
		d.Shrunken[i] = f.shrunkenDispersion(d.Raw[i], d.Fitted[i], d.PriorVariance)
	})
}

// priorVariance is the robust variance of the log raw dispersions around the trend,
// less that of the log of a chi-squared variable, which sampling alone would give.
// That holds only where biological variation exceeds shot noise, so only such features count.
func priorVariance(d *Dispersions, means []float64, dfs []int) float64 {
	const (
		floor       = 0.25  // DESeq2's, so that a feature's own counts always have a say
		normalRange = 1.349 // the interquartile range of the standard normal
	)
	var residuals []float64
	sampling := 0.0
	for i, raw := range d.Raw {
		if dfs[i] > 0 && d.Fitted[i]*means[i] >= 1 && raw > 0 {
			residuals = append(residuals, math.Log(raw/d.Fitted[i]))
			sampling += special.Trigamma(float64(dfs[i]) / 2)
		}
	}
	if len(residuals) == 0 {
		return floor
	}
	slices.Sort(residuals)
	spread := (stat.Quantile(0.75, stat.Empirical, residuals, nil) - stat.Quantile(0.25, stat.Empirical, residuals, nil)) / normalRange
	return max(spread*spread-sampling/float64(len(residuals)), floor)
}

// TypicalDispersion is the median raw dispersion, pooled within conditions, which
// may be nil. It passes over features with under 10 reads, whose counts say next
// to nothing of their dispersion, unless there are no others. Of more than 1,000
// features it takes 1,000, evenly spaced by abundance. Proportions must be at their resolution.
func TypicalDispersion(ctx context.Context, counts *study.Counts, sizeFactors []float64, conditions *design.Factor, threads int) (float64, error) {
	const (
		minReads    = 10
		maxFeatures = 1000 // fixes the median to within a few percent
	)
	in, err := newInput(counts, sizeFactors, Options{Conditions: conditions, Threads: threads})
	if err != nil {
		return 0, err
	}
	totals, order := make([]float64, len(counts.Rows())), make([]int, len(counts.Rows()))
	enough := 0
	for i, row := range counts.Rows() {
		totals[i], order[i] = row.Total(), i
		if totals[i] >= minReads {
			enough++
		}
	}
	slices.SortFunc(order, func(a, b int) int { // IDs break ties, so the order of rows does not matter
		if totals[a] != totals[b] {
			return cmp.Compare(totals[b], totals[a])
		}
		return strings.Compare(counts.Features()[a], counts.Features()[b])
	})
	if enough > 0 {
		order = order[:enough]
	}
	chosen := make([]study.Row, min(len(order), maxFeatures))
	for k := range chosen {
		chosen[k] = counts.Rows()[order[k*len(order)/len(chosen)]]
	}
	raw := make([]float64, len(chosen))
	err = in.newRegression(in.conditions.Index, 0).each(ctx, chosen, func(k int, f *feature) { raw[k] = f.rawDispersion() })
	if err != nil {
		return 0, err
	}
	if raw = slices.DeleteFunc(raw, math.IsNaN); len(raw) == 0 {
		return 0, errNoReplicates
	}
	return vec.Median(raw), nil
}
