package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wastenot-bio/wastenot/format/internal/newick"
	"github.com/wastenot-bio/wastenot/format/internal/source"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/tree"
)

// ReadTree reads a phylogeny from a Newick file, compressed or not, or from a QIIME 2
// artifact. An unrooted tree is rooted at its midpoint, with a note.
func ReadTree(ctx context.Context, name string) (t *tree.Tree, notes []note.Note, err error) {
	err = readAlone(ctx, name, "Phylogeny", func(file *source.File) error {
		const nodeMemory = 64
		file.Reader = transform.NewReader(file.Reader, unicode.BOMOverride(transform.Nop))
		var text strings.Builder
		if _, err := io.Copy(&text, file); err != nil {
			return err
		}
		if err := file.Spend(nodeMemory * newick.Nodes(text.String())); err != nil {
			return err
		}
		parsed, err := newick.Parse(text.String())
		if err != nil {
			return err
		}
		if t = parsed.Tree; file.Artifact == "Phylogeny[Unrooted]" || !parsed.Rooted && file.Artifact != "Phylogeny[Rooted]" {
			t = t.RootedAtMidpoint()
			notes = append(notes, note.Caveatf("The tree in %s is unrooted, so it was rooted at its midpoint. To keep its root, write [&R] before it.", name).
				Doing("The phylogeny was rooted at its midpoint."))
		}
		if parsed.Negative > 0 {
			notes = append(notes, note.Caveatf("Negative branch lengths in %s were taken as 0: it has %d.", name, parsed.Negative).
				Doing("Negative branch lengths were taken as 0."))
		}
		if parsed.Unstated > 0 {
			notes = append(notes, note.Caveatf("Inner branches without a length in %s were taken as 0: it has %d.", name, parsed.Unstated).
				Doing("Inner branches without a length were taken as 0."))
		}
		return nil
	})
	return t, notes, err
}

// readAlone opens a file that is no part of a study's table or sheets, hands it to
// use, and names it in any error. If it is an artifact, its type must be semanticType.
func readAlone(ctx context.Context, name, semanticType string, use func(*source.File) error) error {
	stream, err := os.Open(name)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return located(name, pathError.Err)
	}
	defer func() { _ = stream.Close() }()
	file, err := source.Open(ctx, stream, func(sheets []string) string { return sheets[0] })
	if err != nil {
		return located(name, err)
	}
	defer file.Close()
	if file.Artifact != "" && !strings.HasPrefix(file.Artifact, semanticType) {
		return fmt.Errorf("%s is a QIIME 2 artifact of type %s, but a %s is needed here", name, file.Artifact, semanticType)
	}
	if err := use(file); err != nil {
		return located(name, err)
	}
	return nil
}
