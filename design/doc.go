// Package design reads a formula against a study's samples. That [Design] is a model, and
// each [Question] asked of it has a model matrix, the comparisons to report, and the
// rearrangements of samples that its null hypothesis allows.
//
// docs/designs.md introduces designs. The exact rules follow.
//
// # Formulas
//
// Operators have R's meaning, as in (a + b + c)^2 - a:b, and there is always an intercept.
// Columns and levels may be typed in any letter case that fits only one. A curve spans what
// R's does, and its x may be a logarithm. Where ties would merge two of a spline's knots, they
// lie at quantiles of the distinct values. An ordered term that is only adjusted for is a
// factor. Asking for all terms passes over subjects, and warns of one that cannot be tested.
//
// The limits are 10,000 bytes, 32 levels of brackets, 256 terms, 2,000 coefficients,
// 12 columns a curve and 5,000 pairs.
//
// # Factor or number
//
// The first rule that fits a column decides.
//
//  1. Inside a function, it is read as written.
//  2. With a reference or levels, as a subject, or categorical in #q2:types, it is a factor.
//  3. Values like 73.1% are numbers, if over 12 or most of them differ.
//  4. Numbers with a stray word are an error. Other text is a factor.
//  5. Whole numbers under a name such as patient_id, cage or batch are a factor.
//  6. A column that is numeric in #q2:types is a number.
//  7. In the tested term, 5 to 12 scattered whole numbers from 100 up are a number, if they
//     have under 3 samples each on average.
//  8. Two values, numbers like 007, or up to 12 whole numbers that mostly repeat are a factor.
//  9. More whole numbers that repeat evenly are an error, unless a subject is named.
//  10. Other numbers are numbers.
//
// An ordered term needs its levels, unless they are numbered as in week2. In a list of levels,
// one with a comma goes in double quotes.
//
// A sample is left out if it has a code such as 99, 999 or -9 that lies further from the rest
// than their whole range. Any other value must lie 1.5 ranges away, or more among under 20
// samples, and be as far out on a log scale. So skewed measurements and dose series stay.
//
// # Interactions
//
// A contrast applies to the factor that has its levels. A factor's gap is given at the lowest,
// median and highest value of a number, or at up to 12 levels of another factor. Chosen values
// must lie within the samples' range. Of several other variables, each stays at its reference,
// its zero or its curve's start unless a value is chosen. The default test gives half of the
// joint test's error rate to all its coefficients together and half to the gaps, by Simes' rule.
// Two factors, as in arm * visit, get these rows unasked if visits vary within subjects and
// arms do not.
//
// If the samples at the start are exactly those of one level, the other levels share that
// start, and the factor has no main effect. A plain number must start at 0 for this, and a
// factor at its reference.
//
// # Subjects
//
// Of nested subjects, in any order, the replicates are the cages if the tested variable is
// constant within most cages. If it varies within cages but not within mice, they are the
// mice, adjusted for cage. Otherwise each mouse is compared with itself.
//
// A term is taken for the subject if it is a factor that is nested in a tested variable, forms
// pairs or unreplicated blocks, or forms five or more small groups. Its name plays no part.
// Any other term that is named like an individual or a replicate is refused until the caller
// says what it is.
//
// Without a subject, a design is refused if all of these hold for a column, or for its
// combinations with the tested groups and the formula's other factors:
//
//   - It clusters the samples inside the tested groups.
//   - Over the 100 commonest features, the clusters raise the comparison's variance by a
//     quarter or more.
//   - They are more alike than any others in 2,000 shuffles.
//   - It is named like a subject or a replicate. Failing that, it forms three or more clusters
//     a group, which are small or clearly alike. A batch or a sex that crosses the groups does
//     not qualify.
//
// Weaker cases get a warning, as do overlooked pairs and cages above the named subject.
//
// # What is shuffled
//
// The tested variable moves within a subject where it varies there, and otherwise between
// whole subjects. A subject's samples that share a value stay together. Values stay within the
// levels of the formula's other factors, unless that would freeze most of the design; the model
// adjusts for what is not held. For an interaction one variable moves, by preference one that
// is constant within subjects.
//
// # Refusals and warnings
//
// A tested level with one sample or subject is left out. The design is refused instead if that
// level is the named reference, the term is an interaction or bare numbers, or such samples are
// over a third of all. A cell of one sample in a * b is fitted, with a note.
//
// A design is also refused if the tested term is wholly or partly confounded, a comparison
// lacks its samples, a main effect adds nothing, or there are no replicates. Terms that are
// only adjusted for may be nested in one another.
//
// Depth gets a warning if it follows the tested term beyond chance: medians 1.5-fold apart,
// ranges that do not overlap, or a correlation of 0.5. [Survey] looks for subjects, confounding
// and uneven depth in up to 200 columns.
package design
