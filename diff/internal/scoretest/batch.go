package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Among few arrangements, a hidden batch often lines up with one, the real one included, and
// widens that one alone. So each is judged by its own bulk, as in genomic control (Devlin and Roeder 1999).

// levelBulks gives each rearrangement's statistics the same bulk.
func (null nullStatistics) levelBulks() {
	bulks, column := make([]float64, len(null[0])), make([]float64, len(null))
	for a := range bulks {
		for i, statistics := range null {
			column[i] = statistics[a]
		}
		bulks[a] = bulk(column)
	}
	if mean := stat.Mean(bulks, nil); floats.Min(bulks) > 0 {
		for _, statistics := range null {
			for a, own := range bulks {
				statistics[a] *= mean / own
			}
		}
	}
}

// batchInflation is how much wider the common features' bulk is along the real labels than along what the rearrangements
// add to them, up to the widest's. The real labels are among the widest by chance, but seldom twice as wide as
// any other. Beyond that they are wide because most features change, and the inflation fades.
func (u *units) batchInflation(columns [][]float64, common []evidence, prior *Prior) float64 {
	variances, squares := make([]float64, len(common)), make([]float64, len(common))
	for i := range common {
		variances[i] = prior.line(u, &common[i]).at(common[i].squares)
	}
	along := func(column []float64) float64 {
		for i := range common {
			product := vec.Dot(column, common[i].values)
			squares[i] = product * product / variances[i]
		}
		return bulk(squares)
	}
	observed := 0.0
	for _, x := range u.x {
		observed += along(x) / float64(len(u.x))
	}
	var others []float64
	for _, column := range columns {
		if rest, _ := linalg.Basis(u.x).Complement(column); rest != nil {
			others = append(others, along(rest))
		}
	}
	if others == nil || floats.Min(others) == 0 {
		return 1
	}
	widest := floats.Max(others)
	return math.Pow(max(min(observed, widest)/stat.Mean(others, nil), 1), min(4*widest*widest/(observed*observed), 1))
}

// bulk is the median of squared statistics without the clear changes: those over 16 medians, or 2.7 standard errors.
func bulk(squares []float64) float64 {
	squares = slices.Clone(squares)
	limit := 16 * vec.Median(squares)
	return vec.Median(slices.DeleteFunc(squares, func(v float64) bool { return v > limit }))
}
