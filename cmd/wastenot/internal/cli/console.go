package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/caller"
	"github.com/wastenot-bio/wastenot/study"
)

// console is a command's contact with the user: results go to stdout or a file,
// and everything else to stderr.
type console struct {
	stdout, stderr io.Writer
	caller         *caller.Caller // the R or Python package, or nil
	quiet          bool
	force          bool // whether a folder's files may be replaced whoever wrote them
	typedTables    bool
	threads        int           // for the library's Threads options
	command        string        // its name
	args           []string      // the command line, less the program's name
	inputs         []os.FileInfo // files that no output may replace
	drafts         drafts
	scratch        *study.Scratch // for the commands that go through a table in order
	toldLeftOut    int            // of the study's samples
}

// notef prints one remark unless --quiet is given.
func (c *console) notef(format string, args ...any) {
	if !c.quiet {
		fmt.Fprintf(c.stderr, format+"\n", args...)
	}
}

// tableWouldBurySummary reports whether a long table would scroll past a person who
// did not ask for it. A pipe, --quiet and "--out -" all get the table.
func (c *console) tableWouldBurySummary(out outFile) bool {
	return out == "" && !c.quiet && isTerminal(c.stdout)
}

// sayHowToGetTable ends a summary that was shown in place of its table.
func (c *console) sayHowToGetTable() {
	c.notef("\nFor every feature's result, add --out results.tsv (or .xlsx, .csv, .json), or pipe this command to another.")
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// progress returns a callback for the library's Progress options, which draws a
// bar on a terminal, and a function that erases the bar.
func (c *console) progress(label string) (update func(done, total int), erase func()) {
	if c.quiet || !isTerminal(c.stderr) {
		return func(int, int) {}, func() {}
	}
	bar := progressbar.NewOptions(1,
		progressbar.OptionSetWriter(c.stderr),
		progressbar.OptionSetDescription(label),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
	// A bar that cannot be drawn is no reason to stop, so its errors are dropped.
	var drawing sync.Mutex
	update = func(done, total int) {
		if total > 0 && done < total && drawing.TryLock() { // workers never wait for the terminal
			defer drawing.Unlock()
			if bar.GetMax() != total {
				bar.ChangeMax(total)
			}
			_ = bar.Set(done)
		}
	}
	return update, func() { _ = bar.Finish() }
}
