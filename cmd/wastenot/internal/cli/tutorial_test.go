package cli

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestTutorial runs the commands of docs/tutorial.md, and checks what it says of
// them. Then it repeats two steps on artifacts, as the text promises a reader can.
func TestTutorial(t *testing.T) {
	blocks := examplesIn(t, filepath.Join(manual, "tutorial.md"))
	claims := []string{
		"exists demo-data.md",
		"stderr 'seems to hold 3 blanks'",
		"stderr 'Removed 4 reagent contaminants'\nstderr 'Wrote 7904 features in 96 samples'",
		"stdout 'mouse.*--subject'",
		"grep '^Lactococcus,Western vs BK,6\\.' genera.csv",
		"stderr 'PERMANOVA.* 0\\.00216'",
		"stderr 'deseq2, run ignoring subjects.*\\n.*rare\\? No'\nstderr 'default, run as designed.*\\n.*rare\\? Yes'",
		"grep 'Methods' results/report.html\ngrep 'reagent' results/methods.txt",
	}
	if len(blocks) != len(claims) {
		t.Fatalf("the tutorial has %d blocks of commands, and this test expects %d", len(blocks), len(claims))
	}
	var script, files strings.Builder
	script.WriteString("[!exec:sh] skip 'the tutorial is written for a POSIX shell'\n")
	step := func(name, commands, claim string) {
		fmt.Fprintf(&script, "exec sh -e %s.sh\n%s\n", name, claim)
		fmt.Fprintf(&files, "-- %s.sh --\n%s", name, commands)
	}
	for k, block := range blocks {
		step(fmt.Sprint("step", k), block[1], fmt.Sprintf("shows shown%d\n%s", k, claims[k]))
		fmt.Fprintf(&files, "-- shown%d --\n%s", k, block[2])
	}
	script.WriteString("artifact clean.qza FeatureTable[Frequency] clean.biom feature-table.biom\n")
	script.WriteString("artifact taxonomy.qza FeatureData[Taxonomy] taxonomy.tsv taxonomy.tsv\n")
	onArtifacts := strings.NewReplacer("clean.biom", "clean.qza", "taxonomy.tsv", "taxonomy.qza", "genera.csv", "again.csv")
	step("artifacts", onArtifacts.Replace(blocks[4][1]), "cmp again.csv genera.csv")
	script.WriteString("star counts.tsv tree.nwk\nartifact rooted-tree.qza Phylogeny[Rooted] tree.nwk tree.nwk\n")
	step("tree", strings.Replace(blocks[5][1], "--out", "--tree rooted-tree.qza --distance unweighted-unifrac --out", 1),
		"grep '^faith_pd\\tdiet' communities/diversity_tests.tsv\n! stderr midpoint")
	script.WriteString(files.String())

	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tutorial.txtar"), []byte(script.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	params := scriptParams(t, dir)
	params.Cmds["artifact"], params.Cmds["star"], params.Cmds["shows"] = packArtifact, writeStar, checkShown
	testscript.Run(t, params)
}

// writeStar is "star TABLE OUT": it stands in for a phylogeny, with every feature on one fork.
func writeStar(ts *testscript.TestScript, _ bool, args []string) {
	var tips []string
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		id, _, _ := strings.Cut(line, "\t")
		tips = append(tips, "'"+id+"':1")
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte("("+strings.Join(tips[1:], ",")+");"), 0o600))
}

// packArtifact is "artifact OUT TYPE FILE NAME": it zips FILE as QIIME 2 would, under NAME.
func packArtifact(ts *testscript.TestScript, _ bool, args []string) {
	const uuid = "00000000-0000-4000-8000-000000000000"
	file, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	archive := zip.NewWriter(file)
	for name, content := range map[string]string{"metadata.yaml": "uuid: " + uuid + "\ntype: " + args[1] + "\n", "data/" + args[3]: ts.ReadFile(args[2])} {
		member, err := archive.Create(uuid + "/" + name)
		ts.Check(err)
		_, err = member.Write([]byte(content))
		ts.Check(err)
	}
	ts.Check(archive.Close())
	ts.Check(file.Close())
}
