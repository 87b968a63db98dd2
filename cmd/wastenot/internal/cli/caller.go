package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/caller"
	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/methods"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// This file holds what only the R and Python packages get.

// openCaller sends all messages to the package that started the program, if one did.
func (c *console) openCaller() (done func(), err error) {
	flags := func() map[string]bool {
		takesValue := map[string]bool{}
		for _, node := range commandTree(everyCommand()) {
			for _, flag := range node.Flags {
				takesValue[flag.Name] = !flag.IsBool()
			}
		}
		return takesValue
	}
	if c.caller, err = caller.Open(flags); c.caller == nil {
		return func() {}, err
	}
	c.stderr = c.caller
	return func() { _ = c.caller.Close() }, nil
}

// tellMethods hands a package the methods text of what ran on the loaded study.
func (c *console) tellMethods(loaded *format.Loaded, run methods.Run) {
	if c.caller != nil {
		run.Version, run.Study, run.Reading, run.Genes = version(), loaded.Study, loaded.Notes, analysis.IsExpression(loaded.Study)
		c.caller.Send(caller.Story{Methods: methods.Of(run).String(), FDR: run.FDR})
	}
}

// tellAnswers hands a package the story of diff's result.
func (c *console) tellAnswers(loaded *format.Loaded, answers analysis.Answers, level float64, seed uint64) {
	if c.caller == nil {
		return
	}
	run := methods.Run{Seed: seed, FDR: level, Diff: answers[0].Result}
	for _, a := range answers[1:] {
		run.Further = append(run.Further, a.Result)
	}
	c.tellMethods(loaded, run)
	var sentences, titled []string
	labels := map[string]string{}
	for _, a := range answers {
		ids, names := a.Study.Counts().Features(), a.Study.Labels()
		for _, comparison := range a.Comparisons {
			if sentence := a.DescribeBaseline(comparison, "feature", func(log2 float64) string { return foldInWords(log2, comparison.Sloped) }); sentence != "" {
				sentences, titled = append(sentences, sentence), append(titled, a.Title(comparison)+": "+sentence)
			}
			for _, i := range comparison.Hits(level) {
				if names[i] != ids[i] {
					labels[ids[i]] = names[i]
				}
			}
		}
	}
	if sentences = slices.Compact(sentences); len(sentences) > 1 {
		sentences = titled
	}
	c.caller.Send(caller.Story{Baseline: strings.Join(sentences, "\n"), Labels: labels})
}

// tellCommunity hands a package the story of community's result.
func (c *console) tellCommunity(loaded *format.Loaded, result *community.Result, seed uint64) {
	if c.caller != nil {
		c.tellMethods(loaded, methods.Run{Seed: seed, Communities: []*community.Result{result}})
		c.caller.Send(caller.Story{Distance: string(result.Distance)})
	}
}

// sayWhere ends a summary with the folder of its tables, unless that is a package's scratch folder.
func (c *console) sayWhere(folder outFolder) {
	if !c.typedTables {
		c.notef("\nThe tables are in %s.", folder)
	}
}

// attach hands a package further tables of the result, as resultFile returns them.
func (c *console) attach(files ...output) error {
	if c.caller == nil || !c.typedTables {
		return nil
	}
	return c.writeFolder(outFolder(c.caller.Attached()), files...)
}

// withRanks adds, for a package, a column for each rank to a table whose column taxonomy
// has lineages of s, or their beginnings.
func (c *console) withRanks(t *table.Table, s *study.Study) *table.Table {
	at := slices.IndexFunc(t.Columns, func(column table.Column) bool { return column.Name == "taxonomy" })
	if c.caller == nil || at < 0 {
		return t
	}
	var ranks []string
	lineages := map[string]study.Lineage{}
	for _, lineage := range s.Lineages() {
		if lineages[lineage.String()] != nil {
			continue
		}
		for k := range lineage {
			lineages[lineage[:k+1].String()] = lineage[:k+1]
			if rank := rankAt(lineage, k); !slices.Contains(ranks, rank) {
				above := -1
				if k > 0 {
					above = slices.Index(ranks, rankAt(lineage, k-1))
				}
				ranks = slices.Insert(ranks, above+1, rank)
			}
		}
	}
	wider := &table.Table{Rows: t.Rows, Columns: slices.Clone(t.Columns)}
	for _, rank := range ranks {
		wider.Columns = append(wider.Columns, table.Texts(rank, func(row int) string {
			lineage := lineages[t.Columns[at].Text(row)]
			for k, taxon := range lineage {
				if rankAt(lineage, k) == rank {
					return taxon.Name
				}
			}
			return ""
		}))
	}
	c.caller.Send(caller.Story{Ranks: ranks})
	return wider
}

// rankAt names a step of a lineage by its rank, or else by its position.
func rankAt(lineage study.Lineage, step int) string {
	if rank := lineage[step].Rank; rank != "" {
		return strings.ReplaceAll(rank, " ", "_")
	}
	return fmt.Sprintf("rank%d", step+1)
}
