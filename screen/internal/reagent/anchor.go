package reagent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/dist"
)

// An anchor is evidence from outside the samples' counts of which part is the reagent.
type anchor interface {
	start() *parts          // a first, cautious division
	confirms(*mixture) bool // whether the division that was settled on is one of sample and reagent
}

// anchors puts the blanks first, since they show the reagent itself.
func (p *plate) anchors() (all []anchor) {
	if len(p.blanks) > 0 {
		all = append(all, byBlanks{p})
	}
	if p.logConcentration != nil {
		all = append(all, byConcentration{p})
	}
	return all
}

type byBlanks struct{ *plate }

// weight is a blank's say. Past a hundred reads, blanks differ more than counting
// makes them, so a deep one, which is often one that leaked, gains no more.
func (p byBlanks) weight(j int) float64 { return p.depths[j] / (p.depths[j] + 100) }

// average takes a value over the blanks, each of which is number b of them and library j.
func (p byBlanks) average(value func(b, j int) float64) float64 {
	var sum, weights float64
	for b, j := range p.blanks {
		sum, weights = sum+p.weight(j)*value(b, j), weights+p.weight(j)
	}
	return sum / weights
}

func (p byBlanks) start() *parts {
	// A leak from a few wells is seldom richer in a feature than all of the next few samples that have it.
	const few = 4
	chance, support := make([]float64, len(p.Rows)), make([]float64, len(p.Rows))
	for i, row := range p.Rows {
		inBlanks := p.average(func(_, j int) float64 { return countIn(row, j) / p.depths[j] })
		if inBlanks <= p.features[i].share {
			continue
		}
		var present, richer float64
		for k, j := range row.Samples {
			if !p.Blank[j] {
				present++
				if row.Values[k]/p.depths[j] >= inBlanks {
					richer++
				}
			}
		}
		chance[i] = (1 - p.features[i].share/inBlanks) * math.Pow(1-richer/(present+1), few)
		support[i] = chance[i] * math.Sqrt(inBlanks) // a count over its standard error grows as the root
	}
	return p.divide(chance, support)
}

// confirms asks whether leakage could have brought the supposed contaminants into the blanks.
// Some features of a leak are always richer than in its source, and the search picks just those.
// So the blanks must either hold far more of them than the traced wells explain, or hold
// more, and outdo nine samples in ten, while the samples show one common source too.
func (p byBlanks) confirms(d *mixture) bool {
	leaks := p.traceLeaks(d.parts)
	shares := make([]float64, len(p.blanks)) // of the reads of features that samples have, since others prove nothing
	// A sample that failed is a blank in all but name, and a stray read in common would let it explain any other.
	const maxOdds = 9
	var offered, leaked, brought []float64
	for j, reagent := range d.reagent {
		offered = append(offered, min(reagent, maxOdds*(p.depths[j]-reagent)))
	}
	for b, j := range p.blanks {
		reagent, residents := 0.0, max(p.depths[j]-d.reagent[j], 0)
		for i, row := range p.Rows {
			if p.features[i].reads > 0 {
				reagent += d.chance[i] * countIn(row, j)
			}
		}
		shares[b] = reagent / (reagent + residents + halfRead)
		leaked, brought = append(leaked, residents*floats.Dot(leaks[b], offered)), append(brought, reagent)
	}
	share := p.average(func(b, _ int) float64 { return shares[b] })
	byLeak := p.average(func(b, j int) float64 { return leaked[b] / p.depths[j] }) / p.average(func(b, j int) float64 { return brought[b] / p.depths[j] })
	rank := p.average(func(b, _ int) (below float64) {
		for _, j := range p.samples {
			if d.reagent[j]/p.depths[j] < shares[b] {
				below++
			}
		}
		return below / float64(len(p.samples))
	})
	const (
		// The few molecules in one blank vary about threefold, and that noise averages out over blanks.
		farMore, more = 20, 4 // fold: about three standard deviations, and half as many
		minGain       = 0.125 // per sample, which is what explaining a fifth of the variance gains
	)
	blanks := 0.0
	for _, j := range p.blanks {
		blanks += p.weight(j)
	}
	exceeds := func(fold float64) bool { return byLeak < math.Pow(fold, -1/math.Sqrt(blanks)) }
	clearExcess := exceeds(farMore) && (share > 0.5 || rank > 0.9)
	oneSource := exceeds(more) && floats.Dot(d.say, d.gain) > minGain*float64(len(p.samples)) && rank > 0.9
	return byLeak < min(0.5, share) && (clearExcess || oneSource)
}

type byConcentration struct{ *plate }

// start trusts a feature by how much of its variation within groups a fall with concentration explains.
func (p byConcentration) start() *parts {
	chance, support, roots := make([]float64, len(p.Rows)), make([]float64, len(p.Rows)), make([]float64, len(p.depths))
	groups := p.grouping(p.logConcentration)
	for i, row := range p.Rows {
		clear(roots)
		for k, j := range row.Samples {
			roots[j] = math.Sqrt(row.Values[k] / p.depths[j])
		}
		if l := fitLine(p.logConcentration, roots, groups); l.slope < 0 {
			chance[i] = l.explained
		}
	}
	if best := slices.Max(chance); best > 0 {
		floats.Scale(1/best, chance)
	}
	return p.divide(chance, floats.MulTo(support, chance, chance))
}

// confirms asks whether the supposed reagent is nearer to inverse proportion with the
// concentration than to independence of it (Davis et al. 2018, Microbiome 6: 226), within groups.
func (p byConcentration) confirms(d *mixture) bool {
	const level = 0.05 / 500 // this very trend picked the start from among some hundreds of common features
	l := fitLine(p.logConcentration, p.logShares(d.reagent), p.grouping(p.logConcentration))
	return l.slope < -0.5 && l.freedom > 0 && dist.StudentsT{DF: l.freedom}.Survival(math.Sqrt(l.freedom*l.explained/(1-l.explained))) < level
}
