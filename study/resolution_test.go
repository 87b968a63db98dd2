package study

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// percentages has 40 samples and 100 features, whose amounts span four powers of ten. Every
// column of measure's results is scaled to 100, and printed with six digits.
func percentages(measure func(i, j int, amount float64) float64) (c *Counts, measured [][]float64) {
	const features, samples = 100, 40
	rng := rand.New(rand.NewPCG(1, 2))
	ids, totals := make([]string, features), make([]float64, samples)
	measured = make([][]float64, features)
	for i := range measured {
		ids[i] = fmt.Sprint("x", i)
		for j := range samples {
			measured[i] = append(measured[i], measure(i, j, math.Pow(10, float64(i)/25)*math.Exp(rng.NormFloat64()/2)))
		}
		floats.Add(totals, measured[i])
	}
	rows := make([][]float64, features)
	for i := range rows {
		for j, v := range measured[i] {
			printed, _ := strconv.ParseFloat(fmt.Sprintf("%.6g", 100*v/totals[j]), 64)
			rows[i] = append(rows[i], printed)
		}
	}
	return must(FromDense(ids, ids[:samples], rows).As(Proportions)), measured
}

func alternate(samples int) (groups []int) {
	for j := range samples {
		groups = append(groups, j%2)
	}
	return groups
}

func TestDividedCountsGetTheirReadsBack(t *testing.T) {
	// Odd samples are ten times shallower, and the even ones have no singleton.
	c, reads := percentages(func(_, j int, amount float64) float64 { return math.Floor(amount * [2]float64{5, 0.5}[j%2]) })
	scaled, notes := c.AtCommonLimit(alternate(len(c.Samples())))
	for i, row := range denseOf(scaled) {
		if !floats.EqualApprox(row, reads[i], 1e-4) || notes != nil {
			t.Fatalf("%v, want %v; %v", row, reads[i], notes)
		}
	}
	if scaled.AtResolution() != scaled || scaled.Kind() != Proportions {
		t.Error("a second call changed the table")
	}
}

func TestZerosBelowOneGroupsLimitAreNoDifference(t *testing.T) {
	const changed = 70 // far above the limit
	for name, round := range map[string]func(float64) float64{"profiled": math.Abs, "counted": math.Round} {
		c, _ := percentages(func(i, j int, amount float64) float64 {
			if i == changed && j%2 == 0 {
				amount *= 4
			}
			if j%2 == 1 && amount < 30 {
				return 0
			}
			return round(amount)
		})
		scaled, notes := c.AtCommonLimit(alternate(len(c.Samples())))
		depths := scaled.Depths()
		for i, row := range scaled.Rows() {
			var seen, share [2]float64
			for k, j := range row.Samples {
				seen[j%2], share[j%2] = seen[j%2]+1, share[j%2]+row.Values[k]/depths[j]
			}
			if ratio := share[0] / share[1]; seen[0] > seen[1]+3 || i == changed && (ratio < 3 || ratio > 5.5) || len(notes) != 1 {
				t.Fatalf("%s: feature %d is seen in %v samples, with shares of %v; %v", name, i, seen, share, notes)
			}
		}
	}
}

func TestReadsSetTheDepths(t *testing.T) {
	c, _ := percentages(func(_, _ int, amount float64) float64 { return amount })
	reads := Column{Name: "n"}
	for j := range c.Samples() {
		reads.Values = append(reads.Values, []string{"2e7", "2e6", ""}[j%3])
	}
	s := must(must(Join(c, &Metadata{Samples: c.Samples(), Columns: []Column{reads}})).Prepare(Selection{Reads: "n"}))
	// The lowest values are 1 in 100,000 of the total, so far fewer reads count than were sequenced.
	depths := s.Counts().AtResolution().Depths()
	if math.Abs(depths[0]/depths[1]-10) > 1e-9 || depths[0] < 3e4 || depths[0] > 3e5 || len(s.LeftOut()) != 13 || s.SequencingDepths()[1] != 2e6 {
		t.Errorf("depths %v, left out %v", depths, s.LeftOut())
	}
}

func TestCrowdedValuesHaveNoStep(t *testing.T) {
	var values []float64
	for k := range 40 {
		values = append(values, 0.9+0.0013*float64(k))
	}
	if step, found := commonStep(values); found {
		t.Errorf("found the step %v", step)
	}
}
