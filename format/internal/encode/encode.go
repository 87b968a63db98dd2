// Package encode writes a table as delimited text, JSON or a workbook.
package encode

import (
	"context"
	"io"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/parallel"
)

// Text is made a round of pieces at a time, which bounds its memory to a few megabytes.
const (
	cellsPerPiece  = 2048
	piecesPerRound = 32
	usualCellBytes = 10
)

// Rows writes the text of rows 0 to n-1, which have about width cells each. Workers
// make one round of it while the last is written. Each gets its function from newWorker.
func Rows(ctx context.Context, w io.Writer, n, width, threads int, newWorker func() (appendRow func(dst []byte, row int) []byte)) error {
	height := max(cellsPerPiece/max(width, 1), 1)
	var ready, next [piecesPerRound][]byte
	var unwritten int
	var writeErr error
	writeReady := func() {
		for k := 0; k < unwritten && writeErr == nil; k++ {
			_, writeErr = w.Write(ready[k])
		}
	}
	for first := 0; first < n && writeErr == nil; first += piecesPerRound * height {
		pieces := min((n-first-1)/height+1, piecesPerRound)
		var err error
		parallel.Beside(threads, func() {
			err = parallel.For(ctx, pieces, threads, func() func(int) {
				appendRow := newWorker()
				return func(k int) {
					text := slices.Grow(next[k][:0], usualCellBytes*cellsPerPiece)
					for row := first + k*height; row < min(first+(k+1)*height, n); row++ {
						text = appendRow(text, row)
					}
					next[k] = text
				}
			})
		}, writeReady)
		if err != nil {
			return err
		}
		ready, next, unwritten = next, ready, pieces
	}
	writeReady()
	return writeErr
}
