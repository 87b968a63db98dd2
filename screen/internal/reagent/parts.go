package reagent

import (
	"math"
	"slices"
)

// halfRead stands for none on a log scale.
const halfRead = 0.5

// parts is how the reads of each library divide between reagent and sample.
type parts struct {
	chance  []float64 // by feature, that it is a contaminant
	support []float64 // by feature, how far the anchor vouches for that, from 0 to 1
	reagent []float64 // reads, by library

	// gauge measures the same as reagent, but only by features that the anchor vouches for,
	// or it could drift to a group of residents. It counts each feature in its own clumps,
	// so that no abundant or bursty one decides.
	gauge  []float64
	weight []float64 // by feature, what one read adds to the gauge
	say    []float64 // by feature, its share of the gauge
	voices float64   // how many features of equal say the gauge is worth

	// guess is the gauge to expect of a sample from its depth and its concentration or group.
	// It is worth one more voice, and is all that is left to judge a lone contaminant by.
	guess  []float64
	groups []int // that differ in contamination; nil if none do
}

func (p *plate) divide(chance, support []float64) *parts {
	n, features := len(p.depths), len(chance)
	d := &parts{
		chance: chance, support: support, reagent: make([]float64, n),
		gauge: make([]float64, n), weight: make([]float64, features), say: make([]float64, features), voices: 1,
	}
	var reads, all, squares float64
	for i, t := range p.features {
		if t.reads > 0 {
			d.say[i] = chance[i] * support[i] * t.reads / t.clump
			reads, all, squares = reads+chance[i]*t.reads, all+d.say[i], squares+d.say[i]*d.say[i]
		}
	}
	if top := slices.Max(support); squares > 0 {
		d.voices, d.support = all*all/squares, slices.Clone(support)
		for i, t := range p.features {
			d.support[i] /= top
			if d.say[i] /= all; t.reads > 0 {
				d.weight[i] = d.say[i] * reads / t.reads
			}
		}
	}
	for i, row := range p.Rows {
		for k, j := range row.Samples {
			d.reagent[j] += chance[i] * row.Values[k]
			d.gauge[j] += d.weight[i] * row.Values[k]
		}
	}
	logShares := p.logShares(d.reagent)
	d.groups = p.grouping(logShares)
	within, _, _ := centred(logShares, d.groups, func(j int) bool { return !p.Blank[j] })
	trend, typical := fitLine(p.logConcentration, logShares, nil), meanAt(logShares, p.samples)
	for j, depth := range p.depths {
		logShare := logShares[j] - within[j]
		if p.logConcentration != nil && !math.IsNaN(p.logConcentration[j]) {
			logShare = typical + min(trend.slope, 0)*(p.logConcentration[j]-trend.meanX)
		}
		d.guess = append(d.guess, depth*math.Exp(min(logShare, 0))/d.voices)
	}
	return d
}

func (p *plate) logShares(reads []float64) []float64 {
	logs := make([]float64, len(reads))
	for j := range logs {
		logs[j] = math.Log((reads[j] + halfRead) / (p.depths[j] + halfRead))
	}
	return logs
}

// grouping returns the division of the samples that best explains values, by Schwarz's
// criterion, or nil if none does. Only a resident that differs among such groups could pass for a contaminant.
func (p *plate) grouping(values []float64) (best []int) {
	score := func(groups []int) float64 {
		within, n, k := centred(values, groups, func(j int) bool { return !p.Blank[j] && !math.IsNaN(values[j]) })
		squares := 0.0
		for _, v := range within {
			squares += v * v
		}
		return n*math.Log(squares) + k*math.Log(n)
	}
	least := score(nil)
	for _, groups := range p.Groupings {
		if s := score(groups); s < least {
			best, least = groups, s
		}
	}
	return best
}
