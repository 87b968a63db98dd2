package diff

import (
	"math"

	"github.com/wastenot-bio/wastenot/note"
)

// Result holds one estimate for each feature and comparison.
type Result struct {
	Method      string
	Comparisons []Comparison
	SizeFactors []float64   // per sample, with geometric mean 1: what the method divided counts by
	Notes       []note.Note // what the method chose, for the user
}

// Comparison is one contrast, or the overall test of a term with several.
type Comparison struct {
	Label     string
	Overall   bool       // a test without a fold change
	Estimates []Estimate // one per feature, in the table's order
}

// Estimate is what a method found for one feature. NaN stands for no value.
type Estimate struct {
	Log2FoldChange float64
	CILow, CIHigh  float64 // 95% interval
	P, Q           float64
	Dispersion     float64 // phi, with variance m + phi·m²
	Status         Status
	Evidence       Evidence
}

// Status says why an estimate has no value, or what to beware of.
type Status string

// The statuses that any method may give.
const (
	StatusOK            Status = "ok"
	StatusTooRare       Status = "too_rare"        // not tested
	StatusAbsentInGroup Status = "absent_in_group" // the fold change's size is set by depth, not measured
	StatusOutlier       Status = "outlier"         // one sample dominates the feature
	StatusNotConverged  Status = "not_converged"
)

// Evidence says what kind of difference the default test saw. Other methods leave it empty.
type Evidence string

// The kinds of evidence.
const (
	Abundance Evidence = "abundance" // the mean differs
	Presence  Evidence = "presence"  // only the zeros or the shape are shown to differ
)

// untested is the estimate of a feature that has no values.
func untested(status Status) Estimate {
	nan := math.NaN()
	return Estimate{Log2FoldChange: nan, CILow: nan, CIHigh: nan, P: nan, Q: nan, Dispersion: nan, Status: status}
}
