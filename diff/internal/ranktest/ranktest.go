// Package ranktest holds the two-sided rank tests, with the choices that R 4.2's
// wilcox.test and kruskal.test make by default. Data that are all tied give p = 1.
package ranktest

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/dist"
)

// exactBelow is the sample size from which the normal approximation takes over.
const exactBelow = 50

// RankSum is the Wilcoxon-Mann-Whitney test of two samples of fixed sizes. It is
// exact for small samples without ties, and otherwise normal with corrections for
// ties and continuity. The returned function is safe for concurrent use.
func RankSum(m, n int) func(x, y []float64) float64 {
	null := sync.OnceValue(func() []float64 { return rankSumWays(m, n) })
	return func(x, y []float64) float64 {
		ranks, ties := midRanks(slices.Concat(x, y))
		statistic := floats.Sum(ranks[:m]) - float64(m*(m+1)/2)
		if ties == 0 && max(m, n) < exactBelow {
			return doubledTail(null(), int(statistic))
		}
		pairs, total := float64(m)*float64(n), float64(m+n)
		return normalTails(statistic-pairs/2, pairs/12*(total+1-ties/(total*(total-1))))
	}
}

// SignedRank is Wilcoxon's test that the differences of n pairs centre on zero.
// Zeros are left out. It is exact for a small sample without ties or zeros. The
// returned function is safe for concurrent use.
func SignedRank(n int) func(x, y []float64) float64 {
	null := sync.OnceValue(func() []float64 { return signedRankWays(n) })
	return func(x, y []float64) float64 {
		signed := slices.DeleteFunc(floats.SubTo(make([]float64, n), x, y), func(d float64) bool { return d == 0 })
		sizes := make([]float64, len(signed))
		for k, d := range signed {
			sizes[k] = math.Abs(d)
		}
		ranks, ties := midRanks(sizes)
		statistic := 0.0
		for k, d := range signed {
			if d > 0 {
				statistic += ranks[k]
			}
		}
		if ties == 0 && len(signed) == n && n < exactBelow {
			return doubledTail(null(), int(statistic))
		}
		used := float64(len(signed))
		return normalTails(statistic-used*(used+1)/4, used*(used+1)*(2*used+1)/24-ties/48)
	}
}

// KruskalWallis tests two or more non-empty samples, by the chi-squared
// approximation with a correction for ties.
func KruskalWallis(groups [][]float64) float64 {
	ranks, ties := midRanks(slices.Concat(groups...))
	n := float64(len(ranks))
	variance := (n*n*n - n - ties) / (12 * (n - 1))
	if !(variance > 0) {
		return 1
	}
	between := 0.0
	for _, group := range groups {
		size := float64(len(group))
		gap := floats.Sum(ranks[:len(group)])/size - (n+1)/2
		between += size * gap * gap
		ranks = ranks[len(group):]
	}
	return dist.ChiSquared{DF: float64(len(groups) - 1)}.Survival(between / variance)
}

// midRanks ranks values from 1, giving tied ones their mean rank. It also returns
// the sum of t³ - t over the runs of t tied values, and reorders values.
func midRanks(values []float64) (ranks []float64, ties float64) {
	order := make([]int, len(values))
	floats.Argsort(values, order)
	ranks = make([]float64, len(values))
	for from, to := 0, 0; from < len(values); from = to {
		for to < len(values) && values[to] == values[from] {
			to++
		}
		for _, k := range order[from:to] {
			ranks[k] = float64(from+to+1) / 2
		}
		t := float64(to - from)
		ties += t*t*t - t
	}
	return ranks, ties
}

func normalTails(deviation, variance float64) float64 {
	if !(variance > 0) {
		return 1
	}
	return 2 * dist.NormalSurvival(max(math.Abs(deviation)-0.5, 0)/math.Sqrt(variance))
}

// doubledTail is the p-value of a statistic whose symmetric null distribution is
// given as the number of ways to reach each value.
func doubledTail(ways []float64, statistic int) float64 {
	nearer := min(statistic, len(ways)-1-statistic)
	return min(2*floats.Sum(ways[:nearer+1])/floats.Sum(ways), 1)
}

// rankSumWays counts the orderings of m and n values in which u pairs have the
// first sample's value above the second's, for each u. The largest value is either
// the first sample's, and above all of the second's, or the second's.
func rankSumWays(m, n int) []float64 {
	ways := make([][]float64, m+1) // by the first sample's size, as the second grows
	for i := range ways {
		ways[i] = make([]float64, i*n+1)
		ways[i][0] = 1
	}
	for j := 1; j <= n; j++ {
		for i := 1; i <= m; i++ {
			floats.Add(ways[i][j:i*j+1], ways[i-1][:(i-1)*j+1])
		}
	}
	return ways[m]
}

// signedRankWays counts the subsets of 1 to n that have each sum.
func signedRankWays(n int) []float64 {
	ways := make([]float64, n*(n+1)/2+1)
	ways[0] = 1
	for rank := 1; rank <= n; rank++ {
		for sum := len(ways) - 1; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	return ways
}
