package reagent

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/parallel"
)

// A kind is one account of a feature. The kinds from contaminant on are contaminants, one for each of blankSizes.
type kind int

const (
	resident    kind = iota // follows the sample's part
	differing               // likewise, at another level in each group of samples
	leaning                 // a resident that is commoner where DNA is scarce, for a reason that no column gives: it follows both parts by half
	contaminant             // follows the reagent's part

	kinds = contaminant + kind(len(blankSizes))
)

// maxLeaning bounds the share of residents that lean. They are the exception, but weak
// data cannot tell them from contaminants, and left free the share would swallow those.
const maxLeaning = 0.1

// byKind holds a number for each kind.
type byKind [kinds]float64

// A mixture is the state of the search.
type mixture struct {
	*plate
	*parts
	leaks     []leak // by blank
	curves    [][contaminant + 1]curve
	evidence  []byKind  // log marginal likelihoods
	gain      []float64 // how much better the samples alone fit a contaminant than a plain resident, in log likelihood
	share     byKind    // of the features
	steepness gamma     // of contaminants
	verdicts  []Evidence
}

// settle alternates between features and libraries until few reads change sides.
func (p *plate) settle(ctx context.Context, start *parts, threads int) (*mixture, error) {
	const (
		maxRounds = 20
		tolerance = 0.005 // of the reagent's reads
	)
	features := len(p.Rows)
	m := &mixture{
		plate: p, parts: start, steepness: vague, gain: make([]float64, features),
		curves: make([][contaminant + 1]curve, features), evidence: make([]byKind, features), verdicts: make([]Evidence, features),
	}
	for range maxRounds {
		m.leaks = m.traceLeaks(m.parts)
		if err := parallel.For(ctx, features, threads, func() func(int) { return newJudge(m).weigh }); err != nil {
			return nil, err
		}
		m.learnShares()
		m.judgeAll()
		chance, moved, all := make([]float64, features), 0.0, 1.0
		for i, t := range m.features {
			// Half a step, since a feature that a poor gauge has just cleared may be the one to mend it.
			chance[i] = (m.chance[i] + m.verdicts[i].Probability) / 2
			moved, all = moved+math.Abs(chance[i]-m.chance[i])*t.reads, all+chance[i]*t.reads
		}
		m.learnSteepness()
		if m.parts = m.divide(chance, m.support); moved < tolerance*all {
			break
		}
	}
	return m, nil
}

// learnShares estimates how common each kind is, by EM under Jeffreys's prior.
func (m *mixture) learnShares() {
	const steps = 200
	var likelihoods []byKind
	for i, evidence := range m.evidence {
		if m.features[i].reads > 0 {
			top := floats.Max(evidence[:])
			for k := range kinds {
				evidence[k] = math.Exp(evidence[k] - top)
			}
			likelihoods = append(likelihoods, evidence)
		}
	}
	for k := range kinds {
		m.share[k] = 1
	}
	for range steps {
		var sum byKind
		for i := range likelihoods {
			floats.AddScaled(sum[:], 1/floats.Dot(m.share[:], likelihoods[i][:]), likelihoods[i][:])
		}
		for k := range kinds {
			m.share[k] = (m.share[k]*sum[k] + 0.5) / (float64(len(likelihoods)) + 0.5*float64(kinds))
		}
		both := m.share[resident] + m.share[leaning]
		m.share[leaning] = min(m.share[leaning], maxLeaning*both)
		m.share[resident] = both - m.share[leaning]
	}
}

// learnSteepness matches a gamma distribution to the contaminants that the anchor vouches for.
// They come from one bottle and are about equally steady, which most residents are not.
func (m *mixture) learnSteepness() {
	n, sum, squares := 1.0, vague.shape/vague.rate, vague.shape*(vague.shape+1)/(vague.rate*vague.rate) // one feature's worth
	for i := range m.curves {
		if c := m.curves[i][contaminant]; c.steepness > 0 {
			weight := m.support[i] * m.verdicts[i].Probability
			scale := c.variance / c.steepness // of the gamma posterior that has this mode and curvature
			mean := c.steepness + scale
			n, sum, squares = n+weight, sum+weight*mean, squares+weight*mean*(mean+scale)
		}
	}
	mean := sum / n
	shape := max(vague.shape, mean*mean/(squares/n-mean*mean))
	m.steepness = gamma{shape, shape / mean}
}

// judgeAll turns the evidence into verdicts.
func (m *mixture) judgeAll() {
	logOdds := make([]float64, len(m.Rows))
	for i, terms := range m.evidence {
		for k := range kinds {
			terms[k] += math.Log(m.share[k])
		}
		logOdds[i] = floats.LogSumExp(terms[contaminant:]) - floats.LogSumExp(terms[:contaminant])
	}
	m.limitUnseen(logOdds)
	prior := math.Log(floats.Sum(m.share[contaminant:]) / floats.Sum(m.share[:contaminant]))
	for i, t := range m.features {
		switch {
		case t.reads > 0:
			m.verdicts[i] = Evidence{logistic(logOdds[i]), logOdds[i] - prior}
		case t.inBlanks:
			m.verdicts[i] = Evidence{1, math.NaN()} // no sample has it to leak
		default:
			m.verdicts[i] = Evidence{0, math.NaN()}
		}
	}
}

// limitUnseen holds the blanks to showing at least half of the reagent. Otherwise the residents of a
// habitat with little DNA could all pass for contaminants that the blanks missed. It tilts the
// odds of each absent feature by its size, as little as will do: the projection of least divergence.
func (m *mixture) limitUnseen(logOdds []float64) {
	var shown, inBlanks float64
	for i, t := range m.features {
		if t.inBlanks {
			shown += logistic(logOdds[i]) * t.share
		}
	}
	for _, j := range m.blanks {
		inBlanks += m.reagent[j]
	}
	if shown == 0 {
		return
	}
	sizes := make([]float64, len(logOdds)) // beside what the blanks show, and as far as they were deep enough to show it
	for i, t := range m.features {
		if !t.inBlanks {
			sizes[i] = t.share / shown * -math.Expm1(-inBlanks*t.share/shown)
		}
	}
	unseen := func(tilt float64) (sum float64) {
		for i, size := range sizes {
			sum += size * logistic(logOdds[i]-tilt*size)
		}
		return sum
	}
	tilt := 0.0
	for unseen(tilt) > 1 {
		tilt = 1.25*tilt + 0.25
	}
	floats.AddScaled(logOdds, -tilt, sizes)
}

func logistic(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
