package fdr

import (
	"math"
	"slices"
	"testing"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
)

func TestOneLayerIsBenjaminiHochberg(t *testing.T) {
	p := []float64{0.001, 0.04, math.NaN(), 0.03, 0.5, 1, 0.0001, 0.03}
	var nodes []Node
	for _, value := range p {
		nodes = append(nodes, Node{P: value, Weight: 1, Parent: NoParent})
	}
	got := Tree(nodes, false, 0.05)
	for i, want := range BenjaminiHochberg(p) {
		if math.Abs(got[i]-want) > 1e-7 || math.IsNaN(got[i]) != math.IsNaN(want) {
			t.Errorf("q[%d] = %v, want %v", i, got[i], want)
		}
	}
}

func TestHitsOfOneLayerDoNotLowerTheBarInAnother(t *testing.T) {
	var nodes []Node
	for i := range 20 {
		nodes = append(nodes, Node{P: []float64{1e-9, 0.9}[i/10], Weight: 1, Parent: NoParent, Low: i / 10, High: i / 10})
	}
	nodes[10].P = 0.02 // pooled, its q-value would be 0.02 × 20/11
	if q := Tree(nodes, true, 0.05); math.Abs(q[10]-0.2) > 1e-7 {
		t.Errorf("q = %v, want 0.02 × 10", q[10])
	}
	nodes[0].P = 1e-3 // within its layer, 1e-3 × 10/10
	if q := Tree(nodes, true, 0); math.Abs(q[0]-2e-3) > 1e-9 {
		t.Errorf("q = %v, want 0.001 × 20/10", q[0])
	}
}

// families returns 20 families of 10 leaves with the p-values that p gives, and then their untested parents.
func families(p func(family, member int) (p float64, falls bool)) (nodes []Node) {
	for i := range 200 {
		value, falls := p(i/10, i%10)
		nodes = append(nodes, Node{P: value, Falls: falls, Weight: 1, Parent: 200 + i/10})
	}
	return append(nodes, slices.Repeat([]Node{{P: math.NaN(), Parent: NoParent, Low: 1, High: 1}}, 20)...)
}

func TestRelativesHelpInTheirDirectionOnly(t *testing.T) {
	q := Tree(families(func(family, member int) (float64, bool) {
		switch {
		case family == 0 && member < 6:
			return 1e-6, false
		case family < 2 && member >= 8:
			return 0.01, member == 9
		}
		return 0.6, member%2 == 0
	}), true, 0.05)
	if q[8] >= 0.05 || q[9] < 0.05 || q[18] < 0.05 {
		t.Errorf("q is %.3f with the family, %.3f against it and %.3f in another; only the first should be a hit", q[8], q[9], q[18])
	}
}

func TestCorrelatedRelativesMakeNoHits(t *testing.T) {
	const tables = 2000
	for _, level := range []float64{0.01, 0.05} {
		withHit := 0.0
		for k := range tables {
			rng, shared := random.Stream(3, k), 0.0
			q := Tree(families(func(_, member int) (float64, bool) {
				if member == 0 {
					shared = rng.NormFloat64()
				}
				z := 0.8*shared + 0.6*rng.NormFloat64()
				return 2 * dist.NormalSurvival(math.Abs(z)), z < 0
			}), true, 0.05)
			if slices.Min(q[:200]) < level {
				withHit++
			}
		}
		if rate := withHit / tables; rate > level+2*math.Sqrt(level/tables) {
			t.Errorf("at %v, %v of the null tables have a hit", level, rate)
		}
	}
}
