package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// The scores. The first two are the posterior mean of 1 - exp(-c·λ), where λ is the
// feature's true abundance in an observation relative to its expectation: the
// chance of seeing the feature in a fresh sample that expects c reads of it. They
// are bounded, so no count can dominate, and by the tower rule their expectation is
// the same at every depth. The log score is for small studies, in which only a very
// large change can be found and a bounded score would not see how large it is.
const (
	abundanceScore = iota
	presenceScore
	logScore
	scoreCount
)

// probeDepths returns c for each bounded score. The abundance score is nearly linear, as
// the model's own score is, up to the root mean square of λ. The presence score
// has an expectation of one half, and so splits observations as evenly as it can.
func probeDepths(phi float64) [logScore]float64 {
	// Beyond 2^30 the presence score is already the indicator of a non-zero count.
	return [logScore]float64{1 / math.Sqrt(1+phi), math.Expm1(math.Ln2*min(phi, 30)) / phi}
}

// scores is what a question needs to know of one feature. Values are in units of
// log fold change, so that variances can be compared across features.
type scores struct {
	values  [scoreCount][]float64 // by unit, with padding beyond their length
	squares [scoreCount]float64
	// outside is each score's variance in the groups that are not compared. Where they have
	// fewer reads it is smaller by the factor coverage, and tells that much less.
	outside  [scoreCount]float64
	coverage float64
	// Where depth follows the real labels, their variance is imbalance times
	// the sum of what rearranged labels have and what is unseen.
	imbalance float64
	unseen    [scoreCount]float64
	counting  float64 // the variance that Poisson sampling alone would give
	abundance float64
	class     int
}

// scorer is a worker's workspace for one question.
type scorer struct {
	*question
	fit                           *fit
	kept                          []float64 // see question.evenDepths
	uneven                        bool      // some of kept is below 1
	thinned                       []float64 // the means times kept
	conditional                   []float64
	response                      float64   // of the joined score to a log fold change
	sizes                         []float64 // without padding
	floor                         float64   // of the log score
	score, scratch, slope, solved []float64
}

func (q *question) newScorer(sizes []float64) *scorer {
	n := len(q.tested)
	s := &scorer{
		question: q, fit: newFit(q.null, sizes), sizes: sizes[:len(q.null.axes[0])],
		thinned:     make([]float64, n),
		conditional: make([]float64, n), score: make([]float64, n), scratch: make([]float64, n), slope: make([]float64, n),
		solved: make([]float64, vec.Padded(len(q.null.axes))),
	}
	s.kept, s.uneven = q.evenDepths(sizes)
	s.floor = 1 / slices.Sorted(slices.Values(s.sizes))[len(s.sizes)/4] / floats.Min(s.kept[:len(s.sizes)])
	return s
}

func (q *question) newScores() (s scores) {
	for k := range scoresUsed(q.df - 1) {
		s.values[k] = make([]float64, len(q.x), vec.Padded(len(q.x)))
	}
	return s
}

// run fits the null model to y and fills dst.
func (s *scorer) run(y *feature, dst *scores) {
	s.fit.run(y, vagueDispersion)
	dst.abundance, dst.class = y.abundance(), prevalenceClass(y.present)
	copy(s.thinned, s.fit.mean)
	if s.uneven {
		floats.Mul(s.thinned, s.kept)
	}
	dst.counting = s.noise / vec.Dot(s.emphasis, s.thinned)
	if s.subjects == nil {
		s.fit.weigh(s.thinned)
		dst.imbalance = s.imbalance()
	} else {
		s.setConditionalScore(y.counts)
		dst.imbalance = s.conditionalImbalance()
	}
	for k, c := range probeDepths(s.fit.phi) {
		scale := s.setBoundedScore(y.counts, c)
		if s.uneven {
			dst.unseen[k] = s.unseenVariance(y.counts, c, scale)
		}
		if s.subjects == nil {
			s.removeNuisance()
		} else {
			s.joinConditionalScore()
		}
		s.store(k, dst)
	}
	if scoresUsed(s.df-1) > logScore {
		s.setLogScore(y.counts)
		if s.subjects == nil {
			s.removeNuisance()
		}
		s.store(logScore, dst)
		dst.unseen[logScore] = dst.unseen[abundanceScore]
	}
}

// store reduces the current score to units.
func (s *scorer) store(k int, dst *scores) {
	dst.squares[k] = s.reduce(dst.values[k], s.score)
	if s.borrowedDF == 0 {
		return
	}
	var squares, weight float64
	for _, o := range s.outside {
		squares += s.score[o] * s.score[o]
		weight += s.fit.weight[o] / float64(len(s.outside))
	}
	relative := weight / vec.Dot(s.emphasis, s.fit.weight)
	dst.outside[k], dst.coverage = squares/s.outsideDF/max(relative, 1), min(relative, 1)
}

// setBoundedScore computes one score for each observation. Given count y and mean m, λ is gamma
// with shape k + y and rate k + m, where k = 1/phi, so E exp(-c·λ) = z^(k+y) with z = 1/(1 + c/(k+m)).
// Averaged over every way to keep each read with probability p, z^y becomes (1 - p + p·z)^y.
func (s *scorer) setBoundedScore(counts []float64, c float64) (scale float64) {
	k, n := 1/s.fit.phi, len(s.thinned)
	score, perRead, slope, kept, counts := s.score[:n], s.scratch[:n], s.slope[:n], s.kept[:n], counts[:n]
	for j, m := range s.thinned {
		ratio, missed := c/(k+m), c/(k+m+c)
		score[j], perRead[j] = ratio, -kept[j]*missed
		slope[j] = s.emphasis[j] * (k + kept[j]*counts[j]) * missed * m / (k + m)
	}
	vec.Log1p(score, score)
	if s.uneven {
		vec.Log1p(perRead, perRead)
	} else {
		floats.ScaleTo(perRead, -1, score)
	}
	for j, y := range counts {
		score[j] = y*perRead[j] - k*score[j]
	}
	vec.Exp(score, score)
	// The score's response to a change in log abundance sets its scale.
	expected, scale := math.Exp(-k*math.Log1p(c/k)), 1/max(vec.Dot(slope, score), 1e-12)
	for j, unseen := range score {
		score[j] = (expected - unseen) * scale
	}
	return scale
}

// relativeFloor, as a share of the mean, stops a zero from counting as more than a hundredfold fall.
const relativeFloor = 0.01

// setLogScore is the log of abundance over expected abundance, each plus a floor. The floor is
// one read at the depth of a shallow observation, so a zero counts the same at every depth. It grows
// with a gap in depth between the sides, since the logarithm of a few reads runs low.
func (s *scorer) setLogScore(counts []float64) {
	f := s.fit
	var response float64
	for j, size := range s.sizes {
		expected := f.mean[j] / size
		floor := s.floor + relativeFloor*expected
		s.score[j] = (counts[j]/size + floor) / (expected + floor)
		response += s.emphasis[j] * expected / (expected + floor)
	}
	score := s.score[:len(s.sizes)]
	vec.Log(score, score)
	floats.Scale(1/max(response, 1e-12), score)
	s.null.axes[:1].remove(score)
}

// removeNuisance takes out of the score what an error in the null fit's coefficients would have put in.
func (s *scorer) removeNuisance() {
	f := s.fit
	f.matrix.Project(s.solved, s.score)
	f.gram.solve(s.solved)
	f.matrix.Combine(s.scratch, s.solved)
	for j, w := range f.weight {
		s.score[j] -= w * s.scratch[j]
	}
}
