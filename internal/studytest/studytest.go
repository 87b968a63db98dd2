// Package studytest makes tables and studies for tests and experiments, whose own values cannot be wrong.
package studytest

import "github.com/wastenot-bio/wastenot/study"

// Must returns the value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Reads returns a table of reads, whatever its values look like.
func Reads(features, samples []string, rows [][]float64) *study.Counts {
	return Must(study.FromDense(features, samples, rows).As(study.Reads))
}

// Proportions is Reads for proportions.
func Proportions(features, samples []string, rows [][]float64) *study.Counts {
	return Must(study.FromDense(features, samples, rows).As(study.Proportions))
}

// Join is study.Join.
func Join(counts *study.Counts, sheet *study.Metadata) *study.Study {
	return Must(study.Join(counts, sheet))
}
