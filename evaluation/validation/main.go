// Validation measures the default test's false discovery rate and power on
// simulated studies of every supported design, beside a linear model on log
// proportions. It prints a table of evaluation/README.md and exits with
// status 1 if a target is missed.
//
//	go run ./evaluation/validation
//	go run ./evaluation/validation -tables 40 -only 'pairs|cages'
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

type options struct {
	tables           int
	seed             uint64
	only             *regexp.Regexp
	counts, taxonomy string // of a real study; without one, its cases are left out
	studies          string // the folder of those that cohorts and pilots are drawn from; without one, they are simulated
}

func main() {
	var opts options
	flag.IntVar(&opts.tables, "tables", 200, "tables for each case")
	flag.Uint64Var(&opts.seed, "seed", 1, "seed of the tables")
	const demo = "cmd/wastenot/internal/demo/data/"
	flag.StringVar(&opts.counts, "counts", demo+"counts.tsv.gz", "a real table, for the cases of ranks and parts")
	flag.StringVar(&opts.taxonomy, "taxonomy", demo+"taxonomy.tsv.gz", "its taxonomy, or nothing if the table has one")
	only := flag.String("only", "", "regular expression for the cases to run")
	flag.StringVar(&opts.studies, "studies", "evaluation/accuracy/trial/studies", "for cohorts and pilots: a folder of folders that each have a counts.tsv.gz, or nothing to simulate them")
	flag.Parse()
	var err error
	if opts.only, err = regexp.Compile(*only); err != nil || opts.tables < 2 {
		fmt.Fprintln(os.Stderr, "validation: -only takes a regular expression, and -tables 2 or more")
		os.Exit(2)
	}
	missed, err := run(context.Background(), os.Stdout, opts)
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "validation:", err)
		os.Exit(1)
	case len(missed) > 0:
		fmt.Println("\nshort:", strings.Join(missed, "; "))
		os.Exit(1)
	}
	fmt.Println("\nevery target holds")
}

// run prints a row for each case, and returns the targets that were missed.
func run(ctx context.Context, w io.Writer, opts options) (missed []string, err error) {
	if _, err := fmt.Fprint(w, "| Case | Counts | Null tables with a hit | FDR | Power | Coverage | Linear model: FDR | Power |\n|---|---|---|---|---|---|---|---|\n"); err != nil {
		return nil, err
	}
	previous := map[string]row{}
	for _, c := range cases() {
		for _, noise := range noises {
			if !opts.only.MatchString(c.name + ", " + noise.name) {
				continue
			}
			rows, err := measure(ctx, c, noise, opts)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			for _, r := range rows {
				if _, err := fmt.Fprintln(w, r); err != nil {
					return nil, err
				}
				missed = append(missed, r.shortfalls(previous[noise.name])...)
				previous[noise.name] = r
			}
		}
	}
	ran, alsoMissed, err := runReal(ctx, w, opts)
	if missed = append(missed, alsoMissed...); err != nil {
		return nil, err
	}
	alsoMissed, drawn, err := runDrawn(ctx, w, opts)
	if missed = append(missed, alsoMissed...); err != nil {
		return nil, err
	}
	if opts.only.MatchString("PERMANOVA of two curves") {
		more, err := communities(ctx, w, opts)
		return append(missed, more...), err
	}
	if len(previous)+ran == 0 && !drawn {
		return nil, fmt.Errorf("no case matches -only %q; they have names such as \"4 pairs, heavy-tailed\"", opts.only)
	}
	return missed, nil
}
