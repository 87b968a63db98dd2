package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/demo"
)

// example matches a block of commands in the manual, and the output that is shown right below it, if any is.
var example = regexp.MustCompile("(?s)```sh\n([^`]*)```\n(?:\n```text\n([^`]*)```)?")

func examplesIn(t *testing.T, page string) [][]string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return example.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r", ""), -1)
}

var manual = filepath.Join("..", "..", "..", "..", "docs")

// TestManualShowsRealOutput runs the first example of each page on the demo's files.
func TestManualShowsRealOutput(t *testing.T) {
	files, err := demo.Files()
	if err != nil {
		t.Fatal(err)
	}
	ofOtherStudies := []string{"cohorts.md", "rna-seq.md", "screening.md", "shotgun.md"}
	withoutCommands := []string{"architecture.md", "switching.md", "tutorial.md"} // or with a test of their own
	pages, _ := filepath.Glob(filepath.Join(manual, "*.md"))
	dir := t.TempDir()
	for _, page := range pages {
		name := filepath.Base(page)
		if slices.Contains(slices.Concat(ofOtherStudies, withoutCommands), name) {
			continue
		}
		shown := slices.DeleteFunc(examplesIn(t, page), func(e []string) bool { return e[2] == "" })
		if len(shown) == 0 {
			t.Fatalf("%s shows no command with its output", name)
		}
		script := "[!exec:sh] skip 'the manual is written for a POSIX shell'\nexec sh -e example.sh\nshows shown\n-- example.sh --\n" + shown[0][1] + "-- shown --\n" + shown[0][2]
		if err := os.WriteFile(filepath.Join(dir, name+".txtar"), []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	params := scriptParams(t, dir)
	params.Setup, params.Cmds["shows"] = func(env *testscript.Env) error { return os.CopyFS(env.WorkDir, files) }, checkShown
	testscript.Run(t, params)
}

// checkShown is "shows FILE": the last command printed each line of FILE, whatever its spacing. "..." stands for any rest.
func checkShown(ts *testscript.TestScript, _ bool, args []string) {
	spaced := func(text string) string { return " " + strings.Join(strings.Fields(text), " ") + " " }
	printed := spaced(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		if start, _, _ := strings.Cut(line, "..."); !strings.Contains(printed, spaced(start)) {
			ts.Fatalf("the manual shows %q, which was not printed", line)
		}
	}
}
