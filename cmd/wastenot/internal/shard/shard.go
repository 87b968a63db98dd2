// Package shard keeps the steps of the default test in a folder, so that they can
// run on different machines:
//
//	plan      the design, what was learnt from the whole table, and each shard's checksum
//	N.counts  the features of shard N, counting from 1
//	N.result  its findings, and the checksum of the plan that they follow
//
// The checksums tie every file to one input and one design.
package shard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/screen"
	"github.com/wastenot-bio/wastenot/study"
)

// File is a file to be written into the folder.
type File struct {
	Name  string
	Write func(w io.Writer) error
}

const planName = "plan"

func countsName(shard int) string { return strconv.Itoa(shard) + ".counts" }
func resultName(shard int) string { return strconv.Itoa(shard) + ".result" }

type planFile struct {
	Metadata   *study.Metadata
	Spec       design.Spec // less its references, since gob writes a map in random order
	References [][2]string
	Query      design.Query
	Plan       diff.Plan
	Doubts     screen.Doubts
	Kind       study.Kind
	Shards     []digest
}

type countsFile struct {
	Features []string
	Rows     []study.Row
	Lineages []study.Lineage
	Names    []string
	Tested   []study.Row // if they are not Rows
}

type resultFile struct {
	PlanDigest digest
	Shard      int
	Part       diff.Part
}

// Split returns the files for a study in so many shards. They must be written in
// order. s holds only the samples of q, the question that spec and query give.
func Split(s *study.Study, q *design.Question, spec design.Spec, query design.Query, plan diff.Plan, doubts screen.Doubts, shards int, version string) []File {
	stored := planFile{Metadata: s.Metadata(), Spec: spec, Query: query, Plan: plan, Doubts: doubts, Kind: s.Counts().Kind(), Shards: make([]digest, shards)}
	stored.Spec.References = nil
	for _, column := range slices.Sorted(maps.Keys(spec.References)) {
		stored.References = append(stored.References, [2]string{column, spec.References[column]})
	}
	var files []File
	tested, _ := diff.AsTested(s.Counts(), q)
	for k := range shards {
		from, to := k*len(s.Counts().Features())/shards, (k+1)*len(s.Counts().Features())/shards
		counts := countsFile{Features: s.Counts().Features()[from:to]}
		if s.Lineages() != nil {
			counts.Lineages = s.Lineages()[from:to]
		}
		if s.Names() != nil {
			counts.Names = s.Names()[from:to]
		}
		files = append(files, File{countsName(k + 1), func(w io.Writer) (err error) {
			counts := counts // so that only one shard's rows are in memory
			for i := from; i < to; i++ {
				if counts.Rows = append(counts.Rows, s.Counts().Row(i)); tested != s.Counts() {
					counts.Tested = append(counts.Tested, tested.Row(i))
				}
			}
			stored.Shards[k], err = writeFile(w, version, counts)
			return err
		}})
	}
	return append(files, File{planName, func(w io.Writer) error {
		_, err := writeFile(w, version, stored)
		return err
	}})
}

// Folder is a folder that holds the files of Split.
type Folder struct {
	question      *design.Question
	path, version string
	plan          planFile
	planDigest    digest
}

const prepareAgain = `: run "wastenot shard prepare" again`

// Open reads the plan in the folder at path, which this version of the program must have written.
func Open(path, version string) (*Folder, error) {
	f := &Folder{path: path, version: version}
	var err error
	if f.planDigest, err = readFile(filepath.Join(path, planName), version, &f.plan); err != nil {
		return nil, fmt.Errorf("%w"+prepareAgain, err)
	}
	spec := f.plan.Spec
	spec.References = map[string]string{}
	for _, pair := range f.plan.References {
		spec.References[pair[0]] = pair[1]
	}
	f.question, err = design.Build(f.plan.Metadata, spec, f.plan.Query)
	return f, err
}

// Shards is the number of shards.
func (f *Folder) Shards() int { return len(f.plan.Shards) }

// Doubts are the features that may be contaminants.
func (f *Folder) Doubts() screen.Doubts { return f.plan.Doubts }

// Test tests one shard, from 1 to Shards, and returns its result file.
func (f *Folder) Test(ctx context.Context, shard int, opts diff.Options) (File, error) {
	counts, err := f.readCounts(shard)
	if err != nil {
		return File{}, err
	}
	if counts.Tested == nil {
		counts.Tested = counts.Rows
	}
	part, err := f.plan.Plan.Test(ctx, counts.Tested, f.question, opts)
	return File{resultName(shard), func(w io.Writer) error {
		_, err := writeFile(w, f.version, resultFile{f.planDigest, shard, part})
		return err
	}}, err
}

// Merge puts the result together again. scratch may be nil.
func (f *Folder) Merge(scratch *study.Scratch) (*diff.Result, error) {
	if err := f.checkComplete(); err != nil {
		return nil, err
	}
	parts := make([]diff.Part, f.Shards())
	var all countsFile
	rows, runs := study.NewGatherer(scratch), make([]study.Run, f.Shards())
	for k := range parts {
		var err error
		if parts[k], err = f.readResult(k + 1); err != nil {
			return nil, fmt.Errorf("%w: test shard %d again", err, k+1)
		}
		counts, err := f.readCounts(k + 1)
		if err != nil {
			return nil, err
		}
		all.Features, runs[k] = append(all.Features, counts.Features...), rows.Take(counts.Rows)
		all.Lineages, all.Names = append(all.Lineages, counts.Lineages...), append(all.Names, counts.Names...)
	}
	counts, err := rows.Values(all.Features, f.question.Samples, runs).As(f.plan.Kind)
	if err != nil {
		return nil, err
	}
	s, err := study.New(counts).Annotated(all.Lineages, all.Names)
	if err != nil {
		return nil, err
	}
	return f.plan.Plan.Merge(parts, s, f.question)
}

// checkComplete names all missing shards at once.
func (f *Folder) checkComplete() error {
	var missing []string
	for k := range f.Shards() {
		if _, err := os.Stat(filepath.Join(f.path, resultName(k+1))); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, strconv.Itoa(k+1))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf(`%s has no result for shard %s of %d: run "wastenot shard test" for each`, f.path, strings.Join(missing, ", "), f.Shards())
	}
	return nil
}

func (f *Folder) readCounts(shard int) (counts countsFile, err error) {
	path := filepath.Join(f.path, countsName(shard))
	sum, err := readFile(path, f.version, &counts)
	if err == nil && sum != f.plan.Shards[shard-1] {
		err = fmt.Errorf("%s comes from another input than the plan beside it", path)
	}
	if err != nil {
		return counts, fmt.Errorf("%w"+prepareAgain, err)
	}
	return counts, nil
}

func (f *Folder) readResult(shard int) (diff.Part, error) {
	path := filepath.Join(f.path, resultName(shard))
	var result resultFile
	switch _, err := readFile(path, f.version, &result); {
	case err != nil:
		return nil, err
	case result.PlanDigest != f.planDigest:
		return nil, fmt.Errorf("%s comes from another input, design or number of shards", path)
	case result.Shard != shard:
		return nil, fmt.Errorf("%s holds the result of shard %d", path, result.Shard)
	}
	return result.Part, nil
}
