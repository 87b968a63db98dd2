package vec

import (
	"math/rand/v2"
	"testing"
)

// Small whole numbers add up exactly, in any order.

func TestSumMin(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		var x, y []float64
		for want := 0.0; len(x) < 70; want += min(x[len(x)-1], y[len(x)-1]) {
			if got := SumMin(x, y); got != want {
				t.Fatalf("%d elements: %v, want %v", len(x), got, want)
			}
			x, y = append(x, float64(rng.IntN(99)-9)), append(y, float64(rng.IntN(99)-9))
		}
	})
}

func TestAddBands(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		table, sums := make([]Tile, 5), make([]Tile, 3)
		for k := range table {
			for i := range table[k] {
				table[k][i] = float64(100*k + i)
			}
		}
		AddBands(sums, table, nil, nil)
		AddBands(sums, table, []Band{{2, 1, 3}, {0, 4, 1}, {2, 0, 1}}, []float64{1, 2, 3, 4, 5})
		for i := range sums[0] {
			if x := float64(i); sums[0][i] != 1600+4*x || sums[1][i] != 0 || sums[2][i] != 1400+11*x {
				t.Fatalf("column %d: %v, %v, %v", i, sums[0][i], sums[1][i], sums[2][i])
			}
		}
	})
}

func BenchmarkOverlaps(b *testing.B) {
	x, table, sums, bands := make([]float64, 1024), make([]Tile, 16), make([]Tile, 256), make([]Band, 256)
	for k := range bands {
		bands[k] = Band{int32(k), int32(k % 12), 4}
	}
	defer func(was bool) { accelerated = was }(accelerated)
	for _, path := range []string{"best", "plain"} {
		b.Run("SumMin/"+path, func(b *testing.B) {
			for b.Loop() {
				SumMin(x, x)
			}
		})
		b.Run("AddBands/"+path, func(b *testing.B) {
			for b.Loop() {
				AddBands(sums, table, bands, x)
			}
		})
		accelerated = false
	}
}
