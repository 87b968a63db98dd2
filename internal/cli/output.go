package cli

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/kong"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/table"
)

// output is one file of a folder, and the function that writes its content.
type output struct {
	name  string
	write func(w io.Writer) error
}

// textTable returns the function that writes a table's rows in the format that name's suffix asks for.
func textTable(name string, rows func(write func(cells ...string)) error) func(w io.Writer) error {
	return func(w io.Writer) error {
		out, err := format.NewRowWriter(w, name)
		if err != nil {
			return err
		}
		return errors.Join(rows(out.Write), out.Close())
	}
}

// resultFile returns the output that writes t in the format that name's suffix asks for.
func (c *console) resultFile(ctx context.Context, name string, t *table.Table) output {
	return output{name, func(w io.Writer) error { return format.WriteTable(ctx, w, name, t, c.threads) }}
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
		return c.writeAll("", []output{{name, write}})
	}
}

// writeFolder writes the outputs into folder, all or none. Other files there stay.
func (c *console) writeFolder(folder outFolder, outputs ...output) error {
	if err := c.drafts.makeFolder(string(folder)); err != nil {
		return err
	}
	return c.writeAll(string(folder), outputs)
}

func (c *console) writeAll(folder string, outputs []output) error {
	defer c.drafts.discard()
	for _, out := range outputs {
		path := filepath.Join(folder, out.name)
		if err := c.writeDraft(path, out.write); err != nil {
			return fmt.Errorf("writing %s: %w", path, err)
		}
	}
	return c.drafts.publish()
}

func (c *console) writeDraft(path string, write func(w io.Writer) error) error {
	target := path
	existing, err := os.Stat(path)
	if err == nil {
		if slices.ContainsFunc(c.inputs, func(input os.FileInfo) bool { return os.SameFile(input, existing) }) {
			return usageErrorf("it is an input of this command: choose another --out")
		}
		if !existing.Mode().IsRegular() {
			return errors.New("it exists and is not an ordinary file")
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

// filesNamed finds the existing files that the command line names, other than by --out.
func filesNamed(parsed *kong.Context) []os.FileInfo {
	var files []os.FileInfo
	for _, step := range parsed.Path {
		value := step.Positional
		if step.Flag != nil {
			value = step.Flag.Value
		}
		if value == nil {
			continue
		}
		var paths []string
		switch given := value.Target.Interface().(type) { // --out has a type of its own
		case string:
			paths = []string{given}
		case []string:
			paths = given
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				files = append(files, info)
			}
		}
	}
	return files
}

// drafts tracks unfinished output, so that an error or Ctrl-C leaves none behind.
type drafts struct {
	mutex  sync.Mutex
	files  []draft
	folder string // made for the drafts, and removed with them
}

type draft struct {
	file   *os.File
	target string
}

func (d *drafts) makeFolder(path string) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		d.folder = path
	}
	return os.MkdirAll(path, 0o777)
}

// create opens a hidden file beside target, since only a rename within one file system is atomic.
func (d *drafts) create(target string) (*os.File, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	path := filepath.Join(filepath.Dir(target), ".wastenot-"+rand.Text()+".tmp")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, errors.Unwrap(err) // the draft's name means nothing to the user
	}
	d.files = append(d.files, draft{file, target})
	return file, nil
}

func (d *drafts) publish() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, draft := range d.files {
		if err := os.Rename(draft.file.Name(), draft.target); err != nil {
			return err
		}
	}
	d.files, d.folder = nil, ""
	return nil
}

func (d *drafts) discard() {
	d.abandon()
	d.mutex.Unlock()
}

// abandon removes the drafts and keeps the lock, so that a command which is still
// running can start no other before the process exits.
func (d *drafts) abandon() {
	d.mutex.Lock()
	for _, draft := range d.files {
		_ = draft.file.Close() // Windows removes no open file
		_ = os.Remove(draft.file.Name())
	}
	if d.folder != "" {
		_ = os.Remove(d.folder)
	}
	d.files, d.folder = nil, ""
}
