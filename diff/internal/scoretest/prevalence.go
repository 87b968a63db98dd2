package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// prevalence is the response of a logistic regression on whether a sample has the feature. Where depth follows
// the tested columns, that is the chance of it still being there after the cut, which is exact for any law of abundance.
type prevalence struct {
	*scorer
	sides
	seen, nuisance, chance []float64 // nuisance is the predictor less the coefficient's part
	hidden                 float64
}

func (s *scorer) newPrevalence() *prevalence {
	return &prevalence{scorer: s, sides: newSides(s.tested[0]), seen: s.long(), nuisance: s.long(), chance: s.long()}
}

// separationGuard is a hundredth of a sample each way, shared among all. It keeps a batch without the feature from odds of zero.
const separationGuard = 0.01

func (p *prevalence) start() {
	guard := separationGuard / float64(len(p.seen))
	p.hidden = 0
	for j := range p.seen {
		seen := 1 - math.Pow(1-p.even[j], p.fit.Counts[j])
		p.seen[j], p.hidden = (seen+guard)/(1+2*guard), p.hidden+seen*(1-seen)
	}
	clear(p.nuisance)
	p.try(0)
}

const (
	maxLogisticRounds = 50
	logisticTolerance = 1e-3 // in log odds; Newton's error is about its square
	maxLogisticStep   = 2    // Newton's method on a logistic term diverges from more than 2.18 away
)

func (p *prevalence) try(coefficient float64) {
	for range maxLogisticRounds {
		for j, x := range p.tested[0] {
			p.chance[j] = -p.nuisance[j] - coefficient*x
		}
		vec.Exp(p.chance, p.chance)
		for j, against := range p.chance {
			p.chance[j] = 1 / (1 + against)
			p.score[j], p.weight[j] = p.seen[j]-p.chance[j], max(p.chance[j]*(1-p.chance[j]), smallestWeight)
		}
		p.fit.Weigh(p.weight[:cap(p.weight)])
		steps, largest := p.fit.Regress(p.score[:cap(p.score)])[:len(p.score)], 0.0
		for _, step := range steps {
			largest = max(largest, math.Abs(step))
		}
		if largest < logisticTolerance {
			break
		}
		for j, step := range steps {
			p.nuisance[j] += step * min(1, maxLogisticStep/largest)
		}
	}
	information := vec.Dot(p.emphasis, p.weight)
	for j := range p.score {
		p.score[j] /= information
	}
	p.counting, p.level = p.noise/information, math.Log(information)
	p.record(abundanceScore, p.hidden/(information*information))
	p.by[presenceScore] = p.by[abundanceScore] // one score serves for both
}

// smallestWeight keeps odds that round to certainty from making the information singular.
const smallestWeight = 1e-12

func (p *prevalence) reach(sign, samples float64) float64 {
	higher, lower := p.towards(sign)
	logOdds := func(side int) float64 {
		seen := vec.Dot(p.share[side], p.seen) * p.count[side]
		return math.Log((seen + samples) / (p.count[side] - seen + samples))
	}
	// With no side full or empty the roots lie near the plain odds ratio, and this only has to be beyond them.
	margin := 0.0
	if min(vec.Dot(p.share[lower], p.seen)*p.count[lower], (1-vec.Dot(p.share[higher], p.seen))*p.count[higher]) > separationGuard {
		margin = -math.Log(samples * leastReads)
	}
	return (logOdds(higher) - logOdds(lower) + margin) / p.distance
}

func (*prevalence) dispersion(float64) float64 { return math.NaN() }
