package main

import (
	"context"
	"fmt"
	"math"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/dist"
)

// minimalExample compares a sample of 100 reads with one of 1,000, whole and rarefied.
func (l *lab) minimalExample(context.Context) error {
	l.table("Minimal example: p-values, with the published ones in brackets", "Sample B", "Chi-squared (Yates)", "Fisher")
	for _, c := range []struct {
		name          string
		reads         float64 // of each of the two taxa in sample B
		yates, fisher float64
	}{{"500 and 500, as sequenced", 500, 0.0290, 0.0272}, {"50 and 50, rarefied", 50, 0.1171, 0.1169}} {
		table := diff.TwoByTwo{{62, c.reads}, {38, c.reads}}
		_, yates := table.Yates()
		l.row(c.name, fmt.Sprintf("%.4f (%.4f)", yates, c.yates), fmt.Sprintf("%.4f (%.4f)", table.Fisher(), c.fisher))
	}

	significant := 0.0
	for reads := range 101 {
		k := float64(reads)
		if (diff.TwoByTwo{{62, k}, {38, 100 - k}}).Fisher() < level {
			significant += math.Exp(dist.Hypergeometric{Total: 1000, Marked: 500, Draws: 100}.LogProb(k))
		}
	}
	fmt.Fprintf(l.out, "\nOver all ways to rarefy B, Fisher's p is below %g in %.1f%%.\n", level, 100*significant)
	return nil
}

// level is the p-value or q-value that counts as a finding.
const level = 0.05
