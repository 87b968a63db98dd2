package fdr

import (
	"math"
	"slices"
)

// kin predicts from a node's relatives, and never from the node itself, how likely it is to be a hit. Only leaves that
// are hits without any help count. So where nothing is found every weight stays as it was, however relatives are correlated.
type kin struct {
	nodes   []Node
	signed  bool
	level   float64
	below   []tally // the leaves of each node
	overall float64 // the rate of hits on one side, among all leaves
}

// tally counts leaves by their weights, and the hits among them on each side.
type tally struct {
	leaves float64
	hits   [2]float64
}

func side(n Node) int {
	if n.Falls {
		return 1
	}
	return 0
}

func newKin(nodes []Node, q []float64, signed bool, level float64) *kin {
	k := &kin{nodes: nodes, signed: signed, level: level, below: make([]tally, len(nodes))}
	var leaves, hits float64
	for i, n := range nodes {
		own := &k.below[i]
		if k.isLeaf(i) {
			if own.leaves = coarse(n.Weight); q[i] < level {
				own.leaves, own.hits[side(n)] = 1, 1
			}
			if !signed {
				own.hits[1] = own.hits[0]
			}
			leaves, hits = leaves+own.leaves, hits+own.hits[0]+own.hits[1]
		}
		if n.Parent != NoParent {
			above := &k.below[n.Parent]
			above.leaves, above.hits[0], above.hits[1] = above.leaves+own.leaves, above.hits[0]+own.hits[0], above.hits[1]+own.hits[1]
		}
	}
	if hits > 0 {
		k.overall = hits / 2 / leaves
	}
	return k
}

func (k *kin) isLeaf(i int) bool { return k.nodes[i].Low == 0 && !math.IsNaN(k.nodes[i].P) }

// rates is the share of hits on each side among the leaves of the clade, less those of the node. It is drawn towards that
// of the next clade up, which counts for as many leaves as the layer's prior says: the mean of a beta-binomial law at each step.
func (k *kin) rates(node, clade int, priors []float64) [2]float64 {
	if clade == NoParent {
		return [2]float64{k.overall, k.overall}
	}
	above := &k.nodes[clade]
	rates, prior, all, own := k.rates(node, above.Parent, priors), priors[above.Low], &k.below[clade], &k.below[node]
	for s := range rates {
		rates[s] = (all.hits[s] - own.hits[s] + prior*rates[s]) / (all.leaves - own.leaves + prior)
	}
	return rates
}

// fit is the log likelihood of each leaf, given the others. Hits are taken as Poisson counts, since leaves have weights.
func (k *kin) fit(priors []float64) (logLikelihood float64) {
	for i, n := range k.nodes {
		if k.isLeaf(i) {
			for s, rate := range k.rates(i, n.Parent, priors) {
				if logLikelihood -= coarse(k.below[i].leaves * rate); k.below[i].hits[s] > 0 {
					logLikelihood += coarse(math.Log(rate))
				}
			}
		}
	}
	return logLikelihood
}

// bestPriors seeks one prior for all layers, and then each layer's own. That of a
// layer is small if its clades change as a whole, and all are large where hits are scattered.
func (k *kin) bestPriors() (best []float64) {
	choices := []float64{1e6, 64, 16, 4, 1} // from leaving a layer's clades unheard to trusting them as much as all above
	layers, most := 0, math.Inf(-1)
	for _, n := range k.nodes {
		layers = max(layers, n.Low+1)
	}
	try := func(priors []float64) {
		if fit := k.fit(priors); fit > most {
			best, most = priors, fit
		}
	}
	for _, prior := range choices {
		try(slices.Repeat([]float64{prior}, layers))
	}
	for layer := 1; layer < layers; layer++ {
		for _, prior := range choices {
			if priors := slices.Clone(best); priors[layer] != prior {
				priors[layer] = prior
				try(priors)
			}
		}
	}
	return best
}

// evenShare of all weight goes to every node alike, so that a change which stands alone
// among changed clades loses at most a factor of four in its bar, or about 0.4 of a standard error.
const evenShare = 0.25

// boosts multiply each node's weight on each side. Over the leaves they average 1.
func (k *kin) boosts() [][2]float64 {
	priors, boosts := k.bestPriors(), make([][2]float64, len(k.nodes))
	var sum, leaves float64
	for i, n := range k.nodes {
		if boosts[i] = k.rates(i, n.Parent, priors); k.isLeaf(i) {
			sum, leaves = sum+coarse(n.Weight*(boosts[i][0]+boosts[i][1])/2), leaves+coarse(n.Weight)
		}
	}
	for i := range boosts {
		for s, rate := range boosts[i] {
			boosts[i][s] = evenShare + (1-evenShare)*rate*leaves/sum
		}
	}
	return boosts
}

// nearestHits gives each node the least q-value in the smallest clade around it that has a hit, or 0. A
// node is no surer than the hits that it leans on, and so the rate also holds at levels below kin's own.
func (k *kin) nearestHits(q []float64) []float64 {
	least := slices.Repeat([]float64{1}, len(q))
	for i, n := range k.nodes {
		if q[i] < least[i] {
			least[i] = q[i]
		}
		if n.Parent != NoParent {
			least[n.Parent] = min(least[n.Parent], least[i])
		}
	}
	for i, n := range slices.Backward(k.nodes) {
		if least[i] >= k.level {
			if least[i] = 0; n.Parent != NoParent {
				least[i] = least[n.Parent]
			}
		}
	}
	return least
}
