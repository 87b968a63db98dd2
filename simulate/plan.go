// Package simulate makes count tables whose truth is known: by planting changes
// in a real table ([Plant]), which keeps its zeros, outliers and correlations,
// or by drawing from the gamma-Poisson model ([Model.Draw]).
//
// The truth is in absolute terms. An untouched feature counts as unchanged even
// though its share of the reads moves when others change.
package simulate

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
)

// Plan says how many features change and by how much. The zero value changes none.
type Plan struct {
	// Share is the part of all features that change, from 0 to 1. A positive share
	// changes at least one feature, and at most those that are common enough.
	Share float64
	// Folds, each above 1, are dealt to the changed features in turn. Along a
	// number, a fold is the change from its lowest value to its highest.
	Folds []float64
	// MinPrevalence is the part of the samples, from 0 to 1, in which a feature
	// must be present to be changed.
	MinPrevalence float64
	// OneWay makes every change a fall. Otherwise rises and falls are equally likely.
	OneWay bool
	Seed   uint64
}

// Truth records what was changed.
type Truth struct {
	Changes []Change // one per feature, in the table's order
}

// Change is what was done to one feature. The zero value is no change.
type Change struct {
	Fold float64 // as given in Plan.Folds
	// Level is the one level of a factor in which the feature differs from all
	// others. It is never the reference, and is 0 along a number.
	Level int
	// Log2FoldChange is of Level against the reference, or per unit of a number.
	Log2FoldChange float64
}

// Changed returns the number of features that were changed.
func (t *Truth) Changed() int {
	changed := 0
	for _, change := range t.Changes {
		if change.Fold != 0 {
			changed++
		}
	}
	return changed
}

// Between returns the true log2 fold change of a feature in one level of the
// factor against another.
func (t *Truth) Between(feature, high, low int) float64 {
	switch change := t.Changes[feature]; {
	case change.Fold == 0 || high == low:
		return 0
	case change.Level == high:
		return change.Log2FoldChange
	case change.Level == low:
		return -change.Log2FoldChange
	}
	return 0
}

// Counts draw from streams that their IDs choose; other choices have these.
const (
	planStream = -1 - iota
	groupStream
	depthStream
	featureStream
	subsetStream
)

// Validate returns an error if a field is out of range.
func (p Plan) Validate() error {
	if !(p.Share >= 0 && p.Share <= 1) {
		return fmt.Errorf("the share of changed features must be from 0 to 1, not %v", p.Share)
	}
	if !(p.MinPrevalence >= 0 && p.MinPrevalence <= 1) {
		return fmt.Errorf("the least prevalence of a changed feature must be from 0 to 1, not %v", p.MinPrevalence)
	}
	if p.Share > 0 && len(p.Folds) == 0 {
		return errors.New("features are to change, but no fold change is given")
	}
	for _, fold := range p.Folds {
		if !(fold > 1) || math.IsInf(fold, 1) {
			return fmt.Errorf("a fold change must be a number above 1, not %v; falls are planted as its reciprocal", fold)
		}
	}
	return nil
}

// choose picks the changes, given the part of the samples that each feature is present in.
func (p Plan) choose(features []string, prevalences []float64, along axis) (*Truth, error) {
	truth := &Truth{Changes: make([]Change, len(prevalences))}
	if p.Share == 0 {
		return truth, nil
	}
	var common []int
	for i, prevalence := range prevalences {
		if prevalence > 0 && prevalence >= p.MinPrevalence {
			common = append(common, i)
		}
	}
	if len(common) == 0 {
		return nil, fmt.Errorf("no feature is present in %.3g%% of the samples, so none can be changed: lower the least prevalence", 100*p.MinPrevalence)
	}
	slices.SortFunc(common, func(a, b int) int { return strings.Compare(features[a], features[b]) }) // so that the order of rows has no say
	rng := random.Stream(p.Seed, planStream)
	rng.Shuffle(len(common), func(a, b int) { common[a], common[b] = common[b], common[a] })
	wanted := max(1, int(math.Round(p.Share*float64(len(prevalences)))))
	// The turn starts anywhere, so that over many runs every fold is used equally.
	first := rng.IntN(len(p.Folds))
	for k, i := range common[:min(wanted, len(common))] {
		change := Change{Fold: p.Folds[(first+k)%len(p.Folds)]}
		change.Log2FoldChange = math.Log2(change.Fold) / along.span
		if p.OneWay || rng.IntN(2) == 0 {
			change.Log2FoldChange = -change.Log2FoldChange
		}
		if along.Factor != nil {
			change.Level = 1 + rng.IntN(len(along.Factor.Levels)-1)
		}
		truth.Changes[i] = change
	}
	return truth, nil
}

// axis is the variable along which features change.
type axis struct {
	design.Variable
	lowest, span float64 // of a number; 0 and 1 for a factor
}

// axis checks the plan and the variable. A plan that changes nothing needs no variable.
func (p Plan) axis(v design.Variable, samples int) (axis, error) {
	if err := p.Validate(); err != nil || p.Share == 0 {
		return axis{}, err
	}
	given := len(v.Values)
	if v.Factor != nil {
		given = len(v.Factor.Index)
	}
	if given != samples || samples == 0 {
		return axis{}, fmt.Errorf("variable %q has %d values for %d samples", v.Name, given, samples)
	}
	if v.Factor != nil {
		if len(v.Factor.Levels) < 2 {
			return axis{}, fmt.Errorf("factor %q needs two levels or more", v.Name)
		}
		return axis{Variable: v, span: 1}, nil
	}
	lowest := slices.Min(v.Values)
	span := slices.Max(v.Values) - lowest
	if !(span > 0) || math.IsInf(span, 1) {
		return axis{}, fmt.Errorf("variable %q must hold finite numbers that are not all the same", v.Name)
	}
	return axis{Variable: v, lowest: lowest, span: span}, nil
}

// factor is what a change multiplies a sample's expected count by. It is 1 in the
// reference level, or at the lowest value of a number.
func (a axis) factor(change Change, sample int) float64 {
	switch {
	case change.Fold == 0:
		return 1
	case a.Factor == nil:
		return math.Exp2(change.Log2FoldChange * (a.Values[sample] - a.lowest))
	case a.Factor.Index[sample] == change.Level:
		return math.Exp2(change.Log2FoldChange)
	}
	return 1
}
