package tree

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/internal/studytest"
)

func anyTree(t *rapid.T) *Tree {
	nodes := make([]Node, rapid.IntRange(3, 30).Draw(t, "nodes"))
	for k := 1; k < len(nodes); k++ {
		nodes[k] = Node{rapid.IntRange(0, k-1).Draw(t, "parent"), float64(rapid.IntRange(0, 4).Draw(t, "length")), strconv.Itoa(k)}
	}
	nodes[1].Length, nodes[2].Parent = 1, 0
	tree, err := New(nodes)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// paths has a sample for each tip, and returns the branch lengths from the root to each and between each two.
func paths(t *Tree, tips []string) (depths []float64, between [][]float64) {
	rows := make([][]float64, len(tips))
	for i := range tips {
		rows[i], between = make([]float64, len(tips)), append(between, make([]float64, len(tips)))
		rows[i][i] = 1
	}
	depths, beyond := make([]float64, len(tips)), make([]float64, len(tips))
	for length, reads := range t.Branches(studytest.Reads(tips, tips, rows)) {
		reads.Dense(beyond)
		for i, x := range beyond {
			depths[i] += length * x
			for j, y := range beyond {
				between[i][j] += length * math.Abs(x-y)
			}
		}
	}
	return depths, between
}

func tipsOf(t *Tree) (tips []string) {
	for name := range t.tips {
		tips = append(tips, name)
	}
	slices.Sort(tips)
	return tips
}

func TestBranchesAddUpToEachTipsDepth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := anyTree(t)
		tips := tipsOf(tree)
		tips = tips[:rapid.IntRange(1, len(tips)).Draw(t, "in the table")]
		depths, _ := paths(tree, tips)
		for i, name := range tips {
			want := 0.0
			for k := tree.tips[name]; k != 0; k = tree.nodes[k].Parent {
				want += tree.nodes[k].Length
			}
			if depths[i] != want {
				t.Fatalf("tip %s: %v, want %v", name, depths[i], want)
			}
		}
	})
}

func TestMidpointKeepsPathsAndHalvesTheLongest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := anyTree(t)
		_, want := paths(tree, tipsOf(tree))
		depths, got := paths(tree.RootedAtMidpoint(), tipsOf(tree))
		if longest := slices.Max(slices.Concat(want...)); !slices.EqualFunc(got, want, slices.Equal) || slices.Max(depths) != longest/2 {
			t.Fatalf("depths %v and paths %v, want at most %v and %v", depths, got, longest/2, want)
		}
	})
}

func TestWhatIsNoTreeIsRefused(t *testing.T) {
	for name, nodes := range map[string][]Node{
		"nothing":        nil,
		"no length":      {{}, {0, 0, "a"}, {0, 0, "b"}},
		"a later parent": {{}, {2, 1, "a"}, {0, 1, "b"}},
		"NaN":            {{}, {0, math.NaN(), "a"}},
		"a tip twice":    {{}, {0, 1, "a"}, {0, 1, "a"}},
	} {
		if _, err := New(nodes); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestMetaPhlAnsLineagesJoinItsTrees(t *testing.T) {
	tree := studytest.Must(New([]Node{{}, {0, 1, "1814"}, {0, 2, "GCA_1|k__B|s__G_x"}}))
	ids := []string{"k__B|s__F|t__SGB1814", "k__C|s__F|t__SGB1814_group", "k__B|g__G|s__G_x", "k__B|s__F|t__SGB18"}
	counts := studytest.Reads(ids, []string{"s"}, [][]float64{{1}, {2}, {4}, {8}})
	for _, tree := range []*Tree{tree, tree.RootedAtMidpoint()} {
		if cover := tree.Cover(counts); cover.Totals[0] != 7 || !slices.Equal(cover.Missing, ids[3:]) {
			t.Errorf("%+v", cover)
		}
	}
	weighted := 0.0
	for length, reads := range tree.Branches(counts) {
		weighted += length * reads.Total()
	}
	if weighted != 1*3+2*4 {
		t.Errorf("the branches hold %v", weighted)
	}
}

func ExampleTree_Branches() {
	// ((a:1,b:2):3,c:4);
	t, _ := New([]Node{{}, {Length: 3}, {1, 1, "a"}, {1, 2, "b"}, {0, 4, "c"}})
	counts := studytest.Reads([]string{"a", "b"}, []string{"gut", "skin"}, [][]float64{{10, 1}, {5, 7}})
	for length, reads := range t.Branches(counts) {
		fmt.Println(length, reads.Values)
	}
	// Output:
	// 2 [5 7]
	// 1 [10 1]
	// 3 [15 8]
}
