package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

type fitCmd struct {
	Input      inputFlags    `embed:""`
	Model      modelFlags    `embed:""`
	Term       string        `group:"Model" placeholder:"TERM" help:"The term of --design whose levels are the conditions (default: the last). The others are covariates."`
	Dispersion model.Sharing `group:"Model" placeholder:"NAME" enum:"per-condition,pooled,blind" default:"per-condition" help:"per-condition (the default); pooled, from the variation within all conditions; or blind, ignoring them."`
	Factors    outFile       `name:"size-factors-out" placeholder:"FILE" help:"Also write each sample's depth and size factor."`
	outFileFlag
}

func (*fitCmd) Help() string {
	return `A count has mean u·s and variance u·s + phi·(u·s)², where s is its sample's size factor. This writes u and phi for each feature and condition: phi raw, on the trend across features, and shrunken towards that trend. With covariates, as in --design '~ batch + age + group', u is averaged over their values.

Examples, on the files of "wastenot demo --out DIR":

  wastenot fit counts.tsv --out fit.tsv
  wastenot fit counts.tsv --metadata samples.tsv --design diet --size-factors gmpr --size-factors-out sizes.tsv
  wastenot fit counts.tsv --metadata samples.tsv --design diet --dispersion pooled --trend constant`
}

func (c *fitCmd) Run(ctx context.Context, con *console) error {
	if c.Factors != "" && c.Factors.sameAs(c.Out) {
		return usageErrorf("--size-factors-out and --out must name different places")
	}
	if c.Term != "" && c.Model.Design == "" {
		return usageErrorf("--term needs --design")
	}
	if err := cmp.Or(c.Out.checkTable(), c.Factors.checkTable()); err != nil {
		return err
	}
	s, conditions, err := c.load(ctx, con)
	if err != nil {
		return err
	}
	counts := s.Counts()
	given, err := c.Model.givenSizeFactors(s)
	if err != nil {
		return err
	}
	sizeFactors, notes, err := normalize.GivenOrEstimated(ctx, counts, given, c.Model.SizeFactors, con.threads)
	if err != nil {
		return err
	}
	con.tell(notes...)
	fitted, err := model.Fit(ctx, s, sizeFactors, model.Options{
		Conditions: conditions.Groups, Covariates: conditions.Covariates, Sharing: c.Dispersion, Trend: c.Model.Trend, Threads: con.threads,
	})
	if err != nil {
		return err
	}
	if c.Factors != "" {
		if err := con.writeTable(ctx, c.Factors, sizeFactorTable(counts, sizeFactors)); err != nil {
			return err
		}
	}
	if err := con.writeTable(ctx, c.Out, fitted.Table()); err != nil {
		return err
	}
	con.tell(fitted.Notes...)
	for _, condition := range fitted.Conditions {
		con.notef("Condition %s: %s; dispersion trend: %s.", condition.Name, phrase.Count(condition.Samples, "sample"), condition.Dispersions.Trend)
	}
	return nil
}

// load reads the study and its conditions, and leaves out the samples that cannot be fitted.
func (c *fitCmd) load(ctx context.Context, con *console) (s *study.Study, conditions design.Conditions, err error) {
	loaded, err := con.loadStudy(ctx, &c.Input)
	if err != nil {
		return nil, conditions, err
	}
	switch counts := loaded.Study.Counts(); {
	case counts.Kind() == study.Proportions:
		err = fmt.Errorf("%w: give the counts that they came from. diff, community and transform take proportions", model.ErrProportions)
	case c.Model.Design == "":
		var empty []study.Exclusion
		_, empty, err = normalize.AtLeast(counts, 1)
		loaded.Study = loaded.Study.Without(empty)
	default:
		var d *design.Design
		if d, err = fitDesign(loaded, design.Spec{Formula: c.Model.Design}); err == nil {
			conditions, err = d.Conditions(c.Term)
		}
	}
	if err != nil {
		return nil, conditions, err
	}
	con.tellLeftOut(loaded.Study)
	con.tell(conditions.Notes...)
	return loaded.Study, conditions, nil
}

func sizeFactorTable(counts *study.Counts, sizeFactors []float64) *table.Table {
	return &table.Table{Rows: len(sizeFactors), Columns: []table.Column{
		table.Texts("sample", table.Of(counts.Samples())),
		table.Numbers("depth", table.Integer, table.Of(counts.Depths())),
		table.Numbers("size_factor", table.Exact, table.Of(sizeFactors)),
	}}
}

// sameAs reports whether two outputs would go to one place.
func (f outFile) sameAs(other outFile) bool {
	a, _ := filepath.Abs(cmp.Or(string(f), "-"))
	b, _ := filepath.Abs(cmp.Or(string(other), "-"))
	return a == b
}
