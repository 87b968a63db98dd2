package check

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/study"
)

// leveller makes stand-ins for the features that differ under the real labels: each is as abundant
// and as variable as the real one, but does not differ. Left as they are, such features would be
// mostly noise under shuffled labels. Left out, they would take most of a study's common features with them.
type leveller struct {
	shuffler   *shuffler
	full, null *gampois.Fit // with and without what a shuffle moves
	order      []int        // the samples by ID
	present    []int        // the number of features in each sample
}

func newLeveller(s *shuffler, rows []study.Row, sizes []float64, order []int) *leveller {
	fitWithout := func(omitted []int) *gampois.Fit {
		var columns [][]float64
		for k := range s.observed.Columns {
			if !slices.Contains(omitted, k) {
				columns = append(columns, mat.Col(nil, k, s.observed.Matrix))
			}
		}
		f := gampois.NewRegression(columns).NewFit()
		copy(f.Sizes, sizes)
		return f
	}
	present := make([]int, len(order))
	for _, row := range rows {
		for _, j := range row.Samples {
			present[j]++
		}
	}
	return &leveller{s, fitWithout(nil), fitWithout(s.moved), order, present}
}

// standIn moves each count from its mean under the real labels to its mean without them, and keeps
// the sample's own departure from that mean. A count that falls is thinned. One that rises gains the
// reads that the gamma-Poisson model expects of more sequencing, given those that were seen.
func (l *leveller) standIn(row study.Row, rng *rand.Rand) (study.Row, error) {
	values := make([]float64, len(l.order))
	row.Dense(values)
	for _, f := range []*gampois.Fit{l.full, l.null} {
		for j, y := range values {
			f.Counts[j] = math.Ceil(y)
		}
		f.Run(gampois.Vague)
	}
	phi, departures := l.full.Phi, make([]float64, len(values))
	for j := range departures {
		departures[j] = (1 + phi*l.full.Counts[j]) / (1 + phi*l.full.Mean[j])
	}
	shuffled, err := l.shuffler.draw(rng)
	if err != nil {
		return row, err
	}
	keep, gains := l.byChance(departures, shuffled.repeated), make([]float64, len(values))
	for _, j := range l.order {
		keep[j] *= l.null.Mean[j] / l.full.Mean[j]
		if keep[j] > 1 {
			gains[j] = dist.NegativeBinomial{Mu: (keep[j] - 1) * l.full.Mean[j] * departures[j], Phi: phi / (1 + phi*l.full.Counts[j])}.Rand(rng)
		}
	}
	thin(row, keep, l.order, values, rng).Dense(values)
	var levelled study.Row
	for j, y := range values {
		if l.full.Counts[j] > 0 {
			l.present[j]--
		}
		if y += gains[j]; y == 0 && l.present[j] == 0 {
			y = 1 // no method takes an empty sample
		}
		if y > 0 {
			l.present[j]++
			levelled.Samples, levelled.Values = append(levelled.Samples, int32(j)), append(levelled.Values, min(y, study.MaxValue-1))
		}
	}
	return levelled, nil
}

// byChance returns factors that differ between the real labels as much as the departures do between
// shuffled ones. The fit took that much out too, and in a small study the stand-in would vary too little without it.
func (l *leveller) byChance(departures []float64, shuffled *design.Question) []float64 {
	factors := l.shuffler.movedPart(fit(shuffled, departures)).over(l.shuffler.observed)
	mean := 0.0
	for j, x := range factors {
		factors[j] = math.Exp(x)
		mean += factors[j] / float64(len(factors))
	}
	for j := range factors {
		factors[j] /= mean
	}
	return factors
}
