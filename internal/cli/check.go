package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/diff"
)

type checkCmd struct {
	Input  inputFlags  `embed:""`
	Design designFlags `embed:""`
	Method methodList  `default:"default" placeholder:"NAME" help:"The tests to check, or all: ${diffMethods}."`
	Runs   int         `default:"100" placeholder:"N" help:"Shuffled tables, and as many again with planted changes (default: 100)."`
	Folds  []float64   `placeholder:"FOLD" help:"Fold changes to plant (default: 1.5,2,4,8,16)."`
	seedFlag
	outFileFlag
}

func (*checkCmd) Help() string {
	return `Shuffles the labels as the design allows, so that every hit is false, then plants known changes to see how many are found. A method that refuses --subject is run as its users would run it, treating samples as independent.

Examples, on the files of "wastenot demo --out DIR":

  wastenot check counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank genus --design diet --subject mouse --runs 20
  wastenot check counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank family --design diet --subject mouse --method default,rarefy --folds 2,10 --runs 20`
}

// methodList names some of diff.Methods, or all of them.
type methodList []string

const allMethods = "all"

// Validate makes an unknown method a usage error.
func (l methodList) Validate() error {
	for _, name := range l {
		if err := diffMethod(name).Validate(); err != nil && name != allMethods {
			return err
		}
	}
	return nil
}

func (l methodList) names() []string {
	if !slices.Contains(l, allMethods) {
		return l
	}
	others := slices.DeleteFunc(diff.Methods(), func(name string) bool { return name == diff.DefaultMethod })
	return append([]string{diff.DefaultMethod}, others...)
}

func (c *checkCmd) Run(ctx context.Context, con *console) error {
	opts := check.Options{Methods: c.Method.names(), Runs: c.Runs, Folds: c.Folds, Seed: c.Seed, Threads: con.threads}
	if c.Runs == 0 {
		return usageErrorf("--runs must be at least 1")
	}
	if err := opts.Validate(); err != nil {
		return usageError{err}
	}
	loaded, d, err := con.loadDesign(ctx, &c.Input, &c.Design)
	if err != nil {
		return err
	}
	update, erase := con.progress("Checking")
	opts.Progress = update
	result, err := check.Run(ctx, loaded.Study.Counts, d, opts)
	erase()
	if err != nil {
		return err
	}
	if err := con.writeFile(c.Out, checkTable(string(c.Out), result)); err != nil || con.quiet {
		return err
	}
	con.tell(result.Notes...)
	for _, method := range result.Methods {
		con.tell(method.Notes...)
	}
	return summariseCheck(con.stderr, result)
}

// checkTable returns the function that writes one row per method and measure to a file of that name.
func checkTable(name string, result *check.Result) func(io.Writer) error {
	number := func(x float64) string {
		if math.IsNaN(x) {
			return "NA"
		}
		return strconv.FormatFloat(x, 'g', 4, 64)
	}
	return textTable(name, func(write func(cells ...string)) error {
		write("method", "measure", "fold_change", "estimate", "ci_low", "ci_high", "runs", "run_as")
		for _, m := range result.Methods {
			row := func(measure string, fold float64, r check.Rate) {
				write(m.Name, measure, number(fold), number(r.Value), number(r.Low), number(r.High), strconv.Itoa(r.Runs), m.RunAs.String())
			}
			row("null_runs_with_hit", 1, m.NullHits)
			row("fdr", math.NaN(), m.FDR)
			for _, change := range m.Changes {
				row("fdr", change.Fold, change.FDR)
				row("power", change.Fold, change.Power)
				row("power_common", change.Fold, change.CommonPower)
			}
		}
		return nil
	})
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
		verdict := "no evidence of more false hits than the promised"
		if m.Liberal() {
			verdict = "do not trust it on this table: it gives more false hits than the promised"
		}
		fmt.Fprintf(out, "\n%s, run %s: %s %g%%.\n", m.Name, m.RunAs, verdict, 100*check.Level)
		fmt.Fprintf(out, "  Shuffled tables with a hit: %s. False discovery rate: %s.\n", percent(m.NullHits), percent(m.FDR))
		fmt.Fprintln(out, "  change\tfound\tfound among common features")
		for _, change := range m.Changes {
			fmt.Fprintf(out, "  %g-fold\t%s\t%s\n", change.Fold, percent(change.Power), percent(change.CommonPower))
		}
		if m.Liberal() {
			fmt.Fprintln(out, "  Its power is bought with false hits.")
		} else if fold := m.SmallestFold(); fold > 0 {
			fmt.Fprintf(out, "  The smallest change found in 80%% of common features is %g-fold.\n", fold)
		} else if !math.IsNaN(m.Changes[len(m.Changes)-1].CommonPower.Value) {
			fmt.Fprintln(out, "  None of these changes was found in 80% of common features.")
		}
	}
	fmt.Fprintln(out, "\nBrackets hold 95% intervals. Common features are present in at least half of the samples.")
	return out.Flush()
}
