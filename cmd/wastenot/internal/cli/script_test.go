package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"wastenot": func() { os.Exit(Main(os.Args[1:])) },
		"streaming": func() { // wastenot, as if every table were too large to hold
			heldCells = 0
			os.Exit(Main(os.Args[1:]))
		},
	})
}

// TestScripts runs testdata/script. Besides testscript's own commands, a script has
//
//	status N PROGRAM ARGS...   run a program that must exit with status N
//	rowsin PART WHOLE          each row of the table PART is in WHOLE, in the columns of PART
//
// those of tables_test.go, and $REPO, the root of the repository.
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(t, filepath.Join("testdata", "script")))
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	t.Helper()
	repo, err := filepath.Abs(filepath.Join("..", "..", "..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "qiime" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Getenv("TEST_QIIME") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":    exitsWith,
			"nullstudy": writeNullStudy,
			"unpacked":  writeUnpacked,
			"starve":    starveSample,
			"rowsin":    checkRowsIn,
			"between":   checkBetween,
		},
	}
}

func exitsWith(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exited, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exited.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func checkRowsIn(ts *testscript.TestScript, _ bool, args []string) {
	cells := func(name string) (rows [][]string) {
		for line := range strings.Lines(ts.ReadFile(name)) {
			rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
		}
		return rows
	}
	part, whole := cells(args[0]), cells(args[1])
	for _, row := range part[1:] {
		if !slices.ContainsFunc(whole, func(other []string) bool {
			return slices.EqualFunc(part[0], row, func(name, cell string) bool { return other[slices.Index(whole[0], name)] == cell })
		}) {
			ts.Fatalf("%s lacks the row %v", args[1], row)
		}
	}
}
