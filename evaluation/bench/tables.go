package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
)

type table struct {
	name              string
	features, samples int
	zeros             float64 // the share to simulate; 0 for a table like RNA-seq
	formula           string
}

var (
	dense          = table{"dense", 20_000, 12, 0, "~ x + group"}
	sparse         = table{"sparse", 2_000, 1_000, 0.9, "~ x + group"}
	catalogue      = table{"catalogue", 1_000_000, 1_000, 0.95, "~ x + group"}
	largeCatalogue = table{"catalogue", 10_000_000, 1_000, 0.95, "~ x + group"}
	mouse          = table{"mouse", 10_172, 139, 0, "~ diet"}
)

const batchSize = 10

func (t table) String() string { return fmt.Sprintf("%s, %d × %d", t.name, t.features, t.samples) }

//go:embed mouse.R
var mouseScript string

// files returns the names of the table and its sample sheet, making them if need be.
func (t table) files(ctx context.Context, dir string) (counts, samples string, err error) {
	stem := filepath.Join(dir, fmt.Sprintf("%s-%dx%d", t.name, t.features, t.samples))
	counts, samples = stem+".tsv", stem+"-samples.tsv"
	if _, err := os.Stat(counts); err == nil {
		return counts, samples, nil
	}
	partial := counts + ".partial"
	if t == mouse {
		_, _, err = execute(rscript(ctx, mouseScript, partial, samples))
	} else {
		err = t.simulate(ctx, partial, samples)
	}
	if err != nil {
		return "", "", err
	}
	return counts, samples, os.Rename(partial, counts)
}

// simulate draws negative binomial counts for two alternating groups. Every tenth
// feature changes twofold, and all depend a little on the covariate x.
func (t table) simulate(ctx context.Context, counts, samples string) (err error) {
	const seed = 1
	rng := random.Stream(seed, 0)
	x, depths := make([]float64, t.samples), make([]float64, t.samples)
	header, sheet := []byte("feature"), []byte("sample\tx\tgroup\tbatch\n")
	for j := range x {
		x[j], depths[j] = rng.NormFloat64(), math.Exp(0.3*rng.NormFloat64())
		header = fmt.Appendf(header, "\ts%d", j)
		sheet = fmt.Appendf(sheet, "s%d\t%.4f\t%c\tb%d\n", j, x[j], "ab"[j%2], j/batchSize)
	}
	if err := os.WriteFile(samples, sheet, 0o644); err != nil {
		return err
	}
	file, err := os.Create(counts)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	defer func() { err = errors.Join(err, out.Flush(), file.Close()) }()
	fmt.Fprintf(out, "%s\n", header)
	var line []byte
	for i := 0; i < t.features && ctx.Err() == nil; i++ {
		feature, slope, fold := t.drawFeature(rng), 0.2*rng.NormFloat64(), [2]float64{1, 1}
		if i%10 == 0 {
			fold[rng.IntN(2)] = 2
		}
		line = fmt.Appendf(line[:0], "f%d", i)
		for j, depth := range depths {
			count := dist.NegativeBinomial{Mu: feature.Mu * depth * fold[j%2] * math.Exp(slope*x[j]), Phi: feature.Phi}.Rand(rng)
			line = strconv.AppendInt(append(line, '\t'), int64(count), 10)
		}
		line = append(line, '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (t table) drawFeature(rng *rand.Rand) dist.NegativeBinomial {
	if t.zeros == 0 {
		mean := math.Exp(4 + 2*rng.NormFloat64())
		return dist.NegativeBinomial{Mu: mean, Phi: (0.05 + 2/mean) * math.Exp(0.5*rng.NormFloat64())}
	}
	// A zero has probability (1 + burst)^(-1/phi), where burst = phi·mean sets the size of the other counts.
	prevalence, burst := min((1-t.zeros)*rng.ExpFloat64(), 0.95), math.Exp(3+rng.NormFloat64())
	phi := -math.Log1p(burst) / math.Log1p(-prevalence)
	return dist.NegativeBinomial{Mu: burst / phi, Phi: phi}
}
