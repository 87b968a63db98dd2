package cli

import (
	"context"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/screen"
)

type screenCmd struct {
	Input  inputFlags  `embed:""`
	Design designFlags `embed:""`
	outFolderFlag
}

func (*screenCmd) Help() string {
	return `Writes suspects.tsv: samples that seem swapped, repeated or foreign. With --blanks type=blank or --concentration, it also writes the evidence on each feature to contaminants.tsv, and each sample's share of reagent to contamination.tsv. For the cleaned table, give convert the same flags.

Examples, on the files of "wastenot demo --out DIR":

  wastenot screen counts.tsv --metadata samples.tsv --out lab
  wastenot screen counts.tsv --metadata samples.tsv --design diet --subject mouse --out lab`
}

func (c *screenCmd) Run(ctx context.Context, con *console) (err error) {
	var spec design.Spec
	if c.Design.given() {
		if spec, err = c.Design.single(); err != nil {
			return err
		}
	}
	loaded, err := con.loadStudy(ctx, &c.Input)
	if err != nil {
		return err
	}
	var q *design.Question
	if c.Design.given() {
		if q, err = con.ask(loaded, spec, c.Design.query()); err != nil {
			return err
		}
	} else {
		for _, finding := range screen.Findings(loaded.Study, nil) {
			con.tell(finding.Note)
		}
	}
	suspects := screen.Suspects(loaded.Study, q)
	files := append(con.evidenceFiles(ctx, loaded.Screening), con.resultFile(ctx, "suspects.tsv", screen.SuspectTable(suspects)))
	if err := con.writeFolder(c.Out, files...); err != nil {
		return err
	}
	con.notef("Found %s.", phrase.Count(len(suspects), "suspect sample"))
	con.sayWhere(c.Out)
	return nil
}

// reviewHits marks the hits that may be contaminants, and refuses those that undeclared blanks explain.
func (c *console) reviewHits(ctx context.Context, loaded *format.Loaded, level float64, answers analysis.Answers, others ...*diff.Result) error {
	doubts, err := loaded.Screening.Doubts(ctx, loaded.Study, c.threads)
	if err != nil {
		return err
	}
	for _, a := range answers {
		others = append(others, a.Result)
	}
	return analysis.ReviewHits(doubts, level, others...)
}

// evidenceFiles returns none for a study that was not cleaned.
func (c *console) evidenceFiles(ctx context.Context, e *screen.Evidence) []output {
	if !e.Controls.Given() {
		return nil
	}
	return []output{c.resultFile(ctx, "contaminants.tsv", e.FeatureTable()), c.resultFile(ctx, "contamination.tsv", e.SampleTable())}
}
