// Command experiments repeats the experiments of McMurdie and Holmes (2014), PLoS
// Computational Biology 10(4): e1003531, then runs them again with what they left
// out. It prints the tables of README.md, as Markdown.
//
//	Rscript evaluation/experiments/export.R globalpatterns
//	go run ./evaluation/experiments globalpatterns
//	go run ./evaluation/experiments -table table.biom -tree tree.qza
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// lab is what every experiment works with.
type lab struct {
	source *globalPatterns
	out    io.Writer
	seed   uint64
	scale  float64 // of the numbers of replicates

	realTable, realTree string // files of any real study, for the experiment on UniFrac

	mutex   sync.Mutex
	remarks map[string]int // how often each was made
}

type experiment struct {
	name string
	run  func(*lab, context.Context) error
}

var experiments = []experiment{
	{"minimal", (*lab).minimalExample},
	{"survey", (*lab).dispersionSurvey},
	{"clustering", (*lab).clustering},
	{"permanova", (*lab).permanova},
	{"abundance", (*lab).differentialAbundance},
}

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "experiments:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	l := &lab{out: out, remarks: map[string]int{}}
	flags := flag.NewFlagSet("experiments", flag.ExitOnError)
	only := flags.String("only", "", "run one experiment: minimal, survey, clustering, permanova or abundance")
	flags.StringVar(&l.realTable, "table", "", "a real count table, for the experiment on UniFrac in place of the others")
	flags.StringVar(&l.realTree, "tree", "", "its phylogeny")
	flags.Uint64Var(&l.seed, "seed", 1, "seed of all random draws")
	flags.Float64Var(&l.scale, "scale", 1, "multiplies the numbers of replicates; 0.1 gives a quick look")
	_ = flags.Parse(args) // it exits on an error
	chosen := slices.DeleteFunc(slices.Clone(experiments), func(e experiment) bool { return *only != "" && e.name != *only })
	switch {
	case !(l.scale > 0 && l.scale <= 1000):
		return errors.New("-scale must be above 0 and at most 1000")
	case l.realTable != "" && l.realTree != "" && flags.NArg() == 0:
		return l.unifrac(ctx)
	case flags.NArg() != 1 || l.realTable+l.realTree != "":
		return errors.New("usage: experiments [flags] FOLDER, where `Rscript evaluation/experiments/export.R FOLDER` has written GlobalPatterns; or experiments -table FILE -tree FILE")
	case len(chosen) == 0:
		return fmt.Errorf("there is no experiment %q: -help lists them", *only)
	}
	if l.source, err = loadGlobalPatterns(ctx, flags.Arg(0)); err != nil {
		return err
	}
	for _, e := range chosen {
		if err := e.run(l, ctx); err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
	}
	return nil
}

// average runs the replicates on all cores, and returns the mean of each outcome.
// Replicate k has the same random stream in every cell of every table.
func (l *lab) average(replicates int, once func(replicate int, rng *rand.Rand) ([]float64, error)) ([]float64, error) {
	outcomes := make([][]float64, max(int(l.scale*float64(replicates)), 1))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for k := range outcomes {
		group.Go(func() (err error) {
			outcomes[k], err = once(k, rand.New(rand.NewPCG(l.seed, uint64(k))))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	means := make([]float64, len(outcomes[0]))
	for _, outcome := range outcomes {
		for k, value := range outcome {
			means[k] += value / float64(len(outcomes))
		}
	}
	return means, nil
}

// table starts a Markdown table, whose rows follow by calls to row.
func (l *lab) table(title string, header ...string) {
	fmt.Fprintf(l.out, "\n%s\n\n", title)
	l.row(header...)
	fmt.Fprintf(l.out, "|%s\n", strings.Repeat("---|", len(header)))
}

func (l *lab) row(cells ...string) {
	fmt.Fprintf(l.out, "| %s |\n", strings.Join(cells, " | "))
}

// remark keeps a sentence for printRemarks. Replicates may call it at once.
func (l *lab) remark(format string, args ...any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.remarks[fmt.Sprintf(format, args...)]++
}

func (l *lab) printRemarks() {
	for _, remark := range slices.Sorted(maps.Keys(l.remarks)) {
		fmt.Fprintf(l.out, "\n%s Times: %d.\n", remark, l.remarks[remark])
	}
	clear(l.remarks)
}

func share(x float64) string { return fmt.Sprintf("%.2f", x) }

func precisely(x float64) string { return fmt.Sprintf("%.3f", x) }

// beside puts the published figure after ours, and marks a gap of more than 0.1.
func beside(ours, published float64) string {
	if max(ours-published, published-ours) > 0.1 {
		return fmt.Sprintf("**%.2f** (%.2f)", ours, published)
	}
	return fmt.Sprintf("%.2f (%.2f)", ours, published)
}
