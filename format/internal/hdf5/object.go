package hdf5

// Header message types (IV.A.2).
const (
	msgDataspace    = 0x01
	msgLinkInfo     = 0x02
	msgDatatype     = 0x03
	msgFillValue    = 0x05
	msgLink         = 0x06
	msgLayout       = 0x08
	msgFilters      = 0x0b
	msgAttribute    = 0x0c
	msgContinuation = 0x10
	msgSymbolTable  = 0x11
)

type message struct {
	kind   uint64
	shared bool // the body only points to a message stored elsewhere
	body   *cursor
}

// messages reads an object header of either version, with its continuations (IV.A.1).
func (f *File) messages(address uint64) []message {
	c := f.at(address)
	modern := len(c.rest) > 0 && c.rest[0] != 1
	kindSize, afterFlags := 2, uint64(3)
	var blocks []*cursor
	if modern {
		c.expect("OHDR\x02")
		flags := c.uint(1)
		kindSize, afterFlags = 1, flags>>2&1*2 // creation order
		c.skip(flags>>5&1*16 + flags>>4&1*4)   // times, attribute limits
		blocks = append(blocks, c.section(c.uint(1<<(flags&3))))
	} else {
		c.skip(8)
		size := c.uint(4)
		c.skip(4)
		blocks = append(blocks, c.section(size))
	}
	var messages []message
	seen := visited{}
	for k := 0; k < len(blocks); k++ {
		for block := blocks[k]; len(block.rest) >= kindSize+3+int(afterFlags) && f.spend(1, 128); {
			kind, size, flags := block.uint(kindSize), block.uint(2), block.uint(1)
			block.skip(afterFlags)
			body := block.section(size)
			if kind != msgContinuation {
				messages = append(messages, message{kind, flags&2 != 0, body})
			} else if next := body.address(); f.enter(seen, next) {
				more := f.at(next).section(body.length())
				if modern {
					more.expect("OCHK")
					more = more.section(uint64(len(more.rest)) - 4) // less the checksum
				}
				blocks = append(blocks, more)
			}
		}
	}
	return messages
}

// B-tree node types (III.A.1).
const (
	groupTree = 0
	chunkTree = 1
)

// walkTree visits the leaves' children of a version 1 B-tree, each with the key before it.
func (f *File) walkTree(root, kind, keySize uint64, visit func(key *cursor, child uint64)) {
	seen := visited{}
	for nodes := []uint64{root}; len(nodes) > 0 && f.enter(seen, nodes[0]); nodes = nodes[1:] {
		c := f.at(nodes[0])
		c.expect("TREE")
		if c.uint(1) != kind {
			f.damaged("a B-tree is of the wrong kind")
		}
		level, entries := c.uint(1), c.uint(2)
		c.address() // siblings
		c.address()
		for ; entries > 0 && f.spend(1, 128); entries-- {
			key, child := c.section(keySize), c.address()
			if level > 0 {
				nodes = append(nodes, child)
			} else {
				visit(key, child)
			}
		}
	}
}
