package study

import (
	"sync"
	"sync/atomic"
)

// Gatherer assembles Values from runs of rows, which several goroutines may hand in at once.
type Gatherer struct {
	scratch *Scratch
	cells   atomic.Int64
	file    func() *rowFile
}

// Run is some consecutive rows that a Gatherer has taken.
type Run struct {
	rows   []Row
	places []place // in place of rows
}

// NewGatherer returns a Gatherer that holds all rows in memory if scratch is nil.
func NewGatherer(scratch *Scratch) *Gatherer {
	return &Gatherer{scratch: scratch, file: sync.OnceValue(scratch.newFile)}
}

func (g *Gatherer) isLarge() bool { return g.scratch != nil && g.cells.Load() > g.scratch.cells }

// Take copies the rows.
func (g *Gatherer) Take(rows []Row) Run {
	cells := countCells(rows)
	if g.cells.Add(int64(cells)); g.isLarge() {
		return Run{places: g.file().store(make([]place, 0, len(rows)), rows)}
	}
	store, copies := Row{make([]int32, 0, cells), make([]float64, 0, cells)}, make([]Row, len(rows))
	for i, row := range rows {
		from := len(store.Values)
		store = Row{append(store.Samples, row.Samples...), append(store.Values, row.Values...)}
		copies[i] = store.part(from, len(store.Values))
	}
	return Run{rows: copies}
}

// Values returns the table of the runs, in that order.
func (g *Gatherer) Values(features, samples []string, runs []Run) *Values {
	v := &Values{Features: features, Samples: samples}
	if !g.isLarge() {
		v.Rows = make([]Row, 0, len(features))
		for _, run := range runs {
			v.Rows = append(v.Rows, run.rows...)
		}
		return v
	}
	places := make([]place, 0, len(features))
	for _, run := range runs {
		if places = append(places, run.places...); run.rows != nil {
			places = g.file().store(places, run.rows)
		}
	}
	v.stored = newStoredRows(g.file(), places)
	return v
}
