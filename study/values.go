package study

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/wastenot-bio/wastenot/note"
)

// MaxValue bounds a table's values: up to it, a float64 holds every whole number.
const MaxValue = 1 << 53

// Values is a sparse table, features in rows, as a reader or a program made it. Nothing
// about it has been checked, so no analysis takes it: Counts or As makes it fit for them.
type Values struct {
	Features []string
	Samples  []string
	Rows     []Row // one per feature; nil in a table that a Scratch keeps, which the methods read all the same

	stored *storedRows
	fault  error // of FromDense
}

// FromDense copies a table of one slice per feature. If the slices do not fit the IDs, Counts and As say so.
func FromDense(features, samples []string, rows [][]float64) *Values {
	if len(rows) != len(features) {
		return &Values{fault: fmt.Errorf("the table has %d rows for %d feature IDs", len(rows), len(features))}
	}
	var b Builder
	for i, row := range rows {
		if len(row) != len(samples) {
			return &Values{fault: fmt.Errorf("feature %.80q has %d values for %d samples", features[i], len(row), len(samples))}
		}
		for j, v := range row {
			b.Add(j, v)
		}
		b.EndRow(features[i])
	}
	return b.Values(samples)
}

// Counts returns the values as what Recognise finds them to be, with estimated counts rounded. As does the rest.
func (v *Values) Counts() (*Counts, error) {
	kind, _, err := v.Recognise()
	if err == nil && kind == EstimatedCounts {
		_, err = v.Round()
	}
	if err != nil {
		return nil, err
	}
	return v.As(kind)
}

// As takes the caller's word for what the values are, and checks the IDs and each row.
// The result takes over the storage without a copy, and v is left empty.
func (v *Values) As(kind Kind) (*Counts, error) {
	if kind > Proportions {
		return nil, fmt.Errorf("the table's kind of values, %d, is unknown", kind)
	}
	if err := cmp.Or(CheckIDs(v.Samples, "sample"), CheckIDs(v.Features, "feature"), v.checkRows(kind != Proportions)); err != nil {
		return nil, err
	}
	c := newCounts(*v, kind, nil)
	*v = Values{}
	return c, nil
}

func (v *Values) checkRows(whole bool) error {
	if v.fault != nil {
		return v.fault
	} else if v.length() != len(v.Features) {
		return fmt.Errorf("the table has %d rows for %d feature IDs", v.length(), len(v.Features))
	}
	for i, row := range v.All() {
		if len(row.Samples) != len(row.Values) {
			return fmt.Errorf("feature %.80q has %d values for %d sample indices", v.Features[i], len(row.Values), len(row.Samples))
		}
		previous := int32(-1)
		for k, j := range row.Samples {
			switch x := row.Values[k]; {
			case j <= previous || int(j) >= len(v.Samples):
				return fmt.Errorf("feature %.80q has the sample index %d out of order, or outside the %d samples", v.Features[i], j, len(v.Samples))
			case !(x > 0 && x < MaxValue):
				return fmt.Errorf("feature %.80q, sample %.80q: the value %v is no count or proportion, which is above 0 and below 2^53; "+
					"give the values from before any transformation", v.Features[i], v.Samples[j], x)
			case whole && x != float64(int64(x)):
				return note.Errorf("feature %.80q, sample %.80q: %v is not a whole number of reads; round estimated counts, or set %v",
					v.Features[i], v.Samples[j], x, optValues.Is(Proportions))
			}
			previous = j
		}
	}
	return nil
}

// Round makes estimated counts whole: halves to even, as R does for tximport's counts. It returns how many it changed.
func (v *Values) Round() (rounded int, err error) {
	if err := v.checkRows(false); err != nil {
		return 0, err
	}
	if s := v.survey(); s.fractions == 0 {
		return 0, nil
	} else if rounded = s.fractions; s.largest <= 1 {
		return 0, errors.New("no value is above 1, so they cannot be numbers of reads")
	}
	v.Map(func(_, _ int, x float64) float64 { return math.RoundToEven(x) })
	return rounded, nil
}

// Map replaces each value but the zeros by what f returns for it; a result that is not above 0 is 0.
func (v *Values) Map(f func(feature, sample int, value float64) float64) {
	v.rewrite(func(i int, row Row, b *Builder) {
		for k, j := range row.Samples {
			if x := f(i, int(j), row.Values[k]); x > 0 {
				b.Add(int(j), x)
			}
		}
	})
}

// collectedCells take 24 MB, which is slower to copy than a heap of rows is to collect.
const collectedCells = 2 << 20

// KeepSamples removes the samples for which keep is false.
func (v *Values) KeepSamples(keep func(sample int) bool) {
	position, n := make([]int, len(v.Samples)), 0
	for j := range position {
		if position[j] = -1; keep(j) {
			position[j] = n
			n++
		}
	}
	if n == len(position) {
		return
	}
	v.Samples = kept(v.Samples, func(j int) bool { return position[j] >= 0 })
	copied := 0
	v.rewrite(func(_ int, row Row, b *Builder) {
		// Left to itself the collector lets memory double, though the old rows are often free to go.
		if copied += len(row.Samples); copied > collectedCells && v.stored == nil {
			copied = 0
			runtime.GC()
		}
		for k, j := range row.Samples {
			if position[j] >= 0 {
				b.Add(position[j], row.Values[k])
			}
		}
	})
}

// Depths returns each sample's total.
func (v *Values) Depths() []float64 {
	depths := make([]float64, len(v.Samples))
	for _, row := range v.All() {
		for k, j := range row.Samples {
			depths[j] += row.Values[k]
		}
	}
	return depths
}

// Transposed returns a copy in memory, with features and samples exchanged.
func (v *Values) Transposed() *Values {
	sizes, cells := v.sampleSizes()
	store := Row{make([]int32, cells), make([]float64, cells)}
	rows := make([]Row, len(v.Samples))
	for j, size := range sizes {
		rows[j] = Row{store.Samples[:0:size], store.Values[:0:size]}
		store = Row{store.Samples[size:], store.Values[size:]}
	}
	for i, row := range v.All() {
		for k, j := range row.Samples {
			rows[j] = Row{append(rows[j].Samples, int32(i)), append(rows[j].Values, row.Values[k])}
		}
	}
	return &Values{Features: v.Samples, Samples: v.Features, Rows: rows, fault: v.fault}
}

// kept returns the values for which keep is true, or nil for none.
func kept[T any](values []T, keep func(int) bool) []T {
	var out []T
	for k, v := range values {
		if keep(k) {
			out = append(out, v)
		}
	}
	return out
}
