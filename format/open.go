package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/format/internal/source"
	"github.com/wastenot-bio/wastenot/note"
)

// role is the part that a file plays in a study.
type role int

const (
	counts role = iota
	metadata
	taxonomy
	genes
	lengths
)

const relativeFrequency = "FeatureTable[RelativeFrequency]"

var (
	roleNames = [...]string{counts: "counts", metadata: "metadata", taxonomy: "taxonomy", genes: "tx2gene", lengths: "lengths"}
	// artifactTypes are the QIIME 2 types that can play each role.
	artifactTypes = [...]string{counts: "FeatureTable[Frequency] or " + relativeFrequency, taxonomy: "FeatureData[Taxonomy]", lengths: ""}
)

// input is an open file and the account of its reading.
type input struct {
	*source.File
	*account
}

// read opens a file, hands it to use, and names the file in any error.
func (l *loader) read(ctx context.Context, name string, r role, use func(input) error) error {
	stream, err := l.stream(ctx, name)
	if err != nil {
		return located(name, err)
	}
	defer func() { _ = stream.Close() }()
	file, err := source.Open(ctx, stream, func(sheets []string) string { return l.chooseSheet(sheets, r) })
	if err != nil {
		return located(name, err)
	}
	defer file.Close()
	if file.Artifact != "" && !slices.Contains(strings.Fields(artifactTypes[r]), file.Artifact) {
		return fmt.Errorf("%s is a QIIME 2 artifact of type %s, but the %s must be %s", shownName(name), file.Artifact, roleNames[r], cmp.Or(artifactTypes[r], "a text file"))
	}
	a := &account{File: File{Name: shownName(name), Role: roleNames[r]}}
	l.accounts[r] = append(l.accounts[r], a)
	if err := use(input{file, a}); err != nil {
		if len(file.Sheets) > 1 {
			err = note.Errorf("%w (this is worksheet %q; %v chooses from %s)", err, file.Sheet, optSheet, some(file.Sheets))
		}
		return located(name, err)
	}
	if len(file.Wrappers) > 0 {
		a.Format += " (" + strings.Join(file.Wrappers, ", ") + ")"
	}
	return nil
}

func (l *loader) stream(ctx context.Context, name string) (io.ReadCloser, error) {
	switch {
	case name == "-":
		// A read of standard input cannot be interrupted, but a pipe's can.
		r, w := io.Pipe()
		stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
		go func() {
			defer stop()
			_, err := io.Copy(w, l.Stdin)
			w.CloseWithError(err)
		}()
		return r, nil
	case l.FS != nil:
		return l.FS.Open(name)
	}
	return os.Open(name)
}

func (l *loader) stat(name string) (info fs.FileInfo, err error) {
	if l.FS != nil {
		info, err = fs.Stat(l.FS, name)
	} else {
		info, err = os.Stat(name)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return info, err
}

// text starts reading the file as delimited text.
func (in input) text() (*delimited.Reader, error) {
	if in.Sheet != "" {
		in.decide("read the worksheet %q", in.Sheet)
		in.Format = "xlsx"
		return delimited.NewReader(in, '\t', in.Spend)
	}
	r, err := delimited.NewReader(in, 0, in.Spend)
	if err != nil {
		return nil, err
	}
	in.Format = map[byte]string{'\t': "TSV", ',': "CSV", ';': "CSV with semicolons", ' ': "space-separated text"}[r.Separator]
	return r, nil
}

// chooseSheet takes the requested worksheet that this workbook has. If it has
// several of them, they are for counts, metadata and taxonomy in that order.
func (l *loader) chooseSheet(sheets []string, r role) string {
	l.sheetsSeen = append(l.sheetsSeen, sheets...)
	var named []string
	for _, name := range l.Sheets {
		if k := indexFold(sheets, name); k >= 0 {
			named = append(named, sheets[k])
		}
	}
	if len(named) == 0 {
		return sheets[0]
	}
	return named[min(int(r), len(named)-1)]
}

// unknownSheet is the error for a requested worksheet that no workbook had.
func (l *loader) unknownSheet(allRead bool) error {
	for _, name := range l.Sheets {
		switch {
		case indexFold(l.sheetsSeen, name) >= 0:
		case len(l.sheetsSeen) > 0 && (allRead || len(l.accounts[counts]) > 0):
			return fmt.Errorf("there is no worksheet %q; the worksheets are %s", name, some(slices.Compact(slices.Sorted(slices.Values(l.sheetsSeen)))))
		case allRead:
			return note.Errorf("%v was given, but no file is an .xlsx workbook", optSheet.Is(name))
		}
	}
	return nil
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(strings.TrimSpace(n), strings.TrimSpace(name)) })
}
