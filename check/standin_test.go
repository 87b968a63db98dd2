package check

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// A stand-in must look like a feature that never differed: in its mean, in its variance, and in the gap that chance leaves between the real groups.
func TestStandInsAreLikeFeaturesThatDoNotDiffer(t *testing.T) {
	const mice, mean, phi, draws = 8, 500.0, 0.1, 400
	_, d := layout{mice: mice, perMouse: 1}.build(t, design.Spec{Formula: "group"})
	s, err := newShuffler(d)
	if err != nil {
		t.Fatal(err)
	}
	l := newLeveller(s, layout{mice: mice, perMouse: 1}.study().Counts().Rows(), []float64{1, 1, 1, 1, 1, 1, 1, 1}, index.Order(d.Samples))
	var means, variances, gaps []float64
	for i := range draws {
		rng, values := random.Stream(3, i), make([]float64, mice)
		for j := range values {
			values[j] = dist.NegativeBinomial{Mu: mean * []float64{0.2, 1.8}[j%2], Phi: phi}.Rand(rng)
		}
		row, err := l.standIn(study.FromDense([]string{"f"}, d.Samples, [][]float64{values}).Rows[0], rng)
		if err != nil {
			t.Fatal(err)
		}
		row.Dense(values)
		gap := 0.0
		for j, y := range values {
			gap += y * float64(2*(j%2)-1) / (mice / 2)
		}
		means, variances, gaps = append(means, stat.Mean(values, nil)), append(variances, stat.Variance(values, nil)), append(gaps, gap*gap)
	}
	variance := mean + phi*mean*mean
	for what, ratio := range map[string]float64{
		"mean": stat.Mean(means, nil) / mean, "variance": stat.Mean(variances, nil) / variance, "squared gap": stat.Mean(gaps, nil) / (4 * variance / mice),
	} {
		if math.Abs(ratio-1) > 0.2 {
			t.Errorf("the %s is %.2f times that of a feature that does not differ", what, ratio)
		}
	}
}

func TestPowerIsMeasuredWhereEveryCommonFeatureDiffers(t *testing.T) {
	s, d := layout{mice: 20, perMouse: 1}.build(t, design.Spec{Formula: "group"})
	opts := Options{Runs: 30, Folds: []float64{1.7}}
	var powers []float64
	// Each feature is at home in one group, and the other lacks it.
	apart := s.Counts().Map(func(i, j int, x float64) float64 { return 2 * x * float64((i+j)%2) })
	for _, s := range []*study.Study{s, studytest.Join(apart, s.Metadata())} {
		result, err := Run(t.Context(), s, d, opts)
		if err != nil {
			t.Fatal(err)
		}
		m := result.Methods[0]
		if powers = append(powers, m.Changes[0].CommonPower.Value); m.Trust().Verdict != Good {
			t.Error(m.Trust())
		}
	}
	if !(math.Abs(powers[0]-powers[1]) < 0.2) || powers[0] < 0.3 || powers[0] > 0.9 {
		t.Errorf("power is %v where no feature differs, and %v where all do", powers[0], powers[1])
	}
}
