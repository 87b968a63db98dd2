package scoretest

import (
	"cmp"
	"context"
	"hash/fnv"
	"math"
	"math/bits"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// classCount prevalence classes double in width: present in up to 4 observations, up
// to 8, and so on. The shape of a null distribution depends chiefly on that number.
const classCount = 7

func prevalenceClass(present int) int {
	return min(max(bits.Len(uint(present-1))-2, 0), classCount-1)
}

// minPresent is the least number of observations that a tested feature is seen in.
// With two, even the most uneven split has a chance of about one half.
func (f *frame) minPresent() int { return min(3, (f.size()+1)/2) }

// panel is the sample of features from which a plan is learnt. It is chosen without the labels.
type panel struct {
	frame     *frame
	rows      []study.Row
	members   []member
	reference int // the first members, which are common enough to say what the typical feature does
	testable  int // features in the whole table
}

type member struct {
	row     int
	present int
	order   uint64
}

const (
	// The panel's size falls with the number of observations, as sharing between features matters less.
	panelCells = 24_000
	minPanel   = 800
	maxPanel   = 4000
	// The baseline's error is then a twentieth of a standard error, and is allowed for.
	maxReference = 500
	// If fewer features are present in a quarter of the observations, the most prevalent stand in.
	minReference = 30
)

func newPanel(f *frame, counts *study.Counts) *panel {
	p := &panel{frame: f, rows: counts.Rows}
	var classes [classCount][]member
	dense := make([]float64, f.size())
	for i, row := range counts.Rows {
		present := len(row.Values)
		if f.size() < len(f.ofSample) {
			present = f.gather(row, dense)
		}
		if present >= f.minPresent() {
			class := prevalenceClass(present)
			classes[class] = append(classes[class], member{i, present, scramble(counts.Features[i])})
			p.testable++
		}
	}
	// Classes share the panel evenly, and a small one leaves its share to the rest.
	slices.SortStableFunc(classes[:], func(a, b []member) int { return len(a) - len(b) })
	room := min(max(panelCells/f.size(), minPanel), maxPanel)
	for k, class := range classes {
		taken := min(len(class), room/(classCount-k))
		p.members = append(p.members, firstInOrder(class, taken)...)
		room -= taken
	}
	slices.SortFunc(p.members, byOrder)
	p.chooseReference()
	return p
}

func byOrder(a, b member) int { return cmp.Compare(a.order, b.order) }

// firstInOrder returns count members. Orders are uniform, so those wanted almost
// always lie below a known limit, and only that part needs sorting.
func firstInOrder(members []member, count int) []member {
	if share := 1.25 * float64(count) / float64(len(members)); share < 1 {
		limit := uint64(share * (1 << 64))
		if low := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.order > limit }); len(low) >= count {
			members = low
		}
	}
	slices.SortFunc(members, byOrder)
	return members[:count]
}

func (p *panel) chooseReference() {
	if len(p.members) == 0 {
		return
	}
	prevalence := make([]int, len(p.members))
	for i, m := range p.members {
		prevalence[i] = m.present
	}
	slices.Sort(prevalence)
	least := min(int(math.Ceil(float64(p.frame.size())*0.25)), prevalence[max(len(prevalence)-minReference, 0)])
	var common, rest []member
	for _, m := range p.members {
		if m.present >= least && len(common) < maxReference {
			common = append(common, m)
		} else {
			rest = append(rest, m)
		}
	}
	p.members, p.reference = slices.Concat(common, rest), len(common)
}

// scramble orders features by a hash of their IDs (FNV-1a, then a multiply-shift
// mix), which samples them evenly whatever the order of the table's rows.
func scramble(id string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(id))
	hash := h.Sum64()
	return (hash ^ hash>>32) * 0x9e3779b97f4a7c15
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// each calls a worker's function with the index and the counts of each of the first members.
func (p *panel) each(ctx context.Context, members int, sizes []float64, threads int, newWorker func() func(int, *feature)) error {
	return parallel.For(ctx, members, threads, func() func(int) {
		work, y := newWorker(), p.frame.newFeature()
		return func(k int) {
			y.present = p.frame.gather(p.rows[p.members[k].row], y.counts)
			y.summarise(sizes)
			work(k, y)
		}
	})
}

func (f *frame) newFeature() *feature {
	return &feature{counts: make([]float64, vec.Padded(f.size()))}
}
