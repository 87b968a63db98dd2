package scoretest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	sizeRounds = 2 // of fitting the features; a third moves sizes by about a hundredth
	sizeSteps  = 6 // of updating the sizes in each round
	// sizePrior is the shape of a gamma prior centred on the library size. It
	// weighs as one read, and matters only for a sample with next to none.
	sizePrior = 1
)

// librarySizes sums depths by observation, scaled to a geometric mean of 1 and padded.
func (f *frame) librarySizes(depths []float64) []float64 {
	library := make([]float64, f.size())
	for j, depth := range depths {
		library[f.ofSample[j]] += depth
	}
	centerSizes(library)
	return padded(library)
}

// fitSizes estimates each observation's effective depth by maximum likelihood, jointly
// with the reference features' fits and without the tested term. A feature counts for
// 1/phi at most, and never for more than the median feature, so a dominant taxon cannot
// set a sample's scale as it sets its library size. Zeros need no special care.
func fitSizes(ctx context.Context, p *panel, library []float64, threads int) ([]float64, error) {
	null, n := newRegression(p.frame.nuisance(), tracePenalty), p.frame.size()
	sizes := slices.Clone(library)

	// Stored by observation, each of which is then solved on its own.
	features := p.reference
	counts, rates, phi := make([]float64, n*features), make([]float64, n*features), make([]float64, features)
	for range sizeRounds {
		err := p.each(ctx, p.reference, sizes, threads, func() func(int, *feature) {
			fit := newFit(null, sizes)
			return func(i int, y *feature) {
				fit.run(y, vagueDispersion)
				phi[i] = fit.phi
				for o := range n {
					counts[o*features+i], rates[o*features+i] = y.counts[o], fit.mean[o]/sizes[o]
				}
			}
		})
		if err != nil {
			return nil, err
		}
		least := vec.Median(slices.Clone(phi))
		for i := range phi {
			phi[i] = max(phi[i], least)
		}
		err = parallel.For(ctx, n, threads, func() func(int) {
			return func(o int) {
				sizes[o] = solveSize(counts[o*features:][:features], rates[o*features:][:features], phi, sizes[o], library[o])
			}
		})
		if err != nil {
			return nil, err
		}
		centerSizes(sizes[:n])
	}
	return sizes, nil
}

func solveSize(counts, rates, phi []float64, size, library float64) float64 {
	for range sizeSteps {
		seen, expected := float64(sizePrior), sizePrior/library
		for i, rate := range rates {
			w := 1 / (1 + phi[i]*rate*size)
			seen += w * counts[i]
			expected += w * rate
		}
		size = seen / expected
	}
	return size
}

// centerSizes scales sizes to a geometric mean of 1.
func centerSizes(sizes []float64) {
	sum := 0.0
	for _, size := range sizes {
		sum += math.Log(size)
	}
	floats.Scale(math.Exp(-sum/float64(len(sizes))), sizes)
}

// shiftPriorVariance says that the typical feature's share of the reads is not
// expected to differ much more than threefold between groups.
const shiftPriorVariance = 1

// typicalChange is the log fold change about which features gather, drawn towards
// zero as far as they are few or disagree. Communities with nothing in common
// are so compared by their proportions. It reorders and overwrites its arguments.
func typicalChange(changes, variances []float64) (change, typicalVariance float64) {
	if len(changes) == 0 {
		return 0, 0
	}
	l := newLocation(len(changes))
	copy(l.estimates, changes)
	copy(l.variances, variances)
	typicalVariance = vec.Median(variances)
	center := l.center(vec.Median(changes), typicalVariance)
	for i, value := range changes {
		changes[i] = (value - center) * (value - center)
	}
	// The median of a squared normal value is 0.455 of its variance, and the
	// variance of a median is π/2 times that of a mean.
	uncertainty := math.Pi / 2 * max(vec.Median(changes)/0.455, typicalVariance) / float64(len(changes))
	return center * shiftPriorVariance / (shiftPriorVariance + uncertainty), typicalVariance
}

// shiftSizes moves a log fold change along a column into the sizes.
func shiftSizes(sizes, column []float64, change float64) {
	center := floats.Sum(column) / float64(len(column))
	for o, x := range column {
		sizes[o] *= math.Exp(change * (x - center))
	}
}

// logRatios returns log(a/b) for the first n elements.
func logRatios(a, b []float64, n int) []float64 {
	ratios := make([]float64, n)
	for o := range ratios {
		ratios[o] = math.Log(a[o] / b[o])
	}
	return ratios
}

// chanceGap is the part of a gap between two estimates of the typical change that is put down
// to chance: nearly all of a small one, and none beyond two of a feature's standard errors.
func chanceGap(gap, typicalVariance float64) float64 {
	if typicalVariance == 0 {
		return 0
	}
	inside := max(1-gap*gap/(4*typicalVariance), 0)
	return gap * inside * inside
}
