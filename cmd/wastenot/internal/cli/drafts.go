package cli

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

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
