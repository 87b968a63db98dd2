package community

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/tree"
)

// heap joins the features f0, f1, ... in a tree where node k is the parent of nodes 2k+1 and 2k+2.
func heap(t testing.TB, rng *rand.Rand, features int) (*tree.Tree, []tree.Node) {
	nodes := make([]tree.Node, 2*features-1)
	for k := 1; k < len(nodes); k++ {
		nodes[k] = tree.Node{Parent: (k - 1) / 2, Length: rng.Float64(), Name: "f" + strconv.Itoa(k-features+1)}
	}
	built, err := tree.New(nodes)
	if err != nil {
		t.Fatal(err)
	}
	return built, nodes
}

func describe(t testing.TB, counts *study.Counts, opts Options) *Result {
	t.Helper()
	r, err := Run(t.Context(), study.New(counts), nil, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The values come from testdata/unifrac.py. Those of ssu have about eight digits.
func TestEvenTableAgreesWithScikitBioAndSSU(t *testing.T) {
	loaded, err := format.Load(t.Context(), format.Request{Tables: []string{"testdata/even.tsv"}, SamplesIn: "columns"})
	if err != nil {
		t.Fatal(err)
	}
	phylogeny, _, err := format.ReadTree(t.Context(), "testdata/tree.nwk")
	if err != nil {
		t.Fatal(err)
	}
	for _, distance := range []Distance{UnweightedUniFrac, WeightedUniFrac, GeneralizedUniFrac, ProportionWeightedUniFrac} {
		r := describe(t, loaded.Study.Counts(), Options{Distance: distance, Tree: phylogeny})
		agrees(t, strings.TrimSuffix(string(distance), "-proportions"), 1e-7, r.Distances.matrix.values...)
		for _, index := range r.Indices()[2:] {
			agrees(t, index.Name, 1e-12, index.Values...)
		}
	}
}

func likelyCounts(count, total, depth float64) map[float64]float64 {
	h, likely := dist.Hypergeometric{Total: total, Marked: count, Draws: depth}, map[float64]float64{}
	for x := max(h.Mode()-90, 0); x <= h.Mode()+90; x++ {
		if p := math.Exp(h.LogProb(x)); p > 1e-13 {
			likely[x] = p
		}
	}
	return likely
}

// The means are summed here over every count that rarefying can leave on every branch.
func TestUniFracIsTheMeanOverRarefying(t *testing.T) {
	const features = 12
	for _, depth := range []float64{20, 600} {
		rng := random.Stream(10, 0)
		specimens := changed(groups(2*tileSamples+5), func(s *specimen) { s.reads, s.shift = depth*float64(1+s.subject%7*(s.subject%3)), 2 })
		counts := sequence(rng, specimens, features).Counts()
		phylogeny, nodes := heap(t, rng, features)
		reads := newVectors(len(nodes), len(specimens))
		for i, row := range counts.Rows() {
			for k := i + features - 1; k > 0; k = nodes[k].Parent {
				for c, j := range row.Samples {
					reads[k][j] += row.Values[c]
				}
			}
		}
		mean := func(i, j int, f func(x, y float64) float64) (sum float64) {
			for k, node := range nodes {
				others := likelyCounts(reads[k][j], specimens[j].reads, depth)
				for x, p := range likelyCounts(reads[k][i], specimens[i].reads, depth) {
					for y, q := range others {
						if x+y > 0 {
							sum += node.Length * p * q * f(x, y)
						}
					}
				}
			}
			return sum
		}
		for _, c := range []struct {
			distance   Distance
			tolerance  float64
			apart, all func(x, y float64) float64
		}{
			{UnweightedUniFrac, 1e-9, func(x, y float64) float64 { return math.Abs(min(x, 1) - min(y, 1)) }, func(_, _ float64) float64 { return 1 }},
			{WeightedUniFrac, 0.06 / math.Sqrt(depth), func(x, y float64) float64 { return math.Abs(x - y) }, func(x, y float64) float64 { return x + y }},
			{GeneralizedUniFrac, 0.06 / math.Sqrt(depth), func(x, y float64) float64 { return math.Abs(x-y) / math.Sqrt(x+y) }, func(x, y float64) float64 { return math.Sqrt(x + y) }},
		} {
			r := describe(t, counts, Options{Distance: c.distance, Tree: phylogeny, Depth: depth})
			for _, pair := range [][2]int{{0, 1}, {4, 5}, {2, 40}, {31, 32}, {68, 11}, {65, 67}} {
				i, j := pair[0], pair[1]
				if got, want := r.Distances.At(i, j), mean(i, j, c.apart)/mean(i, j, c.all); !near(got, want, c.tolerance) {
					t.Errorf("%s at %v, samples %v: %v, want %v", c.distance, depth, pair, got, want)
				}
			}
			if want := mean(5, 5, func(x, _ float64) float64 { return min(x, 1) }); !near(r.Faith.Values[5], want, 1e-9) {
				t.Errorf("Faith's diversity at %v: %v, want %v", depth, r.Faith.Values[5], want)
			}
		}
	}
}

func TestGridKeepsTheMeanAtAnyDepth(t *testing.T) {
	for _, depth := range []float64{10, 1000, 1e5, 3e9} {
		g := newGrid(depth)
		if len(g) > 2*gridSize || g[len(g)-1] != depth {
			t.Fatalf("depth %v: %d points, up to %v", depth, len(g), g[len(g)-1])
		}
		for _, total := range []float64{depth - 3, depth, depth + 1, 7 * depth, 1e6 * depth} {
			for _, count := range []float64{1, 2, 5, math.Floor(total / 3), total - 1, total} {
				first, chances := g.chances(nil, count, total, depth)
				mean := 0.0
				for k, chance := range chances {
					mean += chance * g.values()[first+k]
				}
				if want := count / total * depth; math.Abs(mean/want-1) > 1e-3 {
					t.Errorf("%v of %v at %v: the mean is %v, want %v", count, total, depth, mean, want)
				}
			}
		}
	}
}

// Replicates of one community are as far apart whether they are deep or shallow.
func TestOnlyClassicalUniFracFollowsDepth(t *testing.T) {
	const features, half = 200, 60
	rng := random.Stream(11, 0)
	phylogeny, _ := heap(t, rng, features)
	rows, ids := newVectors(features, 2*half), make([]string, features)
	for i, row := range rows {
		ids[i] = "f" + strconv.Itoa(i)
		share := math.Exp(1.5*rng.NormFloat64()) / 3 / features
		for j := range row {
			row[j] = dist.Binomial{N: float64(500 + 9500*(j/half)), P: share}.Rand(rng)
		}
	}
	counts := studytest.Reads(ids, sheet(groups(2*half)).Samples, rows)
	for _, distance := range []Distance{UnweightedUniFrac, WeightedUniFrac, GeneralizedUniFrac, ProportionWeightedUniFrac} {
		d := describe(t, counts, Options{Distance: distance, Tree: phylogeny}).Distances
		ratio := sumOfSquares(&communities{distances: d}, index.All(half)) / sumOfSquares(&communities{distances: d}, index.All(2 * half)[half:])
		if alike := math.Abs(ratio-1) < 0.1; alike != distance.facts().depthSafe {
			t.Errorf("%s: shallow samples spread %.3f times as much as deep ones", distance, ratio)
		}
	}
}

func TestFeaturesOffTheTree(t *testing.T) {
	rng := random.Stream(12, 0)
	counts := sequence(rng, groups(9), 30).Counts()
	phylogeny, _ := heap(t, rng, 30)
	opts := Options{Distance: WeightedUniFrac, Tree: phylogeny, Depth: 300}
	want := describe(t, counts, opts)
	withHost := func(reads float64) *study.Counts {
		return studytest.Must(counts.WithRows(append(slices.Clip(counts.Features()), "host"), append(slices.Clip(counts.Rows()), study.Row{Samples: []int32{2}, Values: []float64{reads}})))
	}

	got := describe(t, withHost(400), opts)
	wantNote(t, got, "lacks 1 feature with 8.16% of the reads, left out of UniFrac and Faith's diversity only: host.")
	if !slices.Equal(got.Distances.matrix.values, want.Distances.matrix.values) || !slices.Equal(got.Faith.Values, want.Faith.Values) || got.Shannon.Values[2] == want.Shannon.Values[2] {
		t.Error("a feature off the tree must change the other measures, and only those")
	}
	if _, err := Run(t.Context(), study.New(withHost(600)), nil, opts); err == nil || !strings.Contains(err.Error(), "11.8% of the reads (host)") {
		t.Errorf("past a tenth: %v", err)
	}
	mostlyHost := studytest.Reads([]string{"f0", "f1", "host"}, counts.Samples()[:3], [][]float64{{900, 20, 500}, {100, 40, 900}, {0, 140, 0}})
	wantNote(t, describe(t, mostlyHost, Options{Tree: phylogeny}), "cures that: s1.")

	s := studytest.Must(study.New(counts).Annotated(slices.Repeat([]study.Lineage{{{Name: "Bacteria"}}}, 30), nil))
	got = studytest.Must(Run(t.Context(), studytest.Must(s.Collapse("1")), nil, opts))
	if !slices.Equal(got.Distances.matrix.values, want.Distances.matrix.values) || !near(got.Richness.Values[0], 1, 1e-12) {
		t.Error("after collapsing, only the tree's measures must use the features from before")
	}
}
