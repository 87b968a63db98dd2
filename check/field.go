package check

import (
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// field is the table that a trial runs on. First come the features that are scored, by ID.
// Any of the baseline follow, and last the sum of all that were set aside to save time.
// Dropped, those would take each sample's depth with them.
type field struct {
	*study.Values
	scored int
	pooled bool // the last row is that sum
	notes  []note.Note
}

// minEligible features give each run about six changes, so a table of mostly rare ones is cut no further.
const minEligible = 60

func newField(counts *study.Counts, opts Options) *field {
	var features [2][]string
	var rows [2][]study.Row
	baseline := slices.Sorted(slices.Values(opts.Baseline.Features))
	for _, i := range index.Order(counts.Features()) {
		part := 0
		if _, found := slices.BinarySearch(baseline, counts.Features()[i]); found {
			part = 1
		}
		features[part], rows[part] = append(features[part], counts.Features()[i]), append(rows[part], counts.Rows()[i])
	}
	f := &field{Values: &study.Values{Features: slices.Concat(features[:]...), Samples: counts.Samples(), Rows: slices.Concat(rows[:]...)}, scored: len(rows[0])}
	all := f.scored
	if most := max(opts.MaxFeatures, all*minEligible/max(len(f.eligibles()), 1)); opts.MaxFeatures > 0 && all > most {
		f.pool(func(i int) bool { return i*most/all == (i+1)*most/all })
		f.notes = append(f.notes, note.Remarkf("To save time, the check took %d of the %d features, evenly spaced.", f.scored, all))
	}
	return f
}

// pool moves some scored features into a last row, their sum.
func (f *field) pool(chosen func(i int) bool) {
	all, kept := f.Values, &study.Values{Samples: f.Samples}
	sum, name, n := make([]float64, len(all.Samples)), "", 0
	for i, row := range all.Rows {
		if i >= f.scored || !chosen(i) {
			kept.Features, kept.Rows = append(kept.Features, all.Features[i]), append(kept.Rows, row)
			continue
		}
		name, n = all.Features[i], n+1 // any of their IDs is free for the sum
		for k, j := range row.Samples {
			sum[j] += row.Values[k]
		}
	}
	last := study.FromDense([]string{name}, all.Samples, [][]float64{sum})
	kept.Features, kept.Rows = append(kept.Features, name), append(kept.Rows, last.Rows[0])
	f.Values, f.scored, f.pooled = kept, f.scored-n, true
}

// baseline returns the rows of the baseline's features, which are the table's own.
func (f *field) baseline() []study.Row {
	if f.pooled {
		return f.Rows[f.scored : len(f.Rows)-1]
	}
	return f.Rows[f.scored:]
}

// eligibles lists the features that may be changed.
func (f *field) eligibles() (features []int) {
	for i, row := range f.Rows[:f.scored] {
		if len(row.Samples) >= minPresent && f.prevalence(i) >= minPrevalence {
			features = append(features, i)
		}
	}
	return features
}

func (f *field) prevalence(feature int) float64 {
	return float64(len(f.Rows[feature].Samples)) / float64(len(f.Samples))
}
