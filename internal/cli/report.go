package cli

import (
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

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/analysis"
	"github.com/wastenot-bio/wastenot/internal/report"
	"github.com/wastenot-bio/wastenot/note"
)

type reportCmd struct {
	Input     inputFlags  `embed:""`
	Design    designFlags `embed:""`
	Method    diffMethod  `default:"default" placeholder:"NAME" help:"The test of single features: ${diffMethods}."`
	Compare   methodList  `placeholder:"NAME" help:"Also show how far these methods, or all, agree with it."`
	CheckRuns int         `default:"${checkRuns}" placeholder:"N" help:"Runs of the check on shuffled labels (default: ${checkRuns}); 0 leaves it out."`
	Depth     float64     `placeholder:"READS" help:"The common depth of the community analysis and the transform (default: the smallest that is not an outlier)."`
	seedFlag
	outFolderFlag
}

const (
	reportPage       = "report.html"
	defaultCheckRuns = 50
)

func (*reportCmd) Help() string {
	return `Runs diff, community, fit, transform and a short check, and writes their tables and report.html: one page that opens offline, with figures to save and a methods paragraph to paste.

Examples, on the files of "wastenot demo --out DIR":

  wastenot report counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank genus --design diet --subject mouse --out genera
  wastenot report counts.tsv --metadata samples.tsv --taxonomy taxonomy.tsv --rank family --design diet --where day=77 --compare deseq2,rarefy --out day77`
}

func (c *reportCmd) Run(ctx context.Context, con *console) error {
	if err := errors.Join(check.Options{Runs: c.CheckRuns}.Validate(), community.Options{Depth: c.Depth}.Validate()); err != nil {
		return usageError{err}
	}
	opts := analysis.Options{
		Method: string(c.Method), Compare: c.Compare.names(), CheckRuns: c.CheckRuns, Depth: c.Depth,
		Seed: c.Seed, Threads: con.threads, Stage: con.progress,
	}
	loaded, d, err := con.loadDesign(ctx, &c.Input, &c.Design)
	var results *analysis.Analysis
	if refusal, untestable := errors.AsType[*design.UntestableError](err); untestable {
		results, err = analysis.Describe(ctx, loaded.Study, refusal, opts)
	} else if err == nil {
		results, err = analysis.Run(ctx, loaded.Study, d, opts)
	}
	if err != nil {
		return err
	}
	run := report.Run{
		Command: commandLine(con.args), Method: opts.Method, Formula: c.Design.Design, Subject: c.Design.Subject,
		Rank: c.Input.Reading.Rank, ExcludedTaxa: c.Input.Reading.ExcludeTaxa, Seed: c.Seed,
	}
	if run.Inputs, err = checksums(loaded, openOrdinaryFile); err != nil {
		return err
	}
	if err := con.writeFolder(c.Out, con.reportFiles(ctx, loaded, d, results, run)...); err != nil {
		return err
	}
	con.notes(results.Omissions())
	con.notef("\n%s\n\nOpen %s in a browser.", strings.Join(report.Finding(results.Page), "\n"), filepath.Join(string(c.Out), reportPage))
	return nil
}

// reportFiles returns the page and its tables, for writeFolder. The table of a part
// that failed holds the reason, so that a folder never mixes two runs.
func (c *console) reportFiles(ctx context.Context, loaded *format.Loaded, d *design.Design, a *analysis.Analysis, run report.Run) []output {
	s := loaded.Study
	var outputs []output
	add := func(name string, failure error, write func(io.Writer) error) {
		if failure != nil {
			write = textTable(name, func(write func(cells ...string)) error {
				write("not_available")
				write(failure.Error())
				return nil
			})
		} else {
			run.Outputs = append(run.Outputs, name)
		}
		outputs = append(outputs, output{name, write})
	}
	add("diff.tsv", a.Diff.Err, c.diffTable(ctx, "diff.tsv", s, d, a.Diff.Result))
	add("check.tsv", a.Check.Err, checkTable("check.tsv", a.Check.Result))
	add("fit.tsv", a.Model.Err, fitTable(ctx, "fit.tsv", s, a.Model.Result))
	add("transform.tsv", a.Transform.Err, transformTable(ctx, "transform.tsv", s, a.Transform.Result))
	communities := a.Community.Result
	if communities == nil {
		communities = new(community.Result) // for the names of its tables
	}
	for _, out := range communityTables(communities) {
		add(out.name, a.Community.Err, out.write)
	}

	run.Version = version()
	run.Formula = "~ " + strings.TrimLeft(strings.TrimSpace(run.Formula), "~ ")
	a.Page.Run, a.Page.Notes = run, slices.Concat(note.Words(loaded.Notes, asFlag), a.Page.Notes)
	return append(outputs, output{reportPage, func(w io.Writer) error { return report.Write(w, a.Page) }})
}

var errReadOnce = errors.New("a stream can be read only once")

func openOrdinaryFile(name string) (fs.File, error) {
	if info, err := os.Stat(name); name == "-" || err != nil || !info.Mode().IsRegular() {
		return nil, errReadOnce
	}
	return os.Open(name)
}

// checksums lists the files that were read. One that came from a stream has no checksum.
func checksums(loaded *format.Loaded, open func(name string) (fs.File, error)) ([]report.Input, error) {
	var inputs []report.Input
	for _, read := range loaded.Description.Files {
		input := report.Input{Role: read.Role, Name: read.Name}
		file, err := open(read.Name)
		if err == nil {
			hash := sha256.New()
			_, err = io.Copy(hash, file)
			input.SHA256, err = fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, file.Close())
		}
		if err != nil && !errors.Is(err, errReadOnce) {
			return nil, err
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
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
