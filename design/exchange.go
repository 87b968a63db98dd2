package design

import (
	"cmp"
	"iter"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/index"
)

// Kind says how a variable lies across subjects.
type Kind uint8

// The kinds of Exchange.
const (
	Independent     Kind = iota // there are no subjects
	BetweenSubjects             // constant within every subject
	WithinSubjects              // varies within every subject
	Mixed                       // varies within some subjects, as with incomplete pairs
)

func (k Kind) String() string {
	return [...]string{"between independent samples", "between subjects", "within subjects", "within and between subjects"}[k]
}

// Exchange is the set of rearrangements that are equally likely if a term has no
// effect. One variable moves; counts, subjects and all other variables stay.
//
// A rearrangement is a slice source with one element per sample: sample j takes
// the value that sample source[j] has. Where units of unequal size trade
// values, source is not a permutation.
type Exchange struct {
	Kind Kind
	// Moved is the term's variable. For an interaction it is one that is constant
	// within subjects if there is one, as the treatment of treatment:time is.
	// Moving it removes its main effect too.
	Moved Variable
	// Strata numbers each sample's cell of the formula's other factors, from 0.
	Strata []int
	// Blocks holds every sample once. Units trade values only within their block.
	Blocks []Block

	question *Question
	unheld   int // factors that Blocks ignores
}

// Block is a set of exchangeable units.
type Block []Unit

// Unit is the samples that move together: one sample, or those of one subject that
// share a value, as repeated runs of one specimen do.
type Unit []int

// Exchange returns the rearrangements for the tested term.
func (q *Question) Exchange() *Exchange { return q.ExchangeOf(q.Term) }

// ExchangeOf returns the rearrangements for one of Terms.
//
// Values move within a subject where they vary within it, and otherwise between
// whole subjects. They stay within the cells of the other factors, which keeps the
// test exact, except that a factor is ignored if holding it would freeze the
// design. Numbers cannot be held. A test must adjust for what is not held.
func (q *Question) ExchangeOf(term Term) *Exchange {
	if len(term.Variables) == 0 {
		return &Exchange{question: q}
	}
	var options []*Exchange
	for _, v := range term.Variables {
		options = append(options, q.exchange(v))
	}
	cost := func(e *Exchange) int {
		if e.Kind == BetweenSubjects || e.Moved.start != "" {
			return -1
		}
		if e.Moved.Factor == nil {
			return 2*e.unheld + 1
		}
		return 2 * e.unheld
	}
	return slices.MinFunc(options, func(a, b *Exchange) int { return cmp.Compare(cost(a), cost(b)) })
}

func (q *Question) exchange(moved Variable) *Exchange {
	e := &Exchange{Moved: moved, Strata: make([]int, len(q.Samples)), question: q}
	e.blockBySubject()
	factors := slices.DeleteFunc(q.variables(), func(v Variable) bool { return v.Factor == nil || v.Name == moved.Name })
	if cells := cross(factors); cells != nil {
		e.Strata = cells.Index
	}
	// The finest factor goes first, since it may name the pairs.
	slices.SortStableFunc(factors, func(a, b Variable) int { return len(b.Factor.Levels) - len(a.Factor.Levels) })
	constrained := e.Kind == WithinSubjects || e.Kind == Mixed
	for _, v := range factors {
		blocks := split(e.Blocks, v)
		// The first constraint costs no information, however few samples it leaves
		// free. A further one cuts cells that an additive model would compare.
		if free := e.movable(blocks); free == 0 || constrained && 2*free < e.movable(e.Blocks) {
			e.unheld++
			continue
		}
		e.Blocks, constrained = blocks, constrained || len(blocks) > len(e.Blocks)
	}
	return e
}

// blockBySubject sets Kind and the first Blocks.
func (e *Exchange) blockBySubject() {
	var between, start Block
	moving := func(samples []int) []int { // a shared start is in every arm, and stays
		for _, j := range filter(samples, e.Moved.isStart) {
			start = append(start, Unit{j})
		}
		return slices.DeleteFunc(samples, e.Moved.isStart)
	}
	defer func() {
		if start != nil {
			e.Blocks = append(e.Blocks, start)
		}
	}()
	if e.question.Subjects == nil {
		for _, j := range moving(index.Order(e.question.Samples)) {
			between = append(between, Unit{j})
		}
		e.Blocks = []Block{between}
		return
	}
	for _, samples := range e.question.Subjects.members() {
		if units := e.byValue(moving(e.question.byID(samples))); len(units) == 1 {
			between = append(between, units[0])
		} else if units != nil {
			e.Blocks = append(e.Blocks, units)
		}
	}
	switch {
	case len(between) == 0:
		e.Kind = WithinSubjects
		return
	case len(e.Blocks) == 0:
		e.Kind = BetweenSubjects
	default:
		e.Kind = Mixed
	}
	e.Blocks = append(e.Blocks, between)
}

// byValue gathers the samples that share a value of the moved variable.
func (e *Exchange) byValue(samples []int) (units Block) {
	position := map[float64]int{}
	for _, j := range samples {
		k, found := position[e.Moved.at(j)]
		if !found {
			k, position[e.Moved.at(j)], units = len(units), len(units), append(units, nil)
		}
		units[k] = append(units[k], j)
	}
	return units
}

// split divides each block by a factor that describes its units, but not by one
// that varies within them, as time does within whole subjects.
func split(blocks []Block, by Variable) (parts []Block) {
	for _, block := range blocks {
		if slices.ContainsFunc(block, func(u Unit) bool { return !by.constantOver(u) }) {
			parts = append(parts, block)
			continue
		}
		position := map[int]int{}
		for _, unit := range block {
			level := by.Factor.Index[unit[0]]
			if _, found := position[level]; !found {
				position[level] = len(parts)
				parts = append(parts, nil)
			}
			parts[position[level]] = append(parts[position[level]], unit)
		}
	}
	return parts
}

// movable counts the units whose block has more than one value.
func (e *Exchange) movable(blocks []Block) (units int) {
	for _, block := range blocks {
		if !e.Moved.constantOver(block.leaders()) {
			units += len(block)
		}
	}
	return units
}

// leaders returns the first sample of each unit.
func (b Block) leaders() []int {
	leaders := make([]int, len(b))
	for k, unit := range b {
		leaders[k] = unit[0]
	}
	return leaders
}

// byID sorts samples by their IDs, so that no draw depends on the order of the table.
func (q *Question) byID(samples []int) []int {
	slices.SortFunc(samples, func(a, b int) int { return cmp.Compare(q.Samples[a], q.Samples[b]) })
	return samples
}

// Arrangements is the number of distinct assignments of values, the observed one
// included: 20 for three against three. It may be +Inf.
func (e *Exchange) Arrangements() float64 {
	count := 1.0
	for _, block := range e.Blocks {
		seen := map[float64]float64{}
		for k, j := range block.leaders() { // a multinomial coefficient, whole at each step
			seen[e.Moved.at(j)]++
			count = count * float64(k+1) / seen[e.Moved.at(j)]
		}
	}
	return count
}

// Draw writes a uniformly random rearrangement into source. It depends on rng
// alone, not on what source held, and may be called from several goroutines.
func (e *Exchange) Draw(rng *rand.Rand, source []int) {
	for _, block := range e.Blocks {
		for k, unit := range block { // the inside-out shuffle of Fisher and Yates
			other := block[rng.IntN(k+1)][0]
			source[unit[0]] = source[other]
			source[other] = unit[0]
		}
		for _, unit := range block {
			unit.take(source[unit[0]], source)
		}
	}
}

func (u Unit) take(from int, source []int) {
	for _, j := range u {
		source[j] = from
	}
}

// All yields each distinct rearrangement once, the observed one among them, in a slice that it reuses.
func (e *Exchange) All() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		byValue := func(a, b int) int { return cmp.Compare(e.Moved.at(a), e.Moved.at(b)) }
		orders := make([][]int, len(e.Blocks))
		for b, block := range e.Blocks {
			orders[b] = block.leaders()
			slices.SortStableFunc(orders[b], byValue)
		}
		source := make([]int, len(e.question.Samples))
		for {
			for b, block := range e.Blocks {
				for k, unit := range block {
					unit.take(orders[b][k], source)
				}
			}
			// An odometer: the first block that does not wrap round ends the step.
			if !yield(source) || !slices.ContainsFunc(orders, func(order []int) bool { return nextPermutation(order, byValue) }) {
				return
			}
		}
	}
}

// nextPermutation steps through the distinct orders of a multiset (Knuth's
// Algorithm L). After the last it restores the first and returns false.
func nextPermutation(order []int, compare func(a, b int) int) bool {
	i := len(order) - 2
	for i >= 0 && compare(order[i], order[i+1]) >= 0 {
		i--
	}
	if i >= 0 {
		k := len(order) - 1
		for compare(order[i], order[k]) >= 0 {
			k--
		}
		order[i], order[k] = order[k], order[i]
	}
	slices.Reverse(order[i+1:])
	return i >= 0
}

// Column writes column k of the model matrix, as it is under a rearrangement, into dst.
func (e *Exchange) Column(source []int, k int, dst []float64) {
	for j, from := range source {
		dst[j] = e.question.columns[k].at(j, e.Moved.Name, from)
	}
}

// Matrix writes the model matrix under a rearrangement into dst, which has its
// shape. By chance it may not be of full rank.
func (e *Exchange) Matrix(source []int, dst *mat.Dense) {
	for j, from := range source {
		for k, c := range e.question.columns {
			dst.Set(j, k, c.at(j, e.Moved.Name, from))
		}
	}
}

// Question returns the question under a rearrangement, without notes or findings.
// If that happens to confound two terms it returns an error: draw again.
func (e *Exchange) Question(source []int) (*Question, error) {
	moved := e.Moved.pick(source)
	q := e.question.derive(func(v Variable) Variable {
		if v.Name == moved.Name {
			return moved
		}
		return v
	})
	err := q.assemble()
	if err == nil {
		q.Contrasts, err = q.contrasts()
	}
	if err != nil {
		return nil, err
	}
	return q, nil
}
