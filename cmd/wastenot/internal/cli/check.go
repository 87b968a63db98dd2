package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/methods"
	"github.com/wastenot-bio/wastenot/diff"
)

type checkCmd struct {
	Input  inputFlags  `embed:""`
	Design designFlags `embed:""`
	Method methodList  `group:"Test" default:"default" placeholder:"NAME" help:"The tests to check, or all: ${diffMethods}."`
	baselineFlags
	MinFold float64 `group:"Test" placeholder:"X" help:"As for diff, in the methods that take it."`
	levelFlag
	Runs  int       `default:"100" placeholder:"N" help:"Shuffled tables, and as many again with planted changes (default: 100)."`
	Folds []float64 `placeholder:"FOLD" help:"Fold changes to plant (default: 1.5,2,4,8,16)."`
	samplesFlag
	Depth float64 `group:"The next study" placeholder:"READS" help:"Also give the power with so many reads in the median sample."`
	seedFlag
	outFileFlag
}

func (*checkCmd) Help() string {
	return `Shuffles the labels as the design allows, so that every hit is false, then plants known changes to see how many are found. A method that refuses --subject is run as its users would run it, treating samples as independent.

Examples, on the files of "wastenot demo --out DIR":

  wastenot check counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank genus --design diet --subject mouse --runs 20
  wastenot check counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank family --design diet --subject mouse --method default,rarefy --folds 2,10 --runs 20
  wastenot check counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank family --design diet --where day=77 --samples 10,20 --folds 4 --runs 10`
}

// methodList names some of diff.Methods, or all of them.
type methodList []string

func (l methodList) names() []string {
	if !slices.Contains(l, "all") {
		return l
	}
	others := slices.DeleteFunc(diff.Methods(), func(name string) bool { return name == diff.DefaultMethod })
	return append([]string{diff.DefaultMethod}, others...)
}

func (c *checkCmd) Run(ctx context.Context, con *console) error {
	opts := check.Options{
		Methods: c.Method.names(), MinFold: c.MinFold, FDR: float64(c.FDR), Runs: c.Runs, Folds: c.Folds, Seed: c.Seed, Threads: con.threads,
		Next: check.NextStudy{Samples: c.Samples, Depth: c.Depth},
	}
	if c.Runs == 0 {
		return usageErrorf("--runs must be at least 1")
	}
	if err := opts.Validate(); err != nil {
		return usageError{err}
	}
	if err := c.Out.checkTable(); err != nil {
		return err
	}
	loaded, q, test, err := con.loadTest(ctx, &c.Input, &c.Design, &testFlags{baselineFlags: c.baselineFlags})
	if err != nil {
		return err
	}
	update, erase := con.progress("Checking")
	opts.Baseline, opts.Progress = test.Baseline, update
	result, err := check.Run(ctx, loaded.Study, q, opts)
	erase()
	if err != nil {
		return err
	}
	if err := con.writeTable(ctx, c.Out, result.Table()); err != nil {
		return err
	}
	if con.tell(result.Notes...); con.quiet {
		return nil
	}
	con.tellMethods(loaded, methods.Run{Seed: c.Seed, FDR: opts.FDR, Question: q, Check: result})
	return summariseCheck(con.stderr, result)
}

func summariseCheck(w io.Writer, result *check.Result) error {
	percent := func(r check.Rate) string {
		if math.IsNaN(r.Value) {
			return "NA"
		}
		return fmt.Sprintf("%.0f%% (%.0f to %.0f)", 100*r.Value, 100*r.Low, 100*r.High)
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, m := range result.Methods {
		fmt.Fprintf(out, "\n%s, run %s: %s\n", m.Name, m.RunAs, m.Comparison)
		fmt.Fprintf(out, "  Does it keep false hits rare? %s\n  Were there enough samples? %s\n", m.Trust().Text, m.Power().Text)
		fmt.Fprintln(out, "  change\tfound\tfound among common features")
		for _, change := range m.Changes {
			fmt.Fprintf(out, "  %g-fold\t%s\t%s\n", change.Fold, percent(change.Power), percent(change.CommonPower))
		}
		summariseOutlook(out, m.Outlook, percent)
	}
	fmt.Fprintln(out, "\nBrackets hold 95% intervals. Common features are present in at least half of the samples.")
	return out.Flush()
}
