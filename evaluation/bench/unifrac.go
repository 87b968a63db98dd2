package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/simulate"
	"github.com/wastenot-bio/wastenot/study"
)

type unifracFlags struct {
	UnifracTable string `type:"existingfile" and:"unifrac" help:"A real table for the part unifrac, in place of a simulated one."`
	UnifracTree  string `type:"existingfile" and:"unifrac" help:"Its tree, as plain Newick, which ssu needs."`
}

// The methods of ssu are its quickest: in single precision, and on a table that is not rarefied first.
var unifracs = []struct {
	distance string
	ssu      []string
}{
	{"unweighted-unifrac", []string{"unweighted_fp32"}},
	{"weighted-unifrac", []string{"weighted_normalized_fp32"}},
	{"weighted-unifrac-proportions", []string{"weighted_normalized_fp32"}},
	{"generalized-unifrac", []string{"generalized_fp32", "-a", "0.5"}},
}

// unifrac times whole processes. Ours also writes the ordination and the diversity of each sample.
func (b *benchmark) unifrac(ctx context.Context, flags unifracFlags) error {
	counts, tree, err := b.phylogenetic(ctx, flags)
	if err != nil {
		return err
	}
	heading("UniFrac beside ssu", "Table", "Distance", "ssu", "wastenot", "Speed over ssu", "Peak memory, ssu", "Peak memory, wastenot")
	for _, c := range []struct {
		counts  *study.Counts
		repeats int
	}{{counts, b.Repeats}, {multiplied(counts, 5000), 1}} {
		table, err := b.writeBIOM(ctx, c.counts)
		if err != nil {
			return err
		}
		for _, u := range unifracs {
			peer, ours := cost{seconds: math.Inf(1)}, cost{seconds: math.Inf(1)}
			for range max(c.repeats, 1) {
				ssu := exec.CommandContext(ctx, "ssu", append([]string{"-i", table, "-t", tree, "-o", filepath.Join(b.Dir, "ssu.tsv"), "-m"}, u.ssu...)...)
				ssu.Env = append(os.Environ(), "OMP_NUM_THREADS="+strconv.Itoa(cores))
				if err := errors.Join(peer.improve(ssu), ours.improve(b.community(ctx, table, tree, u.distance))); err != nil {
					return err
				}
			}
			row(size(c.counts), "`"+u.distance+"`", peer.time(), ours.time(), times(peer.seconds, ours.seconds), peer.memory(), ours.memory())
		}
	}
	return nil
}

// largeUnifrac measures the memory that a very large study takes.
func (b *benchmark) largeUnifrac(ctx context.Context) error {
	counts := amplicons(100_000, 10_000, 500)
	tree, err := b.writeTree(2 * len(counts.Features()))
	if err != nil {
		return err
	}
	table, err := b.writeBIOM(ctx, counts)
	if err != nil {
		return err
	}
	heading("UniFrac on a large study", "Table", "Distance", "Time", "Peak memory")
	for _, u := range unifracs {
		c, _, err := execute(b.community(ctx, table, tree, u.distance))
		if err != nil {
			return err
		}
		row(size(counts), "`"+u.distance+"`", c.time(), c.memory())
	}
	return nil
}

func size(counts *study.Counts) string {
	return fmt.Sprintf("%d × %d", len(counts.Features()), len(counts.Samples()))
}

// improve runs the command, and keeps the least time and the most memory.
func (c *cost) improve(command *exec.Cmd) error {
	once, _, err := execute(command)
	c.seconds, c.bytes = min(c.seconds, once.seconds), max(c.bytes, once.bytes)
	return err
}

func (b *benchmark) community(ctx context.Context, table, tree, distance string) *exec.Cmd {
	return exec.CommandContext(ctx, b.binary, "community", table, "--tree", tree, "--distance", distance,
		"--threads", strconv.Itoa(cores), "--out", filepath.Join(b.Dir, "community"), "--quiet")
}

// phylogenetic returns the given study, or one the size of a cohort of infants on a reference tree.
func (b *benchmark) phylogenetic(ctx context.Context, flags unifracFlags) (counts *study.Counts, tree string, err error) {
	if flags.UnifracTable == "" {
		tree, err = b.writeTree(200_000)
		return amplicons(3500, 750, 70), tree, err
	}
	loaded, err := format.Load(ctx, format.Request{Tables: []string{flags.UnifracTable}})
	if err != nil {
		return nil, "", err
	}
	return loaded.Study.Counts(), flags.UnifracTree, nil
}

// amplicons draws about the given number of features for each sample, the k-th with a chance that falls as 1/k.
func amplicons(features, samples, perSample int) *study.Counts {
	rng := random.Stream(1, 0)
	counts := &study.Values{Features: numbered("f", features), Samples: numbered("s", samples), Rows: make([]study.Row, features)}
	for j := range int32(samples) {
		for drawn := 0; drawn < perSample; {
			r := &counts.Rows[int(math.Pow(float64(features), rng.Float64()))]
			if n := len(r.Samples); n == 0 || r.Samples[n-1] != j {
				r.Samples, r.Values = append(r.Samples, j), append(r.Values, math.Ceil(math.Exp(3+1.8*rng.NormFloat64())))
				drawn++
			}
		}
	}
	return studytest.Must(counts.As(study.Reads))
}

// multiplied repeats the samples, each time with a random fifth of their reads left out.
func multiplied(counts *study.Counts, samples int) *study.Counts {
	bySample := counts.Values().Transposed()
	bySample.Features, bySample.Rows = numbered("s", samples), slices.Repeat(bySample.Rows, samples/len(bySample.Rows)+1)[:samples]
	return simulate.Thin(studytest.Must(bySample.Transposed().As(counts.Kind())), func(int, int) float64 { return 0.8 }, 1)
}

func numbered(prefix string, n int) []string {
	ids := make([]string, n)
	for k := range ids {
		ids[k] = prefix + strconv.Itoa(k)
	}
	return ids
}

func (b *benchmark) writeBIOM(ctx context.Context, counts *study.Counts) (string, error) {
	name := filepath.Join(b.Dir, "unifrac.biom")
	var content bytes.Buffer
	err := format.WriteCounts(ctx, &content, name, counts, nil)
	return name, cmp.Or(err, os.WriteFile(name, content.Bytes(), 0o644))
}

// writeTree splits the tips f0, f1, ... at random, again and again.
func (b *benchmark) writeTree(tips int) (string, error) {
	rng := random.Stream(2, 0)
	var text []byte
	var write func(clade []int)
	write = func(clade []int) {
		if len(clade) == 1 {
			text = fmt.Appendf(text, "f%d", clade[0])
			return
		}
		cut := 1 + rng.IntN(len(clade)-1)
		for k, part := range [][]int{clade[:cut], clade[cut:]} {
			text = append(text, "(,"[k])
			write(part)
			text = fmt.Appendf(text, ":%.6f", 0.03*rng.ExpFloat64())
		}
		text = append(text, ')')
	}
	write(rng.Perm(tips))
	name := filepath.Join(b.Dir, "unifrac.nwk")
	return name, os.WriteFile(name, append(text, ";\n"...), 0o644)
}
