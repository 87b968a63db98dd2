package diff

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// AsTested returns a table as the methods see it. Reads stay as they are. Proportions are put
// in units of each sample's detection limit, made common to the groups that q compares; for a
// number, those are its thirds. counts must have the samples of q.
func AsTested(counts *study.Counts, q *design.Question) (*study.Counts, []note.Note) {
	if counts.Kind() != study.Proportions {
		return counts, nil
	}
	if q.Groups != nil {
		return counts.AtCommonLimit(q.Groups.Index)
	}
	values := mat.Col(nil, q.Term.Columns[0], q.Matrix)
	sorted, thirds := slices.Sorted(slices.Values(values)), make([]int, len(values))
	for j, v := range values {
		below, _ := slices.BinarySearch(sorted, v)
		thirds[j] = 3 * below / len(values)
	}
	return counts.AtCommonLimit(thirds)
}
