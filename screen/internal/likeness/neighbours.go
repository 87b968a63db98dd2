package likeness

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// usual is how far apart samples usually are.
type usual struct {
	centre          point
	apart           float64 // the distance between two samples
	near, deviation float64 // of the log distance to the nearest among a few dozen
}

func (p *Profiles) measure() {
	for _, logs := range p.logs {
		p.points = append(p.points, pointAt(logs))
	}
	picked, mean := probes(p.order), make([]float64, len(p.rows))
	var nears, pairs []float64
	for k, j := range picked {
		_, d := p.nearest(j, picked)
		nears = append(nears, math.Log(d))
		for _, other := range picked[:k] {
			pairs = append(pairs, p.points[j].distance(p.points[other]))
		}
		floats.AddScaled(mean, 1/float64(len(picked)), p.logs[j])
	}
	p.centre, p.apart = pointAt(mean), median(pairs)
	p.near, p.deviation = spread(nears)
}

func (p *Profiles) nearest(j int, among []int) (like int, distance float64) {
	distance = math.Inf(1)
	for _, other := range among {
		if d := p.points[j].distance(p.points[other]); other != j && d < distance {
			like, distance = other, d
		}
	}
	return like, distance
}

// Alone returns the samples whose nearest neighbour is much farther than two samples usually are, with that neighbour.
func (p *Profiles) Alone() (found []Match) {
	const (
		minSamples = 5    // so that one sample is in under half of the pairs
		minRatio   = 1.25 // distances over hundreds of features vary little, so this is a wide gap
		minScore   = 3    // standard deviations
		searches   = 8
	)
	if len(p.order) < minSamples {
		return nil
	}
	out := make([]float64, len(p.points))
	for j := range out {
		out[j] = p.points[j].distance(p.centre)
	}
	farthest := slices.SortedStableFunc(slices.Values(p.order), func(a, b int) int { return cmp.Compare(out[b], out[a]) })
	for _, j := range farthest[:min(len(farthest), searches)] {
		if like, d := p.nearest(j, p.order); d > minRatio*p.apart && math.Log(d) > p.near+minScore*p.deviation {
			found = append(found, Match{j, like})
		}
	}
	return found
}

// Copies returns the samples that have another's very shares, and those that differ from
// another by no more than counting does, in a study where neighbours differ by more.
func (p *Profiles) Copies() (exact, near []Match) {
	const (
		window      = 64  // places in the order, within which a copy is looked for
		minCompared = 50  // features; with fewer, samples of three times the counting variance often pass
		maxRatio    = 0.8 // to the usual distance of a nearest neighbour
	)
	// The commonest features are enough to pick a sample's likeliest copy, and lie close in memory.
	heads := make([][minFeatures]float32, len(p.order))
	for k, j := range p.order {
		for i := range heads[k] {
			heads[k][i] = float32(p.logs[j][i])
		}
		like, least := None, float32(math.Inf(1))
		for other := k - 1; other >= max(0, k-window); other-- {
			var odd, even float32
			for i, own, rival := 0, &heads[k], &heads[other]; i < minFeatures; i += 2 {
				odd, even = odd+(own[i]-rival[i])*(own[i]-rival[i]), even+(own[i+1]-rival[i+1])*(own[i+1]-rival[i+1])
			}
			if squares := odd + even; squares < least {
				like, least = p.order[other], squares
			}
		}
		if like == None {
			continue
		}
		d := p.points[j].distance(p.points[like])
		if d > leastDistance && d > maxRatio*math.Exp(p.near) {
			continue
		}
		// Samples that one or two features fill agree by chance, so enough must have been compared.
		switch chi, freedom := p.chiSquare(j, like); {
		case d <= leastDistance && freedom >= minFeatures/2:
			exact = append(exact, Match{j, like})
		case freedom >= minCompared && chi < freedom+3*math.Sqrt(2*freedom):
			near = append(near, Match{j, like})
		}
	}
	return exact, near
}

// chiSquare is Pearson's statistic for two samples being draws from one library. It stops once they clearly are not.
func (p *Profiles) chiSquare(a, b int) (chi, freedom float64) {
	share := p.depths[a] / (p.depths[a] + p.depths[b])
	for _, row := range p.rows {
		var counts [2]float64
		for k, j := range [2]int{a, b} {
			if at, found := slices.BinarySearch(row.Samples, int32(j)); found {
				counts[k] = row.Values[at]
			}
		}
		both := counts[0] + counts[1]
		if gap, variance := counts[0]-both*share, both*share*(1-share); variance > 1 {
			chi, freedom = chi+gap*gap/variance, freedom+1
		}
		if chi > 3*freedom+float64(minFeatures) {
			break // far too many for a copy already
		}
	}
	return chi, freedom
}
