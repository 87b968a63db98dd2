package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

type transformCmd struct {
	Input  inputFlags       `embed:""`
	Method transform.Method `default:"expected-vst" placeholder:"NAME" help:"expected-vst (the default), vst, anscombe, log, sqrt, bayes, proportion, rarefy, normalized, size-factors or log2."`
	Depth  *float64         `placeholder:"READS" help:"Common depth of expected-vst and rarefy; shallower samples are left out (default: the smallest depth that is not an outlier)."`
	Phi    *float64         `group:"Model" placeholder:"X" help:"The dispersion (default: estimated from the table)."`
	Model  modelFlags       `embed:""`
	Term   string           `group:"Model" placeholder:"TERM" help:"For log2: the term to keep (default: the formula's last). The unrelated terms are removed."`
	Levels []levelOrder     `group:"Model" sep:"none" placeholder:"COLUMN=A,B,..." help:"The order of a column's levels, for ordered(). Repeatable."`
	seedFlag
	keepFlag
	outFileFlag
}

func (*transformCmd) Help() string {
	return `The values are for ordination, clustering and heat maps; give diff the raw counts. On a sparse table keep to the default: the methods that divide by a size factor still carry sequencing depth. --out may end in .tsv, .csv, .xlsx, .json, .biom or .qza.

Examples, on the files of "wastenot demo --out DIR":

  wastenot transform counts.tsv --out stabilised.tsv
  wastenot transform counts.tsv --method rarefy --depth 1000 --seed 7 --out rarefied.tsv
  wastenot transform counts.tsv --method vst --metadata samples.tsv --design diet
  wastenot transform counts.tsv --method log2 --metadata samples.tsv --design '~ day + diet' --out without-day.tsv
  wastenot transform counts.tsv --method size-factors --size-factors gmpr`
}

func (c *transformCmd) Run(ctx context.Context, con *console) error {
	opts, err := c.options()
	if err != nil {
		return usageError{err}
	}
	opts.Threads = con.threads
	s, err := c.load(ctx, con, &opts)
	if err != nil {
		return err
	}
	if opts.Given, err = c.Model.givenSizeFactors(s); err != nil {
		return err
	}
	if s, err = c.narrow(s, design.Spec{Formula: c.Model.Design}); err != nil {
		return err
	}
	values, err := transform.Apply(ctx, s.Counts(), opts)
	if err != nil {
		return err
	}
	file := con.transformFile(ctx, string(c.Out), s, values)
	if opts.Method == transform.SizeFactors {
		file = con.resultFile(ctx, string(c.Out), values.SizeFactorTable())
	}
	if err := con.writeFile(c.Out, file.write); err != nil {
		return err
	}
	con.tell(values.Notes...)
	con.tell(leftOutNotes(values.LeftOut)...)
	return nil
}

// options finds every mistake that it can before any reading.
func (c *transformCmd) options() (transform.Options, error) {
	opts := transform.Options{Method: c.Method, Phi: c.Phi, SizeFactors: c.Model.SizeFactors, Trend: c.Model.Trend, Seed: c.Seed}
	checkName := format.CheckMatrixName
	switch c.Method {
	case "normalised":
		opts.Method = transform.Normalized
	case transform.SizeFactors:
		checkName = format.CheckTableName
	}
	if c.Depth != nil {
		if opts.Depth = *c.Depth; opts.Depth == 0 {
			return opts, errors.New("--depth must be at least 1")
		}
	}
	adjusting := c.Method == transform.Log2 && c.Model.Design != ""
	if !adjusting && (c.Term != "" || c.Levels != nil && c.Model.Design == "") {
		return opts, errors.New("--term needs --method log2 with --design, and --levels needs --design")
	}
	trial := opts
	if c.Model.Design != "" && !adjusting {
		trial.Conditions = new(design.Factor)
	}
	return opts, errors.Join(trial.Validate(), checkName(string(c.Out)), c.checkOut(c.Out))
}

// load reads the study, and sets in opts what the formula means to the method.
func (c *transformCmd) load(ctx context.Context, con *console, opts *transform.Options) (s *study.Study, err error) {
	if c.Method != transform.Log2 || c.Model.Design == "" {
		s, opts.Conditions, err = con.loadConditions(ctx, &c.Input, c.Model.Design)
		if errors.As(err, new(design.CovariateError)) {
			err = fmt.Errorf("%w. To remove a term from the values, use --method log2", err)
		}
		return s, err
	}
	// Nothing is tested, so samples need not be independent, and each gets its values.
	flags := designFlags{Design: c.Model.Design, Terms: []string{c.Term}, Levels: c.Levels, Subjects: []string{design.NoSubject}, KeepExtremes: true}
	spec, err := flags.spec()
	if err != nil {
		return nil, err
	}
	loaded, err := con.loadStudy(ctx, &c.Input)
	if err != nil {
		return nil, err
	}
	d, err := fitDesign(loaded, spec)
	if err != nil {
		return nil, err
	}
	if s, opts.Adjust, err = d.Ask(flags.query()); err != nil {
		return nil, err
	}
	con.tellLeftOut(s)
	con.tell(opts.Adjust.Notes...)
	return s, nil
}

// transformFile returns the output that writes transformed values to a file of that name.
func (c *console) transformFile(ctx context.Context, name string, s *study.Study, values *transform.Table) output {
	return c.matrixFile(ctx, name, format.Matrix{
		Features: values.Features, Samples: values.Samples, Lineages: s.Lineages(), Names: s.Names(), Metadata: s.Metadata(),
		Shares: values.Method == transform.Proportion, Row: values.Row, Sparse: values.Sparse,
	})
}
