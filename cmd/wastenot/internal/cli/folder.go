package cli

import (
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

const ledgerHeading = "# The files that wastenot wrote here, and so may replace: checksum and size, command, name.\n"

// ledger has an entry for each file's name.
type ledger map[string]ledgerEntry

// ledgerEntry has the commands, with commas between them, that wrote a file as it is.
type ledgerEntry struct{ fingerprint, command string }

// otherThan returns the commands besides this one whose results the file is part of. The demo's are nobody's own.
func (e ledgerEntry) otherThan(command string) []string {
	return slices.DeleteFunc(strings.Split(e.command, ","), func(c string) bool { return c == command || c == "" || c == "demo" && command == "report" })
}

// writeFolder writes the outputs into folder, all or none. Without --force, it replaces a file only if
// that is as the same command left it, or as this run would. So that a folder never mixes two runs, it
// removes the unchanged files that the same command wrote before and does not write now. All others stay.
func (c *console) writeFolder(folder outFolder, outputs ...output) error {
	defer c.drafts.discard()
	if err := c.drafts.makeFolder(string(folder)); err != nil {
		return err
	}
	ledgerPath := filepath.Join(string(folder), ledgerName)
	earlier, now := readLedger(ledgerPath), ledger{}
	var foreign, stale, theirs, others []string
	for _, out := range outputs {
		path := filepath.Join(string(folder), out.name)
		var written fingerprint
		if err := c.writeDraft(path, func(w io.Writer) error { return out.write(io.MultiWriter(w, &written)) }); err != nil {
			return err
		}
		if !c.force && !absentOrOneOf(path, earlier[out.name].fingerprint, written.String()) {
			foreign = append(foreign, out.name)
		}
		writers := earlier[out.name].otherThan(c.command)
		if !absentOrOneOf(path, written.String()) {
			if !c.force && len(writers) > 0 {
				theirs, others = append(theirs, out.name), writers
			}
			writers = nil
		}
		now[out.name] = ledgerEntry{written.String(), strings.Join(append(writers, c.command), ",")}
	}
	if foreign == nil && theirs != nil {
		return usageErrorf("%s has results of wastenot %s, of which this would replace %s with different ones: choose another --out, or add --force to replace",
			folder, others[0], strings.Join(theirs, ", "))
	}
	if foreign != nil {
		return usageErrorf("%s already has %s, which wastenot did not write or which changed since: choose another --out, or add --force to replace",
			folder, strings.Join(foreign, ", "))
	}
	for name, entry := range earlier {
		path := filepath.Join(string(folder), name)
		info, err := os.Lstat(path)
		switch _, replaced := now[name]; {
		case replaced || err != nil:
		case entry.command == c.command && c.checkReplaceable(path, info) == nil && absentOrOneOf(path, entry.fingerprint):
			stale = append(stale, path)
		default:
			now[name] = entry
		}
	}
	err := c.writeDraft(ledgerPath, now.write)
	if err == nil {
		err = c.drafts.publish()
	}
	for k := 0; k < len(stale) && err == nil; k++ {
		err = os.Remove(stale[k])
	}
	return err
}

// readLedger never fails: a ledger that is lost or damaged only makes fewer files ours.
func readLedger(path string) ledger {
	l := ledger{}
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); len(cells) == 3 && cells[2] == filepath.Base(cells[2]) {
			l[cells[2]] = ledgerEntry{cells[0], cells[1]}
		}
	}
	return l
}

func (l ledger) write(w io.Writer) error {
	text := []byte(ledgerHeading)
	for _, name := range slices.Sorted(maps.Keys(l)) {
		text = fmt.Appendf(text, "%s\t%s\t%s\n", l[name].fingerprint, l[name].command, name)
	}
	_, err := w.Write(text)
	return err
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
