package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
)

// source is a table whose samples differ by chance alone, from which cohorts and pilots are drawn.
type source struct {
	name   string
	counts *study.Counts
}

const (
	// sourceSamples make five cohorts of 12 against 12, or one study of 60 against 60.
	sourceSamples = 120
	// As in the trial, a table keeps so many features at most.
	sourceFeatures = 500
)

// runDrawn prints the cases that draw their samples from sources. It reports whether -only chose any.
func runDrawn(ctx context.Context, w io.Writer, opts options) (missed []string, ran bool, err error) {
	all, err := sources(ctx, opts.studies, opts.seed)
	if err != nil {
		return nil, false, err
	}
	for _, part := range []func(context.Context, []source, options) (string, []string, error){runCohorts, runPilots} {
		text, short, err := part(ctx, all, opts)
		if err == nil {
			_, err = io.WriteString(w, text)
		}
		if err != nil {
			return nil, false, err
		}
		missed, ran = append(missed, short...), ran || text != ""
	}
	return missed, ran, nil
}

// sources returns simulated tables or, if folder is not empty, each counts.tsv.gz in its subfolders that has enough samples.
func sources(ctx context.Context, folder string, seed uint64) (all []source, err error) {
	if folder == "" {
		for _, n := range noises {
			s, err := simulate(simulation{samples: fixed(2 * sourceSamples)}, n, true, seed).study()
			if err != nil {
				return nil, err
			}
			all = append(all, source{n.name, s.Counts()})
		}
		return all, nil
	}
	studies, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range studies {
		loaded, err := format.Load(ctx, format.Request{Tables: []string{filepath.Join(folder, entry.Name(), "counts.tsv.gz")}})
		if err != nil {
			return nil, err
		}
		if counts := loaded.Study.Counts(); len(counts.Samples()) >= sourceSamples {
			n := len(counts.Features())
			all = append(all, source{entry.Name(), counts.KeepFeatures(func(i int) bool { return i*sourceFeatures/n != (i+1)*sourceFeatures/n })})
		}
	}
	if all == nil {
		return nil, fmt.Errorf("no study in %s has %d samples", folder, sourceSamples)
	}
	return all, nil
}

// draw gives each row of a sheet one of the source's samples, at random.
func (s source) draw(samples []sample, rng *rand.Rand) (*study.Study, error) {
	ids := make([]string, len(samples))
	for j := range ids {
		ids[j] = label("s", j)
	}
	counts, err := s.counts.Copies(ids, slices.Clip(rng.Perm(len(s.counts.Samples()))[:len(ids)]))
	if err != nil {
		return nil, err
	}
	return study.Join(counts, sheet(ids, samples))
}
