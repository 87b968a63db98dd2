package community

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/table"
)

// Table is one file of results. docs/community.md defines the columns.
type Table struct {
	Name string // such as "permanova.tsv"
	*table.Table
}

// Tables returns the result as tables. The names are the same for every result, so
// that a folder never mixes two runs; a table with nothing to say has no rows.
func (r *Result) Tables() []Table {
	var terms, pairs []Test
	if p := r.Permanova; p != nil {
		remainder := func(name string, df int, sum float64) Test {
			test := untested(name, df)
			test.SumOfSquares, test.R2 = sum, sum/p.TotalSumOfSquares
			return test
		}
		terms = append(slices.Clip(p.Terms), remainder("Residual", p.ResidualDF, p.ResidualSumOfSquares), remainder("Total", len(r.Samples)-1, p.TotalSumOfSquares))
		pairs = p.Pairs
	}
	return append([]Table{
		{"permanova.tsv", &table.Table{Rows: len(terms), Columns: testColumns(terms, false)}},
		{"pairwise.tsv", &table.Table{Rows: len(pairs), Columns: testColumns(pairs, true)}},
		{"dispersion.tsv", indexTests(false, r.Dispersion)},
		{"diversity_tests.tsv", indexTests(true, r.Indices()...)},
		{"diversity.tsv", r.diversityTable()},
		{"ordination.tsv", r.ordinationTable()},
		{"axes.tsv", r.axesTable()},
		{"distances.tsv", r.perSample(r.Samples, r.Distances.Row)},
	}, r.constrainedTables()...)
}

// precise is a column of one number of each item.
func precise[T any](name string, items []T, cell func(T) float64) table.Column {
	return table.Numbers(name, table.Precise, func(row int) float64 { return cell(items[row]) })
}

func testColumns(tests []Test, compared bool) []table.Column {
	columns := []table.Column{
		table.Texts("term", func(row int) string { return tests[row].Term }),
		table.Numbers("df", table.Integer, func(row int) float64 { return float64(tests[row].DF) }),
		precise("statistic", tests, func(t Test) float64 { return t.Statistic }),
		precise("r2", tests, func(t Test) float64 { return t.R2 }),
		precise("p_value", tests, func(t Test) float64 { return t.P }),
		precise("smallest_p", tests, func(t Test) float64 { return t.SmallestP }),
		table.Numbers("arrangements", table.Integer, func(row int) float64 { return cmp.Or(float64(tests[row].Arrangements), math.NaN()) }),
		precise("sum_of_squares", tests, func(t Test) float64 { return t.SumOfSquares }),
		precise("classical_f", tests, func(t Test) float64 { return t.ClassicalF }),
	}
	if !compared {
		return columns
	}
	columns = slices.Insert(columns, 1, table.Texts("comparison", func(row int) string { return cmp.Or(tests[row].Comparison, "overall") }))
	return append(columns, precise("q_value", tests, func(t Test) float64 { return t.Q }))
}

func indexTests(withEstimates bool, indices ...*Index) *table.Table {
	var tests []Test
	var names []string
	for _, index := range indices {
		if index != nil && index.Test != nil {
			tests = append(append(tests, *index.Test), index.Pairs...)
			names = append(names, slices.Repeat([]string{index.Name}, 1+len(index.Pairs))...)
		}
	}
	columns := slices.Insert(testColumns(tests, true), 0, table.Texts("index", table.Of(names)))
	if withEstimates {
		columns = append(columns,
			precise("estimate", tests, func(t Test) float64 { return t.Estimate }),
			precise("ci_low", tests, func(t Test) float64 { return t.Low }),
			precise("ci_high", tests, func(t Test) float64 { return t.High }),
			table.Texts("estimate_of", func(row int) string { return tests[row].EstimateOf }))
	}
	return &table.Table{Rows: len(tests), Columns: columns}
}

// diversityTable lists the samples that were left out too, so that the files name them.
func (r *Result) diversityTable() *table.Table {
	samples, groups := slices.Clone(r.Samples), make([]string, len(r.Samples))
	for j := range groups {
		groups[j] = groupOf(r.Question, j)
	}
	statuses := slices.Repeat([]string{"ok"}, len(samples))
	for _, e := range r.LeftOut {
		samples, statuses = append(samples, e.Sample), append(statuses, "left out: "+e.Reason)
	}
	values := func(name string, index *Index) table.Column {
		return table.Numbers(name, table.Precise, func(row int) float64 {
			if index == nil || row >= len(index.Values) {
				return math.NaN()
			}
			return index.Values[row]
		})
	}
	columns := []table.Column{
		table.Texts("sample", table.Of(samples)),
		table.Texts("group", table.Of(slices.Concat(groups, r.leftOutGroups))),
		table.Numbers("reads", table.Integer, table.Of(slices.Concat(r.Reads, r.leftOutReads))),
		table.Numbers("common_depth", table.Integer, func(int) float64 { return r.Depth }),
		values("richness", &r.Richness), values("shannon", &r.Shannon), values("distance_to_centre", r.Dispersion),
		table.Texts("status", table.Of(statuses)),
		values("simpson", &r.Simpson), values("evenness", &r.Evenness),
	}
	if r.Faith.Values != nil {
		columns = append(columns, values(r.Faith.Name, &r.Faith))
	}
	return &table.Table{Rows: len(samples), Columns: columns}
}

func (r *Result) perSample(names []string, fill func(sample int, dst []float64)) *table.Table {
	columns := []table.Column{table.Texts("sample", table.Of(r.Samples))}
	if len(names) > 0 {
		columns = append(columns, table.Block(names, table.Precise, fill))
	}
	return &table.Table{Rows: len(r.Samples), Columns: columns}
}

func (r *Result) axisNames() (names []string) {
	for k := range r.Axes {
		names = append(names, "PCo"+strconv.Itoa(k+1))
	}
	return names
}

func (r *Result) ordinationTable() *table.Table {
	return r.perSample(r.axisNames(), func(sample int, dst []float64) {
		for k, axis := range r.Axes {
			dst[k] = axis.Coordinates[sample]
		}
	})
}

func (r *Result) axesTable() *table.Table {
	return &table.Table{Rows: len(r.Axes), Columns: []table.Column{
		table.Texts("axis", table.Of(r.axisNames())),
		precise("eigenvalue", r.Axes, func(a Axis) float64 { return a.Eigenvalue }),
		precise("share_of_variance", r.Axes, func(a Axis) float64 { return a.Share }),
		precise("depth_correlation", r.Axes, func(a Axis) float64 { return a.DepthCorrelation }),
	}}
}
