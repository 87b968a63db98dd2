package check

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/linalg"
)

// A shuffle is the best of this many draws. Even with two against two, where a
// third of all draws repeat the real labels, the chance that all do is under 1e-15.
const candidates = 32

// shuffler picks, among the design's rearrangements, those that cut across the real
// labels. A plain shuffle may resemble them, in a small study often does, and a
// method would then be blamed for finding real differences.
type shuffler struct {
	asWritten *design.Question
	observed  *design.Question // with any subject as Subjects
	exchange  *design.Exchange // of observed
	written   *design.Exchange // moves the same variable in the design as it was written
	moved     []int            // the columns of observed that a shuffle changes
	effects   linalg.Basis     // what the real labels explain beyond the covariates
}

// shuffle is the design under one rearrangement.
type shuffle struct {
	repeated *design.Question // has the columns of shuffler.observed
	written  *design.Question // for the methods, some of which take a subject only as a term
}

func newShuffler(written *design.Question) (*shuffler, error) {
	q := written.Repeated()
	s := &shuffler{asWritten: written, observed: q, exchange: q.Exchange(), written: written.Exchange()}
	if s.exchange.Arrangements() <= 2 {
		return nil, errors.New("the design allows no labelling but the real one and its mirror image, so there is nothing to shuffle")
	}
	s.written.Moved = s.exchange.Moved
	for _, term := range q.Terms {
		if slices.ContainsFunc(term.Variables, func(v design.Variable) bool { return v.Name == s.exchange.Moved.Name }) {
			s.moved = append(s.moved, term.Columns...)
		}
	}
	basis := spanWithout(q, s.moved)
	fixed := len(basis)
	for _, k := range s.moved {
		basis.Extend(mat.Col(nil, k, q.Matrix))
	}
	s.effects = basis[fixed:]
	return s, nil
}

// spanWithout returns a basis of all but some columns of the model matrix.
func spanWithout(q *design.Question, columns []int) (basis linalg.Basis) {
	for k := range q.Columns {
		if !slices.Contains(columns, k) {
			basis.Extend(mat.Col(nil, k, q.Matrix))
		}
	}
	return basis
}

// draw returns the candidate whose tested columns overlap least with the real effects.
func (s *shuffler) draw(rng *rand.Rand) (best shuffle, err error) {
	source, column := make([]int, len(s.observed.Samples)), make([]float64, len(s.observed.Samples))
	least := math.Inf(1)
	for range candidates {
		s.exchange.Draw(rng, source)
		overlap := 0.0
		for _, k := range s.observed.Term.Columns {
			s.exchange.Column(source, k, column)
			for _, effect := range s.effects {
				overlap += math.Pow(floats.Dot(column, effect), 2)
			}
		}
		// Rounding must not decide between candidates that are equally good.
		if overlap >= least*(1-1e-9)-1e-18 {
			continue
		}
		repeated, repeatedErr := s.exchange.Question(source)
		written, writtenErr := s.written.Question(source)
		if err = cmp.Or(repeatedErr, writtenErr); err == nil && slices.Equal(repeated.Columns, s.observed.Columns) {
			best, least = shuffle{repeated, written}, overlap
		}
	}
	if best.repeated == nil {
		return best, cmp.Or(err, errors.New("every shuffle confounded two terms"))
	}
	return best, nil
}

// fingerprint tells labellings apart, but not one from its mirror image, to which
// a two-sided test gives the same p-values. order lists the samples.
func fingerprint(q *design.Question, order []int) uint64 {
	const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211
	hash := uint64(fnvOffset)
	for _, k := range q.Term.Columns {
		for _, j := range order {
			bits := math.Float64bits(math.Abs(q.Matrix.At(j, k) - q.Matrix.At(order[0], k)))
			hash = (hash ^ bits ^ bits>>48) * fnvPrime
		}
	}
	return hash
}
