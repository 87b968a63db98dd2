package likeness

import (
	"cmp"
	"math"
	"slices"
)

// OfOtherSubject returns the samples that are far nearer to one of another subject than to
// any of their own, in a study where samples are otherwise clearly nearest their own.
func (p *Profiles) OfOtherSubject(subjects []int) (found []Match) {
	const (
		minJudged = 8
		minApart  = 1.5 // standard deviations, so that over nine samples in ten are nearest their own
		minScore  = 4   // likewise, from the usual margin to a suspect's
		maxNear   = 2   // likewise, by which its distance to the other subject may exceed the usual one to its own
		searches  = 32  // how many of the samples farthest from their own are compared with all
	)
	own := make([]float64, len(subjects))
	for _, set := range p.setsOf(subjects) {
		for k, j := range set {
			if len(set) > 1 {
				_, own[j] = p.nearest(j, set[max(0, k-searches):min(k+searches, len(set))])
			}
		}
	}
	judged := slices.DeleteFunc(slices.Clone(p.order), func(j int) bool { return own[j] == 0 })
	if len(judged) < minJudged {
		return nil
	}
	var others []int
	rival := func(j int) (like int, distance float64) {
		others = slices.DeleteFunc(append(others[:0], p.order...), func(k int) bool { return subjects[k] == subjects[j] || subjects[k] == None })
		return p.nearest(j, others)
	}
	var margins, owns []float64
	for _, j := range probes(judged) {
		_, d := rival(j)
		margins, owns = append(margins, math.Log(own[j]/d)), append(owns, math.Log(own[j]))
	}
	usual, deviation := spread(margins)
	near, nearDeviation := spread(owns)
	if !(usual < -minApart*deviation) {
		return nil
	}
	slices.SortStableFunc(judged, func(a, b int) int { return cmp.Compare(own[b], own[a]) })
	for _, j := range judged[:min(len(judged), searches)] {
		if math.Log(own[j]) < near-usual/2 {
			break // it and the rest are nearer to their own than halfway to a stranger
		}
		like, d := rival(j)
		// A few samples show the spread of distances poorly, so nearer to the usual one than to its own will do.
		isNear := math.Log(d) < max(near+maxNear*nearDeviation, (near+math.Log(own[j]))/2)
		if margin := math.Log(own[j] / d); margin > -usual/2 && margin-usual > minScore*deviation && isNear {
			found = append(found, Match{j, subjects[like]})
		}
	}
	return found
}
