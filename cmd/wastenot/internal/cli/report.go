package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/report"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/table"
)

type reportCmd struct {
	Input inputFlags `embed:""`
	treeFlag
	Design    designFlags          `embed:""`
	Test      testFlags            `embed:""`
	Compare   methodList           `group:"Test" placeholder:"NAME" help:"Also show which hits these methods, or all, share with it."`
	CheckRuns *int                 `placeholder:"N" help:"Runs of the check on shuffled labels (default: ${checkRuns}, and down to 20 in a large study); 0 leaves it out."`
	Distance  []community.Distance `placeholder:"NAME" help:"A distance of the community command (default: expected-vst). Repeatable; --tree adds both UniFracs."`
	Depth     float64              `placeholder:"READS" help:"The common depth of the community analysis and the transform (default: the smallest that is not an outlier)."`
	samplesFlag
	seedFlag
	keepFlag
	outFolderFlag
}

const (
	reportPage       = "report.html"
	defaultCheckRuns = 50
	// A run costs in proportion to the samples, so a large study gets fewer, though enough to rule out a rate of one in four.
	checkedSamples, fewestCheckRuns = 20_000, 20
)

func (*reportCmd) Help() string {
	return `Runs diff, community, fit, transform and a short check, and writes their tables and report.html: one page that opens offline, with figures to explore and save and a methods paragraph to paste.

Examples, on the files of "wastenot demo --out DIR":

  wastenot report counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank genus --design diet --subject mouse --out genera
  wastenot report counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank family --design diet --where day=77 --compare deseq2,rarefy --out day77`
}

func (c *reportCmd) Run(ctx context.Context, con *console) error {
	phylogeny, err := c.load(ctx, con)
	if err != nil {
		return err
	}
	opts := analysis.Options{
		Method: string(c.Test.Method), MinFold: c.Test.MinFold, FDR: float64(c.Test.FDR), Compare: c.Compare.names(),
		Distances: c.Distance, Tree: phylogeny, Depth: c.Depth, Seed: c.Seed, Next: check.NextStudy{Samples: c.Samples},
	}
	if opts.CheckRuns = defaultCheckRuns; c.CheckRuns != nil {
		opts.CheckRuns = *c.CheckRuns
	}
	if err := opts.Validate(); err != nil {
		return usageError{err}
	}
	loaded, questions, test, err := con.loadTests(ctx, &c.Input, &c.Design, &c.Test)
	if err != nil {
		return err
	}
	q := questions[0]
	opts.Also = questions[1:]
	if opts.Baseline = test.Baseline; c.CheckRuns == nil {
		opts.CheckRuns = min(max(checkedSamples/len(q.Samples), fewestCheckRuns), defaultCheckRuns)
	}
	spec, _ := c.Design.spec() // loadTest has accepted it
	if loaded.Study, err = c.narrow(loaded.Study, spec, test.Baseline.Column); err != nil {
		return err
	}
	paths := []string{c.Input.Table, c.Tree, c.Test.Baseline.file, string(c.Out)}
	for _, read := range loaded.Description.Files {
		paths = append(paths, read.Name)
	}
	short := baseNames(paths)
	loaded.Notes = reworded(append(loaded.Notes, c.notes...), short)
	r := &report.Report{Command: commandLine(replaced(con.args, short))}
	for role, name := range map[string]string{"tree": c.Tree, "baseline features": c.Test.Baseline.file} {
		if name != "" {
			r.Inputs = append(r.Inputs, report.Input{Role: role, Name: name})
		}
	}
	files, err := con.report(ctx, r, loaded, q, opts, openOrdinaryFile)
	if err != nil {
		return err
	}
	if err := con.writeFolder(c.Out, files...); err != nil {
		return err
	}
	con.tell(r.Caveats()...)
	con.notef("\n%s\n\nOpen %s in a browser.", strings.Join(r.Finding(), "\n"), filepath.Join(string(c.Out), reportPage))
	return nil
}

// report runs the analysis, completes r, and returns its files for writeFolder.
func (c *console) report(ctx context.Context, r *report.Report, loaded *format.Loaded, q *design.Question, opts analysis.Options, open opener) (files []output, err error) {
	opts.Threads, opts.Stage = c.threads, c.progress
	if r.Result, err = analysis.Run(ctx, loaded.Study, q, opts); err != nil {
		return nil, err
	}
	if err := c.reviewHits(ctx, loaded, r.Options.FDR, r.Answers, r.Diff); err != nil {
		return nil, err
	}
	r.Version, r.Reading, r.Evidence, r.Spell = version(), loaded.Notes, loaded.Screening, asFlag
	for _, read := range loaded.Description.Files {
		r.Inputs = append(r.Inputs, report.Input{Role: read.Role, Name: read.Name})
	}
	slices.SortStableFunc(r.Inputs, func(a, b report.Input) int { return strings.Compare(a.Role, b.Role) })
	for k, input := range r.Inputs {
		if r.Inputs[k].SHA256, err = checksum(input.Name, open); err != nil {
			return nil, err
		}
		r.Inputs[k].Name = filepath.Base(input.Name)
	}
	files = slices.Concat(c.analysisFiles(ctx, r.Result), c.evidenceFiles(ctx, r.Evidence))
	files = append(files, c.resultFile(ctx, "left_out.tsv", r.LossTable()), output{"methods.txt", r.WriteMethods})
	for _, file := range files {
		r.Outputs = append(r.Outputs, file.name)
	}
	return append(files, output{reportPage, r.WriteHTML}), nil
}

// analysisFiles returns the tables. That of a part which failed holds the reason, in the place of any earlier result.
func (c *console) analysisFiles(ctx context.Context, a *analysis.Result) []output {
	s := a.Study
	files := []output{c.resultFile(ctx, "diff.tsv", a.Answers.Table())}
	add := func(name string, failure error, file func(name string) output) {
		if failure != nil {
			reason := table.Texts("not_available", func(int) string { return note.WordError(failure, asFlag) })
			file = func(name string) output {
				return c.resultFile(ctx, name, &table.Table{Rows: 1, Columns: []table.Column{reason}})
			}
		}
		files = append(files, file(name))
	}
	if a.Agreement != nil {
		files = append(files, c.resultFile(ctx, "compare.tsv", a.Agreement.Table()))
	}
	add("check.tsv", a.Check.Err, func(name string) output { return c.resultFile(ctx, name, a.Check.Result.Table()) })
	add("fit.tsv", a.Model.Err, func(name string) output { return c.resultFile(ctx, name, a.Model.Result.Table()) })
	add("transform.tsv", a.Transform.Err, func(name string) output { return c.transformFile(ctx, name, s, a.Transform.Result) })
	for k, part := range a.Communities {
		for _, t := range cmp.Or(part.Result, new(community.Result)).Tables() { // an empty result still names its tables
			if k > 0 && strings.HasPrefix(t.Name, "diversity") { // the same for every distance
				continue
			} else if k > 0 {
				t.Name = string(part.Distance) + "_" + t.Name
			}
			add(t.Name, part.Err, func(name string) output { return c.resultFile(ctx, name, t.Table) })
		}
	}
	return files
}

type opener func(name string) (fs.File, error)

var errReadOnce = errors.New("a stream can be read only once")

func openOrdinaryFile(name string) (fs.File, error) {
	if info, err := os.Stat(name); name == "-" || err != nil || !info.Mode().IsRegular() {
		return nil, errReadOnce
	}
	return os.Open(name)
}

// checksum is empty for a stream.
func checksum(name string, open opener) (string, error) {
	file, err := open(name)
	if errors.Is(err, errReadOnce) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, file.Close())
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// commandLine quotes the arguments so that the command can be pasted into a POSIX shell.
func commandLine(args []string) string {
	words := []string{"wastenot"}
	for _, arg := range args {
		if !plainWord.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}
