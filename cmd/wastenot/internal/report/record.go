package report

import (
	"io"

	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/methods"
	"github.com/wastenot-bio/wastenot/table"
)

func (r *Report) run() methods.Run {
	run := methods.Run{
		Version: r.Version, Seed: r.Options.Seed, FDR: r.Options.FDR, Study: r.Study, Genes: r.Expression, Reading: r.Reading,
		Diff: r.Diff, Agreement: r.Agreement, Check: r.Check.Result,
	}
	for _, k := range r.otherTerms() {
		run.Further = append(run.Further, r.Answers[k].Result)
	}
	for _, c := range r.Communities {
		if c.Result != nil {
			run.Communities = append(run.Communities, c.Result)
		}
	}
	return run
}

// Record is what was done. The page's summary shows some of its topics, and
// the methods are all of them in a row, so that the two cannot disagree.
func (r *Report) Record() *methods.Text { return methods.Of(r.run()) }

// WriteMethods writes the methods and their references as plain text.
func (r *Report) WriteMethods(w io.Writer) error {
	_, err := io.WriteString(w, r.Record().String())
	return err
}

// Losses lists the samples that the methods only count.
func (r *Report) Losses() []methods.Loss { return r.run().Losses() }

// LossTable has a row for each of Losses. docs/report.md defines the columns.
func (r *Report) LossTable() *table.Table {
	losses := r.Losses()
	return &table.Table{Rows: len(losses), Columns: []table.Column{
		table.Texts("sample", func(k int) string { return losses[k].Sample }),
		table.Texts("reason", func(k int) string { return losses[k].Reason }),
		table.Texts("only_from", func(k int) string { return losses[k].From }),
	}}
}
