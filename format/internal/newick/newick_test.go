package newick

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/tree"
)

// depth is the length of the path from the root to a tip.
func depth(t *tree.Tree, tip string) (sum float64) {
	for length := range t.Branches(studytest.Reads([]string{tip}, []string{"s"}, [][]float64{{1}})) {
		sum += length
	}
	return sum
}

var accepted = []struct {
	text, tip string
	depth     float64
	rooted    bool
}{
	{"((a_1:1,b:2)0.95:3,c:4);", "a_1", 4, true},
	{"(('it''s (a:b), [c];':1,b:2)'0.9:g__X; s__y':3,c:4)root:9;", "it's (a:b), [c];", 4, true},
	{" [made (by) [us]]\r\n( ( 007 [x] : [&&NHX:S=1] 1e-1 [y], b:2 )\n:0,\tc:4 ) ;\n[end]\n", "007", 0.1, true},
	{"(E. coli K-12:1,:2,:3,d:4);", "E. coli K-12", 1, false},
	{"[&R] (a:1,b:2,c:3);", "c", 3, true},
	{"[&U] (a:1,b:2);", "b", 2, false},
	{"((a:1,b:-0.01)a,c:1);", "a", 1, true},
	{"(((a:1):2):3);", "a", 6, true},
}

func TestAccepted(t *testing.T) {
	for _, c := range accepted {
		if p, err := Parse(c.text); err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := depth(p.Tree, c.tip); got != c.depth || p.Rooted != c.rooted {
			t.Errorf("%q: depth %v, rooted %v", c.text, got, p.Rooted)
		}
	}
	if p, _ := Parse("((a:1,b:-0.01),c:1);"); p.Negative != 1 || p.Unstated != 1 {
		t.Errorf("%+v, want one negative and one unstated length", p)
	}
}

var refused = map[string]string{
	" \n":                  "it is empty",
	"#NEXUS\nbegin trees;": "NEXUS",
	"id\ts1\n":             `line 1, column 1: found "id\ts1\n" in place of "("`,
	"((a,b),c):1;":         "line 1, column 3: the tree has no branch lengths",
	"((a:0,b:0):0,c:0);":   "no branch lengths",
	"(a:1,\n b);":          `line 2, column 2: the tip "b" has no branch length`,
	"(é:1,(b:1,é:2):1);":   `line 1, column 11: the tip "é" is in the tree twice`,
	"((a:1,b:2):1,c:":      `column 16: "" is not a branch length`,
	"(a:1,b:NaN);":         `"NaN" is not a branch length`,
	"((a:1,b:2):1,c:1":     `column 17: the file ends before "," or ")"`,
	"(a:1,b:2)":            `ends before the final ";"`,
	"(a:1,b:2));":          `column 10: found ");"`,
	"(a:1,'b:2);":          "column 6: this quote is never closed",
	"(a:1,b:2[);":          "column 9: this comment is never closed",
	"(a:1,b:2);\n(c:1);":   "line 2, column 1: the tree has ended",
}

func TestRefused(t *testing.T) {
	for text, want := range refused {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestLadderOfAMillionTips(t *testing.T) {
	const tips = 1_000_000
	text := append(slices.Repeat([]byte("("), tips-1), "t0:1"...)
	for k := 1; k < tips; k++ {
		text = fmt.Appendf(text, ",t%d:1):1", k)
	}
	p, err := Parse(string(text) + ";")
	if err != nil {
		t.Fatal(err)
	}
	if p.Tree.Tips() != tips || depth(p.Tree, "t0") != tips-1 || depth(p.Tree.RootedAtMidpoint(), "t0") != tips/2 {
		t.Errorf("%d tips, of which the first lies at %v", p.Tree.Tips(), depth(p.Tree, "t0"))
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range accepted {
		f.Add(c.text)
	}
	for text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := Parse(text); err == nil {
			if rooted := p.Tree.RootedAtMidpoint(); rooted.Tips() != p.Tree.Tips() || !(depth(rooted, "a") >= 0) {
				t.Errorf("rooting left %d of %d tips, and a depth of %v", rooted.Tips(), p.Tree.Tips(), depth(rooted, "a"))
			}
		}
	})
}
