package exact

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mathext"

	"github.com/wastenot-bio/wastenot/dist"
)

func logUniform(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}

// randomSplit draws a null hypothesis and totals that may or may not follow it.
func randomSplit(rng *rand.Rand, largest float64) (s Split, a, b float64) {
	mean := logUniform(rng, 0.5, largest)
	s.A = dist.NegativeBinomial{Mu: mean, Phi: logUniform(rng, 1e-9, 50)}
	s.B = dist.NegativeBinomial{Mu: mean * logUniform(rng, 0.1, 10), Phi: logUniform(rng, 1e-3, 50)}
	switch rng.IntN(4) {
	case 0:
		s.B = s.A
	case 1:
		s.A.Phi = 0
	case 2:
		s.B.Phi = s.A.Phi * s.A.Mu / s.B.Mu
	}
	total := math.Ceil(s.A.Mu + s.B.Mu)
	a = math.Round(total * rng.Float64())
	if rng.IntN(2) == 0 {
		a = min(s.A.Rand(rng), total)
	}
	return s, a, total - a
}

// everyTerm computes both tests from their definitions.
func everyTerm(s Split, a, b float64) (doubled, noLikelier float64) {
	logs := make([]float64, int(a+b)+1)
	for k := range logs {
		logs[k] = s.A.LogProb(float64(k)) + s.B.LogProb(a+b-float64(k))
	}
	whole := floats.LogSumExp(logs)
	tail := logs[int(a):]
	if a/s.A.Mu < b/s.B.Mu {
		tail = logs[:int(a)+1]
	}
	for _, l := range logs {
		if l <= logs[int(a)]+tieTolerance {
			noLikelier += math.Exp(l - whole)
		}
	}
	return min(2*math.Exp(floats.LogSumExp(tail)-whole), 1), noLikelier
}

func agree(got, want, tolerance float64) bool {
	return scalar.EqualWithinRel(got, want, tolerance) || max(got, want) < 1e-300
}

func TestSplitEqualsTheSumOfEveryTerm(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		s, a, b := randomSplit(rng, 3e4)
		doubled, noLikelier := everyTerm(s, a, b)
		if got := s.DoubledTail(a, b); !agree(got, doubled, 1e-8) {
			t.Errorf("%+v, %v against %v: DoubledTail = %v, want %v", s, a, b, got, doubled)
		}
		if got := s.NoLikelier(a, b); !agree(got, noLikelier, 1e-8) {
			t.Errorf("%+v, %v against %v: NoLikelier = %v, want %v", s, a, b, got, noLikelier)
		}
	}
}

// With huge counts and a common scale, the first group's share is beta distributed.
func TestHugeSplitsReachTheBetaLimit(t *testing.T) {
	for _, total := range []float64{1e13, MaxTotal} {
		for _, size := range []float64{0.3, 1, 4, 300} {
			s := Split{
				A: dist.NegativeBinomial{Mu: total / 4, Phi: 1 / size},
				B: dist.NegativeBinomial{Mu: 3 * total / 4, Phi: 1 / (3 * size)},
			}
			a := math.Round(total / 8)
			want := min(2*mathext.RegIncBeta(size, 3*size, a/total), 1)
			if got := s.DoubledTail(a, total-a); !agree(got, want, 1e-6) {
				t.Errorf("total %g, size %v: got %v, want %v", total, size, got, want)
			}
		}
	}
}

func TestWorkStaysSmallForAnyTotal(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		s, a, b := randomSplit(rng, MaxTotal/11)
		terms := s.given(a + b)
		logTerm, calls := terms.logTerm, 0
		terms.logTerm = func(a float64) float64 {
			if calls++; calls > 200_000 {
				t.Fatalf("%+v, %v against %v: too many terms", s, a, b)
			}
			return logTerm(a)
		}
		if p := terms.shareNoLikelier(a); !(p >= 0 && p <= 1) {
			t.Errorf("%+v, %v against %v: p = %v", s, a, b, p)
		}
	}
}

func TestHugeFisherReachesTheNormalLimit(t *testing.T) {
	const n, off = 4e12, 2e6 // the first cell's standard deviation is sqrt(n)/2
	if got, want := Fisher(n+off, n-off, n-off, n+off), 2*dist.NormalSurvival(2); !agree(got, want, 1e-5) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkDoubledTail(b *testing.B) {
	group := dist.NegativeBinomial{Mu: 5e9, Phi: 0.1}
	for b.Loop() {
		Split{group, group}.DoubledTail(3e9, 7e9)
	}
}
