package study

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// storedRows are the rows of a table that a Scratch keeps.
type storedRows struct {
	file   *rowFile
	places []place      // one per feature
	whole  func() []Row // reads all into memory, once
}

// place is where a row lies in its chunk, and how many values it has.
type place struct{ chunk, from, to, cells uint32 }

func newStoredRows(file *rowFile, places []place) *storedRows {
	s := &storedRows{file: file, places: places}
	s.whole = sync.OnceValue(func() []Row { return s.read(places, new(page)) })
	return s
}

// store writes rows as one chunk, and appends their places. Each value is its distance from the last
// sample, with a bit that says whether a whole number or all eight bytes follow. Most counts so take two bytes.
func (f *rowFile) store(places []place, rows []Row) []place {
	first, data := len(places), make([]byte, 0, 3*countCells(rows))
	for _, row := range rows {
		from, last := len(data), int32(0)
		for k, j := range row.Samples {
			if gap, x := uint64(j-last)<<1, row.Values[k]; x > 0 && x < MaxValue && x == float64(int64(x)) {
				data = binary.AppendUvarint(binary.AppendUvarint(data, gap), uint64(x))
			} else {
				data = binary.LittleEndian.AppendUint64(binary.AppendUvarint(data, gap|1), math.Float64bits(x))
			}
			last = j
		}
		places = append(places, place{from: uint32(from), to: uint32(len(data)), cells: uint32(len(row.Samples))})
	}
	number := f.add(data)
	for i := first; i < len(places); i++ {
		places[i].chunk = number
	}
	return places
}

func countCells(rows []Row) (cells int) {
	for _, row := range rows {
		cells += len(row.Samples)
	}
	return cells
}

// unpack fills a row of the right length from what store wrote.
func unpack(row Row, data []byte) {
	at, sample := 0, int32(0)
	next := func() uint64 {
		if b := data[at]; b < 0x80 {
			at++
			return uint64(b)
		}
		number, size := binary.Uvarint(data[at:])
		at += size
		return number
	}
	for k := range row.Samples {
		gap := next()
		sample += int32(gap >> 1)
		if row.Samples[k] = sample; gap&1 == 0 {
			row.Values[k] = float64(int64(next()))
		} else {
			row.Values[k], at = math.Float64frombits(binary.LittleEndian.Uint64(data[at:])), at+8
		}
	}
}

// page is the storage of some rows that were read, which the next ones may use again.
type page struct {
	rows  []Row
	cells Row
	bytes []byte
}

// read returns the rows at the places, with one read of the file for each run of them that shares a chunk.
func (s *storedRows) read(places []place, into *page) []Row {
	cells := 0
	for _, p := range places {
		cells += int(p.cells)
	}
	into.rows = slices.Grow(into.rows[:0], len(places))
	into.cells = Row{slices.Grow(into.cells.Samples[:0], cells), slices.Grow(into.cells.Values[:0], cells)}
	for used := 0; len(places) > 0; {
		first, n := places[0], 1
		for n < len(places) && places[n].chunk == first.chunk && places[n].from >= places[n-1].to {
			n++
		}
		data, sound := s.file.read(first.chunk, first.from, places[n-1].to, &into.bytes)
		for _, p := range places[:n] {
			row := into.cells.part(used, used+int(p.cells))
			if into.rows, used = append(into.rows, row), used+int(p.cells); sound {
				unpack(row, data[p.from-first.from:p.to-first.from])
				continue
			}
			for k := range row.Samples { // a row of the right form lets the caller come to its next look at the context
				row.Samples[k], row.Values[k] = int32(k), 1
			}
		}
		places = places[n:]
	}
	return into.rows
}
