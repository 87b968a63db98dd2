package vec

// SumMin returns the sum of min(x[i], y[i]), where none is NaN. The order of
// addition depends only on the length.
func SumMin(x, y []float64) float64 {
	y = y[:len(x):len(y)]
	if accelerated {
		return sumMinAVX2(x, y)
	}
	sum := 0.0
	for i, v := range x {
		sum += min(v, y[i])
	}
	return sum
}

// Tile is as many numbers as a kernel can keep in its registers.
type Tile [32]float64

// Band is a row of a sparse matrix, with weights in Count columns from First on. Count is positive.
type Band struct{ Row, First, Count int32 }

// AddBands adds to sums the product of a sparse matrix and table. The weights are those of each band in turn.
func AddBands(sums, table []Tile, bands []Band, weights []float64) {
	if accelerated && len(bands) > 0 {
		used := 0
		for _, b := range bands {
			_, _, _ = &sums[b.Row], &table[b.First], &table[b.First+b.Count-1]
			used += max(int(b.Count), 1)
		}
		_ = weights[used-1]
		addBandsAVX2(&sums[0][0], &table[0][0], &weights[0], &bands[0].Row, len(bands))
		return
	}
	for _, b := range bands {
		sum := &sums[b.Row]
		for k, weight := range weights[:b.Count] {
			for i, x := range &table[int(b.First)+k] {
				sum[i] += weight * x
			}
		}
		weights = weights[b.Count:]
	}
}
