package report

import (
	"encoding/binary"
	"html/template"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/wastenot-bio/wastenot/study"
)

// values holds the first features' values in every sample, in blocks that the page unpacks when
// it needs them. Each is a varint: the count itself if Step is 0, and otherwise 0 for zero and
// k for the feature's least value times exp((k-1)·Step).
type values struct {
	Features int     `json:"features"`
	PerBlock int     `json:"perBlock"`
	Step     float64 `json:"step"`

	rows    []study.Row
	samples int
}

const (
	blockCells = 200_000
	// Up to roomyCells are kept exactly, or finely for proportions, and features that are no hits fill them.
	// More hits are rounded to within 5%, which no figure shows; at about 6 bits each, maxCells then take 20 MB.
	roomyCells, maxCells = 4_000_000, 20_000_000
	fineStep, coarseStep = 0.002, 0.1
)

// valuesOf takes the rows of so many features in the samples of counts. The first are hits.
func valuesOf(counts *study.Counts, features, hits int, row func(k int) study.Row) values {
	n := len(counts.Samples())
	v := values{Features: min(features, max(hits, roomyCells/n), maxCells/n), PerBlock: max(1, blockCells/n), samples: n}
	if v.Features*n > roomyCells {
		v.Step = coarseStep
	} else if counts.Kind() == study.Proportions {
		v.Step = fineStep
	}
	for k := range v.Features {
		v.rows = append(v.rows, row(k))
	}
	return v
}

// Blocks returns the packed blocks.
func (v values) Blocks() (blocks []template.HTML, err error) {
	dense := make([]float64, v.samples)
	for rows := range slices.Chunk(v.rows, v.PerBlock) {
		var codes []byte
		for _, row := range rows {
			if row.Dense(dense); v.Step > 0 && len(row.Values) > 0 {
				least := slices.Min(row.Values)
				for _, j := range row.Samples {
					dense[j] = 1 + math.Round((math.Log(dense[j])-math.Log(least))/v.Step)
				}
			}
			for _, code := range dense {
				codes = binary.AppendUvarint(codes, uint64(code))
			}
		}
		block, err := pack(codes, gzip.HuffmanOnly) // noise has no repeats to look for
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}
