package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/note"
)

// A message that names a flag which does not exist sends the user nowhere.
func TestEveryOptionIsAFlag(t *testing.T) {
	flags := map[string]bool{}
	for _, node := range commandTree(everyCommand()) {
		for _, flag := range node.Flags {
			flags["--"+flag.Name] = true
		}
	}
	options := 0
	err := filepath.WalkDir(filepath.Join("..", "..", "..", ".."), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			for _, name := range optionsDeclaredBy(node) {
				if options++; !flags[asFlag(note.Setting{Option: note.Option(name)})] {
					t.Errorf("%s: no command has a flag for the option %q", path, name)
				}
			}
		}
		return nil
	})
	if err != nil || options == 0 {
		t.Fatalf("found %d options: %v", options, err)
	}
}

// optionsDeclaredBy reads `name note.Option = "text"` and `note.Option("text")`.
func optionsDeclaredBy(node ast.Node) (names []string) {
	var kind ast.Expr
	var values []ast.Expr
	switch node := node.(type) {
	case *ast.ValueSpec:
		kind, values = node.Type, node.Values
	case *ast.CallExpr:
		kind, values = node.Fun, node.Args
	}
	if kind != nil && types.ExprString(kind) == "note.Option" {
		for _, value := range values {
			if name, err := strconv.Unquote(types.ExprString(value)); err == nil {
				names = append(names, name)
			}
		}
	}
	return names
}

func TestQuietHidesOnlyRemarks(t *testing.T) {
	const subject note.Option = "subject"
	var stderr strings.Builder
	con := console{stderr: &stderr, quiet: true}
	con.tell(note.Remarkf("read as TSV"), note.Caveatf("left out s1"), note.Warningf("add %v", subject.Is("it's")))
	if want := "left out s1\nWarning: add --subject 'it'\\''s'\n"; stderr.String() != want {
		t.Errorf("got %q, want %q", stderr.String(), want)
	}
}
