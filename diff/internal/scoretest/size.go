package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// A group's level is the share P of its samples that have the feature, times those samples' average amount. The
// average is taken on cube roots, which make a gamma law nearly normal (Wilson and Hilferty 1931), so that no single sample
// sets it. With R the mean root of all the group's samples, the level is R³/P². So a log fold change is three times
// the coefficient of one regression less twice that of another. Doubling every amount, or P, doubles a level.

// A side with no read is given half of one, as in Firth's (1993) estimate. It is put down as a tenth of a
// sample with five reads, shared among the side's empty samples, and so hardly moves a side that has a real one.
const traceSamples, traceReads = 0.1, 5

// amounts turns reads into what a baseline compares.
type amounts struct {
	roots []float64 // the root amount of one kept read in each sample, less the baseline's trend along the model's columns
	reads []float64 // the reads that a unit amount gives each sample
	shift float64   // that trend's coefficient of the tested column. Taken apart, a load moves every feature by exactly as much.
}

func (q *question) newAmounts(sizes, depths []float64) amounts {
	rest := logRatios(sizes, depths)
	a := amounts{roots: q.long(), reads: q.long(), shift: vec.Dot(q.tested[0], rest)}
	q.null.Axes.Remove(rest)
	q.tested.Remove(rest)
	for j, kept := range q.newOffsets(depths, depths).kept {
		a.reads[j] = kept * depths[j] * math.Exp(rest[j])
		a.roots[j] = 1 / math.Cbrt(a.reads[j])
	}
	return a
}

// sizing is what the fold changes of all features share.
type sizing struct {
	full      *gampois.Regression // the null model, and then the tested column
	column    []float64           // that one
	kept      []float64           // the share of reads that evens out depth, on which presence depends
	side      []float64           // each sample's weight in its side of the tested column
	inflation []float64           // of a subject's squared residual, for the degrees of freedom that the fit took from it
}

func (u *units) newSizing(depths []float64) *sizing {
	x := u.tested[0]
	s := &sizing{full: gampois.NewBlocked(append(slices.Clone(u.null.Axes), x), u.null.Blocks), column: x, kept: u.newOffsets(depths, depths).kept, side: u.long()}
	half := floats.Norm(x, 1) / 2
	for j, v := range x {
		s.side[j] = math.Abs(v)/half + vanishing/float64(len(x))
	}
	for _, members := range u.groups() {
		leverage := 0.0
		for _, j := range members {
			leverage += x[j]*x[j] + u.question.nuisance.Leverage(j)
		}
		// A leverage near 1 leaves no residual to inflate, and the test's variance stands in.
		s.inflation = append(s.inflation, 1/max(1-leverage, 0.1))
	}
	return s
}

// sizer is one worker's workspace for fold changes. Its vectors are by point.
type sizer struct {
	*units
	sizing
	on             *points
	presence, root *glm
	counting       *gampois.Solver

	seen, roots, y, pulled, work []float64
	bySample                     []float64 // with subjects
	fitted                       bool      // root has a fit of this feature
}

func (u *units) newSizer(on *points, shared *sizing) *sizer {
	full := on.regression(shared.full)
	z := &sizer{
		units: u, sizing: sizing{full, on.mean(shared.column), on.mean(shared.kept), on.mean(shared.side), shared.inflation},
		on: on, presence: u.newGLM(on, full), root: u.newGLM(on, full), counting: full.NewSolver(),
		seen: on.vector(), roots: on.vector(), y: on.vector(), pulled: on.vector(), work: on.vector(),
	}
	if u.subjects == nil {
		z.inflation = on.total(z.inflation)
	} else {
		z.bySample = u.long()
	}
	return z
}

// load fits how many samples have the feature, which no baseline changes.
func (z *sizer) load(counts []float64, found []int32) {
	if z.prevalence {
		z.setOdds(counts)
	} else {
		z.setRoots(counts, found)
	}
	z.presence.fit(z.seen)
	z.presence.influence(z.pulled, z.seen, 0, z.presence.ones)
	z.fitted = false
}

func (z *sizer) setRoots(counts []float64, found []int32) {
	traceRoot := math.Cbrt(traceReads)
	floats.ScaleTo(z.roots, traceRoot, floats.ScaleTo(z.seen, traceSamples, z.side))
	for _, j := range found {
		y, p := counts[j], z.kept[j]
		if p == 1 {
			z.seen[j], z.roots[j] = 1, cubeRoot(y)
			continue
		}
		// The chance that any read is kept, and then the mean root of their number, to second order.
		seen := -math.Expm1(y * math.Log1p(-p))
		mean := y * p / seen
		root := math.Cbrt(mean) * (1 - ((1-p+y*p)/mean-1)/9)
		z.seen[j], z.roots[j] = seen+(1-seen)*z.seen[j], seen*root+(1-seen)*z.roots[j]
	}
}

// smallRoots spares most counts a cube root, which costs as much as all else that is done with them.
var smallRoots = func() (roots [1024]float64) {
	for y := range roots {
		roots[y] = math.Cbrt(float64(y))
	}
	return roots
}()

func cubeRoot(count float64) float64 {
	if count < float64(len(smallRoots)) {
		return smallRoots[int(count)]
	}
	return vec.ExpOf(vec.LogOf(count) / 3)
}

// setOdds adds Haldane's half a sample to each cell of the two by two table, if one is empty.
func (z *sizer) setOdds(counts []float64) {
	var cells [4]float64
	for j, x := range z.column {
		z.seen[j] = 1 - math.Pow(1-z.kept[j], counts[j])
		first := 1 + int(math.Copysign(1, x))
		cells[first], cells[first+1] = cells[first]+z.seen[j]*math.Abs(x), cells[first+1]+(1-z.seen[j])*math.Abs(x)
	}
	added := vanishing
	if typical := 1 / floats.Norm(z.column, 1); slices.Min(cells[:]) < vanishing*typical {
		added = 0.5
	}
	for j, side := range z.side {
		z.seen[j] = (z.seen[j] + added*side) / (1 + 2*added*side)
	}
}

// measured is a coefficient of the tested column, the part of it that presence explains, and its variance.
type measured struct{ change, presence, variance float64 }

func (z *sizer) measure(a amounts) measured {
	presence := z.presence.coefficient
	if math.Abs(presence) < linalg.RankTolerance { // groups that have the feature equally often would show rounding, which differs between processors
		presence = 0
	}
	if z.prevalence {
		return measured{presence, presence, max(z.sandwich(z.pulled), z.presence.LastVariance())}
	}
	if vec.ProductAtLeast(padded(z.y), padded(z.roots), padded(a.roots), 0); z.fitted {
		z.root.refit(z.y)
	} else {
		z.root.fit(z.y)
	}
	z.fitted = true
	z.root.influence(z.work, z.y, -2./3, z.pulled)
	variance := 9 * z.sandwich(z.work)
	// No level is known better than the Poisson error of the reads that it stands for.
	averages, reads := padded(floats.DivTo(z.y, z.root.mean, z.presence.mean)), padded(z.work)
	vec.ProductAtLeast(reads, padded(z.root.mean), padded(a.reads), 0)
	vec.ProductAtLeast(averages, averages, averages, 0)
	vec.ProductAtLeast(reads, reads, averages, 0)
	// On samples, Σx²/reads bounds that error, and spares most features the factoring of a wide model.
	if z.on.likes != nil || vec.Dot(floats.DivTo(z.y, z.column, z.work), z.column) > variance {
		z.counting.Weigh(reads)
		variance = max(variance, z.counting.LastVariance())
	}
	return measured{3*z.root.coefficient - 2*presence - a.shift, presence, variance}
}

// sandwich sums the squared influence of each subject, or independent sample (MacKinnon and White 1985).
func (z *sizer) sandwich(influence []float64) (variance float64) {
	if z.subjects == nil {
		vec.ProductAtLeast(padded(z.y), padded(influence), padded(influence), 0)
		return vec.Dot(z.y, z.inflation)
	}
	influence = z.on.spread(z.bySample, influence)
	for i, members := range z.subjects {
		sum := vec.SumAt(influence, members)
		variance += z.inflation[i] * sum * sum
	}
	return variance
}
