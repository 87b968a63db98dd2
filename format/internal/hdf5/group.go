package hdf5

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Members lists the names in the group at path, sorted.
func (f *File) Members(path string) ([]string, error) {
	address, err := f.find(path)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(f.links(address))), f.err
}

func (f *File) find(path string) (uint64, error) {
	address := f.root
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		next, found := f.links(address)[name]
		if f.err != nil {
			return 0, f.err
		}
		if !found {
			return 0, fmt.Errorf("%s is %w", path, ErrNotFound)
		}
		address = next
	}
	return address, nil
}

// links maps the names in a group to object headers, however the group stores them.
func (f *File) links(group uint64) map[string]uint64 {
	links := map[string]uint64{}
	for _, m := range f.messages(group) {
		switch m.kind {
		case msgSymbolTable:
			f.symbolTable(m.body, links)
		case msgLink:
			f.link(m.body, links)
		case msgLinkInfo:
			f.denseLinks(m.body, links)
		}
	}
	return links
}

// symbolTable reads an old-style group (III.B to III.D).
func (f *File) symbolTable(c *cursor, links map[string]uint64) {
	tree, heap := c.address(), f.at(c.address())
	heap.expect("HEAP")
	heap.skip(4)
	size := heap.length()
	heap.length() // free list
	names := f.at(heap.address()).bytes(size)
	f.walkTree(tree, groupTree, uint64(f.lengthSize), func(_ *cursor, child uint64) {
		node := f.at(child)
		node.expect("SNOD")
		node.skip(2)
		for n := node.uint(2); n > 0; n-- {
			text := cursor{f, names}
			text.skip(node.address())
			name, _, _ := bytes.Cut(text.rest, []byte{0})
			if !f.spend(1, 128+uint64(len(name))) {
				return
			}
			links[string(name)] = node.address()
			node.skip(24)
		}
	})
}

// link reads a link message (IV.A.2.g). Soft and external links are not followed.
func (f *File) link(c *cursor, links map[string]uint64) {
	c.skip(1)
	flags := c.uint(1)
	hard := flags&8 == 0 || c.uint(1) == 0
	c.skip(flags>>2&1*8 + flags>>4&1) // creation order, character set
	name := c.bytes(c.uint(1 << (flags & 3)))
	if hard && f.spend(1, 128+uint64(len(name))) {
		links[string(name)] = c.address()
	}
}

// denseLinks reads a new-style group of more than eight members, whose link
// messages lie in a fractal heap that a version 2 B-tree indexes (III.A.2).
func (f *File) denseLinks(info *cursor, links map[string]uint64) {
	info.skip(1)
	info.skip(info.uint(1) & 1 * 8)
	heapAddress := info.address()
	if heapAddress == undefined {
		return
	}
	heap := f.fractalHeap(heapAddress)
	tree := f.at(info.address())
	tree.expect("BTHD")
	tree.skip(6)
	recordSize := tree.uint(2)
	if tree.uint(2) > 0 {
		f.unsupported("a new-style group of very many members")
	}
	tree.skip(2)
	root, records := tree.address(), tree.uint(2)
	if records == 0 {
		return
	}
	leaf := f.at(root)
	leaf.expect("BTLF")
	leaf.skip(2)
	for ; records > 0 && f.err == nil; records-- {
		record := leaf.section(recordSize)
		record.skip(5) // the name's hash, and the kind of heap ID
		f.link(heap.object(record.uint(heap.offsetSize)), links)
	}
}

// fractalHeap is a heap (III.G) small enough to have no nested indirect block.
type fractalHeap struct {
	file                   *File
	offsetSize             int
	width, blockSize, rows uint64
	root                   uint64
}

func (f *File) fractalHeap(address uint64) fractalHeap {
	c := f.at(address)
	c.expect("FRHP")
	c.skip(uint64(10 + 10*f.lengthSize + 2*f.offsetSize))
	h := fractalHeap{file: f, width: c.uint(2), blockSize: c.length()}
	c.length() // largest direct block
	h.offsetSize = int(c.uint(2)+7) / 8
	c.skip(2)
	h.root, h.rows = c.address(), c.uint(2)
	return h
}

func (h fractalHeap) object(offset uint64) *cursor {
	block := h.root
	if h.rows > 0 {
		table := h.file.at(h.root)
		table.expect("FHIB")
		table.skip(uint64(1 + h.file.offsetSize + h.offsetSize))
		// Blocks double in size with each row after the second.
		for k := uint64(0); k < h.rows*h.width && h.file.spend(1, 128); k++ {
			block = table.address()
			size := h.blockSize << (max(k/h.width, 1) - 1)
			if offset < size {
				break
			}
			offset -= size
		}
	}
	h.file.at(block).expect("FHDB")
	return h.file.at(block + offset)
}
