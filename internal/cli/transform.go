package cli

import (
	"context"
	"io"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

type transformCmd struct {
	Input  inputFlags       `embed:""`
	Method transform.Method `default:"expected-vst" placeholder:"NAME" help:"expected-vst (the default), vst, anscombe, log, sqrt, bayes, proportion or rarefy."`
	Depth  *float64         `placeholder:"READS" help:"Common depth of expected-vst and rarefy; shallower samples are left out (default: the smallest depth that is not an outlier)."`
	Phi    *float64         `group:"Model" placeholder:"X" help:"The dispersion (default: estimated from the table)."`
	Model  modelFlags       `embed:""`
	seedFlag
	outFileFlag
}

func (*transformCmd) Help() string {
	return `The values are for ordination, clustering and heat maps; give diff the raw counts. On a sparse table keep to the default: vst, anscombe, log and sqrt still carry sequencing depth. --out may end in .tsv, .csv or .biom.

Examples, on the files of "wastenot demo --out DIR":

  wastenot transform counts.tsv --out stabilised.tsv
  wastenot transform counts.tsv --method rarefy --depth 1000 --seed 7 --out rarefied.tsv
  wastenot transform counts.tsv --method vst --metadata samples.tsv --design diet`
}

func (c *transformCmd) Run(ctx context.Context, con *console) error {
	opts := transform.Options{Method: c.Method, Phi: c.Phi, SizeFactors: c.Model.SizeFactors, Trend: c.Model.Trend, Seed: c.Seed, Threads: con.threads}
	if c.Depth != nil {
		if opts.Depth = *c.Depth; opts.Depth == 0 {
			return usageErrorf("--depth must be at least 1")
		}
	}
	if c.Model.Design != "" {
		opts.Conditions = new(design.Factor) // so that a method which has no use for them refuses before any reading
	}
	if err := opts.Validate(); err != nil {
		return usageError{err}
	}
	s, conditions, err := con.loadConditions(ctx, &c.Input, c.Model.Design)
	if err != nil {
		return err
	}
	opts.Conditions = conditions
	values, err := transform.Apply(ctx, s.Counts, opts)
	if err != nil {
		return err
	}
	if err := con.writeFile(c.Out, con.transformFile(ctx, string(c.Out), s, values).write); err != nil {
		return err
	}
	con.tell(values.Notes...)
	con.notes(describeLeftOut(values.LeftOut))
	return nil
}

// transformFile returns the output that writes transformed values to a file of that name.
func (c *console) transformFile(ctx context.Context, name string, s *study.Study, values *transform.Table) output {
	return c.matrixFile(ctx, name, format.Matrix{Features: values.Features, Samples: values.Samples, Lineages: s.Lineages, Metadata: s.Metadata, Row: values.Row})
}

// transformTable returns the function that writes transformed values to a file of that name.
func transformTable(ctx context.Context, name string, s *study.Study, values *transform.Table) func(io.Writer) error {
	return func(w io.Writer) error {
		return format.WriteMatrix(ctx, w, name, format.Matrix{Features: values.Features, Samples: values.Samples, Lineages: s.Lineages, Row: values.Row})
	}
}
