package scoretest

import "math"

// presenceDiscount shrinks the presence score's statistic. At the level where
// hits are called this leaves it about a quarter of the error rate: abundance is
// the main question, and a real change in presence is large on this score.
const presenceDiscount = 0.9

// Moderation turns a feature's scores into a moderated t statistic.
type Moderation struct {
	Prior VariancePrior
	DF    float64 // the residual's
	// Floor is the variance of the baseline's own error, which no feature can be more precise than.
	Floor      float64
	BorrowedDF float64 // from groups that are not compared
}

// moderated is a feature's scores with the prior's sums of squares beside them.
type moderated struct {
	scores
	prior [scoreCount]float64
}

// negligibleVariance, as a share of the Poisson variance, keeps the logarithm
// of a variance finite where replicates agree exactly.
const negligibleVariance = 1e-3

func fitModeration(q *question, panel []moderated) Moderation {
	df := q.df - 1
	abundance, variances := make([]float64, len(panel)), make([]float64, len(panel))
	for i, s := range panel {
		projection := q.project(s.values[abundanceScore])
		abundance[i] = s.abundance
		variances[i] = max((s.squares[abundanceScore]-projection*projection)/df, negligibleVariance*s.counting)
	}
	return Moderation{Prior: fitVariancePrior(abundance, variances, df), DF: df, BorrowedDF: q.borrowedDF}
}

// totalDF is the degrees of freedom of the t distribution that the statistic resembles.
func (m *Moderation) totalDF() float64 { return m.DF + m.BorrowedDF + m.Prior.DF }

// setPrior never expects less variance than counting alone gives. The presence
// score is nearly binary, so a small residual is no news beyond the split itself:
// its prior is at least its own variance under the null hypothesis.
func (m *Moderation) setPrior(s *moderated) {
	expected := max(m.Prior.scale(s.abundance), s.counting)
	for k := range s.prior {
		s.prior[k] = m.Prior.DF*expected + m.BorrowedDF*(s.outside[k]+(1-s.coverage)*expected)
	}
	s.prior[presenceScore] = max(s.prior[presenceScore], (m.Prior.DF+m.BorrowedDF)*s.squares[presenceScore]/(m.DF+1))
}

// fewResiduals is where a study stops being small: beyond 24 degrees of freedom
// a feature's own variance is known to within 30%, and rearrangements run to millions.
const fewResiduals = 24

// fewness falls smoothly from 1 to 0 as a study grows. It fades out what only
// small studies need, so that no result jumps when a sample is added.
func fewness(residualDF float64) float64 {
	return max(1-residualDF*residualDF/(fewResiduals*fewResiduals), 0)
}

func (m *Moderation) fewness() float64 { return fewness(m.DF) }

// used is the number of scores that take part.
func (m *Moderation) used() int { return scoresUsed(m.DF) }

func scoresUsed(residualDF float64) int {
	if fewness(residualDF) > 0 {
		return scoreCount
	}
	return logScore
}

// variance is the moderated variance of score k's projection on a column.
func (m *Moderation) variance(s *moderated, k int, projection float64) float64 {
	residual := s.squares[k] - projection*projection
	if residual < 0 {
		residual = 0
	}
	return (s.prior[k]+residual)/m.totalDF() + m.Floor
}

// statistic is the largest of the scores' t statistics, with its sign. extra is added to their variances.
func (m *Moderation) statistic(s *moderated, projections, extra *[scoreCount]float64, b *Baseline) float64 {
	var square, change float64
	discounts := [scoreCount]float64{1, presenceDiscount, m.fewness()}
	for k, discount := range discounts[:m.used()] {
		u := projections[k]
		d := discount * (u - b.Shift[k])
		if next := d * d / (m.variance(s, k, u) + extra[k]); next > square {
			square, change = next, d
		}
	}
	return math.Copysign(math.Sqrt(square/b.Scale), change)
}
