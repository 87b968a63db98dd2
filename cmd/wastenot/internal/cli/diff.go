package cli

import (
	"context"
	"runtime/debug"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

type diffCmd struct {
	Input  inputFlags  `embed:""`
	Design designFlags `embed:""`
	Test   testFlags   `embed:""`
	Depth  uint64      `group:"Test" placeholder:"N" help:"For --method rarefy: reads to draw from each sample (default: the smallest depth that is not an outlier)."`
	seedFlag
	outFileFlag
}

func (*diffCmd) Help() string {
	return `Give raw counts if you have them, and never a rarefied table. If several samples come from one patient, animal or cage, name that column with --subject.

Examples, on the files of "wastenot demo --out DIR":

  wastenot diff counts.tsv --metadata samples.tsv --design diet --subject mouse
  wastenot diff counts.tsv --metadata samples.tsv --design diet --where day=77 --reference diet=Western
  wastenot diff counts.tsv --metadata samples.tsv --design '~ day + diet' --subject mouse --taxonomy taxonomy.tsv --rank genus --out genera.csv
  wastenot diff counts.tsv --metadata samples.tsv --design diet --subject mouse --taxonomy taxonomy.tsv --rank all --out clades.csv
  wastenot diff counts.tsv --metadata samples.tsv --design 'diet * numeric(day)' --subject mouse --taxonomy taxonomy.tsv --rank family --term all --at day=35,70
  wastenot diff counts.tsv --metadata samples.tsv --design diet --subject mouse --min-fold 2 --baseline proportion --fdr 0.1`
}

// manyFeatures have a result of about 100 MB.
const manyFeatures = 500_000

func (c *diffCmd) Run(ctx context.Context, con *console) error {
	if err := c.Out.checkTable(); err != nil {
		return err
	}
	if err := (diff.Options{Method: string(c.Test.Method), Depth: float64(c.Depth)}).Validate(); err != nil {
		return usageError{err}
	}
	c.Input.Reading.Scratch = con.scratch
	loaded, questions, opts, err := con.loadTests(ctx, &c.Input, &c.Design, &c.Test)
	if err != nil {
		return err
	}
	if loaded.Description.Features > manyFeatures {
		// Memory is then mostly results, which stay to the end, and by default the collector lets that double.
		defer debug.SetGCPercent(debug.SetGCPercent(20))
	}
	opts.Seed, opts.Depth, opts.FDR = c.Seed, float64(c.Depth), float64(c.Test.FDR)
	answers, err := con.runDiff(ctx, loaded.Study, questions, opts)
	if err != nil {
		return err
	}
	if err := con.reviewHits(ctx, loaded, float64(c.Test.FDR), answers); err != nil {
		return err
	}
	con.tellAnswers(loaded, answers, float64(c.Test.FDR), c.Seed)
	return con.writeAnswers(ctx, c.Out, answers, c.Test.FDR)
}

// runDiff is analysis.Test with the console's threads and a progress bar.
func (c *console) runDiff(ctx context.Context, s *study.Study, questions []*design.Question, opts diff.Options) (analysis.Answers, error) {
	update, erase := c.progress("Testing")
	defer erase()
	opts.Threads, opts.Progress = c.threads, update
	return analysis.Test(ctx, s, questions, opts)
}

// writeAnswers writes the result table, and then the summary, so that a terminal ends on it.
func (c *console) writeAnswers(ctx context.Context, out outFile, answers analysis.Answers, level fdrLevel) error {
	buried := c.tableWouldBurySummary(out)
	if !buried {
		if err := c.writeTable(ctx, out, c.withRanks(answers.Table(), answers[0].Study)); err != nil {
			return err
		}
	}
	c.tell(answers.Notes()...)
	if c.quiet {
		return nil
	}
	err := summariseDiff(c.stderr, answers, float64(level))
	if buried {
		c.sayHowToGetTable()
	}
	return err
}

// writeDiff is writeAnswers for a single result.
func (c *console) writeDiff(ctx context.Context, out outFile, result *diff.Result, level fdrLevel) error {
	return c.writeAnswers(ctx, out, analysis.Answers{{Result: result}}, level)
}
