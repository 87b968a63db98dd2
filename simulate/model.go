package simulate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

// maxMean keeps drawn counts far below 2^53, up to which a float64 holds them exactly.
const maxMean = 1e13

// Model is a gamma-Poisson community. In a sample of depth N, a feature's count has
// mean m = N·share and variance m + phi·m², independently of every other count.
type Model struct {
	Features    []string
	Shares      []float64 // per feature; they normally sum to 1
	Dispersions []float64 // phi per feature; 0 gives Poisson counts
}

// LogNormal returns a community with one dispersion and log-normal shares. Spread
// is the standard deviation of the shares' natural logarithms.
func LogNormal(features int, spread, phi float64, seed uint64) Model {
	features = max(features, 0)
	m := Model{numbered("F", features), make([]float64, features), make([]float64, features)}
	rng := random.Stream(seed, featureStream)
	for i := range features {
		m.Shares[i], m.Dispersions[i] = math.Exp(spread*rng.NormFloat64()), phi
	}
	floats.Scale(1/floats.Sum(m.Shares), m.Shares)
	return m
}

// Fit estimates a community from a table, with shrunken dispersions. It takes all
// samples as replicates, so differences between groups count as dispersion.
// Samples without a read are passed over. Threads of 0 means all cores.
func Fit(ctx context.Context, counts *study.Counts, threads int) (Model, error) {
	if counts.Kind() == study.Proportions {
		return Model{}, errProportions
	}
	counts, _, err := normalize.AtLeast(counts, 1)
	if err != nil || len(counts.Samples()) < 2 {
		return Model{}, errors.New("fitting a model takes two samples with reads, or more")
	}
	sizes, err := normalize.SizeFactors(ctx, counts, normalize.Total, threads)
	if err != nil {
		return Model{}, err
	}
	fit, err := model.Fit(ctx, study.New(counts), sizes, model.Options{Threads: threads})
	if err != nil {
		return Model{}, err
	}
	m := Model{slices.Clone(counts.Features()), fit.Conditions[0].Mean, fit.Conditions[0].Dispersions.Shrunken}
	for i, row := range counts.Rows() {
		if len(row.Values) == 0 {
			m.Shares[i], m.Dispersions[i] = 0, 0
		}
	}
	floats.Scale(1/floats.Sum(m.Shares), m.Shares)
	return m, nil
}

// Draw returns a table with a sample for each depth, named S1, S2 and so on, in
// which features change along v as planned, and the truth. Shares and depths are
// those of v's reference level or lowest value; changes add and remove reads
// elsewhere. With the zero Plan nothing changes and v is not needed.
func (m Model) Draw(depths []float64, v design.Variable, plan Plan) (*study.Counts, *Truth, error) {
	along, err := plan.axis(v, len(depths))
	if err = errors.Join(err, m.validate(depths)); err != nil {
		return nil, nil, err
	}
	truth, err := plan.choose(m.Features, m.prevalences(depths), along)
	if err != nil {
		return nil, nil, err
	}
	var b study.Builder
	for i, feature := range m.Features {
		rng := random.Keyed(plan.Seed, feature)
		for j, depth := range depths {
			mean := depth * m.Shares[i] * along.factor(truth.Changes[i], j)
			if mean*max(m.Dispersions[i], 1) > maxMean {
				return nil, nil, fmt.Errorf("counts of %s would be too large to hold exactly: lower the depth, fold change or dispersion", feature)
			}
			b.Add(j, dist.NegativeBinomial{Mu: mean, Phi: m.Dispersions[i]}.Rand(rng))
		}
		b.EndRow(feature)
	}
	counts, err := b.Values(numbered("S", len(depths))).As(study.Reads)
	return counts, truth, err
}

// prevalences returns the part of the samples that each feature is expected in.
func (m Model) prevalences(depths []float64) []float64 {
	prevalences := make([]float64, len(m.Features))
	for i, share := range m.Shares {
		for _, depth := range depths {
			prevalences[i] -= math.Expm1(dist.NegativeBinomial{Mu: depth * share, Phi: m.Dispersions[i]}.LogProb(0))
		}
		prevalences[i] /= float64(len(depths))
	}
	return prevalences
}

func (m Model) validate(depths []float64) error {
	if len(m.Shares) != len(m.Features) || len(m.Dispersions) != len(m.Features) {
		return fmt.Errorf("the model has %d features, but %d shares and %d dispersions", len(m.Features), len(m.Shares), len(m.Dispersions))
	}
	return errors.Join(nonNegative("share", m.Shares), nonNegative("dispersion", m.Dispersions), nonNegative("depth", depths))
}

func nonNegative(name string, values []float64) error {
	for _, value := range values {
		if !(value >= 0) || math.IsInf(value, 1) {
			return fmt.Errorf("a %s must be a finite number that is not negative, not %v", name, value)
		}
	}
	return nil
}
