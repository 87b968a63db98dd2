package cli

import (
	"fmt"
	"io"
	"reflect"

	"github.com/alecthomas/kong"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

// listType is the tag of a flag whose repeats make one list with commas.
const listType = "list"

func appendToList(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("value", &text); err != nil {
		return err
	}
	if target.String() != "" {
		text = target.String() + "," + text
	}
	target.SetString(text)
	return nil
}

// refuseSeveralRanks finds a list of ranks where a command takes one.
func refuseSeveralRanks(parsed *kong.Context) error {
	for _, flag := range parsed.Flags() {
		if flag.Name != "rank" || !(study.Selection{Rank: flag.Target.String()}).SeveralRanks() {
			continue
		}
		if name := parsed.Selected().Name; name != "diff" && name != "report" {
			return fmt.Errorf("only diff and report take several ranks. %s works on one table, in which each read counts once: give --rank one rank, such as genus", name)
		}
	}
	return nil
}

// summariseRanks counts the hits of comparison k at each rank, and lists up to so many of its findings.
func summariseRanks(w io.Writer, c *diff.Clades, k int, effect diff.Effect, listed int) {
	for _, sentence := range c.DescribeFindings(k) {
		fmt.Fprintln(w, " ", sentence)
	}
	if findings := c.Findings(k); len(findings) > 0 {
		listHits(w, c.Labels(), c.Comparison(k), effect, c.Level, findings[:min(len(findings), listed)])
	}
}
