package main

import (
	"context"
	"io"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
)

// minReads leaves out failed samples, which thinning could empty.
const minReads = 500

// runReal runs the cases that plant changes in a real study with a taxonomy.
func runReal(ctx context.Context, w io.Writer, opts options) (ran int, missed []string, err error) {
	if opts.counts == "" {
		return 0, nil, nil
	}
	loaded, err := format.Load(ctx, format.Request{Tables: []string{opts.counts}, Taxonomy: opts.taxonomy, Selection: study.Selection{MinReads: minReads}})
	if err != nil {
		return 0, nil, err
	}
	ran, missed, err = runRanks(ctx, w, loaded.Study, opts)
	if err != nil {
		return 0, nil, err
	}
	more, alsoMissed, err := runParts(ctx, w, loaded.Study, opts)
	return ran + more, append(missed, alsoMissed...), err
}
