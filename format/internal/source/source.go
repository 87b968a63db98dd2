// Package source unwraps an input file: it undoes compression, opens QIIME 2
// artifacts and workbooks, and tells by content what is inside.
package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/wastenot-bio/wastenot/format/internal/hdf5"
)

// Limits on what a file may unpack to. A table of 99.9% zeros shrinks about
// 300 times; deflate reaches 1,030 on a run of one byte.
const (
	freeBytes    = 64 << 20
	maxExpansion = 800
	maxWrappers  = 3
	maxHeld      = 4 << 30 // for the formats that are read whole
	maxWindow    = 128 << 20
)

// Limits on the memory that a file's content may take. Real tables take under
// 50 times their compressed size.
const (
	freeMemory    = 128 << 20
	memoryPerByte = 200
)

var errExpands = errors.New("it expands to far more than a real table of its size could hold; if it is one, unpack it first")

// Kind is the kind of content inside all wrappers.
type Kind int

// The kinds of content. A worksheet is handed on as tab-separated Text.
const (
	Text Kind = iota
	JSON
	HDF5
)

// File is the content of an input file.
type File struct {
	io.Reader
	Kind     Kind
	Wrappers []string // outermost first, such as "gzip"
	Artifact string   // the semantic type, if the file is a QIIME 2 artifact
	Sheets   []string // the visible worksheets, if the file is a workbook
	Sheet    string   // the one read
	// TextNumbers says that the workbook has text such as 1.274, which may not mean what that number would.
	TextNumbers bool

	stored  *meter
	spent   int64
	closers []func()
}

// Open unwraps r. If r is a workbook, chooseSheet picks from its visible
// worksheets.
func Open(ctx context.Context, r io.Reader, chooseSheet func(sheets []string) string) (*File, error) {
	f := &File{stored: &meter{ctx: ctx, r: r}}
	f.Reader = f.stored
	if err := f.unwrap(ctx, chooseSheet); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) unwrap(ctx context.Context, chooseSheet func([]string) string) error {
	for range maxWrappers + 1 {
		buffered := bufio.NewReader(f.Reader)
		f.Reader = buffered
		start, err := buffered.Peek(512)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		switch magic := string(start); {
		case strings.HasPrefix(magic, "\x1f\x8b"):
			z, err := gzip.NewReader(buffered)
			if err != nil {
				return damaged("gzip", err)
			}
			f.unpack("gzip", z)
		case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd"), strings.HasPrefix(magic, "\x50\x2a\x4d\x18"):
			z, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
			if err != nil {
				return damaged("zstd", err)
			}
			f.closers = append(f.closers, z.Close)
			f.unpack("zstd", z)
		case strings.HasPrefix(magic, "BZh") && strings.Contains(magic, "1AY&SY"):
			f.unpack("bzip2", bzip2.NewReader(buffered))
		case strings.HasPrefix(magic, "PK\x03\x04"):
			if err := f.openZip(ctx, chooseSheet); err != nil || f.Sheet != "" {
				return err
			}
		default:
			f.Kind, err = kindOf(magic)
			return err
		}
	}
	return fmt.Errorf("it is packed more than %d times over; unpack it first", maxWrappers)
}

func kindOf(start string) (Kind, error) {
	for _, other := range [...]struct{ magic, advice string }{
		{"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password; save it as plain .xlsx"},
		{"\xfd7zXZ", "packed with xz; unpack it first, or use gzip or zstd"},
		{"X\n\x00\x00", "an R object; save the table with write.csv"},
		{"RDX", "an R workspace; save the table with write.csv"},
		{"%%MatrixMarket", "a Matrix Market file, which has no IDs; save the table as TSV or BIOM"},
		{"version https://git-lfs", "a Git LFS pointer; fetch the real file with `git lfs pull`"},
		{"#Compressed Format", "a compressed mothur count table; write it in full with count.seqs(compress=f)"},
		{"<!DOCTYPE", "a web page; download the raw file"},
	} {
		if strings.HasPrefix(strings.TrimSpace(start), other.magic) {
			return Text, errors.New("it is " + other.advice)
		}
	}
	switch {
	case strings.HasPrefix(start, hdf5.Signature):
		return HDF5, nil
	case strings.HasPrefix(strings.TrimLeft(start, "\ufeff \t\r\n"), "{"):
		return JSON, nil
	}
	return Text, nil
}

func (f *File) unpack(wrapper string, r io.Reader) {
	f.Wrappers = append(f.Wrappers, wrapper)
	f.Reader = &meter{ctx: f.stored.ctx, r: r, wrapper: wrapper, packed: f.stored}
}

// Allowance is how much more memory the content may take, given how much of the
// outermost file has been read.
func (f *File) Allowance() int64 { return freeMemory + memoryPerByte*f.stored.count - f.spent }

// Spend takes bytes from the allowance, and fails when it is used up.
func (f *File) Spend(bytes int) error {
	if f.spent += int64(bytes); f.Allowance() < 0 {
		return errExpands
	}
	return nil
}

// Bytes reads the rest of the content into memory.
func (f *File) Bytes() ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(f, maxHeld))
	if int64(len(data)) == maxHeld {
		return nil, fmt.Errorf("it is over the limit of %d GiB for this format; use TSV, which has no limit", maxHeld>>30)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), err
}

// Close releases the decompressors. It does not close the reader given to Open.
func (f *File) Close() {
	for _, release := range f.closers {
		release()
	}
}

// meter counts the bytes read, and stops when the context ends or they outgrow
// the file they are unpacked from.
type meter struct {
	ctx     context.Context
	r       io.Reader
	count   int64
	wrapper string
	packed  *meter // nil for the outermost file
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	if m.packed != nil && m.count > freeBytes && m.count > maxExpansion*m.packed.count {
		return 0, errExpands
	}
	n, err := m.r.Read(p)
	m.count += int64(n)
	if m.packed != nil && err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, errExpands) && m.ctx.Err() == nil {
		err = damaged(m.wrapper, err)
	}
	return n, err
}

func damaged(wrapper string, err error) error {
	return fmt.Errorf("the %s file is damaged or cut short (%w); copy or download it again", wrapper, err)
}
