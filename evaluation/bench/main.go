// Command bench times wastenot beside its R peers, and prints the
// tables of README.md. From the top of the repository: go run ./evaluation/bench
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type benchmark struct {
	Parts   []string `default:"peers,threads,scaling,zeros,designs,ranks" enum:"peers,threads,scaling,zeros,designs,ranks,catalogue,catalogue-large,report,unifrac,unifrac-large" help:"What to measure: ${enum}. The catalogue writes 2 GB, the large one 22 GB, and the report 600 MB."`
	Tables  []string `default:"dense,sparse,mouse" enum:"dense,sparse,mouse" help:"Tables to use. The last needs R's metagenomeSeq."`
	Methods []string `default:"default,deseq2" help:"Methods of wastenot diff."`
	Peers   []string `default:"DESeq2,edgeR,glmGamPoi,limma-voom,LinDA" enum:"DESeq2,edgeR,glmGamPoi,limma-voom,LinDA" help:"R packages to compare with."`
	LindaR  string   `type:"path" placeholder:"RSCRIPT" help:"The Rscript that has MicrobiomeStat, if the usual one lacks it. conda-forge has it as r-microbiomestat."`
	Repeats int      `default:"15" help:"Runs of wastenot, of which the fastest counts. A slow peer gets fewer, and a catalogue one."`
	Dir     string   `type:"path" help:"Keep the tables here, and use them again next time. By default they are deleted."`
	unifracFlags

	binary string
}

func main() {
	var b benchmark
	command := kong.Parse(&b, kong.Description("Time wastenot beside its R peers, and print Markdown."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx)
	stop()
	command.FatalIfErrorf(err)
}

func (b *benchmark) run(ctx context.Context) error {
	if b.Dir == "" {
		dir, err := os.MkdirTemp("", "wastenot-bench-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		b.Dir = dir
	}
	b.binary = filepath.Join(b.Dir, "wastenot.exe") // Windows needs the suffix, and nothing else minds it
	build := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "github.com/wastenot-bio/wastenot/cmd/wastenot")
	build.Env = append(build.Environ(), "CGO_ENABLED=0") // as a release is built
	if _, _, err := execute(build); err != nil {
		return err
	}
	fmt.Printf("Measured on %s (%d cores), %s/%s, with %s.\n", processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	for _, part := range []struct {
		name    string
		measure func(context.Context) error
	}{
		{"peers", b.peers}, {"threads", b.threads}, {"scaling", b.scaling}, {"zeros", b.zeros}, {"designs", b.designs}, {"ranks", b.ranks},
		{"catalogue", b.catalogue(catalogue)}, {"catalogue-large", b.catalogue(largeCatalogue)}, {"report", b.report},
		{"unifrac", func(ctx context.Context) error { return b.unifrac(ctx, b.unifracFlags) }}, {"unifrac-large", b.largeUnifrac},
	} {
		if slices.Contains(b.Parts, part.name) {
			if err := part.measure(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return "an unnamed processor"
}
