// Package deseq2 fits and tests the negative binomial model of Love, Huber and
// Anders (2014), Genome Biology 15:550, as R's DESeq2 1.38 does by default.
//
// The aim is DESeq2's numbers, so its conventions are kept even where another
// choice would serve as well. Each is named where it applies.
package deseq2

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

// Problem is a table with the model to fit to each of its features.
type Problem struct {
	Counts      *study.Counts
	SizeFactors []float64
	Matrix      *mat.Dense  // samples by coefficients, of full rank, with an intercept first
	Numbers     []int       // the columns of Matrix that are not indicators of levels
	Contrasts   [][]float64 // combinations of the coefficients to estimate
	TwoGroups   bool        // the design is one factor with two levels
	Tests       []Test

	Threads  int
	Progress func(done, total int) // optional
}

// Test says what to fit for. DESeq2 judges outliers differently for its two
// tests, so each has a Fit of its own.
type Test struct {
	Dropped []int // the columns that a likelihood-ratio test leaves out; none for Wald tests
}

// Result holds the estimates for a Problem.
type Result struct {
	Fits          []Fit   // one for each test
	LocalTrend    bool    // the parametric trend failed, and a local one stands in
	PriorVariance float64 // of the log dispersion about the trend
}

// Fit holds the estimates for one test.
type Fit struct {
	Features []Feature
	Effects  [][]Effect // by contrast, then feature
}

// Feature holds what does not depend on the contrast. For a feature without reads it is zero.
type Feature struct {
	Mean          float64 // of the normalised counts, after any replacement
	OwnDispersion float64 // from this feature alone
	Dispersion    float64 // the one used for testing
	Deviance      float64 // the likelihood-ratio statistic
	Outlier       bool    // a count that could not be replaced dominates the fit
	Replaced      bool    // outlying counts were replaced; Mean is 0 if no read was left
	Unconverged   bool
}

// Effect is a contrast's estimate on the log2 scale.
type Effect struct{ Value, StandardError float64 }

// Run fits every feature. The result does not depend on the number of threads.
func Run(ctx context.Context, problem Problem) (*Result, error) {
	samples, coefficients := problem.Matrix.Dims()
	if samples <= coefficients {
		return nil, fmt.Errorf("%d samples leave no replicates for %d coefficients: use a simpler design", samples, coefficients)
	}
	r := newRun(problem)
	if err := r.eachFeature(ctx, 0, (*worker).explore); err != nil {
		return nil, err
	}
	var err error
	if r.prior, err = fitPrior(r.fit.Features, samples-coefficients); err != nil {
		return nil, err
	}
	result := &Result{LocalTrend: r.prior.local, PriorVariance: r.prior.variance}
	explored := r.fit.Features
	for k, test := range problem.Tests {
		r.fit, r.reduced = Fit{Features: explored}, nil
		if k < len(problem.Tests)-1 {
			r.fit.Features = slices.Clone(explored)
		}
		for range problem.Contrasts {
			r.fit.Effects = append(r.fit.Effects, make([]Effect, len(explored)))
		}
		if len(test.Dropped) > 0 {
			r.reduced = newBasis(problem, test.Dropped)
		}
		if err := r.eachFeature(ctx, 1+k, (*worker).conclude); err != nil {
			return nil, err
		}
		result.Fits = append(result.Fits, r.fit)
	}
	return result, nil
}

// run is what the workers share.
type run struct {
	Problem
	full      *basis
	contrasts [][]float64 // in the full basis
	cells     *cells
	prior     prior

	// Of the current test.
	fit     Fit
	reduced *basis // nil for Wald tests

	// Per sample, padded for package vec.
	sizes, inverseSizes, logSizes, present []float64

	meanInverseSize, maxDispersion, logMaxDispersion float64

	// pilots holds, for each feature in turn, the coefficients of the means that
	// its dispersion is estimated about.
	pilots []float64
}

func newRun(problem Problem) *run {
	samples, coefficients := problem.Matrix.Dims()
	features := len(problem.Counts.Rows())
	r := &run{
		Problem: problem,
		full:    newBasis(problem, nil),
		cells:   newCells(problem.Matrix),
		fit:     Fit{Features: make([]Feature, features)},
		pilots:  make([]float64, features*coefficients),
		sizes:   padded(samples), inverseSizes: padded(samples), logSizes: padded(samples), present: padded(samples),
	}
	r.maxDispersion = float64(max(10, samples))
	r.logMaxDispersion = math.Log(r.maxDispersion)
	for _, contrast := range problem.Contrasts {
		r.contrasts = append(r.contrasts, r.full.express(contrast))
	}
	for j, size := range problem.SizeFactors {
		r.sizes[j], r.inverseSizes[j], r.logSizes[j], r.present[j] = size, 1/size, math.Log(size), 1
		r.meanInverseSize += 1 / size / float64(samples)
	}
	return r
}

// eachFeature makes one pass over the features that have reads.
func (r *run) eachFeature(ctx context.Context, pass int, work func(w *worker, i int)) error {
	const reportEvery = 256
	features := len(r.Counts.Rows())
	return parallel.For(ctx, features, r.Threads, func() func(int) {
		w := newWorker(r)
		return func(i int) {
			// With hundreds of coefficients a batch of features is too long to wait for.
			if row := r.Counts.Rows()[i]; len(row.Values) > 0 && ctx.Err() == nil {
				row.Dense(w.counts)
				w.prepare(row.Values)
				work(w, i)
			}
			if r.Progress != nil && (i%reportEvery == 0 || i == features-1) {
				r.Progress((pass*features+i+1)/(1+len(r.Tests)), features)
			}
		}
	})
}
