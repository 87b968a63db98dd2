package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/demo"
)

// TestHelpExamples runs the examples of each command's help, in order, on the demo's files.
func TestHelpExamples(t *testing.T) {
	files, err := demo.Files()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, c := range commands() {
		var script strings.Builder
		if command, ok := c.flags.(kong.HelpProvider); ok {
			for line := range strings.Lines(strings.ReplaceAll(command.Help(), "\\\n", "")) {
				if example := strings.TrimLeft(line, " \t"); example != line && strings.HasPrefix(example, "wastenot ") {
					script.WriteString(example + "\n")
				}
			}
		}
		if script.Len() == 0 {
			t.Errorf("the help of %s has no example", c.name)
		}
		if err := os.WriteFile(filepath.Join(dir, c.name+".txtar"), []byte(script.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	params := scriptParams(t, dir)
	params.Setup = func(env *testscript.Env) error { return os.CopyFS(env.WorkDir, files) }
	testscript.Run(t, params)
}
