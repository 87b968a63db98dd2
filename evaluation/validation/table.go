package main

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// noise is a law of biological variation: it draws a factor with mean 1 and a spread set by phi.
type noise struct {
	name string
	draw func(rng *rand.Rand, phi float64) float64
}

var noises = []noise{{"overdispersed", gammaFactor}, {"heavy-tailed", contaminatedLogNormalFactor}}

func gammaFactor(rng *rand.Rand, phi float64) float64 {
	return distuv.Gamma{Alpha: 1 / phi, Beta: 1 / phi, Src: rng}.Rand()
}

// contaminatedLogNormalFactor is log-normal with variance phi, and ten times larger in one cell in fifty.
func contaminatedLogNormalFactor(rng *rand.Rand, phi float64) float64 {
	const share, outlier = 0.02, 10
	logVariance := math.Log1p(phi)
	factor := math.Exp(math.Sqrt(logVariance)*rng.NormFloat64()-logVariance/2) / (1 + share*(outlier-1))
	if rng.Float64() < share {
		factor *= outlier
	}
	return factor
}

// The shape of a table, chosen to resemble genus-level 16S data.
const (
	featureCount   = 200
	fewFeatures    = 15
	changedEvery   = 10
	dominantMean   = 5000
	medianMean     = 10  // reads of the median feature in the median sample
	meanSpread     = 1.8 // standard deviations of logs
	depthSpread    = 0.6
	minPhi, maxPhi = 0.1, 2.5
	subjectSpread  = 0.7
	// For absolute baselines: everything falls so many times, and is measured with this error on the log scale.
	totalFall, measuringError = 10, 0.5
	spikeReads                = 100
	// Log fold changes spread over this range on a log scale, so that studies of
	// any size have some changes that they can find and some that they cannot.
	minChange, maxChange = 0.4, 4
)

// featureLaw is one feature's true parameters.
type featureLaw struct {
	mean, phi, change float64
	confounding       [2]float64
	affected          bool
}

func logUniform(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}

func drawLaw(rng *rand.Rand, changed bool, affected float64) featureLaw {
	law := featureLaw{
		mean: medianMean * math.Exp(meanSpread*rng.NormFloat64()), phi: logUniform(rng, minPhi, maxPhi),
		change: math.Copysign(logUniform(rng, minChange, maxChange), rng.NormFloat64()), affected: rng.Float64() < affected,
	}
	if !changed {
		law.change = 0
	}
	for k := range law.confounding {
		law.confounding[k] = float64(rng.IntN(2)) * rng.NormFloat64()
	}
	return law
}

// table is a simulated study with each feature's true log fold change per unit of exposure.
type table struct {
	values  *study.Values
	kind    study.Kind
	sheet   *study.Metadata
	samples map[string]sample
	changes []float64
	// dispersed is 1 for a feature that is more dispersed in the exposed samples, -1 in the others, and else 0.
	dispersed []float64
}

// simulate draws a table. Each feature has a stream of its own, so a study with
// more samples extends one with fewer.
func simulate(c simulation, n noise, null bool, seed uint64) *table {
	samples := c.samples(random.Stream(seed, -1))
	t := &table{samples: map[string]sample{}}
	ids, depths := make([]string, len(samples)), make([]float64, len(samples))
	rng := random.Stream(seed, -2)
	for j, s := range samples {
		ids[j], depths[j] = fmt.Sprintf("s%04d", j), math.Exp(depthSpread*rng.NormFloat64())/max(s.shallow, 1)
		t.samples[ids[j]] = s
	}
	var b study.Builder
	loads, fall := make([]float64, len(samples)), 0.0
	if !null && c.opts.Baseline.Kind.Absolute() {
		fall = math.Log(totalFall)
	}
	features := featureCount
	if c.dominated {
		features = fewFeatures
	}
	for i := range features {
		rng := random.Stream(seed, i)
		law := drawLaw(rng, !null && i%changedEvery == 0, c.affected)
		if c.dominated && i < 2 {
			law.mean = dominantMean
		}
		if null && i%changedEvery == 0 && c.opts.MinFold > 1 { // the hardest null: changes of just the least size
			law.change = math.Copysign(math.Log(c.opts.MinFold), law.confounding[0]+rng.NormFloat64())
		}
		t.changes, t.dispersed = append(t.changes, law.change-fall), append(t.dispersed, 0)
		subjects, cages := map[int][2]float64{0: {}}, map[int]float64{0: 0}
		for j, s := range samples {
			own, seen := subjects[s.subject]
			if !seen {
				own = [2]float64{subjectSpread * rng.NormFloat64(), subjectSpread * rng.NormFloat64()}
				subjects[s.subject] = own
			}
			if _, seen := cages[s.cage]; !seen {
				cages[s.cage] = subjectSpread * rng.NormFloat64()
			}
			// A change lowers one side and raises neither, so it barely moves other features' proportions.
			logMean := law.change*s.exposure - max(law.change, 0) + cages[s.cage] + own[0] + own[1]*s.slope +
				law.confounding[0]*s.confounders[0] + law.confounding[1]*s.confounders[1]
			phi := law.phi
			if law.affected {
				if phi = law.phi / 2 * max(s.spread, 1); s.spread > 1 {
					t.dispersed[i] = 2*s.exposure - 1
				}
			}
			amount := law.mean * math.Exp(logMean) * n.draw(rng, phi)
			loads[j] += amount
			b.Add(j, dist.NegativeBinomial{Mu: depths[j] * amount}.Rand(rng))
		}
		b.EndRow(label("f", i))
	}
	// A fall in everything leaves the shares as they were. Only a measured load, or a spike-in, shows it.
	for j, s := range samples {
		measured := math.Exp(-fall*s.exposure + measuringError*rng.NormFloat64())
		switch c.opts.Baseline.Kind {
		case diff.LoadBaseline:
			s.values["load"] = number(loads[j] * measured)
		case diff.FeatureBaseline:
			b.Add(j, dist.NegativeBinomial{Mu: spikeReads * depths[j] / measured}.Rand(rng))
		}
	}
	if c.opts.Baseline.Kind == diff.FeatureBaseline {
		b.EndRow("spike")
		t.changes, t.dispersed = append(t.changes, 0), append(t.dispersed, 0)
	}
	t.values, t.sheet = b.Values(ids), sheet(ids, samples)
	if c.percent {
		depths := t.values.Depths()
		t.values.Map(func(_, j int, x float64) float64 { return x * (100 / depths[j]) })
		t.kind = study.Proportions
	}
	return t
}

// study takes over the table's values.
func (t *table) study() (*study.Study, error) {
	counts, err := t.values.As(t.kind)
	if err != nil {
		return nil, err
	}
	return study.Join(counts, t.sheet)
}

func sheet(ids []string, samples []sample) *study.Metadata {
	meta := &study.Metadata{Source: "simulated", Samples: ids}
	for _, name := range slices.Sorted(maps.Keys(samples[0].values)) {
		column := study.Column{Name: name}
		for _, s := range samples {
			column.Values = append(column.Values, s.values[name])
		}
		meta.Columns = append(meta.Columns, column)
	}
	return meta
}
