package community

import (
	"cmp"
	"slices"
)

// Distance names a way to measure how far apart two samples are.
type Distance string

// The distances. All but the last three are safe where depth differs between groups.
const (
	// ExpectedVST is the Euclidean distance on [transform.ExpectedVST]. It is the default.
	ExpectedVST Distance = "expected-vst"
	// RarefiedBrayCurtis is the mean Bray-Curtis distance over repeated rarefying.
	RarefiedBrayCurtis Distance = "bray-curtis"
	// RarefiedJaccard is the mean, over repeated rarefying, of the share of the
	// features present in either sample that are absent from one.
	RarefiedJaccard Distance = "jaccard"
	// UnweightedUniFrac is the length of the branches seen in one sample only, over that of those
	// seen in either (Lozupone and Knight 2005). Each is its mean over every way to rarefy.
	UnweightedUniFrac Distance = "unweighted-unifrac"
	// WeightedUniFrac is Σ l·|x-y| / Σ l·(x+y), where a branch of length l leads to the
	// shares x and y of two samples (Lozupone and others 2007). Each sum is a mean as above.
	WeightedUniFrac Distance = "weighted-unifrac"
	// GeneralizedUniFrac is Σ l·|x-y|/√(x+y) / Σ l·√(x+y), which is that of Chen and others
	// (2012) at α = 0.5. Each sum is a mean as above.
	GeneralizedUniFrac Distance = "generalized-unifrac"
	// ProportionWeightedUniFrac is weighted UniFrac on proportions of all reads.
	ProportionWeightedUniFrac Distance = "weighted-unifrac-proportions"
	// ProportionBrayCurtis is the Bray-Curtis distance on proportions of all reads.
	ProportionBrayCurtis Distance = "bray-curtis-proportions"
	// Aitchison is the Euclidean distance on centred log-ratios of counts plus one.
	Aitchison Distance = "aitchison"
)

// Supplied is a Result's distance when Options.Distances was given. It cannot be asked for.
const Supplied Distance = "supplied"

type distanceFacts struct {
	name              Distance
	title, definition string
	depthSafe, draws  bool
	unifrac           *unifrac
}

const overRarefying = "in expectation over every way to subsample to the common depth"

var distances = []distanceFacts{
	{name: ExpectedVST, title: "Variance-stabilised Euclidean", definition: "Euclidean on variance-stabilised counts, " + overRarefying, depthSafe: true},
	{name: RarefiedBrayCurtis, title: "Bray-Curtis", definition: "Bray-Curtis, averaged over random subsamples of the common depth", depthSafe: true, draws: true},
	{name: RarefiedJaccard, title: "Jaccard", definition: "Jaccard on presence, averaged over random subsamples of the common depth", depthSafe: true, draws: true},
	{name: UnweightedUniFrac, title: "Unweighted UniFrac", definition: "unweighted UniFrac, " + overRarefying, depthSafe: true, unifrac: &unweighted},
	{name: WeightedUniFrac, title: "Weighted UniFrac", definition: "normalised weighted UniFrac, " + overRarefying, depthSafe: true, unifrac: &weighted},
	{name: GeneralizedUniFrac, title: "Generalized UniFrac", definition: "generalized UniFrac (alpha = 0.5), " + overRarefying, depthSafe: true, unifrac: &generalized},
	{name: ProportionWeightedUniFrac, title: "Weighted UniFrac on proportions", definition: "normalised weighted UniFrac on proportions", unifrac: &weighted},
	{name: ProportionBrayCurtis, title: "Bray-Curtis on proportions", definition: "Bray-Curtis on proportions"},
	{name: Aitchison, title: "Aitchison", definition: "Aitchison, with 1 added to every count"},
}

// facts is the zero value for an unknown distance.
func (d Distance) facts() distanceFacts {
	if k := slices.IndexFunc(distances, func(f distanceFacts) bool { return f.name == cmp.Or(d, ExpectedVST) }); k >= 0 {
		return distances[k]
	}
	return distanceFacts{}
}

// Title is the distance's name in a heading, such as "Unweighted UniFrac".
func (d Distance) Title() string { return cmp.Or(d.facts().title, "Supplied distances") }

// Definition is a phrase that can follow "The distance was".
func (d Distance) Definition() string {
	return cmp.Or(d.facts().definition, "that of the supplied matrix")
}

// NeedsTree reports whether the distance needs Options.Tree.
func (d Distance) NeedsTree() bool { return d.facts().unifrac != nil }
