package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// Moments are the method-of-moments estimates of Anders and Huber (2010), as R's
// DESeq computes them but for its table of corrections for 15 samples or fewer.
// Each slice has one element per feature.
type Moments struct {
	Mean     []float64 // of the counts divided by their size factors
	Variance []float64 // of the same, within conditions; NaN without replicates
	// Dispersion is (Variance - ShotNoise·Mean) / Mean². It may be negative, and is
	// NaN for a feature with no reads.
	Dispersion []float64
	// ShotNoise is the mean of the size factors' reciprocals: Poisson counts would
	// have a Variance of ShotNoise·Mean.
	ShotNoise float64

	err error
}

// Unused marks a sample that belongs to no condition and takes no part.
const Unused = -1

// NewMoments pools the variance within conditions, which are numbered from 0 and
// given per sample. With nil conditions it is blind to them. If the arguments do
// not fit one another the result has no features, and its Trend says why.
func NewMoments(counts *study.Counts, sizeFactors []float64, conditions []int) *Moments {
	if conditions == nil {
		conditions = make([]int, len(sizeFactors))
	}
	n := len(sizeFactors)
	if n == 0 || len(counts.Samples()) != n || len(conditions) != n || slices.Min(conditions) < Unused {
		return &Moments{err: fmt.Errorf("the table's samples do not fit the %d size factors and %d condition labels", n, len(conditions))}
	}
	return newMoments(counts, sizeFactors, conditions)
}

func newMoments(counts *study.Counts, sizeFactors []float64, conditions []int) *Moments {
	features := len(counts.Rows())
	m := &Moments{Mean: make([]float64, features), Variance: make([]float64, features), Dispersion: make([]float64, features)}
	sizes := make([]float64, slices.Max(conditions)+1)
	var samples, df float64
	for j, c := range conditions {
		if c != Unused {
			df += min(sizes[c], 1)
			sizes[c]++
			samples++
			m.ShotNoise += 1 / sizeFactors[j]
		}
	}
	m.ShotNoise /= samples

	means, zeros := make([]float64, len(sizes)), make([]float64, len(sizes))
	for i, row := range counts.Rows() {
		clear(means)
		copy(zeros, sizes)
		for k, j := range row.Samples {
			if c := conditions[j]; c != Unused {
				means[c] += row.Values[k] / sizeFactors[j]
				zeros[c]--
			}
		}
		var sum, squares float64
		for c, size := range sizes {
			sum += means[c]
			means[c] /= max(size, 1)
			squares += zeros[c] * means[c] * means[c]
		}
		for k, j := range row.Samples {
			if c := conditions[j]; c != Unused {
				deviation := row.Values[k]/sizeFactors[j] - means[c]
				squares += deviation * deviation
			}
		}
		mean, variance := sum/samples, math.NaN()
		if df > 0 {
			variance = squares / df
		}
		m.Mean[i], m.Variance[i] = mean, variance
		m.Dispersion[i] = (variance - m.ShotNoise*mean) / (mean * mean)
		if math.Abs(variance-m.ShotNoise*mean) < 1e-12*variance { // rounding, which would follow the order of samples
			m.Dispersion[i] = 0
		}
	}
	return m
}

// Trend fits the dispersions against the means, as R's DESeq does.
func (m *Moments) Trend(kind TrendKind) (*Trend, error) {
	if m.err != nil {
		return nil, m.err
	}
	return fitTrend(kind, m.Mean, m.Dispersion, m.ShotNoise)
}
