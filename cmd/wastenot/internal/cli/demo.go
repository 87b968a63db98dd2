package cli

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/demo"
	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/report"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
)

type demoCmd struct {
	Out outFolder `short:"o" placeholder:"DIR" help:"Also write the study's files, the results and a report to this folder."`
}

func (*demoCmd) Help() string {
	return `Examples:

  wastenot demo
  wastenot demo --out demo`
}

const demoIntroduction = `Which gut bacteria respond to a Western diet?

Twelve mice carrying human gut microbes were sampled weekly for eight weeks, six on a low-fat diet (BK)
and six on a Western diet. Data: Turnbaugh et al. 2009, Sci Transl Med 1: 6ra14, from the Bioconductor
package metagenomeSeq (Artistic-2.0).
`

const demoCredit = "Turnbaugh et al. 2009, Sci Transl Med 1: 6ra14, from the Bioconductor package metagenomeSeq (Artistic-2.0)."

// demoCommand gives the demo's result from the demo's files.
const demoCommand = "wastenot diff counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank genus --design diet --subject mouse"

func (c *demoCmd) Run(ctx context.Context, con *console) error {
	files, err := demo.Files()
	if err != nil {
		return err
	}
	con.notef("%s", demoIntroduction)
	loaded, err := format.Load(ctx, format.Request{
		FS: files, Tables: []string{demo.Counts}, Metadata: demo.Samples, Taxonomy: demo.Taxonomy, Selection: study.Selection{Rank: "genus"}, Threads: con.threads,
	})
	if err != nil {
		return err
	}
	con.tell(loaded.Notes...)
	q, err := con.ask(loaded, design.Spec{Formula: "diet", Subject: "mouse"}, design.Query{})
	if err != nil {
		return err
	}
	answers, err := con.runDiff(ctx, loaded.Study, []*design.Question{q}, diff.Options{Seed: defaultSeed})
	if err != nil {
		return err
	}
	where := `after "wastenot demo --out DIR", in DIR`
	if c.Out != "" {
		where = "in " + string(c.Out)
		page := &report.Report{Command: strings.Replace(demoCommand, " diff ", " report ", 1) + " --out .", Credit: demoCredit}
		reported, err := con.report(ctx, page, loaded, q, analysis.Options{CheckRuns: defaultCheckRuns, Seed: defaultSeed}, files.Open)
		if err != nil {
			return err
		}
		if err := con.writeFolder(c.Out, append(demoFiles(files), reported...)...); err != nil {
			return err
		}
	}
	if err := con.writeAnswers(ctx, "", answers, defaultLevel); err != nil {
		return err
	}
	con.notef("\nTo repeat this, run %s:\n\n  %s", where, demoCommand)
	if c.Out != "" {
		con.notef("\nFor the figures, open %s in a browser.", filepath.Join(string(c.Out), reportPage))
	}
	return nil
}

// demoFiles lists the study's files for writing.
func demoFiles(files fstest.MapFS) (outputs []output) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		outputs = append(outputs, output{name, func(w io.Writer) error {
			_, err := w.Write(files[name].Data)
			return err
		}})
	}
	return outputs
}
