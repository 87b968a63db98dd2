// Package design turns a formula and a sample sheet into a model matrix, the
// comparisons to report, and the rearrangements of samples that the null
// hypothesis allows.
package design

import (
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/note"
)

// Spec is what the user asks for.
type Spec struct {
	Formula    string            // R style, such as "~ batch + group"; the tilde is optional
	Term       string            // the tested term; default: the formula's last
	References map[string]string // column to reference level; default: the first in sorted order
	Subject    string            // column that groups samples which are not independent
	AllPairs   bool              // compare every pair of levels, not only each with the reference
}

// Design is a Spec applied to a set of samples.
type Design struct {
	Samples   []string   // in the order of the count table
	Matrix    *mat.Dense // samples by coefficients, of full rank, in treatment coding; column 0 is the intercept
	Columns   []string   // a name for each column of Matrix
	Terms     []Term     // without the intercept; main effects first, as in R
	Tested    Term
	Contrasts []Contrast  // what to report; with more than one tested column an overall test comes first
	Groups    *Factor     // the cells of the tested term's factors; nil if it has none
	Subjects  *Factor     // nil if every sample is independent
	Notes     []note.Note // how each term was read, and what to beware of
	Findings  []Finding   // what may mislead this analysis; set by Apply

	spec    Spec
	columns []column // the recipe for each column of Matrix
}

// Term is a main effect or an interaction.
type Term struct {
	Name      string
	Variables []Variable
	Columns   []int // of Design.Matrix

	optional bool // to be dropped, not refused, if it adds nothing to the others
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

	guessed bool // whole numbers that were taken for labels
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
	// Weights has an element for each column of Design.Matrix, and is zero outside the tested term.
	Weights []float64
	Plus    int // a column of Design.Matrix
	Minus   int // another column, or NoColumn for the reference
	// High and Low index Design.Groups.Levels when the contrast compares two
	// groups, and are NoGroup otherwise.
	High, Low int
}

// Markers for the optional parts of a Contrast.
const (
	NoColumn = -1
	NoGroup  = -1
)
