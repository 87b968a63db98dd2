package diff

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// AsTested returns a table as the methods see it. Reads stay as they are. Proportions are put
// in units of each sample's detection limit, made common to the groups that d compares; for a
// number, those are its thirds. counts must be valid, with the samples of d.
func AsTested(counts *study.Counts, d *design.Design) (*study.Counts, []note.Note) {
	if counts.Kind != study.Proportions {
		return counts, nil
	}
	if d.Groups != nil {
		return counts.AtCommonLimit(d.Groups.Index)
	}
	values := mat.Col(nil, d.Tested.Columns[0], d.Matrix)
	sorted, thirds := slices.Sorted(slices.Values(values)), make([]int, len(values))
	for j, v := range values {
		below, _ := slices.BinarySearch(sorted, v)
		thirds[j] = 3 * below / len(values)
	}
	return counts.AtCommonLimit(thirds)
}
