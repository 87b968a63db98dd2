package fdr

import (
	"cmp"
	"math"
	"slices"
)

// Node is one test in a tree whose layers are numbered from the leaves, at 0, upwards.
type Node struct {
	P         float64 // NaN if it was not tested
	Falls     bool    // the change is negative
	Weight    float64 // positive, and chosen without the labels
	Parent    int     // a later node, or NoParent
	Low, High int     // the layers that it spans: a node and its only child are one test
}

// NoParent marks a node at the top.
const NoParent = -1

// Tree returns q-values that hold the false discovery rate over all nodes and within each layer. A
// node whose relatives are hits at the given level gets more weight, in their direction if the tests are signed.
func Tree(nodes []Node, signed bool, level float64) []float64 {
	weights, costs := make([]float64, len(nodes)), make([]float64, len(nodes))
	for i, n := range nodes {
		weights[i] = coarse(n.Weight)
	}
	alone := layered(nodes, weights, weights)
	k := newKin(nodes, alone, signed, level)
	if k.overall == 0 {
		return alone
	}
	for i, boost := range k.boosts() {
		// A test of two sides is two tests of one, each with half of its own weight (Rubin, Dudoit and van der Laan 2006).
		costs[i] = coarse(weights[i] * (boost[0] + boost[1]) / 2)
		weights[i] *= boost[side(nodes[i])]
	}
	q := layered(nodes, weights, costs)
	for i, floor := range k.nearestHits(alone) {
		q[i] = max(q[i], floor)
	}
	return q
}

// coarse rounds a weight up so that sums of them are exact, and the order of the nodes changes no digit.
func coarse(weight float64) float64 {
	const grain = 0x1p-26
	return math.Ceil(weight/grain) * grain
}

// layered finds, at every level, the largest set of hits that meets Benjamini and Hochberg's weighted condition
// both as a whole and in each layer (Blanchard and Roquain 2008). From the set of all nodes it takes away, one
// at a time, the weakest node of the layer that is furthest from the condition. No q-value is below its p-value.
func layered(nodes []Node, weights, costs []float64) []float64 {
	type family struct {
		members    []int // the weakest last
		cost, left float64
	}
	q, scaled := slices.Repeat([]float64{math.NaN()}, len(nodes)), make([]float64, len(nodes))
	whole, layers := new(family), 0
	for i, n := range nodes {
		if !math.IsNaN(n.P) {
			scaled[i], whole.members, layers = n.P/weights[i], append(whole.members, i), max(layers, n.High+1)
			whole.cost, whole.left = whole.cost+costs[i], whole.left+1
		}
	}
	slices.SortFunc(whole.members, func(i, k int) int { return cmp.Compare(scaled[i], scaled[k]) })
	families := make([]family, layers, layers+1)
	for _, i := range whole.members {
		for l := nodes[i].Low; l <= nodes[i].High; l++ {
			f := &families[l]
			f.members, f.cost, f.left = append(f.members, i), f.cost+costs[i], f.left+1
		}
	}
	families = append(families, *whole)
	for level := 1.0; families[layers].left > 0; {
		weakest, needed := 0, -1.0
		for l := range families {
			f := &families[l]
			if f.left == 0 {
				continue
			}
			for !math.IsNaN(q[f.members[len(f.members)-1]]) {
				f.members = f.members[:len(f.members)-1]
			}
			if i := f.members[len(f.members)-1]; scaled[i]*f.cost/f.left > needed {
				weakest, needed = i, scaled[i]*f.cost/f.left
			}
		}
		level = min(level, needed)
		q[weakest] = max(level, nodes[weakest].P)
		for l := nodes[weakest].Low; l <= nodes[weakest].High; l++ {
			families[l].left--
		}
		families[layers].left--
	}
	return q
}
