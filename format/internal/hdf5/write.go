package hdf5

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// Every B-tree written here is a single node. Those of groups are wider than the
// library's default, to hold a sample sheet of thousands of columns.
const (
	groupLeafK    = 32
	groupNodeK    = 32
	maxMembers    = 2 * groupLeafK * 2 * groupNodeK
	chunkNodeK    = 32
	minChunkBytes = 1 << 18
)

// Writer builds a file in HDF5's oldest format, which every library reads.
// Objects are added from the leaves up, and Finish names the root.
type Writer struct {
	ctx  context.Context
	data buffer
	err  error
}

// Object is a dataset or group that has been written.
type Object struct{ address uint64 }

// Array is the content of a dataset or attribute.
type Array struct {
	datatype buffer
	size     int   // of one element
	shape    []int // empty for a scalar
	encode   func(dst buffer, from, to int) buffer
}

const superblockSize = 96

// NewWriter starts an empty file. Compression stops when ctx ends.
func NewWriter(ctx context.Context) *Writer {
	return &Writer{ctx: ctx, data: make(buffer, superblockSize)}
}

// Floats is a vector of 64-bit floats.
func Floats(values []float64) Array {
	// Little-endian IEEE 754: the sign at bit 63, 11 bits of exponent at 52, bias 1023.
	datatype := buffer{0x10 | classFloat, 0x20, 63, 0}.u32(8).u16(0).u16(64).add(52, 11, 0, 52).u32(1023)
	return vector(datatype, 8, values, func(b buffer, v float64) buffer { return b.u64(math.Float64bits(v)) })
}

// Integers is a vector of 32-bit integers.
func Integers(values ...int32) Array {
	datatype := buffer{0x10 | classInteger, 8, 0, 0}.u32(4).u16(0).u16(32)
	return vector(datatype, 4, values, func(b buffer, v int32) buffer { return b.u32(int(v)) })
}

// Strings is a vector of UTF-8 strings of variable length. Their text goes into
// the global heap (III.E) at once.
func (w *Writer) Strings(values ...string) Array {
	const maxObjects, minCollection = math.MaxUint16, 4096
	type reference struct {
		size, index int
		collection  uint64
	}
	references := make([]reference, 0, len(values))
	for part := range slices.Chunk(values, maxObjects) {
		var objects buffer
		for k, value := range part {
			references = append(references, reference{len(value), k + 1, uint64(len(w.data))})
			objects = objects.u16(k + 1).zeros(6).u64(uint64(len(value))).text(value).pad()
		}
		free := max(minCollection-16-len(objects), 16)
		objects = objects.zeros(8).u64(uint64(free)).zeros(free - 16)
		w.put(buffer("GCOL").u32(1).u64(uint64(16 + len(objects))).add(objects...))
	}
	character := buffer{0x10 | classInteger, 0, 0, 0}.u32(1).u16(0).u16(8)
	datatype := buffer{0x10 | classVariable, 1, 1, 0}.u32(16).add(character...)
	return vector(datatype, 16, references, func(b buffer, r reference) buffer {
		return b.u32(r.size).u64(r.collection).u32(r.index)
	})
}

func vector[T any](datatype buffer, size int, values []T, encode func(buffer, T) buffer) Array {
	return Array{datatype, size, []int{len(values)}, func(dst buffer, from, to int) buffer {
		for _, v := range values[from:to] {
			dst = encode(dst, v)
		}
		return dst
	}}
}

// Shaped gives the same elements another shape: none for a scalar, or rows and columns.
func (a Array) Shaped(shape ...int) Array {
	a.shape = shape
	return a
}

func (a Array) count() int {
	count := 1
	for _, n := range a.shape {
		count *= n
	}
	return count
}

func (a Array) dataspace() buffer {
	b := buffer{1, byte(len(a.shape))}.zeros(6)
	for _, n := range a.shape {
		b = b.u64(uint64(n))
	}
	return b
}

// Dataset writes an array of one or two dimensions, compressed.
func (w *Writer) Dataset(a Array) Object {
	messages := []buffer{
		headerMessage(msgDataspace, a.dataspace()),
		headerMessage(msgDatatype, a.datatype),
		headerMessage(msgFillValue, buffer{2, 2, 2, 0}), // allocated late, no fill value
	}
	if a.count() == 0 {
		return w.object(append(messages, headerMessage(msgLayout, buffer{3, layoutContiguous}.u64(undefined).u64(0))))
	}
	rows := a.shape[0]
	width := a.count() / rows
	height := min(rows, max(minChunkBytes/(width*a.size), (rows-1)/(2*chunkNodeK)+1))
	layout := buffer{3, layoutChunked, byte(len(a.shape) + 1)}.u64(w.chunks(a, height, width)).u32(height)
	if len(a.shape) == 2 {
		layout = layout.u32(width)
	}
	deflate := buffer{1, 1}.zeros(6).u16(filterDeflate).u16(0).u16(1).u16(1).u32(4).zeros(4)
	return w.object(append(messages, headerMessage(msgFilters, deflate), headerMessage(msgLayout, layout.u32(a.size))))
}

// chunks writes the array in bands of whole rows, and returns their B-tree.
func (w *Writer) chunks(a Array, height, width int) uint64 {
	key := func(b buffer, size, row int) buffer {
		return b.u32(size).u32(0).u64(uint64(row)).zeros(8 * len(a.shape))
	}
	var entries, raw buffer
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	count := 0
	for ; count*height < a.shape[0] && w.ctx.Err() == nil; count++ {
		raw = a.encode(raw[:0], count*height*width, min((count+1)*height*width, a.count()))
		raw = raw.zeros(height*width*a.size - len(raw))
		packed.Reset()
		z.Reset(&packed)
		_, _ = z.Write(raw) // a bytes.Buffer cannot fail
		_ = z.Close()
		entries = key(entries, packed.Len(), count*height).u64(w.put(packed.Bytes()))
	}
	return w.treeNode(chunkTree, count, key(entries, 0, count*height), chunkNodeK, len(key(nil, 0, 0)))
}

// treeNode writes a B-tree of one node, with room for the 2k children that readers expect.
func (w *Writer) treeNode(kind byte, count int, entries buffer, k, keySize int) uint64 {
	entries = entries.zeros(2*k*(keySize+8) + keySize - len(entries))
	return w.put(buffer("TREE").add(kind, 0).u16(count).u64(undefined).u64(undefined).add(entries...))
}

// Group writes a group of at most 4,096 members.
func (w *Writer) Group(members map[string]Object, attributes map[string]Array) Object {
	if len(members) > maxMembers {
		w.err = fmt.Errorf("an HDF5 group of %d members is over the limit of %d", len(members), maxMembers)
		return Object{}
	}
	names := make(buffer, 8) // the empty name, which is the tree's first key
	entries, leaves := buffer{}.u64(0), 0
	for part := range slices.Chunk(slices.Sorted(maps.Keys(members)), 2*groupLeafK) {
		leaf := buffer("SNOD").u16(1).u16(len(part))
		var last uint64
		for _, name := range part {
			last = uint64(len(names))
			names = names.text(name).add(0).pad()
			leaf = leaf.u64(last).u64(members[name].address).zeros(24)
		}
		entries = entries.u64(w.put(leaf.zeros(40 * (2*groupLeafK - len(part))))).u64(last)
		leaves++
	}
	const noFreeBlock = 1
	heap := w.put(buffer("HEAP").zeros(4).u64(uint64(len(names))).u64(noFreeBlock).u64(w.put(names)))
	tree := w.treeNode(groupTree, leaves, entries, groupNodeK, 8)
	messages := []buffer{headerMessage(msgSymbolTable, buffer{}.u64(tree).u64(heap))}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		a := attributes[name]
		body := buffer{1, 0}.u16(len(name) + 1).u16(len(a.datatype)).u16(len(a.dataspace())).
			text(name).add(0).pad().add(a.datatype...).pad().add(a.dataspace()...)
		messages = append(messages, headerMessage(msgAttribute, a.encode(body, 0, a.count())))
	}
	return w.object(messages)
}

// Finish returns the file whose root is the given group.
func (w *Writer) Finish(root Object) ([]byte, error) {
	copy(w.data, buffer(Signature).zeros(5).add(8, 8, 0).u16(groupLeafK).u16(groupNodeK).u32(0).
		u64(0).u64(undefined).u64(uint64(len(w.data))).u64(undefined).u64(0).u64(root.address))
	if w.err != nil {
		return nil, w.err
	}
	return w.data, w.ctx.Err()
}

func headerMessage(kind int, body buffer) buffer {
	body = slices.Clone(body).pad()
	return buffer{}.u16(kind).u16(len(body)).zeros(4).add(body...)
}

func (w *Writer) object(messages []buffer) Object {
	body := slices.Concat(messages...)
	return Object{w.put(buffer{1, 0}.u16(len(messages)).u32(1).u32(len(body)).zeros(4).add(body...))}
}

func (w *Writer) put(b buffer) (address uint64) {
	address = uint64(len(w.data))
	w.data = w.data.add(b...).pad()
	return address
}

// buffer appends little-endian fields.
type buffer []byte

func (b buffer) add(bytes ...byte) buffer { return append(b, bytes...) }
func (b buffer) text(s string) buffer     { return append(b, s...) }
func (b buffer) zeros(n int) buffer       { return append(b, make([]byte, n)...) }
func (b buffer) pad() buffer              { return b.zeros(int(padding(uint64(len(b))))) }
func (b buffer) u16(v int) buffer         { return binary.LittleEndian.AppendUint16(b, uint16(v)) }
func (b buffer) u32(v int) buffer         { return binary.LittleEndian.AppendUint32(b, uint32(v)) }
func (b buffer) u64(v uint64) buffer      { return binary.LittleEndian.AppendUint64(b, v) }
