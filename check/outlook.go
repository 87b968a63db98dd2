package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/dist"
)

// Outlook is what a method would find in one comparison of the next study.
type Outlook struct {
	Sizes   []Size  // those of Options.Next, rising
	Unit    string  // what they count: "sample" or "subject"
	Grouped bool    // they count those in each group, and not in all
	Depth   float64 // as in Options.Next

	// Needed is the size at which four in five changes of Fold are found among common features. It is 0 if even
	// Largest was too few, and both are 0 if no feature is common.
	Fold            float64
	Needed, Largest int
}

// Size is how a method did in studies of one size.
type Size struct {
	Samples int
	Changes []Change // by rising fold change
}

// point is the power among common features at one size. The zero value stands for none.
type point struct {
	samples int
	power   float64
}

// bracket returns the largest size that was too few for a fold change, and the next one.
func bracket(sizes []Size, fold float64) (below, above point) {
	var points []point
	for _, size := range sizes {
		k := slices.IndexFunc(size.Changes, func(c Change) bool { return c.Fold == fold })
		if power := size.Changes[k].CommonPower.Value; !math.IsNaN(power) {
			points = append(points, point{size.Samples, power})
		}
	}
	slices.SortFunc(points, func(a, b point) int { return b.samples - a.samples })
	for _, p := range points {
		if p.power < reliablePower {
			return p, above
		}
		above = p
	}
	return below, above
}

// settle sets Needed. A test's statistic grows with the root of the size, so the normal score of power is nearly a line in that.
func (o *Outlook) settle(below, above point) {
	if o.Needed, o.Largest = above.samples, max(below.samples, above.samples); below.samples == 0 || above.samples == 0 {
		return
	}
	score := func(power float64) float64 { return dist.NormalQuantile(min(max(power, 0.01), 0.99)) } // the runs resolve no more
	along := (score(reliablePower) - score(below.power)) / (score(above.power) - score(below.power))
	root := (1-along)*math.Sqrt(float64(below.samples)) + along*math.Sqrt(float64(above.samples))
	size := root * root
	step := math.Pow(10, max(math.Floor(math.Log10(size))-1, 0)) // two digits are more than a pilot can tell
	o.Needed = min(int(step*math.Ceil(size/step)), above.samples)
}

// Count words a size, as in "40 samples a group".
func (o *Outlook) Count(size int) string { return fmt.Sprint(size, " ", o.Units()) }

// Units words what a size counts, as in "samples a group".
func (o *Outlook) Units() string {
	if o.Grouped {
		return o.Unit + "s a group"
	}
	return o.Unit + "s in all"
}

// Sentence answers the question: how many samples does the next study need? noun is what to call a feature.
func (o *Outlook) Sentence(noun string) string {
	aim := fmt.Sprintf("to find a %g-fold change in a common %s four times in five", o.Fold, noun)
	if o.Depth > 0 {
		aim += fmt.Sprintf(", at %.0f reads a sample", o.Depth)
	}
	switch {
	case o.Largest == 0:
		return fmt.Sprintf("No %s is common enough to tell.", noun)
	case o.Needed == 0:
		return fmt.Sprintf("It would take more than %s %s.", o.Count(o.Largest), aim)
	}
	return fmt.Sprintf("It takes about %s %s.", o.Count(o.Needed), aim)
}
