package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/format"
)

// testFlags say how single features are tested.
type testFlags struct {
	Method diffMethod `group:"Test" default:"default" placeholder:"NAME" help:"The test: ${diffMethods}."`
	baselineFlags
	MinFold float64 `group:"Test" placeholder:"X" help:"Test that a change exceeds X-fold, up or down."`
	levelFlag
}

// baselineFlags say what fold changes are measured against.
type baselineFlags struct {
	Baseline    baselineFlag `group:"Test" placeholder:"KIND" help:"What counts as unchanged: auto (the default), typical or proportion. For absolute changes: total, if the table is in cells per gram or the like; load=COLUMN, load-ct=COLUMN or load-log10=COLUMN; or features=NAME,... (IDs, taxa, or a file of them)."`
	SizeFactors string       `group:"Test" placeholder:"COLUMN" help:"The metadata column of your own size factors, in place of a baseline."`
}

// levelFlag sets what is called a hit.
type levelFlag struct {
	FDR fdrLevel `group:"Test" name:"fdr" default:"0.05" placeholder:"X" help:"Call a feature a hit where q is below X (default: 0.05)."`
}

type fdrLevel float64

const defaultLevel fdrLevel = 0.05

// Validate refuses a percentage.
func (l fdrLevel) Validate() error {
	if !(l > 0 && l < 1) {
		return fmt.Errorf("give a share between 0 and 1, such as 0.1, not %g", float64(l))
	}
	return nil
}

// diffMethod is one of diff.Methods.
type diffMethod string

// Validate makes an unknown method a usage error.
func (m diffMethod) Validate() error {
	_, err := diff.Describe(string(m))
	return err
}

type baselineFlag struct {
	diff.Baseline `kong:"-"`
	file          string // that listed the features
}

// UnmarshalText takes the value of features= as a file, with one ID to a line, if there is one of that name.
func (b *baselineFlag) UnmarshalText(text []byte) error {
	kind, value, _ := strings.Cut(string(text), "=")
	b.Kind, value = diff.BaselineKind(strings.ToLower(strings.TrimSpace(kind))), strings.TrimSpace(value)
	if scale, found := strings.CutPrefix(string(b.Kind), "load-"); found && diff.LoadScale(scale).Known() {
		b.Kind, b.Scale = diff.LoadBaseline, diff.LoadScale(scale)
	}
	switch {
	case b.Kind == "auto" && value == "":
		b.Kind = diff.AutoBaseline
	case (b.Kind == diff.TypicalBaseline || b.Kind == diff.ProportionBaseline || b.Kind == diff.TotalBaseline) && value == "":
	case b.Kind == diff.LoadBaseline && value != "":
		b.Column = value
	case b.Kind == diff.FeatureBaseline && isFile(value):
		b.file = value
	case b.Kind == diff.FeatureBaseline && value != "":
		for id := range strings.SplitSeq(value, ",") {
			b.Features = append(b.Features, strings.TrimSpace(id))
		}
	default:
		return fmt.Errorf("%q should be auto, typical, proportion, total, load=COLUMN, load-SCALE=COLUMN (ct, log10, log2, ln or linear) or features=ID,ID", text)
	}
	return nil
}

// options returns what the flags ask for. Only loadTest completes an absolute baseline.
func (f *testFlags) options() (diff.Options, error) {
	opts := diff.Options{Method: string(f.Method), Baseline: f.Baseline.Baseline, MinFold: f.MinFold}
	if f.SizeFactors != "" {
		if opts.Baseline.Kind != diff.AutoBaseline {
			return opts, usageErrorf("--size-factors and --baseline both say what counts as unchanged: give one of them")
		}
		opts.Baseline = diff.Baseline{Kind: diff.SizeFactorBaseline, Column: f.SizeFactors}
	}
	if err := opts.Validate(); err != nil {
		return opts, usageError{err}
	}
	return opts, nil
}

// loadTest is loadTests for a command that answers one question.
func (c *console) loadTest(ctx context.Context, input *inputFlags, flags *designFlags, test *testFlags) (*format.Loaded, *design.Question, diff.Options, error) {
	if _, err := flags.single(); err != nil {
		return nil, nil, diff.Options{}, err
	}
	flags.Terms = []string{flags.query().Term}
	loaded, questions, opts, err := c.loadTests(ctx, input, flags, test)
	if err != nil {
		return nil, nil, opts, err
	}
	return loaded, questions[0], opts, nil
}

// loadTests reads a study and asks its questions, without the samples that the baseline cannot use.
func (c *console) loadTests(ctx context.Context, input *inputFlags, flags *designFlags, test *testFlags) (*format.Loaded, []*design.Question, diff.Options, error) {
	opts, err := test.options()
	if err != nil {
		return nil, nil, opts, err
	}
	spec, err := flags.spec()
	if err != nil {
		return nil, nil, opts, err
	}
	if test.Baseline.file != "" {
		if opts.Baseline.Features, err = format.ReadIDs(ctx, test.Baseline.file); err != nil {
			return nil, nil, opts, err
		}
	}
	input.Reading.Apart = opts.Baseline.Features
	loaded, err := c.loadStudy(ctx, input)
	if err != nil {
		return nil, nil, opts, err
	}
	if loaded.Study.Metadata() == nil {
		return nil, nil, opts, errNoSheet
	}
	if loaded.Study, opts.Baseline, err = opts.Baseline.Resolve(loaded.Study); err != nil {
		return nil, nil, opts, err
	}
	c.tellLeftOut(loaded.Study)
	questions, err := c.askEach(loaded, spec, flags.Terms, flags.query())
	return loaded, questions, opts, err
}
