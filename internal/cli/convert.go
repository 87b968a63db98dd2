package cli

import (
	"context"
	"os"

	"github.com/wastenot-bio/wastenot/format"
)

type convertCmd struct {
	Tables  []string     `arg:"" name:"table" help:"Count tables in any supported format, or - for standard input. Several are merged."`
	Reading readingFlags `embed:""`
	prevalenceFlag
	outFileFlag
}

func (*convertCmd) Help() string {
	return `Several tables, such as HTSeq's or STAR's file for each sample, are merged by feature ID. With --metadata, only its samples are kept. --out may end in .tsv, .csv or .biom, and then in .gz or .zst.

Examples, on the files of "wastenot demo --out DIR":

  wastenot convert counts.tsv --taxonomy taxonomy.tsv --out table.biom
  wastenot convert counts.tsv --taxonomy taxonomy.tsv --rank genus --exclude-taxa mitochondria,chloroplast --out genera.csv
  wastenot convert counts.tsv --metadata samples.tsv --where diet=Western --out western.tsv.gz`
}

func (c *convertCmd) Run(ctx context.Context, con *console) error {
	request := c.Reading.request(os.Stdin, con.threads, c.Tables...)
	request.MinPrevalence = c.MinPrevalence
	loaded, err := format.Load(ctx, request)
	if err != nil {
		return err
	}
	s := loaded.Study
	con.tell(loaded.Notes...)
	con.notes(describeLeftOut(s.LeftOut))
	err = con.writeStudy(ctx, c.Out, s)
	if err == nil {
		con.notef("Wrote %s in %s.", plural(len(s.Counts.Features), "feature"), plural(len(s.Counts.Samples), "sample"))
	}
	return err
}
