package cli

import (
	"context"
	"io"
	"strings"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
)

// inputFlags are the argument and flags of every command that reads one study.
// Embed them with the tag `embed:""`.
type inputFlags struct {
	Table   string       `arg:"" help:"Table of counts or proportions in any supported format, a folder of files of one sample each, or - for standard input."`
	Reading readingFlags `embed:""`
	prevalenceFlag
}

// prevalenceFlag stands apart from readingFlags, since simulate has a flag of that name for another use.
type prevalenceFlag struct {
	MinPrevalence float64 `group:"Input" placeholder:"X" help:"Leave out features seen in less than this share of the samples, such as 0.1."`
}

// readingFlags say what to read beside the count table, and how.
type readingFlags struct {
	Metadata        string            `group:"Input" placeholder:"FILE" help:"Sample sheet, joined to the table by sample ID. A BIOM table may carry its own."`
	Where           []study.Condition `group:"Input" placeholder:"COLUMN=VALUE" sep:"none" help:"Use only these samples; also COLUMN=A,B, !=, <, <=, > and >=. The column sample is the ID. Repeatable."`
	MinReads        float64           `group:"Input" placeholder:"N" help:"Leave out samples with fewer reads."`
	Taxonomy        string            `group:"Input" placeholder:"FILE" help:"Taxonomy of the features, if the table has none."`
	Rank            string            `group:"Input" placeholder:"RANK" help:"Add up features at this rank, such as genus."`
	ExcludeTaxa     []string          `group:"Input" placeholder:"NAME" help:"Leave out these taxa, such as mitochondria,chloroplast."`
	ExcludeFeatures []string          `group:"Input" placeholder:"ID" help:"Leave out these features, by ID or name."`
	Reads           string            `group:"Input" placeholder:"COLUMN" help:"For proportions: the metadata column of each sample's number of reads."`
	Values          *study.Kind       `group:"Input" placeholder:"KIND" help:"What the values are, if they are misread: counts, estimated_counts or proportions."`
	Tx2Gene         string            `group:"Input" placeholder:"FILE" name:"tx2gene" help:"Add up transcripts into length-scaled gene counts, by this GTF or table."`
	Lengths         string            `group:"Input" placeholder:"FILE" help:"Scale gene counts by this matrix of lengths, as nf-core/rnaseq writes it."`
	Missing         *string           `group:"Input" placeholder:"WORD,..." help:"The sheet's words for a missing value, in place of NA, null, - and the like."`
	IDColumn        string            `group:"Input" placeholder:"COLUMN" name:"id-column" help:"The sheet's column of sample IDs, if several fit."`
	Sheet           []string          `group:"Input" placeholder:"NAME" sep:"none" help:"Worksheet to read in place of the first. Give it twice for counts, then metadata."`
	MothurLabel     string            `group:"Input" placeholder:"LABEL" help:"Label to read from a mothur shared file that has several."`
	STARColumn      string            `group:"Input" placeholder:"STRAND" name:"star-column" enum:",unstranded,forward,reverse" default:"" help:"Column of STAR's gene counts: unstranded (the default), forward or reverse."`
	SamplesIn       string            `group:"Input" placeholder:"rows|columns" enum:",rows,columns" default:"" help:"Where a text table has its samples, if neither metadata nor the format tells."`
}

// load reads the study, which the caller then owns.
func (f *inputFlags) load(ctx context.Context, stdin io.Reader, threads int) (*format.Loaded, error) {
	request := f.Reading.request(stdin, threads, f.Table)
	request.MinPrevalence = f.MinPrevalence
	return format.Load(ctx, request)
}

func (f *readingFlags) request(stdin io.Reader, threads int, tables ...string) format.Request {
	var missing []string
	if f.Missing != nil {
		missing = strings.Split(*f.Missing, ",")
	}
	return format.Request{
		Tables: tables, Metadata: f.Metadata, Taxonomy: f.Taxonomy, Tx2Gene: f.Tx2Gene, Lengths: f.Lengths,
		Values: f.Values, Missing: missing, IDColumn: f.IDColumn,
		Where: f.Where, Reads: f.Reads, MinReads: f.MinReads,
		ExcludeTaxa: f.ExcludeTaxa, ExcludeFeatures: f.ExcludeFeatures, Rank: f.Rank,
		Sheets: f.Sheet, Label: f.MothurLabel, STARColumn: f.STARColumn, SamplesIn: f.SamplesIn,
		Threads: threads, Stdin: stdin,
	}
}
