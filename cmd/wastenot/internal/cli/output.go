package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/table"
)

// output is one file of a folder, and the function that writes its content.
type output struct {
	name  string
	write func(w io.Writer) error
}

// resultFile returns the output that writes t in the format that name's suffix asks for.
func (c *console) resultFile(ctx context.Context, name string, t *table.Table) output {
	if c.typedTables {
		return output{name, func(w io.Writer) error { return format.WriteTypedTable(ctx, w, t, c.threads) }}
	}
	return output{name, func(w io.Writer) error { return format.WriteTable(ctx, w, name, t, c.threads) }}
}

// matrixFile is resultFile for a table of features by samples, which has more formats.
func (c *console) matrixFile(ctx context.Context, name string, m format.Matrix) output {
	if c.typedTables && filepath.Ext(name) == ".tsv" {
		return c.resultFile(ctx, name, m.Table())
	}
	m.Threads = c.threads
	return output{name, func(w io.Writer) error { return format.WriteMatrix(ctx, w, name, m) }}
}

// writeTable writes a result to a file or to standard output.
func (c *console) writeTable(ctx context.Context, path outFile, t *table.Table) error {
	return c.writeFile(path, c.resultFile(ctx, string(path), t).write)
}

// writeFile gives write a buffered stream to path. A file appears whole or not at
// all, and a failure leaves an earlier file of that name as it was.
func (c *console) writeFile(path outFile, write func(w io.Writer) error) error {
	switch name := string(path); {
	case name == "" || name == "-" || name == "/dev/stdout":
		return buffered(c.stdout, write)
	case isStream(name):
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(buffered(file, write), file.Close())
	default:
		defer c.drafts.discard()
		if err := c.writeDraft(name, write); err != nil {
			return err
		}
		return c.drafts.publish()
	}
}

// writeDraft writes what is to become the file at path.
func (c *console) writeDraft(path string, write func(w io.Writer) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("writing %s: %w", path, err)
		}
	}()
	target := path
	existing, err := os.Stat(path)
	if err == nil {
		if err := c.checkReplaceable(path, existing); err != nil {
			return err
		}
		if target, err = filepath.EvalSymlinks(path); err != nil { // write through a link, as a shell would
			return err
		}
	}
	file, err := c.drafts.create(target)
	if err != nil {
		return err
	}
	if existing != nil {
		_ = file.Chmod(existing.Mode().Perm()) // some network file systems have no modes to keep
	}
	return errors.Join(buffered(file, write), file.Close())
}

// isStream reports whether path is a device, a pipe or an open descriptor, which
// must be written in place: renaming over it would destroy it.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/"))
}

func buffered(w io.Writer, write func(w io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
