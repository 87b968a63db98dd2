package study

import (
	"context"
	"fmt"
	"os"
	"sync"
)

// Scratch lets a large table keep its rows in a temporary file. What goes through the rows by All,
// Pages or Row then needs memory for the features, but none for their values. Results are the same either way.
type Scratch struct {
	folder string
	cells  int64
	fail   context.CancelCauseFunc

	mu    sync.Mutex
	named []*os.File // Windows cannot take the name from a file that is open
}

// NewScratch returns a Scratch for tables of more than so many non-zero values, in a folder for which ""
// means os.TempDir. Use those tables under the returned context. If a file cannot be read back, that
// context ends with the fault as its cause, and whatever was computed is void.
func NewScratch(ctx context.Context, folder string, cells int) (*Scratch, context.Context) {
	ctx, fail := context.WithCancelCause(ctx)
	return &Scratch{folder: folder, cells: int64(cells), fail: fail}, ctx
}

// Close ends the context, and removes any file that is left.
func (s *Scratch) Close() {
	s.fail(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range s.named {
		_, _ = file.Close(), os.Remove(file.Name()) // nothing was to be kept
	}
	s.named = nil
}

// rowFile holds one table's packed rows, in chunks. It has no name, so that no other program can read it, and
// so that the system frees it when the table is collected or the process dies.
type rowFile struct {
	scratch *Scratch
	file    *os.File // nil if none could be made

	mu     sync.Mutex // for adding; nothing is read until all is added
	size   int64
	chunks []chunk
}

// chunk is some rows, end to end.
type chunk struct {
	at   int64  // in the file
	kept []byte // its bytes, if the file had no room for them
}

func (s *Scratch) newFile() *rowFile {
	file, err := os.CreateTemp(s.folder, "wastenot-")
	if err == nil && os.Remove(file.Name()) != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.named = append(s.named, file)
	}
	return &rowFile{scratch: s, file: file}
}

// add takes over data, and returns the number of its chunk. A full disk costs memory, not the result.
func (f *rowFile) add(data []byte) uint32 {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := chunk{at: f.size}
	if _, err := f.file.WriteAt(data, c.at); err != nil {
		c.kept = data
	} else {
		f.size += int64(len(data))
	}
	f.chunks = append(f.chunks, c)
	return uint32(len(f.chunks) - 1)
}

// read returns a part of a chunk, in buffer if it is large enough, and whether that went well.
func (f *rowFile) read(number, from, to uint32, buffer *[]byte) ([]byte, bool) {
	c := f.chunks[number]
	if c.kept != nil {
		return c.kept[from:to], true
	}
	if cap(*buffer) < int(to-from) {
		*buffer = make([]byte, to-from)
	}
	data := (*buffer)[:to-from]
	if len(data) == 0 {
		return data, true
	}
	if _, err := f.file.ReadAt(data, c.at+int64(from)); err != nil {
		f.scratch.fail(fmt.Errorf("the table's temporary file cannot be read back (%w); set TMPDIR to a folder on a sound disk", err))
		return nil, false
	}
	return data, true
}
