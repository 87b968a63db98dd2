package cli

import (
	"context"
	"os"

	"github.com/wastenot-bio/wastenot/format"
)

// inputFlags are the argument and flags of every command that reads one study.
// Embed them with the tag `embed:""`.
type inputFlags struct {
	Table   string         `arg:"" help:"Table of counts or proportions in any supported format, a folder of files of one sample each, or - for standard input."`
	Reading format.Request `embed:"" group:"Input"`
	prevalenceFlag
}

// prevalenceFlag stands apart from format.Request, since simulate has a flag of that name for another use.
type prevalenceFlag struct {
	MinPrevalence float64 `group:"Input" placeholder:"X" help:"Leave out features seen in less than this share of the samples, such as 0.1."`
}

// load reads the study.
func (f *inputFlags) load(ctx context.Context, threads int) (*format.Loaded, error) {
	f.Reading.MinPrevalence = f.MinPrevalence
	return load(ctx, f.Reading, threads, f.Table)
}

func load(ctx context.Context, request format.Request, threads int, tables ...string) (*format.Loaded, error) {
	request.Tables, request.Threads, request.Stdin = tables, threads, os.Stdin
	return format.Load(ctx, request)
}
