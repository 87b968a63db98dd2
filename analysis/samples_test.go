package analysis

import (
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// The R and Python packages ask this of every table that diff tests.
func TestIsExpressionHoldsNoStreamedTable(t *testing.T) {
	const features, samples = 4000, 500
	ids := make([]string, features)
	for i := range ids {
		ids[i] = "f" + strconv.Itoa(i)
	}
	scratch, _ := study.NewScratch(t.Context(), t.TempDir(), 0)
	defer scratch.Close()
	one, rows := study.FromDense(ids[:1], ids[:samples], [][]float64{slices.Repeat([]float64{2}, samples)}), study.NewGatherer(scratch)
	runs := []study.Run{rows.Take(slices.Repeat(one.Rows, features))}
	s := study.New(studytest.Must(rows.Values(ids, one.Samples, runs).As(study.Reads)))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	IsExpression(s)
	runtime.ReadMemStats(&after)
	if used, whole := after.TotalAlloc-before.TotalAlloc, uint64(12*features*samples); used > whole/4 {
		t.Errorf("it took %d bytes, and the table has %d", used, whole)
	}
}
