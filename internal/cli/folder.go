package cli

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ledgerName is the file in which a folder lists what wastenot wrote there. The user
// chose the folder but not the names in it, and samples.tsv may well be their own.
const ledgerName = ".wastenot-files"

const ledgerHeading = "# The checksum, size and name of each file that wastenot wrote here, and so may replace.\n"

// writeFolder writes the outputs into folder, all or none. Other files there stay.
// Without --force, it replaces a file only if that is as an earlier run left it, or as this run would.
func (c *console) writeFolder(folder outFolder, outputs ...output) error {
	defer c.drafts.discard()
	if err := c.drafts.makeFolder(string(folder)); err != nil {
		return err
	}
	ledgerPath := filepath.Join(string(folder), ledgerName)
	ledger := readLedger(ledgerPath)
	var foreign, stale []string
	for _, out := range outputs {
		path := filepath.Join(string(folder), out.name)
		if out.write == nil {
			if info, err := os.Lstat(path); err == nil && absentOrOneOf(path, ledger[out.name]) && c.checkReplaceable(path, info) == nil {
				stale = append(stale, path)
				delete(ledger, out.name)
			}
			continue
		}
		var written fingerprint
		if err := c.writeDraft(path, func(w io.Writer) error { return out.write(io.MultiWriter(w, &written)) }); err != nil {
			return err
		}
		if !c.force && !absentOrOneOf(path, ledger[out.name], written.String()) {
			foreign = append(foreign, out.name)
		}
		ledger[out.name] = written.String()
	}
	if foreign != nil {
		return usageErrorf("%s already has %s, which wastenot did not write or which changed since: choose another --out, or add --force to replace",
			folder, strings.Join(foreign, ", "))
	}
	err := c.writeDraft(ledgerPath, func(w io.Writer) error {
		fmt.Fprint(w, ledgerHeading)
		for _, name := range slices.Sorted(maps.Keys(ledger)) {
			fmt.Fprintf(w, "%s\t%s\n", ledger[name], name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.drafts.publish(); err != nil {
		return err
	}
	for _, path := range stale {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// readLedger returns fingerprints by name. A ledger that is lost or damaged only makes fewer files ours.
func readLedger(path string) map[string]string {
	ledger := map[string]string{}
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if mark, name, found := strings.Cut(strings.TrimSuffix(line, "\n"), "\t"); found {
			ledger[name] = mark
		}
	}
	return ledger
}

func absentOrOneOf(path string, fingerprints ...string) bool {
	file, err := os.Open(path)
	if err != nil {
		return os.IsNotExist(err)
	}
	defer file.Close()
	var found fingerprint
	_, err = io.Copy(&found, file)
	return err == nil && slices.Contains(fingerprints, found.String())
}

// fingerprint tells files apart. It guards against accidents only, so a CRC, which costs nothing beside writing, is enough.
type fingerprint struct {
	sum  uint32
	size int64
}

func (f *fingerprint) Write(p []byte) (int, error) {
	f.sum, f.size = crc32.Update(f.sum, crc32.IEEETable, p), f.size+int64(len(p))
	return len(p), nil
}

func (f *fingerprint) String() string { return fmt.Sprintf("%08x %d", f.sum, f.size) }
