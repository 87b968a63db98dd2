package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/screen"
	"github.com/wastenot-bio/wastenot/study"
)

type inspectCmd struct {
	Input  inputFlags  `embed:""`
	Design designFlags `embed:""`
	treeFlag
	JSON bool    `name:"json" help:"Write one JSON object in place of text."`
	Out  outFile `short:"o" placeholder:"FILE" help:"Where to write the text (default: standard output)."`
}

func (*inspectCmd) Help() string {
	return `Run this first on a new study. With --design it checks that design; without, it looks at every column of the metadata.

Examples, on the files of "wastenot demo --out DIR":

  wastenot inspect counts.tsv --json
  wastenot inspect counts.tsv --metadata samples.tsv
  wastenot inspect counts.tsv --metadata samples.tsv --design diet --subject mouse`
}

// inspection is what inspect prints. All but Description is about the table in use.
type inspection struct {
	format.Description
	Notes        []string         `json:"notes,omitempty"`
	LeftOut      []string         `json:"left_out,omitempty"`
	Steps        []study.Step     `json:"steps,omitempty"` // with every name that Notes cuts short
	FeaturesUsed int              `json:"features_used"`
	ZeroShare    float64          `json:"zero_share"`
	DepthUnit    string           `json:"depth_unit"`
	Depth        depthSummary     `json:"depth"`
	DepthByGroup []depthSummary   `json:"depth_by_group,omitempty"`
	Columns      []string         `json:"columns,omitempty"` // how each would be read, or how the design reads its own
	Comparisons  []string         `json:"comparisons,omitempty"`
	DesignError  string           `json:"design_error,omitempty"`
	Findings     []design.Finding `json:"findings,omitempty"`
	Tree         *treeSummary     `json:"tree,omitempty"`
}

// detectionLimits is the unit of depth for proportions whose reads are unknown.
const detectionLimits = "detection limits"

type treeSummary struct {
	Name         string   `json:"name"`
	Tips         int      `json:"tips"`
	Missing      []string `json:"missing_features"`
	MissingShare float64  `json:"missing_share"`
	Error        string   `json:"error,omitempty"` // why the analyses would refuse it
}

type depthSummary struct {
	Column  string  `json:"column,omitempty"`
	Level   string  `json:"level,omitempty"`
	Samples int     `json:"samples"`
	Min     float64 `json:"min"`
	Median  float64 `json:"median"`
	Max     float64 `json:"max"`
}

func (c *inspectCmd) Run(ctx context.Context, con *console) error {
	spec, err := c.Design.single()
	if err != nil && c.Design.given() {
		return err
	}
	loaded, err := c.Input.load(ctx, con.threads)
	if err != nil {
		return err
	}
	if c.Design.given() && loaded.Study.Metadata() == nil {
		return errNoSheet
	}
	report := inspect(loaded, spec, c.Design.query())
	if c.Tree != "" {
		if err := report.addTree(ctx, c.Tree, loaded.Study.Counts()); err != nil {
			return err
		}
	}
	return con.writeFile(c.Out, func(w io.Writer) error {
		if !c.JSON {
			return report.writeText(w)
		}
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	})
}

// inspect reports a design that cannot be built as a result, not as a failure.
func inspect(loaded *format.Loaded, spec design.Spec, query design.Query) *inspection {
	ofBlanks := loaded.Screening.Findings()
	notes := slices.DeleteFunc(slices.Clone(loaded.Notes), func(n note.Note) bool {
		return slices.ContainsFunc(ofBlanks, func(f design.Finding) bool { return f.Message == n.String() })
	})
	report := &inspection{Description: loaded.Description, Notes: note.Words(notes, asFlag)}
	var q *design.Question
	if spec.Formula != "" {
		var err error
		if q, err = tryDesign(loaded, spec, query); err != nil {
			report.DesignError = note.WordError(err, asFlag)
		}
	}
	s := loaded.Study
	depths := s.SequencingDepths()
	if report.DepthUnit = "reads"; depths == nil {
		depths, report.DepthUnit = s.Counts().AtResolution().Depths(), detectionLimits
	}
	var groups []*design.Factor
	switch {
	case q != nil:
		report.Columns, report.Findings = note.Words(q.Notes, asFlag), q.Findings
		for _, contrast := range q.Contrasts {
			report.Comparisons = append(report.Comparisons, contrast.Label)
		}
		if q.Groups != nil {
			groups = append(groups, q.Groups)
		}
	case s.Metadata() != nil:
		report.Columns, report.Findings = design.DescribeColumns(s.Metadata()), design.Survey(s)
		groups = design.Groupings(s.Metadata())
	}
	report.Findings = slices.Concat(report.Findings, ofBlanks, screen.Findings(s, q))
	for k, finding := range report.Findings {
		report.Findings[k].Message = finding.Note.Word(asFlag)
	}
	report.LeftOut, report.Steps = note.Words(leftOutNotes(s.LeftOut()), asFlag), s.History().Steps
	report.FeaturesUsed, report.ZeroShare = len(s.Counts().Features()), zeroShare(s.Counts())
	report.Depth = summariseDepths(depths)
	for _, f := range groups {
		for k, level := range f.Levels {
			var ofLevel []float64
			for j, depth := range depths {
				if f.Index[j] == k {
					ofLevel = append(ofLevel, depth)
				}
			}
			summary := summariseDepths(ofLevel)
			summary.Column, summary.Level = f.Name, level
			report.DepthByGroup = append(report.DepthByGroup, summary)
		}
	}
	return report
}

// tryDesign leaves in loaded the samples that could be used, whether or not they can answer the question.
func tryDesign(loaded *format.Loaded, spec design.Spec, query design.Query) (*design.Question, error) {
	if _, err := design.Missing(loaded.Study.Metadata(), spec); err != nil { // a failure below would lose the study
		return nil, err
	}
	d, err := fitDesign(loaded, spec)
	if err != nil {
		return nil, err
	}
	s, q, err := d.Ask(query)
	loaded.Study = cmp.Or(s, d.Study())
	return q, err
}

func (r *inspection) addTree(ctx context.Context, name string, counts *study.Counts) error {
	t, notes, err := format.ReadTree(ctx, name)
	if err != nil {
		return err
	}
	cover := t.Cover(counts)
	r.Tree = &treeSummary{Name: name, Tips: t.Tips(), Missing: append([]string{}, cover.Missing...), MissingShare: cover.Share}
	if err := cover.Err(); err != nil {
		r.Tree.Error = err.Error()
	} else {
		notes = append(notes, cover.Notes()...)
	}
	r.Notes = append(r.Notes, note.Words(notes, asFlag)...)
	return nil
}

func zeroShare(counts *study.Counts) float64 {
	cells := len(counts.Features()) * len(counts.Samples())
	zeros := cells
	for _, row := range counts.Rows() {
		zeros -= len(row.Samples)
	}
	return float64(zeros) / float64(max(cells, 1))
}

func summariseDepths(depths []float64) depthSummary {
	sorted, n := slices.Sorted(slices.Values(depths)), len(depths)
	if n == 0 {
		return depthSummary{}
	}
	return depthSummary{Samples: n, Min: sorted[0], Median: (sorted[(n-1)/2] + sorted[n/2]) / 2, Max: sorted[n-1]}
}

func (r *inspection) writeText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(out, "\n%s\n  %s\n", title, strings.Join(lines, "\n  "))
		}
	}
	switch features, samples := phrase.Count(r.Features, "feature"), phrase.Count(r.Samples, "sample"); r.Values {
	case study.Proportions:
		fmt.Fprintf(out, "Read %s in %s, as proportions.\n", features, samples)
	case study.EstimatedCounts:
		fmt.Fprintf(out, "Read %s, %s and %.0f reads, as estimated counts.\n", features, samples, r.TotalCount)
	default:
		fmt.Fprintf(out, "Read %s, %s and %.0f reads.\n", features, samples, r.TotalCount)
	}
	fmt.Fprintf(out, "In use: %s and %s; %.1f%% of the values are zero.\n",
		phrase.Count(r.FeaturesUsed, "feature"), phrase.Count(r.Depth.Samples, "sample"), 100*r.ZeroShare)

	var files []string
	for _, file := range r.Files {
		line := fmt.Sprintf("%s: %s, read as %s", file.Role, file.Name, file.Format)
		if file.SamplesIn != "" {
			line += ", with samples in " + file.SamplesIn
		}
		files = append(files, line)
		for _, decision := range file.Decisions {
			files = append(files, "  "+decision)
		}
	}
	if r.Tree != nil {
		files = append(files, fmt.Sprintf("tree: %s, with %s; it lacks %s with %.3g%% of the table's total",
			r.Tree.Name, phrase.Count(r.Tree.Tips, "tip"), phrase.Count(len(r.Tree.Missing), "feature"), 100*r.Tree.MissingShare))
	}
	section("Files", files)
	section("Notes", slices.Concat(r.Notes, r.LeftOut))

	depths := []string{"\tsamples\tleast\tmedian\tmost"}
	for k, d := range append([]depthSummary{r.Depth}, r.DepthByGroup...) {
		name := fmt.Sprintf("%.50s = %.30s", d.Column, d.Level)
		if k == 0 {
			name = "all"
		}
		depths = append(depths, fmt.Sprintf("%s\t%d\t%.0f\t%.0f\t%.0f", name, d.Samples, d.Min, d.Median, d.Max))
	}
	if r.DepthUnit == detectionLimits {
		section("Effective depth: each sample's total over its detection limit", depths)
	} else {
		section("Reads per sample", depths)
	}
	section("Metadata", r.Columns)
	section("Comparisons", r.Comparisons)

	var problems []string
	if r.DesignError != "" {
		problems = append(problems, "The design cannot be tested: "+r.DesignError+".")
	}
	if r.Tree != nil && r.Tree.Error != "" {
		problems = append(problems, "The tree cannot be used: "+r.Tree.Error+".")
	}
	for _, finding := range r.Findings {
		problems = append(problems, finding.Message)
	}
	if problems == nil && r.Columns != nil {
		problems = []string{"None found."}
	}
	section("Problems", problems)
	return out.Flush()
}
