package cli

import (
	"context"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
)

type convertCmd struct {
	Tables  []string       `arg:"" name:"table" help:"Tables in any supported format, folders of them, or - for standard input. Several are merged."`
	Reading format.Request `embed:"" group:"Input"`
	prevalenceFlag
	keepFlag
	outFileFlag
	Join joinFlags `embed:""`
}

func (*convertCmd) Help() string {
	return `Several tables, such as HTSeq's or STAR's file for each sample, are merged by feature ID. With --metadata, only its samples are kept, and its columns are written only if --keep-columns names them. With --study, the tables are separate studies, to be tested with --cohort. Proportions keep their values. --out may end in .tsv, .csv, .xlsx, .biom, .json or .qza; text may be compressed with .gz or .zst.

Examples, on the files of "wastenot demo --out DIR":

  wastenot convert counts.tsv --taxonomy taxonomy.tsv --out table.biom
  wastenot convert counts.tsv --taxonomy taxonomy.tsv --rank genus --exclude-taxa mitochondria,chloroplast --out genera.csv
  wastenot convert counts.tsv --metadata samples.tsv --where diet=Western --out western.tsv.gz`
}

func (c *convertCmd) Run(ctx context.Context, con *console) error {
	if c.Join.given() {
		return c.join(ctx, con)
	}
	if err := c.checkOut(c.Out); err != nil {
		return err
	}
	c.Reading.MinPrevalence, c.Reading.Converting = c.MinPrevalence, true
	loaded, err := load(ctx, c.Reading, con.threads, c.Tables...)
	if err != nil {
		return err
	}
	s, err := c.narrow(loaded.Study, design.Spec{})
	if err != nil {
		return err
	}
	matrix := format.StudyMatrix(s)
	matrix.Metadata = matrix.Metadata.Beside(loaded.Carried)
	con.tell(loaded.Notes...)
	con.tellLeftOut(s)
	err = con.writeFile(c.Out, con.matrixFile(ctx, string(c.Out), matrix).write)
	if err == nil {
		con.sayWritten(s.Counts())
	}
	return err
}
