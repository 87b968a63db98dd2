package cli

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strconv"

	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

type fitCmd struct {
	Input      inputFlags    `embed:""`
	Model      modelFlags    `embed:""`
	Dispersion model.Sharing `group:"Model" placeholder:"NAME" enum:"per-condition,pooled,blind" default:"per-condition" help:"per-condition (the default); pooled, from the variation within all conditions; or blind, ignoring them."`
	Factors    outFile       `name:"size-factors-out" placeholder:"FILE" help:"Also write each sample's depth and size factor."`
	outFileFlag
}

func (*fitCmd) Help() string {
	return `A count has mean u·s and variance u·s + phi·(u·s)², where s is its sample's size factor. This writes u and phi for each feature and condition: phi raw, on the trend across features, and shrunken towards that trend.

Examples, on the files of "wastenot demo --out DIR":

  wastenot fit counts.tsv --out fit.tsv
  wastenot fit counts.tsv --metadata samples.tsv --design diet --size-factors gmpr --size-factors-out sizes.tsv
  wastenot fit counts.tsv --metadata samples.tsv --design diet --dispersion pooled --trend constant`
}

func (c *fitCmd) Run(ctx context.Context, con *console) error {
	if c.Factors != "" && c.Factors.sameAs(c.Out) {
		return usageErrorf("--size-factors-out and --out must name different places")
	}
	s, conditions, err := con.loadConditions(ctx, &c.Input, c.Model.Design)
	if err != nil {
		return err
	}
	counts, empty, err := normalize.AtLeast(s.Counts, 1)
	if err != nil {
		return err
	}
	con.notes(describeLeftOut(empty)) // a design has already left them out, so its conditions still fit
	sizeFactors, notes, err := normalize.Estimate(ctx, counts, c.Model.SizeFactors, con.threads)
	if err != nil {
		return err
	}
	con.tell(notes...)
	fitted, err := model.Fit(ctx, counts, sizeFactors, model.Options{Conditions: conditions, Sharing: c.Dispersion, Trend: c.Model.Trend, Threads: con.threads})
	if err != nil {
		return err
	}
	if c.Factors != "" {
		if err := con.writeFile(c.Factors, sizeFactorTable(string(c.Factors), counts, sizeFactors)); err != nil {
			return err
		}
	}
	if err := con.writeFile(c.Out, fitTable(ctx, string(c.Out), s, fitted)); err != nil {
		return err
	}
	con.tell(fitted.Notes...)
	for _, condition := range fitted.Conditions {
		con.notef("Condition %s: %s; dispersion trend: %s.", condition.Name, plural(condition.Samples, "sample"), condition.Dispersions.Trend)
	}
	return nil
}

// fitTable returns the function that writes a fitted model to a file of that name.
func fitTable(ctx context.Context, name string, s *study.Study, fitted *model.Model) func(io.Writer) error {
	return textTable(name, func(write func(cells ...string)) error { return fitted.WriteTable(ctx, s, write) })
}

func sizeFactorTable(name string, counts *study.Counts, sizeFactors []float64) func(io.Writer) error {
	return textTable(name, func(write func(cells ...string)) error {
		write("sample", "depth", "size_factor")
		for j, depth := range counts.Depths() {
			write(counts.Samples[j], strconv.FormatFloat(depth, 'f', 0, 64), strconv.FormatFloat(sizeFactors[j], 'g', -1, 64))
		}
		return nil
	})
}

// sameAs reports whether two outputs would go to one place.
func (f outFile) sameAs(other outFile) bool {
	a, _ := filepath.Abs(cmp.Or(string(f), "-"))
	b, _ := filepath.Abs(cmp.Or(string(other), "-"))
	return a == b
}
