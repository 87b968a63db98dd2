// Package hdf5 reads and writes the part of HDF5 that BIOM tables use: groups,
// and arrays of numbers or strings in one or two dimensions. It follows the
// HDF5 File Format Specification, version 3.0, whose section numbers it cites.
package hdf5

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// Signature starts every HDF5 file.
const Signature = "\x89HDF\r\n\x1a\n"

// undefined is the address of something that was never stored.
const undefined = math.MaxUint64

// ErrNotFound says that a path names nothing in the file.
var ErrNotFound = errors.New("not in the HDF5 file")

// File is an HDF5 file held in memory. After its first error every method
// returns that error, so the decoders need not check each field they read.
type File struct {
	ctx        context.Context
	data       []byte
	offsetSize int
	lengthSize int
	root       uint64
	budget     uint64
	heaps      map[uint64]map[uint64][]byte // global heap collections, by address and then index
	err        error
}

// Open reads the superblock (II.A). All later reading together may decode at
// most budget bytes, which bounds the time and memory that any file can cost.
func Open(ctx context.Context, data []byte, budget uint64) (*File, error) {
	f := &File{ctx: ctx, data: data, budget: budget, heaps: map[uint64]map[uint64][]byte{}}
	c := f.at(0)
	c.expect(Signature)
	version := c.uint(1)
	switch version {
	case 0, 1:
		c.skip(4)
		f.offsetSize, f.lengthSize = int(c.uint(1)), int(c.uint(1))
		c.skip(9 + 4*version)
	case 2, 3:
		f.offsetSize, f.lengthSize = int(c.uint(1)), int(c.uint(1))
		c.skip(1)
	default:
		f.unsupported("superblock version %d", version)
	}
	if f.offsetSize < 2 || f.offsetSize > 8 || f.lengthSize < 2 || f.lengthSize > 8 {
		f.damaged("the superblock is not valid")
		return nil, f.err
	}
	c.address() // base address
	c.address() // free space, or the superblock's extension
	if end := c.address(); end > uint64(len(data)) && f.err == nil {
		return nil, fmt.Errorf("the HDF5 file is cut short, at %d of %d bytes; copy or download it again", len(data), end)
	}
	if version < 2 {
		c.address() // driver information
		c.address() // the root group's name
	}
	f.root = c.address()
	return f, f.err
}

func (f *File) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *File) damaged(format string, args ...any) {
	f.fail(fmt.Errorf("the HDF5 file is damaged: "+format, args...))
}

func (f *File) unsupported(format string, args ...any) {
	f.fail(fmt.Errorf("the HDF5 file uses "+format+", which cannot be read; write it again with `biom convert --to-hdf5`", args...))
}

// spend takes count items of the given size from the budget, and reports
// whether reading may go on.
func (f *File) spend(count, size uint64) bool {
	f.fail(f.ctx.Err())
	if size > 0 && count > f.budget/size {
		f.fail(errors.New("the HDF5 file expands to far more than a table of its size could hold"))
	}
	if f.err != nil {
		return false
	}
	f.budget -= count * size
	return true
}

// visited holds the addresses that a walk has been to, so that it cannot loop.
type visited map[uint64]bool

func (f *File) enter(seen visited, address uint64) bool {
	if seen[address] {
		f.damaged("the structure at byte %d refers to itself", address)
	}
	seen[address] = true
	return f.err == nil
}

// cursor reads little-endian fields. Past its end it fails the file and gives zeros.
type cursor struct {
	file *File
	rest []byte
}

func (f *File) at(address uint64) *cursor {
	c := &cursor{f, f.data}
	c.skip(address)
	return c
}

func (c *cursor) bytes(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.file.damaged("it points past the end of its data")
		c.rest = nil
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) skip(n uint64) { c.bytes(n) }

func (c *cursor) section(n uint64) *cursor { return &cursor{c.file, c.bytes(n)} }

func (c *cursor) uint(size int) uint64 { return littleEndian(c.bytes(uint64(size))) }

func (c *cursor) length() uint64 { return c.uint(c.file.lengthSize) }

func (c *cursor) address() uint64 {
	address := c.uint(c.file.offsetSize)
	if address == undefined>>(64-8*c.file.offsetSize) {
		return undefined
	}
	return address
}

func (c *cursor) expect(signature string) {
	if string(c.bytes(uint64(len(signature)))) != signature {
		c.file.damaged("a %q block is missing", signature)
	}
}

func littleEndian(b []byte) uint64 {
	var v uint64
	for i := len(b) - 1; i >= 0; i-- {
		v = v<<8 | uint64(b[i])
	}
	return v
}

func padding(n uint64) uint64 { return -n & 7 }
