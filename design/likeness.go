package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// This file measures how alike some samples are, by an analysis of variance that is
// pooled over features.

// The commonest features show a sample's origin best, and more than these add little.
const profileFeatures = 100

// residuals is what a model leaves of the units' log abundances. A unit is a sample or a subject.
type residuals struct {
	units [][]int // their samples, in an order that does not depend on the table's
	// rows holds for each unit the residuals, scaled so that a degree of freedom has a
	// sum of squares of 1, and after them the model's orthonormal columns.
	rows     [][]float64
	features int
	df       float64
}

// newResiduals returns nil if nothing is left to measure.
func newResiduals(counts *study.Counts, model *mat.Dense, units [][]int) *residuals {
	means := func(values []float64) []float64 {
		byUnit := make([]float64, len(units))
		for u, samples := range units {
			for _, j := range samples {
				byUnit[u] += values[j] / float64(len(samples))
			}
		}
		return byUnit
	}
	var basis linalg.Basis
	for k := range model.RawMatrix().Cols {
		basis.Extend(means(mat.Col(nil, k, model)))
	}
	var columns [][]float64
	for _, profile := range logProfiles(counts) {
		if unit, length := basis.Complement(means(profile)); length > 1e-9 {
			columns = append(columns, unit)
		}
	}
	if columns == nil {
		return nil
	}
	r := &residuals{units: units, features: len(columns), df: float64(len(units) - len(basis))}
	for _, column := range columns {
		floats.Scale(math.Sqrt(r.df/float64(r.features)), column)
	}
	columns = append(columns, basis...)
	for u := range units {
		row := make([]float64, len(columns))
		for k, column := range columns {
			row[k] = column[u]
		}
		r.rows = append(r.rows, row)
	}
	return r
}

// logProfiles returns the centred log ratios of the commonest features. A zero takes
// the feature's smallest share, so that reads and proportions are treated alike.
func logProfiles(counts *study.Counts) (profiles [][]float64) {
	depths, rows := counts.Depths(), counts.Commonest(profileFeatures)
	centre := make([]float64, len(depths))
	for _, row := range rows {
		logs := make([]float64, len(row.Values))
		for k, j := range row.Samples {
			logs[k] = math.Log(row.Values[k]) - math.Log(depths[j])
		}
		profile := slices.Repeat([]float64{slices.Min(logs)}, len(depths))
		for k, j := range row.Samples {
			profile[j] = logs[k]
		}
		floats.AddScaled(centre, 1/float64(len(rows)), profile)
		profiles = append(profiles, profile)
	}
	for _, profile := range profiles {
		floats.Sub(profile, centre)
	}
	return profiles
}

// partition divides the units into sets.
type partition [][]int

// by returns the units of each level of f. One without a level stands alone.
func (r *residuals) by(f *Factor) partition {
	var alone partition
	sets := make(partition, len(f.Levels))
	for u, samples := range r.units {
		if level := f.Index[samples[0]]; level == NoGroup {
			alone = append(alone, []int{u})
		} else {
			sets[level] = append(sets[level], u)
		}
	}
	return append(alone, slices.DeleteFunc(sets, func(set []int) bool { return set == nil })...)
}

// squares is a sum of squares, and what it is expected to be among independent units.
type squares struct{ sum, df float64 }

func (s squares) less(other squares) squares { return squares{s.sum - other.sum, s.df - other.df} }

// mean is 1 where there is nothing to measure.
func (s squares) mean() float64 {
	if s.df < 0.5 {
		return 1
	}
	return s.sum / s.df
}

// between returns what the sets' means explain of rows.
func (r *residuals) between(sets partition, rows [][]float64) (s squares) {
	total := make([]float64, len(rows[0]))
	for _, set := range sets {
		clear(total)
		for _, u := range set {
			floats.Add(total, rows[u])
		}
		data, model := total[:r.features], total[r.features:]
		s.sum += vec.Dot(data, data) / float64(len(set))
		s.df += 1 - vec.Dot(model, model)/float64(len(set))
	}
	return s
}

// clusters are sets of units that may be more alike than the model assumes.
type clusters struct {
	*residuals
	sets    partition
	strata  partition // each set lies in one, and what they explain is no likeness
	crossed partition // nor is what these explain; may be nil
}

// inflation is the factor by which the clusters raise the variance of a comparison
// between them above what independent units would give: Kish's design effect.
func (c clusters) inflation() float64 {
	return c.between(c.sets, c.rows).less(c.between(c.strata, c.rows)).less(c.between(c.crossed, c.rows)).mean()
}

// correlation is the share of a unit's variance that it has in common with its cluster.
func (c clusters) correlation() float64 {
	between, within := c.inflation(), squares{c.df, c.df}.less(c.between(c.sets, c.rows)).mean()
	return (between - within) / (between + (float64(len(c.units))/float64(len(c.sets))-1)*within)
}

const (
	// Features move together, so only shuffles can tell what chance does. Beating this
	// many keeps a false alarm to one column in 2,000.
	likenessShuffles = 2000
	// Shuffling stops early at this many standard deviations, which even chi-squared
	// with one degree of freedom, the most skewed case, exceeds more rarely than that.
	likenessScore, scoreShuffles = 8, 100
)

// beyondChance reports whether the clusters are more alike than any others that
// shuffling within the strata makes. A small study has so few ways to form clusters that
// shuffles repeat the real ones: the share of those is the p-value, and may be up to level.
func (c clusters) beyondChance(level float64) bool {
	const rounding = 1e-9
	likeness := func(rows [][]float64) float64 { return c.between(c.sets, rows).less(c.between(c.strata, rows)).mean() }
	observed, repeats := likeness(c.rows), 0.0
	rng, rows := random.Stream(0, 0), slices.Clone(c.rows)
	strata := slices.SortedFunc(slices.Values(c.strata), func(a, b []int) int { return a[0] - b[0] })
	var null []float64
	for range likenessShuffles {
		for _, stratum := range strata {
			rng.Shuffle(len(stratum), func(a, b int) { rows[stratum[a]], rows[stratum[b]] = rows[stratum[b]], rows[stratum[a]] })
		}
		shuffled := likeness(rows)
		if shuffled > observed-rounding {
			repeats++
		}
		if shuffled > observed+rounding || repeats > level*likenessShuffles {
			return false
		}
		if null = append(null, shuffled); len(null) == scoreShuffles {
			if mean, sd := stat.MeanStdDev(null, nil); observed > mean+likenessScore*sd {
				break
			}
		}
	}
	return true
}
