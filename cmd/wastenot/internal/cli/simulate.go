package cli

import (
	"context"
	"fmt"
	"io"
	"reflect"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/simulate"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// Flags that apply to only some sources are pointers, so that the others can refuse them.
type simulateCmd struct {
	Table   string `arg:"" optional:"" help:"A real count table to thin or to fit. Without one, the model is given by flags."`
	Fit     bool   `help:"Draw from the gamma-Poisson model fitted to the table, in place of thinning it."`
	Samples *int   `placeholder:"N" help:"Samples in all (default: as many as the table has, or 40)."`

	Groups        *int      `group:"Changes" xor:"along" placeholder:"N" help:"Groups to deal the samples into (default: 2)."`
	Gradient      bool      `group:"Changes" xor:"along" help:"Change features along a number from 0 to 1, in place of groups."`
	Share         float64   `group:"Changes" default:"0.1" placeholder:"X" help:"Part of the features that change; 0 for none (default: 0.1)."`
	Fold          []float64 `group:"Changes" default:"4" placeholder:"X" help:"Fold changes, used in turn (default: 4)."`
	MinPrevalence float64   `group:"Changes" default:"0.25" placeholder:"X" help:"Change only features present in this part of the samples (default: 0.25)."`
	OneWay        bool      `group:"Changes" help:"Make every change a fall."`

	Features        *int     `group:"Model" placeholder:"N" help:"Features (default: 500)."`
	Phi             *float64 `group:"Model" placeholder:"X" help:"Dispersion of every feature; 0 is Poisson (default: 1)."`
	AbundanceSpread *float64 `group:"Model" placeholder:"X" help:"Standard deviation of the features' log abundances (default: 2)."`
	Depth           *float64 `group:"Model" placeholder:"N" help:"Median reads a sample (default: 10000; with --fit, the table's depths are drawn from)."`
	DepthSpread     *float64 `group:"Model" placeholder:"X" help:"Standard deviation of the samples' log depths (default: 0.5)."`

	Reading format.Request `embed:"" group:"Input"`
	seedFlag
	outFolderFlag
}

// Limits on a drawn table, which is held in memory.
const (
	maxSimulatedCells  = 1e9
	maxSimulatedSide   = 10_000_000
	maxSimulatedSpread = 10 // a factor of 22,000 for one standard deviation
)

func (*simulateCmd) Help() string {
	return `Writes counts.tsv, samples.tsv and truth.tsv. Samples get their groups at random, so
only the features listed in truth.tsv with a fold change other than 0 differ.

Given a table, it plants the changes by discarding reads, which keeps the table's
zeros, outliers and correlations. Otherwise it draws from the gamma-Poisson model.

Examples:

  wastenot simulate counts.tsv --fold 2,5 --out thinned
  wastenot simulate counts.tsv --fit --samples 60 --groups 3 --out fitted
  wastenot simulate --features 200 --samples 20 --phi 0.5 --gradient --out drawn`
}

// Validate refuses flags that the chosen source would ignore, and sizes out of range.
func (c *simulateCmd) Validate() error {
	samples, features := valueOr(c.Samples, 2), valueOr(c.Features, 1)
	spreadOK := func(spread *float64) bool { return spread == nil || *spread >= 0 && *spread <= maxSimulatedSpread }
	switch {
	case c.Table == "" && (c.Fit || !reflect.ValueOf(c.Reading).IsZero()):
		return usageErrorf("--fit and the input flags need a count table")
	case c.Table != "" && (c.Features != nil || c.Phi != nil || c.AbundanceSpread != nil):
		return usageErrorf("--features, --phi and --abundance-spread describe a model in place of a table: give them or the table")
	case c.Table != "" && !c.Fit && (c.Depth != nil || c.DepthSpread != nil):
		return usageErrorf("a thinned table keeps its own depths: add --fit to choose others")
	case c.Fit && c.Depth == nil && c.DepthSpread != nil:
		return usageErrorf("with --fit, --depth-spread needs --depth")
	case samples < 2 || features < 1 || max(samples, features) > maxSimulatedSide:
		return usageErrorf("--samples must be at least 2 and --features at least 1, and neither above %d", maxSimulatedSide)
	case !(valueOr(c.Depth, 1) >= 1) || !(valueOr(c.Phi, 0) >= 0):
		return usageErrorf("--depth must be at least 1, and --phi at least 0")
	case !spreadOK(c.DepthSpread) || !spreadOK(c.AbundanceSpread):
		return usageErrorf("--depth-spread and --abundance-spread are on the log scale, and must be from 0 to %d", maxSimulatedSpread)
	}
	return c.plan().Validate()
}

func valueOr[T any](flag *T, fallback T) T {
	if flag == nil {
		return fallback
	}
	return *flag
}

func (c *simulateCmd) plan() simulate.Plan {
	return simulate.Plan{Share: c.Share, Folds: c.Fold, MinPrevalence: c.MinPrevalence, OneWay: c.OneWay, Seed: c.Seed}
}

func (c *simulateCmd) Run(ctx context.Context, con *console) error {
	var source *study.Counts
	var lineages []study.Lineage
	var names []string
	samples := valueOr(c.Samples, 40)
	if c.Table != "" {
		loaded, err := con.loadStudy(ctx, &inputFlags{Table: c.Table, Reading: c.Reading})
		if err != nil {
			return err
		}
		source, lineages, names = loaded.Study.Counts(), loaded.Study.Lineages(), loaded.Study.Names()
		samples = valueOr(c.Samples, len(source.Samples()))
	}
	along, err := simulate.RandomGroups(samples, valueOr(c.Groups, 2), c.Seed)
	if c.Gradient {
		along, err = simulate.RandomGradient(samples, c.Seed)
	}
	if err != nil {
		return usageError{err}
	}
	counts, truth, err := c.generate(ctx, source, samples, &along, con.threads)
	if err != nil {
		return err
	}
	simulated, err := study.New(counts).Annotated(lineages, names)
	if err != nil {
		return err
	}
	err = con.writeFolder(c.Out,
		con.matrixFile(ctx, "counts.tsv", format.StudyMatrix(simulated)),
		output{"samples.tsv", func(w io.Writer) error {
			return format.WriteMetadata(w, ".tsv", simulatedSheet(counts.Samples(), along))
		}},
		con.resultFile(ctx, "truth.tsv", truthTable(counts.Features(), along, truth)),
	)
	if err == nil {
		con.notef("Wrote %s by %s to %s; %d change along %s.",
			phrase.Count(len(counts.Features()), "feature"), phrase.Count(samples, "sample"), c.Out, truth.Changed(), along.Name)
	}
	return err
}

// generate thins the real table, or draws from a model fitted to it, or given if it is nil.
// It leaves along in the order of the result's samples.
func (c *simulateCmd) generate(ctx context.Context, source *study.Counts, samples int, along *design.Variable, threads int) (*study.Counts, *simulate.Truth, error) {
	if source != nil && !c.Fit {
		if samples > len(source.Samples()) {
			return nil, nil, usageErrorf("the table has only %s to thin: add --fit to draw %d", phrase.Count(len(source.Samples()), "sample"), samples)
		}
		source = source.KeepSamples(table.Of(dealtByID(source.Samples(), simulate.RandomSubset(len(source.Samples()), samples, c.Seed))))
		if along.Factor != nil {
			along.Factor.Index = dealtByID(source.Samples(), along.Factor.Index)
		} else {
			along.Values = dealtByID(source.Samples(), along.Values)
		}
		return simulate.Plant(source, *along, c.plan())
	}
	model := simulate.LogNormal(valueOr(c.Features, 500), valueOr(c.AbundanceSpread, 2), valueOr(c.Phi, 1), c.Seed)
	depths := simulate.LogNormalDepths(samples, valueOr(c.Depth, 10000), valueOr(c.DepthSpread, 0.5), c.Seed)
	if source != nil {
		var err error
		if model, err = simulate.Fit(ctx, source, threads); err != nil {
			return nil, nil, err
		}
		if c.Depth == nil {
			depths = simulate.ResampledDepths(samples, source.Depths(), c.Seed)
		}
	}
	if float64(samples)*float64(len(model.Features)) > maxSimulatedCells {
		return nil, nil, usageErrorf("%d features by %d samples is over the limit of %.0f cells", len(model.Features), samples, maxSimulatedCells)
	}
	return model.Draw(depths, *along, c.plan())
}

// dealtByID hands out values in the order of the samples' IDs, so that the order of columns has no say.
func dealtByID[T any](samples []string, values []T) []T {
	dealt := make([]T, len(samples))
	for rank, j := range index.Order(samples) {
		dealt[j] = values[rank]
	}
	return dealt
}

func simulatedSheet(samples []string, along design.Variable) *study.Metadata {
	values := make([]string, len(samples))
	for j := range values {
		if along.Factor != nil {
			values[j] = along.Factor.Levels[along.Factor.Index[j]]
		} else {
			values[j] = fmt.Sprint(along.Values[j])
		}
	}
	return &study.Metadata{Samples: samples, Columns: []study.Column{{Name: along.Name, Values: values}}}
}

// truthTable labels its comparisons as diff does, so that the two tables join.
func truthTable(features []string, along design.Variable, truth *simulate.Truth) *table.Table {
	labels, change := []string{"per unit of " + along.Name}, func(i, _ int) float64 { return truth.Changes[i].Log2FoldChange }
	if f := along.Factor; f != nil {
		labels, change = nil, func(i, k int) float64 { return truth.Between(i, k+1, 0) }
		for _, level := range f.Levels[1:] {
			labels = append(labels, level+" vs "+f.Levels[0])
		}
	}
	n := len(labels)
	return &table.Table{Rows: len(features) * n, Columns: []table.Column{
		table.Texts("feature", func(row int) string { return features[row/n] }),
		table.Texts("comparison", func(row int) string { return labels[row%n] }),
		table.Numbers("log2_fold_change", table.Exact, func(row int) float64 { return change(row/n, row%n) }),
	}}
}
