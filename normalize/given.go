package normalize

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Given reads the user's own size factors from a column of the sheet, by sample ID. A sample without a value has no entry.
func Given(meta *study.Metadata, name string) (map[string]float64, error) {
	if meta == nil {
		return nil, fmt.Errorf("the size factors are to come from the column %q, but the study has no sample sheet", name)
	}
	column, err := meta.Column(name)
	if err != nil {
		return nil, err
	}
	factors := map[string]float64{}
	for j, text := range column.Values {
		if x, err := strconv.ParseFloat(text, 64); err == nil && x > 0 && !math.IsInf(x, 1) {
			factors[meta.Samples[j]] = x
		} else if text != "" {
			return nil, fmt.Errorf("%s: sample %s has the size factor %q in column %s: give the positive number that its counts are to be divided by",
				cmp.Or(meta.Source, "the metadata"), meta.Samples[j], text, column.Name)
		}
	}
	return factors, nil
}

// GivenOrEstimated returns what Given read for each sample of counts. If given is nil, it is Estimate.
func GivenOrEstimated(ctx context.Context, counts *study.Counts, given map[string]float64, method Method, threads int) (factors []float64, notes []note.Note, err error) {
	if given == nil {
		return Estimate(ctx, counts, method, threads)
	}
	for _, id := range counts.Samples() {
		if !(given[id] > 0) {
			return nil, nil, fmt.Errorf("sample %s has no size factor: give it one, or leave it out", id)
		}
		factors = append(factors, given[id])
	}
	return factors, []note.Note{note.Caveatf("Counts were divided by the size factors that came with the samples.")}, nil
}
