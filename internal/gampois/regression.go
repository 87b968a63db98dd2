package gampois

import (
	"slices"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Regression is a model matrix ready for fitting. Its columns are orthonormal,
// which makes a fit indifferent to the unit and origin of a covariate.
type Regression struct {
	Axes linalg.Basis // without Blocks, the first is constant; with them, each sums to zero in every block
	// Blocks are sets of samples with a level of their own, such as subjects or batches. They stay
	// out of the matrix, so that a hundred of them cost about as much as one column.
	Blocks  [][]int
	matrix  *vec.Columns // nil without Axes
	penalty []float64    // reads credited to each sample
	times   []float64    // nil unless it is Pooled
	single  int
}

// tracePenalty is a hundredth of a read for each coefficient, shared out by leverage as
// Firth's (1993) half read is. It keeps a group of zeros from a mean of exactly zero.
const tracePenalty = 0.01

// NewRegression spans the columns, of which the first must be constant.
func NewRegression(columns [][]float64) *Regression { return NewBlocked(columns, nil) }

// NewBlocked is NewRegression with blocks, which hold every sample once, or are nil.
func NewBlocked(columns [][]float64, blocks [][]int) *Regression {
	n := len(columns[0])
	r := &Regression{Blocks: blocks, penalty: make([]float64, vec.Padded(n))}
	for _, column := range columns {
		if axis, _ := r.Complement(column); axis != nil {
			r.Axes = append(r.Axes, axis)
		}
	}
	if len(r.Axes) > 0 {
		r.matrix = vec.NewColumns(n, len(r.Axes), func(row, col int) float64 { return r.Axes[col][row] })
	}
	for j := range n {
		r.penalty[j] = tracePenalty * r.Axes.Leverage(j)
	}
	for _, block := range blocks {
		for _, j := range block {
			r.penalty[j] += tracePenalty / float64(len(block))
		}
	}
	return r
}

// Rank is the number of coefficients.
func (r *Regression) Rank() int { return len(r.Axes) + len(r.Blocks) }

// Centre takes from each element of v the mean of its block, and returns v.
func (r *Regression) Centre(v []float64) []float64 {
	for _, block := range r.Blocks {
		mean := vec.SumAt(v, block) / float64(len(block))
		for _, j := range block {
			v[j] -= mean
		}
	}
	return v
}

// Complement returns the unit vector along the part of v that the model cannot fit, and
// that part's length. They are nil and zero if there is none.
func (r *Regression) Complement(v []float64) (unit []float64, length float64) {
	if unit, length = r.Axes.Complement(r.Centre(slices.Clone(v))); !(length > linalg.RankTolerance*linalg.Norm(v)) {
		return nil, 0
	}
	return unit, length
}

// Solver is a workspace for weighted least squares. Its vectors have Padded length.
type Solver struct {
	*Regression
	gram            linalg.Symmetric
	step, predictor []float64
	// By block: the sum of the weights, the weighted mean of each axis, and the block's coefficient.
	totals, centres, levels []float64
}

// NewSolver returns a workspace.
func (r *Regression) NewSolver() *Solver {
	p, blocks := len(r.Axes), len(r.Blocks)
	return &Solver{
		Regression: r, gram: linalg.NewSymmetric(p), step: make([]float64, vec.Padded(p)), predictor: make([]float64, len(r.penalty)),
		totals: make([]float64, blocks), centres: make([]float64, blocks*p), levels: make([]float64, blocks),
	}
}

// Weigh sets the weights W of Regress, which are positive. The blocks are absorbed by Schur's complement.
func (s *Solver) Weigh(weights []float64) {
	if s.matrix != nil {
		s.matrix.Gram(s.gram.Cells, s.counted(weights))
	}
	for b, block := range s.Blocks {
		total, centre := vec.SumAt(weights, block), s.centre(b)
		for k, axis := range s.Axes {
			sum := 0.0
			for _, j := range block {
				sum += weights[j] * axis[j]
			}
			centre[k] = sum / total
		}
		s.totals[b] = total
		s.gram.AddOuter(-total, centre)
	}
	s.gram.Factor()
}

func (s *Solver) centre(block int) []float64 { return s.centres[block*len(s.Axes):][:len(s.Axes)] }

// Regress returns X(X′WX)⁻¹X′r, which holds until the next call of any method.
func (s *Solver) Regress(r []float64) []float64 {
	if s.matrix != nil {
		s.matrix.Project(s.step, s.counted(r))
	}
	for b, block := range s.Blocks {
		s.levels[b] = vec.SumAt(r, block)
		for k, centre := range s.centre(b) {
			s.step[k] -= centre * s.levels[b]
		}
	}
	return s.solve()
}

// Influence is Regress for the last of Axes, and so how far each sample's residual moves its coefficient.
func (s *Solver) Influence() []float64 {
	clear(s.step)
	clear(s.levels)
	s.step[len(s.Axes)-1] = 1
	return s.solve()
}

// LastStep is the coefficient of the last of Axes in what Regress returned.
func (s *Solver) LastStep() float64 { return s.step[len(s.Axes)-1] }

// LastVariance is the variance of that coefficient, if each response has that of its weight.
func (s *Solver) LastVariance() float64 { return s.gram.LastVariance() }

func (s *Solver) solve() []float64 {
	s.gram.Solve(s.step)
	if s.matrix != nil {
		s.matrix.Combine(s.predictor, s.step)
	} else {
		clear(s.predictor)
	}
	for b, block := range s.Blocks {
		level := s.levels[b]/s.totals[b] - linalg.ShortDot(s.centre(b), s.step)
		for _, j := range block {
			s.predictor[j] += level
		}
	}
	return s.predictor
}

// Level sets each element of dst to the ratio of the sums of above and below over its block, or over all samples.
func (r *Regression) Level(dst, above, below []float64) {
	if r.Blocks == nil {
		dst[0] = r.sum(above) / r.sum(below)
		for filled := 1; filled < len(dst); filled *= 2 {
			copy(dst[filled:], dst[:filled])
		}
	}
	for _, block := range r.Blocks {
		ratio := vec.SumAt(above, block) / vec.SumAt(below, block)
		for _, j := range block {
			dst[j] = ratio
		}
	}
}
