package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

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
	return `Give raw counts, not proportions or a rarefied table. If several samples come from one patient, animal or cage, name that column with --subject.

Examples, on the files of "wastenot demo --out DIR":

  wastenot diff counts.tsv --metadata samples.tsv --design diet --subject mouse
  wastenot diff counts.tsv --metadata samples.tsv --design diet --where day=77 --reference diet=Western
  wastenot diff counts.tsv --metadata samples.tsv --design '~ day + diet' --subject mouse --taxonomy taxonomy.tsv --rank genus --out genera.csv`
}

func (c *diffCmd) Run(ctx context.Context, con *console) error {
	if err := c.Out.checkTable(); err != nil {
		return err
	}
	if c.Depth != 0 && c.Test.Method != "rarefy" {
		return usageErrorf("--depth is only for --method rarefy: the other methods use every read")
	}
	loaded, d, opts, err := con.loadTest(ctx, &c.Input, &c.Design, &c.Test)
	if err != nil {
		return err
	}
	opts.Seed, opts.Depth = c.Seed, float64(c.Depth)
	result, err := con.runDiff(ctx, loaded.Study, d, opts)
	if err != nil {
		return err
	}
	return con.writeDiff(ctx, c.Out, loaded.Study, d, result)
}

// runDiff is diff.Run with the console's threads and a progress bar.
func (c *console) runDiff(ctx context.Context, s *study.Study, d *design.Design, opts diff.Options) (*diff.Result, error) {
	update, erase := c.progress("Testing")
	defer erase()
	opts.Threads, opts.Progress = c.threads, update
	return diff.Run(ctx, s.Counts, d, opts)
}

// writeDiff writes the result table, and then the summary, so that a terminal ends on it.
func (c *console) writeDiff(ctx context.Context, out outFile, s *study.Study, d *design.Design, result *diff.Result) error {
	if err := c.writeFile(out, c.diffTable(ctx, string(out), s, d, result)); err != nil {
		return err
	}
	if !c.quiet {
		c.tell(result.Notes...)
		return summariseDiff(c.stderr, s, result)
	}
	return nil
}

// diffTable returns the function that writes the result table to a file of that name.
func (c *console) diffTable(ctx context.Context, name string, s *study.Study, d *design.Design, result *diff.Result) func(io.Writer) error {
	return c.resultFile(ctx, name, result.Table(s, d)).write
}

// What the summary calls a hit, and how many of them it lists.
const (
	summaryLevel = 0.05
	summaryHits  = 10
)

func summariseDiff(w io.Writer, s *study.Study, result *diff.Result) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "\nUsed %s and %s (method: %s).\n",
		plural(len(s.Counts.Samples), "sample"), plural(len(s.Counts.Features), "feature"), result.Method)
	for _, comparison := range result.Comparisons {
		var tested, up, presence int
		for _, e := range comparison.Estimates {
			if !math.IsNaN(e.P) {
				tested++
			}
			switch {
			case !(e.Q < summaryLevel):
			case e.Evidence == diff.Presence: // counted apart, as in the report
				presence++
			case e.Log2FoldChange > 0:
				up++
			}
		}
		hits := comparison.Hits(summaryLevel)
		fmt.Fprintf(out, "\n%s: %s tested, %s at q < %g", comparison.Label, plural(tested, "feature"), plural(len(hits), "hit"), summaryLevel)
		if len(hits) > 0 && !comparison.Overall {
			fmt.Fprintf(out, " (%d up, %d down", up, len(hits)-up-presence)
			if presence > 0 {
				fmt.Fprintf(out, ", %d in presence or spread", presence)
			}
			fmt.Fprint(out, ")")
		}
		fmt.Fprintln(out, ".")
		listHits(out, s, comparison, hits[:min(len(hits), max(summaryHits/len(result.Comparisons), 3))])
	}
	return out.Flush()
}

// listHits writes tab-separated lines.
func listHits(w io.Writer, s *study.Study, comparison diff.Comparison, hits []int) {
	if len(hits) == 0 {
		return
	}
	heading := "log2 fold change (95% CI)\t"
	if comparison.Overall {
		heading = ""
	}
	fmt.Fprintf(w, "  top hits\t%sq\n", heading)
	for _, i := range hits {
		e := comparison.Estimates[i]
		fmt.Fprintf(w, "  %s\t", shortName(s, i))
		switch {
		case comparison.Overall:
		case math.IsNaN(e.CILow):
			fmt.Fprintf(w, "%+.3g\t", e.Log2FoldChange)
		default:
			fmt.Fprintf(w, "%+.3g (%.3g to %.3g)\t", e.Log2FoldChange, e.CILow, e.CIHigh)
		}
		fmt.Fprintf(w, "%.2g", e.Q)
		if e.Status != diff.StatusOK {
			fmt.Fprintf(w, "  [%s]", e.Status)
		}
		if e.Evidence == diff.Presence {
			fmt.Fprint(w, "  [presence or spread; the mean is less sure]")
		}
		fmt.Fprintln(w)
	}
}

// shortName is a feature's taxon and enough of its ID to find it in the table.
func shortName(s *study.Study, i int) string {
	id, name := s.Counts.Features[i], s.DisplayName(i)
	switch {
	case name == id || strings.HasPrefix(id, name):
		name = id
	case !strings.Contains(id, ";"): // an ID that is a lineage adds nothing
		name = fmt.Sprintf("%s (%.12s)", name, id)
	}
	return fmt.Sprintf("%.60s", strings.Join(strings.Fields(name), " "))
}
