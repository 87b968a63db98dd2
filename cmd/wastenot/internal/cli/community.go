package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"strings"
	"text/tabwriter"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/tree"
)

type communityCmd struct {
	Input     inputFlags  `embed:""`
	Design    designFlags `embed:""`
	Distance  string      `aliases:"method" placeholder:"NAME" help:"expected-vst (the default); bray-curtis or jaccard, averaged over repeated rarefying; unweighted-unifrac, weighted-unifrac or generalized-unifrac, with --tree. Where depth is unrelated to the groups, also weighted-unifrac-proportions, bray-curtis-proportions or aitchison."`
	Distances string      `placeholder:"FILE" help:"Your own distance matrix, as text or .qza, in place of --distance."`
	treeFlag
	Depth        float64  `placeholder:"READS" help:"The common depth (default: the smallest that is not an outlier). Shallower samples are left out."`
	Phi          *float64 `placeholder:"X" help:"The dispersion of expected-vst (default: estimated from the table)."`
	Rarefactions int      `placeholder:"N" help:"Draws to average for bray-curtis and jaccard (default: 100)."`
	Permutations int      `default:"999" placeholder:"N" help:"Random rearrangements for each test (default: 999). A design that has no more is tested on all."`
	Axes         int      `default:"10" placeholder:"N" help:"Axes of the ordination (default: 10)."`
	QZA          bool     `name:"qza" help:"Also write the distances and the ordination as QIIME 2 artifacts, as is done if the table is one."`
	seedFlag
	outFolderFlag
}

// manySamples have distances that take 200 MB.
const manySamples = 5000

type treeFlag struct {
	Tree string `group:"Input" placeholder:"FILE" help:"Phylogeny of the features, as Newick or .qza, for UniFrac and Faith's diversity."`

	notes []note.Note // on how it was read
}

// load returns nil if the flag was not given.
func (f *treeFlag) load(ctx context.Context, con *console) (*tree.Tree, error) {
	if f.Tree == "" {
		return nil, nil //nolint:nilnil // no tree is no error
	}
	t, notes, err := format.ReadTree(ctx, f.Tree)
	f.notes = notes
	con.tell(notes...)
	return t, err
}

func (*communityCmd) Help() string {
	return `Writes PERMANOVA, pairwise and dispersion tests, diversity with its tests, the ordination and the distances. Without --design it describes the samples and tests nothing.

Give the table as it is, not rarefied. If several samples come from one patient, animal or cage, name that column with --subject.

Examples, on the files of "wastenot demo --out DIR":

  wastenot community counts.tsv --metadata samples.tsv --design diet --subject mouse --out community
  wastenot community counts.tsv --metadata samples.tsv --design diet --where day=77 --distance bray-curtis --out day77`
}

func (c *communityCmd) Run(ctx context.Context, con *console) error {
	opts := community.Options{
		Distance: community.Distance(c.Distance), Depth: c.Depth, Phi: c.Phi,
		Rarefactions: c.Rarefactions, Permutations: c.Permutations, Axes: c.Axes, Seed: c.Seed,
	}
	if c.Permutations == 0 || c.Axes == 0 { // the library would read 0 as its default
		return usageErrorf("--permutations and --axes must be at least 1")
	}
	var err error
	if opts.Tree, err = c.treeFlag.load(ctx, con); err != nil {
		return err
	}
	if opts.Distances, err = c.loadDistances(ctx); err != nil {
		return err
	}
	if err := opts.Validate(); err != nil {
		return usageError{err}
	}
	loaded, q, err := c.load(ctx, con)
	if err != nil {
		return err
	}
	if len(loaded.Study.Counts().Samples()) > manySamples {
		// Memory is then mostly matrices, which cost the collector nothing, and by default it lets that double.
		defer debug.SetGCPercent(debug.SetGCPercent(20))
	}
	update, erase := con.progress("Comparing communities")
	opts.Threads, opts.Progress = con.threads, update
	result, err := community.Run(ctx, loaded.Study, q, opts)
	erase()
	if err != nil {
		return err
	}
	files := con.communityFiles(ctx, result)
	if c.QZA || strings.HasSuffix(strings.ToLower(c.Input.Table), ".qza") {
		files = append(files, con.communityArtifacts(ctx, result)...)
	}
	if err := con.writeFolder(c.Out, files...); err != nil {
		return err
	}
	con.tell(leftOutNotes(result.LeftOut)...)
	if con.tell(result.Notes...); con.quiet {
		return nil
	}
	con.tellCommunity(loaded, result, c.Seed)
	err = summariseCommunity(con.stderr, result)
	con.sayWhere(c.Out)
	return err
}

// loadDistances returns nil if none were given.
func (c *communityCmd) loadDistances(ctx context.Context) (*community.Distances, error) {
	if c.Distances == "" {
		return nil, nil //nolint:nilnil // as for the tree
	}
	samples, rows, err := format.ReadDistances(ctx, c.Distances)
	if err != nil {
		return nil, err
	}
	distances, err := community.NewDistances(samples, rows)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Distances, err)
	}
	return distances, nil
}

// load returns a nil question if no design flag was given.
func (c *communityCmd) load(ctx context.Context, con *console) (*format.Loaded, *design.Question, error) {
	spec, err := c.Design.single()
	if err != nil && c.Design.given() {
		return nil, nil, err
	}
	loaded, err := con.loadStudy(ctx, &c.Input)
	if err != nil {
		return nil, nil, err
	}
	if !c.Design.given() {
		con.notef("Nothing is tested, since there is no --design.")
		return loaded, nil, nil
	}
	q, err := con.ask(loaded, spec, c.Design.query())
	return loaded, q, err
}

// communityFiles returns the tables of a result, for writeFolder.
func (c *console) communityFiles(ctx context.Context, result *community.Result) (files []output) {
	for _, t := range result.Tables() {
		files = append(files, c.resultFile(ctx, t.Name, t.Table))
	}
	return files
}

// communityArtifacts has no ordination if all samples are alike.
func (c *console) communityArtifacts(ctx context.Context, r *community.Result) []output {
	files := []output{{"distances.qza", func(w io.Writer) error {
		return format.WriteDistanceArtifact(ctx, w, r.Samples, r.Distances.Row, c.threads)
	}}}
	var axes []format.Axis
	for _, axis := range r.Axes {
		axes = append(axes, format.Axis{Eigenvalue: axis.Eigenvalue, Share: axis.Share, Coordinates: axis.Coordinates})
	}
	if axes == nil {
		return files
	}
	return append(files, output{"ordination.qza", func(w io.Writer) error { return format.WriteOrdinationArtifact(w, r.Samples, axes) }})
}

func summariseCommunity(w io.Writer, r *community.Result) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "\nUsed %s.\n", phrase.Count(len(r.Samples), "sample"))
	for k, axis := range r.Axes[:min(len(r.Axes), 2)] {
		fmt.Fprintf(out, "Axis %d holds %.1f%% of the variance", k+1, 100*axis.Share)
		if !math.IsNaN(axis.DepthCorrelation) {
			fmt.Fprintf(out, "; its correlation with depth is %.2f", axis.DepthCorrelation)
		}
		fmt.Fprintln(out, ".")
	}
	if r.Permanova != nil {
		fmt.Fprintf(out, "\nBy %s:\tF\tR2\tp\n", r.Permanova.Tested.Term)
		summariseTest(out, "composition (PERMANOVA)", r.Permanova.Tested)
		for _, pair := range r.Permanova.Pairs[:min(len(r.Permanova.Pairs), summaryHits)] {
			summariseTest(out, "  "+pair.Comparison, pair)
		}
		if more := len(r.Permanova.Pairs) - summaryHits; more > 0 {
			fmt.Fprintf(out, "    and %d more\t\t\t\n", more)
		}
		if r.Dispersion != nil {
			summariseTest(out, "dispersion", *r.Dispersion.Test)
		}
		for _, index := range r.Indices() {
			summariseTest(out, index.Name, *index.Test)
		}
	}
	return out.Flush()
}

func summariseTest(w io.Writer, label string, t community.Test) {
	if math.IsNaN(t.P) {
		fmt.Fprintf(w, "  %s\t\t\tno variation to test\n", label)
		return
	}
	fmt.Fprintf(w, "  %s\t%.3g\t%.3f\t%.3g", label, t.Statistic, t.R2, t.P)
	if !math.IsNaN(t.Q) {
		fmt.Fprintf(w, " (q = %.3g)", t.Q)
	}
	if !math.IsNaN(t.Low) {
		fmt.Fprintf(w, "\t%s: %+.3g (%.3g to %.3g)", t.EstimateOf, t.Estimate, t.Low, t.High)
	}
	if t.P == t.SmallestP {
		fmt.Fprintf(w, "  [least possible with %d arrangements]", t.Arrangements)
	}
	fmt.Fprintln(w)
}
