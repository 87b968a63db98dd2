package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/community"
)

// follower is a feature that follows an axis of the constrained ordination.
type follower struct {
	Label        string
	Correlations []float64 // with each axis that is drawn
}

// Of each constrained axis that is drawn, so many features are named.
const followersPerAxis = 8

// addConstrained gives the ordination its first two constrained axes, and the features that follow them.
func (p *page) addConstrained(shown *ordination) {
	c := shown.Constrained
	if c == nil || len(c.Axes) < 2 {
		return
	}
	shown.Drawn = c.Axes[:2]
	labels := p.Study.Labels()
	var named []int
	for _, a := range shown.Drawn {
		title := a.Name
		if a.Fitted == nil {
			title = "First axis of the rest"
		}
		shown.Explained = append(shown.Explained, axis{title + " (" + percent(a.Share) + " of variation)", p.perSample(shown.Result, a.Coordinates)})
		if a.Fitted != nil {
			named = append(named, slices.DeleteFunc(closest(a), func(i int) bool { return slices.Contains(named, i) })...)
		}
	}
	for _, i := range named {
		shown.Followers = append(shown.Followers, follower{labels[i], []float64{c.Axes[0].Correlations[i], c.Axes[1].Correlations[i]}})
	}
}

func closest(a community.ConstrainedAxis) (features []int) {
	for i, r := range a.Correlations {
		if !math.IsNaN(r) {
			features = append(features, i)
		}
	}
	slices.SortStableFunc(features, func(i, k int) int { return cmp.Compare(math.Abs(a.Correlations[k]), math.Abs(a.Correlations[i])) })
	return features[:min(len(features), followersPerAxis)]
}
