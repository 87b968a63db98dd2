package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func wantOnly(t *testing.T, dir string, names ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if strings.Join(got, " ") != strings.Join(names, " ") {
		t.Errorf("the folder holds %q, want %q", got, names)
	}
}

func TestInterruptEndsABlockedRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C on Windows")
	}
	dir := t.TempDir()
	command := exec.Command("wastenot", "inspect", "-", "--out", filepath.Join(dir, "out.txt"))
	command.Stderr = t.Output()
	stdin, err := command.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	// More than a pipe holds, so the command is reading once this returns.
	rows := []byte("feature\ta\tb\n")
	for i := range 20_000 {
		rows = fmt.Appendf(rows, "f%d\t1\t2\n", i)
	}
	if _, err := stdin.Write(rows); err != nil {
		t.Fatal(err)
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("got %v, want status %d", err, exitInterrupted)
	}
	wantOnly(t, dir)
}

func TestInterruptRemovesDrafts(t *testing.T) {
	dir := t.TempDir()
	var con console
	writing := make(chan bool)
	go func() {
		_ = con.writeFolder(outFolder(filepath.Join(dir, "new")), output{"a.tsv", func(io.Writer) error {
			writing <- true
			select {}
		}})
	}()
	<-writing
	con.drafts.abandon()
	wantOnly(t, dir)
}

func TestFailureKeepsEarlierFiles(t *testing.T) {
	dir := t.TempDir()
	earlier := filepath.Join(dir, "a.tsv")
	if err := os.WriteFile(earlier, []byte("earlier"), 0o666); err != nil {
		t.Fatal(err)
	}
	var con console
	broken := errors.New("disk full")
	err := con.writeFolder(outFolder(dir),
		output{"a.tsv", func(w io.Writer) error { _, err := io.WriteString(w, "later"); return err }},
		output{"b.tsv", func(io.Writer) error { return broken }},
	)
	if text, _ := os.ReadFile(earlier); !errors.Is(err, broken) || string(text) != "earlier" {
		t.Errorf("got %v, and a.tsv holds %q", err, text)
	}
	wantOnly(t, dir, "a.tsv")
}

func TestOnlyOurStaleFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	var con console
	text := func(w io.Writer) error { _, err := io.WriteString(w, "ours"); return err }
	if err := errors.Join(
		con.writeFolder(outFolder(dir), output{"edited", text}, output{"stale", text}),
		(&console{command: "another"}).writeFolder(outFolder(dir), output{"of another command", text}),
		os.WriteFile(filepath.Join(dir, "edited"), []byte("theirs"), 0o666),
		con.writeFolder(outFolder(dir), output{"new", text}),
	); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, dir, ledgerName, "edited", "new", "of another command")
}
