package reagent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A judge weighs one feature at a time against the two parts, without that feature's own say in them.
type judge struct {
	*mixture
	fitter
	counts []float64 // by library
	// By sample, on the log scale:
	logGuess            []float64
	without             [][2]float64 // both parts, for a feature that the sample lacks
	ofSample, ofReagent []float64    // both parts, for this feature
	logCount            []float64    // its count, or where that is low, the least that would not be
	low                 []bool

	cells []cell
	bins  []int // for each group and bin, one more than the index of its cell
}

func newJudge(m *mixture) *judge {
	n := len(m.samples)
	j := &judge{
		mixture: m, counts: make([]float64, len(m.depths)), low: make([]bool, n),
		ofSample: make([]float64, n), ofReagent: make([]float64, n), logCount: make([]float64, n),
	}
	for _, at := range m.samples {
		j.logGuess, j.without = append(j.logGuess, math.Log(m.guess[at])), append(j.without, j.logParts(at, 0, 0))
	}
	return j
}

// logParts gives a library's sample part and gauge, with some reads moved into the one and taken out of the other.
func (j *judge) logParts(at int, intoSample, outOfGauge float64) [2]float64 {
	return [2]float64{math.Log(j.samplePart(at, intoSample)), math.Log(max(j.gauge[at]-outOfGauge, 0) + j.guess[at])}
}

func (j *judge) samplePart(at int, moved float64) float64 {
	return max(j.depths[at]-j.reagent[at]+moved, 0) + halfRead
}

func (j *judge) weigh(i int) {
	if j.features[i].reads == 0 {
		return
	}
	j.load(i)
	curves, evidence := &j.curves[i], &j.evidence[i]
	asLeak, asReagent := j.inBlanks(i)
	evidence[resident] = asLeak + j.inSamples(&curves[resident], 0, nil, vague)
	evidence[differing] = evidence[resident]
	if j.groups != nil {
		evidence[differing] = asLeak + j.inSamples(&curves[differing], 0, j.groups, vague)
	}
	evidence[leaning] = asLeak + j.inSamples(&curves[leaning], 0.5, nil, vague)
	inSamples := j.inSamples(&curves[contaminant], 1, nil, j.steepness)
	j.gain[i] = inSamples - (evidence[resident] - asLeak)
	for k, inBlanks := range asReagent {
		evidence[contaminant+kind(k)] = inBlanks + inSamples
	}
}

// load readies feature i. A count below its mean share is known only to be low. Most of the
// reads lie above that, while below it a resident's traces are often leaks from other wells,
// and those do follow the reagent.
func (j *judge) load(i int) {
	j.Rows[i].Dense(j.counts)
	voices := max(1-j.say[i], 0) * j.voices
	for s, at := range j.samples {
		y, logs := j.counts[at], j.without[s]
		if y > 0 {
			logs = j.logParts(at, j.chance[i]*y, j.weight[i]*y)
		}
		j.ofSample[s], j.ofReagent[s] = logs[0], (voices*logs[1]+j.logGuess[s])/(voices+1)
		least := max(1, math.Floor(j.features[i].share*j.depths[at]))
		if j.low[s], j.logCount[s] = y < least, 0; max(y, least) > 1 {
			j.logCount[s] = math.Log(max(y, least))
		}
	}
}

// inSamples fits a curve to an amount that follows the reagent's part by the given power, and the sample's by the rest.
func (j *judge) inSamples(c *curve, power float64, groups []int, prior gamma) float64 {
	// Low counts whose expected amounts agree to a quarter of a log unit share a cell, which
	// makes a fit's time grow with the feature's presence and not with the number of samples.
	const binsPerUnit, bins = 4, 256
	levels := 1
	if groups != nil {
		levels = slices.Max(groups) + 1
	}
	j.cells, j.bins = j.cells[:0], slices.Grow(j.bins[:0], levels*bins)[:levels*bins]
	clear(j.bins)
	var centre, high float64
	for s, at := range j.samples {
		next := cell{logOver: (1-power)*j.ofSample[s] + power*j.ofReagent[s] - j.logCount[s]}
		if groups != nil {
			next.group = groups[at]
		}
		if !j.low[s] {
			next.width = math.Log1p(1 / j.counts[at])
			j.cells, centre, high = append(j.cells, next), centre+next.logOver, high+1
			continue
		}
		bin := &j.bins[next.group*bins+max(0, min(int(next.logOver*binsPerUnit+bins/2), bins-1))]
		if *bin == 0 {
			j.cells = append(j.cells, next)
			*bin = len(j.cells)
		}
		shared := &j.cells[*bin-1]
		shared.low++
		shared.logOver += (next.logOver - shared.logOver) / shared.low
	}
	if high == 0 {
		return 0 // proportions that never reach their resolution say nothing
	}
	for k := range j.cells {
		j.cells[k].logOver -= centre / high
	}
	if len(c.levels) != levels {
		*c = curve{levels: slices.Repeat([]float64{math.Log(high / float64(len(j.samples)))}, levels), steepness: 1}
	}
	return j.fit(c, j.cells, prior)
}

// blankSizes are negative binomial sizes for a contaminant's count in a blank, from steady to
// all or nothing. Size 0 is one that came in at a step which the blanks did not go through.
var blankSizes = [...]float64{4, 1, 1.0 / 4, 1.0 / 16, 0}

// inBlanks gives the log likelihood of the blanks' counts, given the feature's share of the samples.
// A resident is as likely to have leaked from any well, or from those that were traced, or not at all.
func (j *judge) inBlanks(i int) (asLeak float64, asReagent [len(blankSizes)]float64) {
	const untraced = 0.1 // of a leak, so that a feature which the traced wells lack is not ruled out
	t := j.features[i]
	asSample := func(at int) float64 { return j.samplePart(at, j.chance[i]*j.counts[at]) }
	asContaminant := func(at int) float64 { return j.reagent[at] + (1-j.chance[i])*j.counts[at] + halfRead }
	var sampleShare, reagentShare float64
	for _, at := range j.samples {
		all := j.depths[at] * float64(len(j.samples))
		sampleShare, reagentShare = sampleShare+asSample(at)/all, reagentShare+asContaminant(at)/all
	}
	var ways [3]float64
	for b, at := range j.blanks {
		y, average := j.counts[at], t.share/sampleShare
		for k, size := range blankSizes {
			asReagent[k] += logNegativeBinomial(y, t.share/reagentShare*asContaminant(at), size)
		}
		ways[0] += logNegativeBinomial(y, average*asSample(at), min(t.size, 1))
		ways[1] += logNegativeBinomial(y, ((1-untraced)*j.leaks[b].share(j.Rows[i])+untraced*average)*asSample(at), 1)
		ways[2] += logNegativeBinomial(y, 0, 0)
	}
	return floats.LogSumExp(ways[:]) - math.Log(float64(len(ways))), asReagent
}

// logNegativeBinomial takes counts that are not whole too, as proportions give.
func logNegativeBinomial(y, mean, size float64) float64 {
	switch {
	case size == 0 && y == 0:
		return 0
	case size == 0:
		return math.Inf(-1)
	case y == 0:
		return -size * math.Log1p(mean/size)
	}
	a, _ := math.Lgamma(y + size)
	b, _ := math.Lgamma(size)
	c, _ := math.Lgamma(y + 1)
	return a - b - c - size*math.Log1p(mean/size) - y*math.Log1p(size/mean)
}
