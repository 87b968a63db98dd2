package hdf5

import (
	"bytes"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// Layout classes (IV.A.2.i).
const (
	layoutCompact    = 0
	layoutContiguous = 1
	layoutChunked    = 2
)

// Filters (IV.A.2.l).
const (
	filterDeflate    = 1
	filterShuffle    = 2
	filterFletcher32 = 3
)

// each visits every element once, in any order, with its row-major index.
func (d *dataset) each(visit func(index uint64, element []byte)) {
	c, f := d.layout, d.file
	version := c.uint(1)
	if version < 3 || version > 5 {
		f.unsupported("data layout version %d", version)
		return
	}
	switch class := c.uint(1); class {
	case layoutCompact:
		c.skip(2)
	case layoutContiguous:
		c = f.at(c.address())
	case layoutChunked:
		d.eachInChunks(version, visit)
		return
	default:
		f.unsupported("data layout class %d", class)
	}
	for index := uint64(0); index < d.rows*d.columns && f.err == nil; index++ {
		visit(index, c.bytes(d.size))
	}
}

// chunk is where one rectangle of an array is stored.
type chunk struct {
	row, column    uint64
	address, size  uint64
	skippedFilters uint64 // a bit for each
}

// grid is how an array is cut into chunks.
type grid struct {
	*dataset
	height, width uint64
}

func (g grid) chunkBytes() uint64 { return g.height * g.width * g.size }

func (d *dataset) eachInChunks(version uint64, visit func(index uint64, element []byte)) {
	c, f := d.layout, d.file
	var flags, tree uint64
	fieldSize := 4
	if version == 3 {
		c.skip(1)
		tree = c.address()
	} else {
		flags = c.uint(1)
		c.skip(1)
		fieldSize = int(c.uint(1))
	}
	g := grid{dataset: d}
	g.height, g.width = d.pair(func() uint64 { return c.uint(fieldSize) }, 1)
	c.uint(fieldSize) // the element's size again
	if min(g.height, g.width) == 0 || max(g.height, g.width) > math.MaxInt32 {
		f.damaged("a chunk claims %d by %d elements", g.height, g.width)
		return
	}
	var filled uint64
	seen := visited{}
	read := func(k chunk) {
		if k.row >= d.rows || k.column >= d.columns || !f.spend(g.height*g.width, d.size) {
			return
		}
		if k.row%g.height != 0 || k.column%g.width != 0 || seen[k.row<<32|k.column] {
			f.damaged("its chunks overlap")
		}
		seen[k.row<<32|k.column] = true
		data := g.decode(k)
		for i := uint64(0); i < min(g.height, d.rows-k.row) && f.err == nil; i++ {
			for j := range min(g.width, d.columns-k.column) {
				visit((k.row+i)*d.columns+k.column+j, data[(i*g.width+j)*d.size:][:d.size])
				filled++
			}
		}
	}
	if version == 3 {
		f.walkTree(tree, chunkTree, uint64(16+8*d.rank), func(key *cursor, child uint64) {
			k := chunk{address: child, size: key.uint(4), skippedFilters: key.uint(4)}
			k.row, k.column = d.pair(func() uint64 { return key.uint(8) }, 0)
			read(k)
		})
	} else {
		g.indexedChunks(flags, read)
	}
	if filled != d.rows*d.columns {
		f.damaged("part of an array is missing")
	}
}

// indexedChunks reads the chunk indexes that HDF5 1.10 added for arrays of fixed size (VII).
func (g grid) indexedChunks(flags uint64, read func(chunk)) {
	c, f := g.layout, g.file
	across := max((g.maxColumns+g.width-1)/g.width, 1)
	nth := func(n, address uint64) chunk {
		return chunk{row: n / across * g.height, column: n % across * g.width, address: address, size: g.chunkBytes()}
	}
	switch index := c.uint(1); {
	case flags&1 != 0:
		f.unsupported("unfiltered edge chunks")
	case index == 1: // a single chunk
		k := nth(0, 0)
		if flags&2 != 0 {
			k.size, k.skippedFilters = c.length(), c.uint(4)
		}
		k.address = c.address()
		read(k)
	case index == 2: // chunks one after another
		first := c.address()
		for n := uint64(0); n/across*g.height < g.rows && f.spend(1, 128); n++ {
			read(nth(n, first+n*g.chunkBytes()))
		}
	case index == 3:
		c.skip(1)
		f.fixedArray(c.address(), func(n uint64, entry *cursor) {
			k := nth(n, entry.address())
			if len(entry.rest) > 4 {
				k.size, k.skippedFilters = entry.uint(len(entry.rest)-4), entry.uint(4)
			}
			read(k)
		})
	default:
		f.unsupported("a new-style resizable array")
	}
}

// fixedArray visits the entries of a fixed array (VII.C).
func (f *File) fixedArray(address uint64, visit func(n uint64, entry *cursor)) {
	const checksum = 4
	header := f.at(address)
	header.expect("FAHD")
	header.skip(2)
	entrySize, perPage, entries := header.uint(1), uint64(1)<<(header.uint(1)&63), header.length()
	c := f.at(header.address())
	c.expect("FADB")
	c.skip(2)
	c.address()
	paged := entries > perPage
	if paged {
		c.skip((entries-1)/perPage/8 + 1) // a bit for each page
	}
	for n := uint64(0); n < entries && f.spend(1, 128); n++ {
		if paged && n%perPage == 0 {
			c.skip(checksum)
		}
		visit(n, c.section(entrySize))
	}
}

func (d *dataset) readFilters(c *cursor) {
	version, count := c.uint(1), c.uint(1)
	if version == 1 {
		c.skip(6)
	}
	for range count {
		id := c.uint(2)
		if id < filterDeflate || id > filterFletcher32 || slices.Contains(d.filters, id) {
			d.file.unsupported("compression filter %d", id)
			return
		}
		var nameSize uint64
		if version == 1 {
			nameSize = c.uint(2)
		}
		c.skip(2)
		values := c.uint(2)
		if version == 1 {
			values += values & 1
		}
		c.skip(nameSize + 4*values)
		d.filters = append(d.filters, id)
	}
}

// decode undoes a chunk's filters, last first.
func (g grid) decode(k chunk) []byte {
	f := g.file
	data := f.at(k.address).bytes(k.size)
	f.spend(1, k.size+1024) // and the cost of starting to inflate
	for n, filter := range slices.Backward(g.filters) {
		if k.skippedFilters>>n&1 != 0 || f.err != nil {
			continue
		}
		var err error
		switch filter {
		case filterDeflate:
			data, err = inflate(data, g.chunkBytes()+4) // a checksum may be inside
		case filterShuffle:
			data = unshuffle(data, int(g.size))
		case filterFletcher32:
			end := max(len(data)-4, 0)
			if fletcher32(data[:end]) != littleEndian(data[end:]) {
				f.damaged("a chunk's checksum is wrong")
			}
			data = data[:end]
		}
		if err != nil {
			f.damaged("%w", err)
		}
	}
	if uint64(len(data)) != g.chunkBytes() {
		f.damaged("a chunk is of the wrong size")
	}
	return data
}

// inflate stops soon after limit bytes.
func inflate(data []byte, limit uint64) ([]byte, error) {
	z, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(z, int64(limit)+1))
}

func unshuffle(data []byte, size int) []byte {
	out := slices.Clone(data)
	count := len(data) / size
	for k := range count * size {
		out[k%count*size+k/count] = data[k]
	}
	return out
}

// fletcher32 sums big-endian 16-bit words in one's complement.
func fletcher32(data []byte) uint64 {
	var low, high uint64
	for word := range slices.Chunk(data, 2) {
		low += uint64(word[0]) << 8
		if len(word) == 2 {
			low += uint64(word[1])
		}
		low = low&0xffff + low>>16
		high += low
		high = high&0xffff + high>>16
	}
	return high<<16 | low
}
