package main

import (
	"context"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
)

// Below this mean a moment estimate from three samples is mostly noise.
const surveyMean = 10

// dispersionSurvey measures the variation between replicates of one habitat. The
// paper's figure used all samples of a study, as the last row here does.
func (l *lab) dispersionSurvey(ctx context.Context) error {
	l.table("Dispersion survey: features with a mean of at least 10", "Habitat", "Samples",
		"Features", "Median phi", "Above Poisson", "Features, rarefied", "Median phi, rarefied")
	for _, environment := range l.source.environments() {
		if counts := l.source.samplesOf(environment); len(counts.Samples()) >= 3 {
			if err := l.survey(ctx, environment, dense(counts)); err != nil {
				return err
			}
		}
	}
	return l.survey(ctx, "All habitats together", dense(l.source.counts))
}

func (l *lab) survey(ctx context.Context, name string, table matrix) error {
	table = slices.DeleteFunc(table, func(row []float64) bool { return floats.Sum(row) <= 5 })
	scaled := table.plusOne().counts()
	sizeFactors, err := normalize.SizeFactors(ctx, scaled, normalize.MedianOfRatios, 0)
	if err != nil {
		return err
	}
	rarefied, err := table.rarefied(l.seed)
	if err != nil {
		return err
	}
	whole := commonDispersions(model.NewMoments(scaled, sizeFactors, nil))
	thinned := commonDispersions(model.NewMoments(rarefied.counts(), slices.Repeat([]float64{1}, len(sizeFactors)), nil))
	above := floats.Count(func(phi float64) bool { return phi > 0 }, whole)
	l.row(name, strconv.Itoa(len(sizeFactors)), strconv.Itoa(len(whole)), share(median(whole)), share(float64(above)/float64(len(whole))),
		strconv.Itoa(len(thinned)), share(median(thinned)))
	return nil
}

func commonDispersions(m *model.Moments) (phi []float64) {
	for i, mean := range m.Mean {
		if mean >= surveyMean {
			phi = append(phi, m.Dispersion[i])
		}
	}
	return phi
}
