package cli

import (
	"context"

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
  wastenot diff counts.tsv --metadata samples.tsv --design diet --subject mouse --min-fold 2 --baseline proportion --fdr 0.1`
}

func (c *diffCmd) Run(ctx context.Context, con *console) error {
	if err := c.Out.checkTable(); err != nil {
		return err
	}
	if err := (diff.Options{Method: string(c.Test.Method), Depth: float64(c.Depth)}).Validate(); err != nil {
		return usageError{err}
	}
	loaded, q, opts, err := con.loadTest(ctx, &c.Input, &c.Design, &c.Test)
	if err != nil {
		return err
	}
	opts.Seed, opts.Depth = c.Seed, float64(c.Depth)
	result, err := con.runDiff(ctx, loaded.Study, q, opts)
	if err != nil {
		return err
	}
	return con.writeDiff(ctx, c.Out, result, c.Test.FDR)
}

// runDiff is diff.Run with the console's threads and a progress bar.
func (c *console) runDiff(ctx context.Context, s *study.Study, q *design.Question, opts diff.Options) (*diff.Result, error) {
	update, erase := c.progress("Testing")
	defer erase()
	opts.Threads, opts.Progress = c.threads, update
	return diff.Run(ctx, s, q, opts)
}

// writeDiff writes the result table, and then the summary, so that a terminal ends on it.
func (c *console) writeDiff(ctx context.Context, out outFile, result *diff.Result, level fdrLevel) error {
	buried := c.tableWouldBurySummary(out)
	if !buried {
		if err := c.writeTable(ctx, out, result.Table()); err != nil {
			return err
		}
	}
	c.tell(result.Notes...)
	if c.quiet {
		return nil
	}
	err := summariseDiff(c.stderr, result, float64(level))
	if buried {
		c.sayHowToGetTable()
	}
	return err
}
