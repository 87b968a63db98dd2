package reagent

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// A leak says which wells a blank's residents came from: by library, how much one
// read there adds to a feature's share of those residents.
type leak []float64

func (l leak) share(row study.Row) (share float64) {
	for k, j := range row.Samples {
		share += l[j] * row.Values[k]
	}
	return share
}

// traceLeaks fits each blank's residents with a mixture of the samples' residents, by EM.
func (p *plate) traceLeaks(d *parts) (leaks []leak) {
	const steps = 20 // enough for the few wells that matter to stand out
	for _, blank := range p.blanks {
		var rows []study.Row
		var reads []float64
		for i, row := range p.Rows {
			if y := (1 - d.chance[i]) * countIn(row, blank); y > 0 && p.features[i].reads > 0 {
				rows, reads = append(rows, row), append(reads, y)
			}
		}
		l, brought := make(leak, len(p.depths)), slices.Repeat([]float64{1}, len(p.depths))
		for step := 0; ; step++ {
			all := meanAt(brought, p.samples) * float64(len(p.samples))
			for _, j := range p.samples {
				l[j] = brought[j] / all / (p.depths[j] - d.reagent[j] + halfRead)
			}
			if step == steps || len(rows) == 0 {
				break
			}
			clear(brought)
			for r, row := range rows {
				share := max(l.share(row), math.SmallestNonzeroFloat64)
				for k, j := range row.Samples {
					brought[j] += reads[r] * (l[j] * row.Values[k] / share)
				}
			}
		}
		leaks = append(leaks, l)
	}
	return leaks
}
