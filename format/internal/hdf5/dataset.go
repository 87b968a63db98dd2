package hdf5

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Datatype classes (IV.A.2.d).
const (
	classInteger  = 0
	classFloat    = 1
	classString   = 3
	classVariable = 9
)

// dataset is an array seen as rows by columns; a vector has one column.
type dataset struct {
	file          *File
	rank          int
	rows, columns uint64
	maxColumns    uint64
	class, bits   uint64
	size          uint64 // of one element
	filters       []uint64
	layout        *cursor
}

func (f *File) dataset(path string) (*dataset, error) {
	address, err := f.find(path)
	if err != nil {
		return nil, err
	}
	d := &dataset{file: f}
	for _, m := range f.messages(address) {
		if m.shared && (m.kind == msgDataspace || m.kind == msgDatatype || m.kind == msgFilters) {
			f.unsupported("shared header messages")
		}
		switch m.kind {
		case msgDataspace:
			d.readShape(m.body)
		case msgDatatype:
			d.class, d.bits, d.size = m.body.uint(1)&15, m.body.uint(3), m.body.uint(4)
		case msgFilters:
			d.readFilters(m.body)
		case msgLayout:
			d.layout = m.body
		}
	}
	if d.layout == nil || d.size == 0 {
		f.damaged("%s is not a dataset", path)
	}
	// No decoded element is smaller than the 16 bytes of a string's header.
	f.spend(d.rows*d.columns, max(d.size, 16))
	return d, f.err
}

// readShape reads a dataspace message (IV.A.2.b).
func (d *dataset) readShape(c *cursor) {
	version, rank, flags, kind := c.uint(1), c.uint(1), c.uint(1), c.uint(1)
	if version == 1 {
		c.skip(4)
	}
	if rank > 2 {
		d.file.unsupported("an array of %d dimensions", rank)
		return
	}
	d.rank = int(rank)
	d.rows, d.columns = d.pair(c.length, 1)
	d.maxColumns = d.columns
	if flags&1 != 0 {
		_, d.maxColumns = d.pair(c.length, 1)
	}
	if version > 1 && kind == 2 { // the null dataspace
		d.rows = 0
	}
	if d.rows > math.MaxInt32 || d.columns > math.MaxInt32 {
		d.file.damaged("an array claims %d by %d elements", d.rows, d.columns)
	}
}

// pair reads one field for each dimension, and gives absent for those the array lacks.
func (d *dataset) pair(field func() uint64, absent uint64) (row, column uint64) {
	values := [2]uint64{absent, absent}
	for k := range d.rank {
		values[k] = field()
	}
	return values[0], values[1]
}

// Floats reads the array of numbers at path, row by row.
func (f *File) Floats(path string) ([]float64, error) {
	return numbers(f, path, func(v float64) float64 { return v })
}

// Indices reads an array of whole numbers from 0 to 2^31-1.
func (f *File) Indices(path string) ([]int32, error) {
	return numbers(f, path, func(v float64) int32 {
		if (v < 0 || v > math.MaxInt32 || v != math.Trunc(v)) && f.err == nil {
			f.damaged("%s holds %v, which is no index", path, v)
		}
		return int32(v)
	})
}

func numbers[T any](f *File, path string, convert func(float64) T) ([]T, error) {
	d, err := f.dataset(path)
	if err != nil || d.rows*d.columns == 0 {
		return nil, err
	}
	if !d.holdsNumbers() {
		return nil, fmt.Errorf("%s does not hold numbers", path)
	}
	values := make([]T, d.rows*d.columns)
	d.each(func(index uint64, element []byte) { values[index] = convert(d.number(element)) })
	return values, f.err
}

func (d *dataset) holdsNumbers() bool {
	return d.class == classInteger && d.size <= 8 || d.class == classFloat && (d.size == 4 || d.size == 8)
}

func (d *dataset) number(element []byte) float64 {
	var word [8]byte
	copy(word[:], element)
	if bigEndian := d.bits&1 != 0; bigEndian {
		slices.Reverse(word[:d.size])
	}
	v := binary.LittleEndian.Uint64(word[:])
	switch signed := d.bits&8 != 0; {
	case d.class == classFloat && d.size == 8:
		return math.Float64frombits(v)
	case d.class == classFloat:
		return float64(math.Float32frombits(uint32(v)))
	case signed:
		shift := 64 - 8*d.size
		return float64(int64(v<<shift) >> shift)
	}
	return float64(v)
}

// Strings reads the array at path as text, row by row, and gives its number of
// columns. Numbers are spelled out, since some writers store numeric IDs so.
func (f *File) Strings(path string) (values []string, columns int, err error) {
	d, err := f.dataset(path)
	if err != nil || d.rows*d.columns == 0 {
		return nil, 0, err
	}
	var text func(element []byte) []byte
	switch {
	case d.class == classString:
		text = func(element []byte) []byte { return element }
	case d.class == classVariable && d.bits&15 == 1:
		text = f.heapString
	case d.holdsNumbers():
		text = func(element []byte) []byte { return strconv.AppendFloat(nil, d.number(element), 'f', -1, 64) }
	default:
		return nil, 0, fmt.Errorf("%s does not hold text", path)
	}
	values = make([]string, d.rows*d.columns)
	d.each(func(index uint64, element []byte) {
		value, _, _ := bytes.Cut(text(element), []byte{0})
		values[index] = string(value)
	})
	return values, int(d.columns), f.err
}

// heapString follows a variable-length element into the global heap (III.E).
func (f *File) heapString(element []byte) []byte {
	c := cursor{f, element}
	size, address, index := c.uint(4), c.address(), c.uint(4)
	if size == 0 || !f.spend(1, size) {
		return nil
	}
	if f.heaps[address] == nil {
		f.heaps[address] = f.collection(address)
	}
	return (&cursor{f, f.heaps[address][index]}).bytes(size)
}

func (f *File) collection(address uint64) map[uint64][]byte {
	c := f.at(address)
	c.expect("GCOL")
	c.skip(4)
	c = f.at(address).section(c.length())
	const headerSize = 16 // of the collection and of each object, once padded
	c.skip(headerSize)
	objects := map[uint64][]byte{}
	for len(c.rest) >= headerSize && f.spend(1, 32) {
		header := c.section(headerSize)
		index := header.uint(2)
		if index == 0 { // the free space
			break
		}
		header.skip(6)
		size := header.length()
		objects[index] = c.bytes(size)
		c.skip(min(padding(size), uint64(len(c.rest))))
	}
	return objects
}
