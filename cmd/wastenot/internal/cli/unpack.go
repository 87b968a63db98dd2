package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/internal/nearmiss"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// unpackCmd is convert for the R and Python packages, which make their own objects and plots of its tables.
type unpackCmd struct {
	Input   inputFlags `embed:""`
	Feature string     `placeholder:"ID" help:"Write only this feature, by ID or name: its share of each sample, and the sample sheet."`
	outFolderFlag
}

func (*unpackCmd) Help() string {
	return `Writes the study as it was read and prepared: features.tsv, samples.tsv, and cells.tsv with the positions, from 0, and the values that are not zero.

  wastenot unpack counts.tsv --taxonomy taxonomy.tsv --rank genus --out genera`
}

func (c *unpackCmd) Run(ctx context.Context, con *console) error {
	loaded, err := con.loadStudy(ctx, &c.Input)
	if err != nil {
		return err
	}
	s := loaded.Study
	counts := s.Counts()
	features := featureTable(s)
	samples := &table.Table{Rows: len(counts.Samples()), Columns: []table.Column{table.Texts("sample", table.Of(counts.Samples()))}}
	files := []output{con.resultFile(ctx, "samples.tsv", samples)}
	if c.Feature == "" {
		files = append(files, con.resultFile(ctx, "features.tsv", con.withRanks(features, s)), con.resultFile(ctx, "cells.tsv", cellTable(counts)))
		return con.writeFolder(c.Out, files...)
	}

	i, err := findFeature(s, c.Feature)
	if err != nil {
		return err
	}
	values, depths := make([]float64, samples.Rows), counts.Depths()
	counts.Rows()[i].Dense(values)
	samples.Columns = append(samples.Columns, table.Numbers("share", table.Precise, func(j int) float64 { return values[j] / depths[j] }))
	label := &table.Table{Rows: 1, Columns: []table.Column{table.Texts("label", table.Of(s.Labels()[i:]))}}
	files = append(files, con.resultFile(ctx, "features.tsv", label))
	if sheet := s.Metadata(); sheet != nil && len(sheet.Columns) > 0 {
		files = append(files, con.resultFile(ctx, "sheet.tsv", sheetTable(sheet)))
	}
	return con.writeFolder(c.Out, files...)
}

func featureTable(s *study.Study) *table.Table {
	ids := s.Counts().Features()
	columns := []table.Column{table.Texts("feature", table.Of(ids))}
	if s.Names() != nil {
		columns = append(columns, table.Texts("name", table.Of(s.Names())))
	}
	if s.Lineages() != nil {
		columns = append(columns, table.Texts("taxonomy", func(i int) string { return s.Lineages()[i].String() }))
	}
	return &table.Table{Rows: len(ids), Columns: columns}
}

func cellTable(counts *study.Counts) *table.Table {
	rows := counts.Rows()
	starts := make([]int, len(rows)+1)
	for i, row := range rows {
		starts[i+1] = starts[i] + len(row.Samples)
	}
	column := func(name string, kind table.Kind, cell func(i, k int) float64) table.Column {
		return table.Numbers(name, kind, func(n int) float64 {
			next, _ := slices.BinarySearch(starts, n+1)
			return cell(next-1, n-starts[next-1])
		})
	}
	return &table.Table{Rows: starts[len(rows)], Columns: []table.Column{
		column("feature", table.Integer, func(i, _ int) float64 { return float64(i) }),
		column("sample", table.Integer, func(i, k int) float64 { return float64(rows[i].Samples[k]) }),
		column("value", table.Exact, func(i, k int) float64 { return rows[i].Values[k] }),
	}}
}

// sheetTable gives a column of numbers as numbers, for the axis of a plot.
func sheetTable(sheet *study.Metadata) *table.Table {
	t := &table.Table{Rows: len(sheet.Samples)}
	for _, c := range sheet.Columns {
		numbers, isNumeric := make([]float64, len(c.Values)), c.Declared != study.Categorical
		for j, text := range c.Values {
			var err error
			if numbers[j], err = strconv.ParseFloat(text, 64); err != nil {
				numbers[j], isNumeric = math.NaN(), isNumeric && text == ""
			}
		}
		column := table.Texts(c.Name, table.Of(c.Values))
		if isNumeric {
			column = table.Numbers(c.Name, table.Exact, table.Of(numbers))
		}
		t.Columns = append(t.Columns, column)
	}
	return t
}

// findFeature takes an ID, a label of the summary, or a name that only one feature has.
func findFeature(s *study.Study, wanted string) (int, error) {
	ids, labels := s.Counts().Features(), s.Labels()
	for _, unique := range [][]string{ids, labels} {
		if i := slices.Index(unique, wanted); i >= 0 {
			return i, nil
		}
	}
	var named []string
	names := make([]string, len(ids))
	for i := range ids {
		if names[i] = s.DisplayName(i); names[i] == wanted {
			named = append(named, ids[i])
		}
	}
	if len(named) == 1 {
		return slices.Index(ids, named[0]), nil
	} else if named != nil {
		return 0, fmt.Errorf("%d features are called %q: add them up with --rank, or give one's ID: %s", len(named), wanted, phrase.List(named, 5))
	}
	if near := nearmiss.Find(wanted, slices.Concat(ids, names)); near != "" {
		return 0, fmt.Errorf("there is no feature %q: did you mean %q?", wanted, near)
	}
	return 0, fmt.Errorf("there is no feature %q: give its ID or name, and for a taxon that was added up, the same --rank as in the test", wanted)
}
