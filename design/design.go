package design

import (
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Spec describes a model.
type Spec struct {
	Formula    string            // R style, such as "~ batch + group"; the tilde is optional
	References map[string]string // column to reference level; default: the first level
	Levels     []LevelOrder      // default: sorted
	// Subject groups the samples that are not independent. It is a column, several
	// joined as in "condition:replicate", or NoSubject.
	Subject       string
	OtherSubjects []string // levels that Subject is nested in or that are nested in it, in any order
	// KeepExtremes keeps the samples that Ask would leave out for a number far from all others, such as an age of 999.
	KeepExtremes bool
	// Cohort is the column that names separate studies. Package diff tests each alone, and pools them.
	Cohort string
}

// Query says what to ask of a model. The zero value tests the formula's last term.
type Query struct {
	Term      string
	Contrasts []string // such as "(A + B)/2 - C", in place of each level against the reference
	AllPairs  bool     // compare every pair of levels too
	At        []At     // where to measure a main effect that is also in an interaction; default: along the other variable
}

// NoSubject as Spec.Subject says that the samples are independent, whatever the counts and the formula suggest.
const NoSubject = "none"

// LevelOrder is the order of a factor's levels.
type LevelOrder struct {
	Column string
	Levels []string
}

// The options that this package's messages mention.
const (
	optTerm      note.Option = "term"
	optReference note.Option = "reference"
	optLevels    note.Option = "levels"
	optSubject   note.Option = "subject"
	optContrast  note.Option = "contrast"
	optAllPairs  note.Option = "all pairs"
	optAt        note.Option = "at"
	optMetadata  note.Option = "metadata"
	optWhere     note.Option = "where"
)

// Question is one thing asked of a Design. It has the model in a form of its own, since
// the tested term decides which of nested subjects are the replicates, whether ordered
// levels are a trend, and which of two overlapping covariates can go.
type Question struct {
	Samples   []string    // in the order of the count table
	Matrix    *mat.Dense  // samples by coefficients, of full rank, in treatment coding; column 0 is the intercept
	Columns   []string    // a name for each column of Matrix
	Terms     []Term      // without the intercept; main effects first, as in R
	Term      Term        // the one that is tested, with the columns of Joint after its own
	Joint     []Term      // the interactions that a main effect is tested with: that of a factor, or one with Query.At
	Contrasts []Contrast  // what to report; with more than one tested column an overall test comes first
	Groups    *Factor     // the cells of the tested term's factors; nil if it has none
	Subjects  *Factor     // nil if every sample is independent
	Notes     []note.Note // how each term was read, and what to beware of
	Findings  []Finding   // what may mislead this analysis; set by Design.Ask

	spec       Spec
	query      Query
	leftOut    []study.Exclusion // the samples of the study that it cannot use
	allTerms   []Term            // Terms, and those that were dropped since they add nothing
	columns    []column          // the recipe for each column of Matrix
	describing bool              // nothing is tested, so there are no subjects to suggest
	testedAt   string            // where the tested effect is measured, if it depends on other variables
}

// Formula is the formula as the user wrote it.
func (q *Question) Formula() string { return q.spec.Formula }

// Term is a main effect or an interaction.
type Term struct {
	Name      string
	Variables []Variable
	Columns   []int // of Question.Matrix

	optional bool // to be dropped, not refused, if it adds nothing to the others
	cohort   bool // it is Spec.Cohort
}

// Variable is a metadata column read as a factor or as a number.
type Variable struct {
	Name   string    // as the formula has it, such as "log(dose + 1)"
	Factor *Factor   // nil for a number
	Values []float64 // nil for a factor; after any logarithm, and for a curve what it is a curve in

	// For figures:
	Column   string    // of the metadata
	Recorded []float64 // a number as the metadata has it
	Steps    *Factor   // the levels of a trend in ordered levels, whose Values count them from 1

	atom    atom   // of a number
	start   string // the level that is the common start of the others, if there is one
	curve   *curve // nil unless the number has several columns
	guessed bool   // whole numbers that were taken for labels
}

// Factor assigns each sample to a level.
type Factor struct {
	Name   string
	Levels []string // the reference comes first
	Index  []int    // per sample, into Levels
}

// Contrast is one reported comparison: a weighted sum of the coefficients.
type Contrast struct {
	Label string // such as "Tumor vs Healthy"
	// Weights has an element for each column of Question.Matrix, and is zero outside the tested term.
	Weights []float64
	// High and Low index Question.Groups.Levels when the contrast compares two
	// groups, and are NoGroup otherwise.
	High, Low int
	At        string // for a term with Question.Joint: where it is measured, such as "month=3"
	Asked     bool   // it is one of Query.Contrasts
	Steps     []Step // one for each variable that the contrast changes, in the label's order
}

// Overall stands for the test of a whole term, where an index into Question.Contrasts is expected.
const Overall = -1

// Step is the change of one variable in a Contrast, for putting a result in words.
type Step struct {
	Variable  string // the metadata column
	High, Low string // levels, several joined by "and", or a number's highest and lowest value
	Numeric   bool   // High and Low are numbers
	// Span times the estimate is the change from Low to High: for a slope the range, and otherwise 1.
	Span float64
}

// NoGroup stands where an index of a level has none to point to.
const NoGroup = -1
