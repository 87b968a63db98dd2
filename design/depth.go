package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	// Groups whose median depths differ this much have visibly different shares of zeros.
	depthRatio = 1.5
	// The gap must also stand out from chance; three against three can just reach this score.
	depthScore = 1.96
	// Likewise for the correlation of a number with log depth.
	depthCorrelation = 0.5
)

// MedianBy returns the median of the values, one per sample, in each level.
func (f *Factor) MedianBy(values []float64) []float64 {
	medians := make([]float64, len(f.Levels))
	for k, samples := range f.members() {
		medians[k] = vec.Median(index.Pick(values, samples))
	}
	return medians
}

// sampleDepths says how deep each sample was measured.
type sampleDepths struct {
	values []float64
	unit   string
}

func depthsOf(s *study.Study) sampleDepths {
	if reads := s.SequencingDepths(); reads != nil {
		return sampleDepths{reads, "reads"}
	}
	return sampleDepths{s.Counts().AtResolution().Depths(), "times the detection limit"}
}

func (d sampleDepths) byGroup(groups *Factor) []Finding {
	depths := d.values
	medians := groups.MedianBy(depths)
	low, high := slices.Min(medians), slices.Max(medians)
	deep, shallow := slices.Index(medians, high), slices.Index(medians, low)
	members := groups.members()
	// The widest of many gaps is larger by chance; this is Bonferroni's bound on a normal tail.
	pairs := float64(len(medians) * (len(medians) - 1) / 2)
	chance := math.Sqrt(depthScore*depthScore + 2*math.Log(pairs))
	above, below := index.Pick(depths, members[deep]), index.Pick(depths, members[shallow])
	apart := slices.Min(above) > slices.Max(below) // then depth alone tells the groups apart
	if high < depthRatio*low && !apart || rankSumScore(above, below) < chance {
		return nil
	}
	return []Finding{newFinding(UnevenDepth, []string{groups.Name},
		"Depth is tied to %s: the median is %.0f %s in %s and %.0f in %s. The default methods allow for depth, but not for what caused the gap, such as separate runs.",
		groups.Name, high, d.unit, groups.Levels[deep], low, groups.Levels[shallow])}
}

// rankSumScore is Mann and Whitney's U for high over low, in standard deviations from its null mean.
func rankSumScore(high, low []float64) float64 {
	slices.Sort(low)
	u := 0.0
	for _, x := range high {
		below, _ := slices.BinarySearch(low, x)
		u += float64(below)
	}
	m, n := float64(len(high)), float64(len(low))
	return (u - m*n/2) / math.Sqrt(m*n*(m+n+1)/12)
}

func (d sampleDepths) byNumber(v Variable) []Finding {
	logs := make([]float64, len(d.values))
	for j, depth := range d.values {
		logs[j] = math.Log(depth)
	}
	if r := stat.Correlation(v.Values, logs, nil); math.Abs(r) >= max(depthCorrelation, depthScore/math.Sqrt(float64(len(logs)))) {
		return []Finding{newFinding(UnevenDepth, []string{v.Name},
			"Depth is tied to %s: its correlation with log depth is %.2f. The default methods allow for depth, but not for what caused the trend.", v.Name, r)}
	}
	return nil
}
