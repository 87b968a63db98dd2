package transform

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
)

// Method names a transform. Below, k is a count, x is k divided by its sample's
// size factor, and phi is the dispersion.
type Method string

// The transforms.
const (
	// ExpectedVST is the mean of asinh(sqrt(phi·k)) over every way to rarefy to a
	// common depth; at phi = 0, that of sqrt(k). It is the default.
	ExpectedVST Method = "expected-vst"
	// Sqrt is 2·sqrt(x), which gives Poisson counts a variance of 1.
	Sqrt Method = "sqrt"
	// Anscombe is sqrt(r - 1/2)·asinh(sqrt((x + 3/8)/(r - 3/4))) with r = 1/phi, which
	// has a variance of 1/4 (Anscombe 1948). It exists only for phi < 4/3.
	Anscombe Method = "anscombe"
	// Log is the natural logarithm of x + 1/(2·phi) (Anscombe 1948).
	Log Method = "log"
	// VST is the integral of 1/sqrt(variance) under the fitted dispersion trend,
	// scaled to approach log2(x) (Anders and Huber 2010).
	VST Method = "vst"
	// Bayes is the posterior mean of the abundance, on the scale of x.
	Bayes Method = "bayes"
	// Proportion is k divided by its sample's number of reads.
	Proportion Method = "proportion"
	// Rarefy is one random draw of a common depth, without replacement.
	Rarefy Method = "rarefy"
	// Normalized is x itself. Proportions keep their unit.
	Normalized Method = "normalized"
	// Log2 is log2(x + 1), less the terms that Options.Adjust does not test. For
	// proportions, x is in units of the samples' typical detection limit.
	Log2 Method = "log2"
	// SizeFactors is Normalized, for a caller who wants Table.SizeFactorTable.
	SizeFactors Method = "size-factors"
)

const (
	optMethod note.Option = "method"
	optPhi    note.Option = "phi"
)

// Options says how to transform. The zero value gives ExpectedVST. An option that
// the method has no use for is an error.
type Options struct {
	Method      Method
	Depth       float64            // the common depth; 0 means normalize.CommonDepth
	Phi         *float64           // the dispersion; nil estimates it from the table
	SizeFactors normalize.Method   // empty means normalize.Choose
	Given       map[string]float64 // the user's own size factors by sample ID, in place of SizeFactors
	Trend       model.TrendKind    // empty means model.Local
	// Conditions has an entry for each sample of the table. Dispersions are pooled
	// within them, so that real differences do not count as noise. Nil is blind.
	Conditions *design.Factor
	// Adjust is for Log2, which then removes the terms that have nothing to do with the
	// tested one, such as a batch. It is a design for all of the table's samples.
	Adjust  *design.Question
	Seed    uint64 // for Rarefy
	Threads int    // 0 means all cores; never changes the result
}

// recipe is a method's implementation, and the options that it uses.
type recipe struct {
	apply                                      func(*job, context.Context) error
	depth, phi, sizeFactors, trend, conditions bool
	proportions                                bool // whether it has a meaning without reads
}

var recipes = map[Method]recipe{
	ExpectedVST: {apply: (*job).expectedVST, depth: true, phi: true, conditions: true, proportions: true},
	Rarefy:      {apply: (*job).rarefy, depth: true},
	Proportion:  {apply: (*job).proportion, proportions: true},
	Normalized:  {apply: (*job).normalized, sizeFactors: true, proportions: true},
	SizeFactors: {apply: (*job).normalized, sizeFactors: true, proportions: true},
	Log2:        {apply: (*job).log2, sizeFactors: true, proportions: true},
	Sqrt:        {apply: (*job).sqrt, sizeFactors: true},
	Anscombe:    {apply: (*job).anscombe, sizeFactors: true, phi: true, conditions: true},
	Log:         {apply: (*job).log, sizeFactors: true, phi: true, conditions: true},
	VST:         {apply: (*job).vst, sizeFactors: true, phi: true, trend: true, conditions: true},
	// Conditions would pull each value towards its group's mean, and so invent clusters.
	Bayes: {apply: (*job).bayes, sizeFactors: true, phi: true, trend: true},
}

// Methods returns the name of every transform, sorted.
func Methods() (names []string) {
	for _, method := range slices.Sorted(maps.Keys(recipes)) {
		names = append(names, string(method))
	}
	return names
}

// Validate returns an error for options that no table could be transformed with.
func (o Options) Validate() error {
	method := cmp.Or(o.Method, ExpectedVST)
	r, known := recipes[method]
	switch {
	case !known:
		return fmt.Errorf("unknown transform %q: choose one of %s", method, strings.Join(Methods(), ", "))
	case o.Depth != 0 && !r.depth:
		return fmt.Errorf("%s has no common depth: only %s and %s do", method, ExpectedVST, Rarefy)
	case o.Depth < 0 || o.Depth != math.Floor(o.Depth) || math.IsInf(o.Depth, 1):
		return fmt.Errorf("the common depth must be a positive whole number, not %v", o.Depth)
	case (o.SizeFactors != "" || o.Given != nil) && !r.sizeFactors:
		return fmt.Errorf("%s uses no size factors", method)
	case o.Trend != "" && !r.trend:
		return fmt.Errorf("%s uses no trend: only %s and %s do", method, VST, Bayes)
	case o.Conditions != nil && !r.conditions || o.Adjust != nil && method != Log2:
		return fmt.Errorf("%s does not use the design", method)
	case o.Phi == nil:
		return nil
	case !r.phi:
		return fmt.Errorf("%s uses no dispersion", method)
	case !(*o.Phi >= 0) || math.IsInf(*o.Phi, 1):
		return fmt.Errorf("phi must be a finite number, 0 or more, not %v", *o.Phi)
	case o.Trend != "" || o.Conditions != nil:
		return note.Errorf("with %v given no dispersion is estimated, so a trend or a design has no use", optPhi)
	}
	return nil
}
