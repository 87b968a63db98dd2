package diff

import (
	"math"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Result holds one estimate for each feature and comparison, and what it takes to read them.
type Result struct {
	Study       *study.Study // the features and the samples that were tested
	Question    *design.Question
	Baseline    Baseline // as it was asked for, with its Loads
	Method      string
	MinFold     float64 // that the p-values test against; 1 is no change
	Comparisons []Comparison
	SizeFactors []float64   // per sample, with geometric mean 1: what the method divided counts by
	Notes       []note.Note // what the method chose, for the user
	Clades      *Clades     // nil without Options.Ranks
}

// Rank is the taxonomic rank of the features. It is empty if they were not added up.
func (r *Result) Rank() string { return r.Study.History().Rank }

// Comparison is one contrast, or the overall test of a term with several.
type Comparison struct {
	Label     string
	Contrast  int        // into Question.Contrasts, or design.Overall
	Overall   bool       // a test without a fold change
	Estimates []Estimate // one per feature, in the table's order
	// Baseline is the kind that was used. It is empty for a method with a baseline of its own.
	Baseline BaselineKind
	// Shift is the log2 fold change of the baseline's share of the reads, over the whole range of a number. An overall test has none.
	Shift  float64
	Sloped bool // fold changes are per unit or step of a number, and Shift is not
	// Trust is the weight of the typical feature in the baseline, from 0 to 1.
	Trust float64

	// Only where the question has cohorts, and Estimates pool them:
	Cohorts     []Cohort
	Replication []Replication // one per feature
}

// Estimate is what a method found for one feature. NaN stands for no value.
type Estimate struct {
	Log2FoldChange float64
	StandardError  float64
	CILow, CIHigh  float64 // 95% interval
	Shrunken       float64 // Log2FoldChange drawn towards zero as far as it is unsure: for ranking and plots
	Statistic      float64 // the normal score of P, with the sign of the change; never negative in an overall test
	P, Q           float64
	Dispersion     float64 // phi, with variance m + phi·m²
	Status         Status

	// Of the default test only:
	FromPrevalence float64  // the part of Log2FoldChange that is a change in how many samples have the feature
	In             ChangeIn // which of that part and the rest makes the change
	BaselineShift  float64  // Log2FoldChange less what it is with ProportionBaseline
	QProportion    float64  // Q with ProportionBaseline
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

// smallestP stands for a p-value that is too small for a float64, so that its normal score is finite.
const smallestP = 1e-300

// finish fills in what is derived in the same way for every method.
func (r *Result) finish(m Method, s *study.Study, q *design.Question, opts Options) {
	r.Study, r.Question, r.Baseline, r.Method, r.MinFold = s, q, opts.Baseline, m.Name, max(opts.MinFold, 1)
	switch {
	case opts.Baseline.Kind == SizeFactorBaseline:
		r.Notes = append(r.Notes, note.Caveatf("Counts were divided by the size factors that came with the samples."))
	case opts.Baseline.Kind == AutoBaseline && m.Baselines:
		r.Notes = append(r.Notes, totalsNotes(s.Counts(), q)...)
	}
	for k, c := range r.Comparisons {
		r.Comparisons[k].Contrast = k - (len(r.Comparisons) - len(q.Contrasts)) // an overall test comes first
		for i := range c.Estimates {
			e := &c.Estimates[i]
			if e.Statistic == 0 || math.IsNaN(e.Statistic) {
				e.Statistic = math.Abs(dist.NormalQuantile(max(e.P, smallestP) / 2))
				if e.Log2FoldChange < 0 {
					e.Statistic = -e.Statistic
				}
			}
		}
		shrink(c.Estimates, opts.Threads)
	}
}

// untested is the estimate of a feature that has no values.
func untested(status Status) Estimate {
	nan := math.NaN()
	return Estimate{
		Log2FoldChange: nan, StandardError: nan, CILow: nan, CIHigh: nan, Shrunken: nan, Statistic: nan, P: nan, Q: nan, Dispersion: nan,
		Status: status, FromPrevalence: nan, BaselineShift: nan, QProportion: nan,
	}
}
