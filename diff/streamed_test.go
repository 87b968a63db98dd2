package diff

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// The table has more values than one page, and its last row is in the baseline.
func TestAStreamedTableIsNeverHeld(t *testing.T) {
	const kinds, copies, samples = 100, 90, 500
	rng := random.Stream(1, 0)
	few := alternating(kinds, samples, func(i, j int) float64 { return gammaPoisson(rng, float64(50+i%2*j%2*50), 0.3) })
	scratch, ctx := study.NewScratch(t.Context(), t.TempDir(), 0)
	defer scratch.Close()
	before, rows := liveBytes(), study.NewGatherer(scratch)
	var ids []string
	for i := range kinds * copies {
		ids = append(ids, "f"+strconv.Itoa(i))
	}
	runs := slices.Repeat([]study.Run{rows.Take(few.Counts().Rows())}, copies)
	s := studytest.Join(studytest.Must(rows.Values(ids, few.Counts().Samples(), runs).As(study.Reads)), few.Metadata())
	q := studytest.Must(design.Build(s.Metadata(), design.Spec{Formula: "group"}, design.Query{}))
	result := studytest.Must(Run(ctx, s, q, Options{Baseline: Baseline{Kind: FeatureBaseline, Features: ids[len(ids)-1:]}}))
	written := result.Table()
	if held, whole := liveBytes()-before, 12*len(ids)*samples; whole < 12*testedCells || held > whole/10 {
		t.Errorf("%d bytes are held, and the table has %d", held, whole)
	}
	read, estimates := written.Reader(), result.Comparisons[0].Estimates
	for i := kinds; i < len(ids)-1; i++ {
		if got, want := fmt.Sprint(read(i)[1:]), fmt.Sprint(read(i % kinds)[1:]); got != want || estimates[i].Status != StatusOK {
			t.Fatalf("row %d is %s, but its copy is %s", i, got, want)
		}
	}
	if status := estimates[len(ids)-1].Status; status != StatusBaseline {
		t.Errorf("the baseline's feature has the status %s", status)
	}
}
