package linalg

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Symmetric is the lower triangle of a small matrix, laid out as vec.Columns.Gram
// writes it. Each feature needs a dozen factorisations, which at this size take
// less time than gonum spends checking its arguments.
type Symmetric struct {
	Cells            []float64
	size, stride     int
	column, diagonal []float64 // scratch
}

// three is Cells at size 3, that of two groups with one covariate. Its loops,
// and those of size 2, are written out, which saves a tenth of the time on a dozen samples.
type three [3 * vec.Lanes]float64

const (
	e00           = 0
	e10, e11      = vec.Lanes, vec.Lanes + 1
	e20, e21, e22 = 2 * vec.Lanes, 2*vec.Lanes + 1, 2*vec.Lanes + 2
)

// NewSymmetric returns a matrix of zeros.
func NewSymmetric(size int) Symmetric {
	return Symmetric{make([]float64, vec.Padded(size)*vec.Padded(size)), size, vec.Padded(size), make([]float64, vec.Padded(size)), make([]float64, size)}
}

// Row returns row a up to and including the diagonal.
func (s *Symmetric) Row(a int) []float64 { return s.Cells[a*s.stride : a*s.stride+a+1] }

// Add adds a matrix of the same size.
func (s *Symmetric) Add(other *Symmetric) {
	if s.size == 3 {
		m, o := (*three)(s.Cells), (*three)(other.Cells)
		m[e00], m[e10], m[e11] = m[e00]+o[e00], m[e10]+o[e10], m[e11]+o[e11]
		m[e20], m[e21], m[e22] = m[e20]+o[e20], m[e21]+o[e21], m[e22]+o[e22]
		return
	}
	for a := range s.size {
		row := s.Row(a)
		for b, v := range other.Row(a) {
			row[b] += v
		}
	}
}

// AddOuter adds scale·v·v'.
func (s *Symmetric) AddOuter(scale float64, v []float64) {
	copy(s.column, v[:s.size])
	vec.AddOuter(s.Cells, s.column, 0, s.size, scale)
}

// Quadratic returns v'·S·v.
func (s *Symmetric) Quadratic(v []float64) float64 {
	sum := 0.0
	for a := range s.size {
		row := s.Row(a)
		sum += v[a] * (2*ShortDot(row[:a], v) + row[a]*v[a])
	}
	return sum
}

// Factor overwrites a positive definite S = L·D·L' with L below the diagonal and 1/D on it:
// Cholesky's factorisation without its square roots.
func (s *Symmetric) Factor() {
	if s.size == 2 {
		m := (*[e20]float64)(s.Cells)
		d0 := inversePivot(m[e00], m[e00])
		m[e00], m[e10], m[e11] = d0, m[e10]*d0, inversePivot(m[e11]-m[e10]*d0*m[e10], m[e11])
		return
	}
	if s.size == 3 {
		m := (*three)(s.Cells)
		d0 := inversePivot(m[e00], m[e00])
		l10, l20 := m[e10]*d0, m[e20]*d0
		d1, scaled := inversePivot(m[e11]-l10*m[e10], m[e11]), m[e21]-l10*m[e20]
		l21 := scaled * d1
		m[e00], m[e10], m[e11], m[e20], m[e21], m[e22] = d0, l10, d1, l20, l21, inversePivot(m[e22]-l20*m[e20]-l21*scaled, m[e22])
		return
	}
	for a := range s.diagonal {
		s.diagonal[a] = s.Cells[a*s.stride+a]
	}
	for b, diagonal := range s.diagonal {
		at := b*s.stride + b
		inverse := inversePivot(s.Cells[at], diagonal)
		s.Cells[at], s.column[b] = inverse, 0
		for a := b + 1; a < s.size; a++ {
			at += s.stride
			s.column[a], s.Cells[at] = s.Cells[at], s.Cells[at]*inverse
		}
		vec.AddOuter(s.Cells, s.column, b+1, s.size, -inverse)
	}
}

// LastVariance is the last diagonal element of S⁻¹, for a factored S.
func (s *Symmetric) LastVariance() float64 { return s.Cells[(s.size-1)*(s.stride+1)] }

// inversePivot raises a pivot that rounding has all but cancelled, which happens
// only where a coefficient has next to no information.
func inversePivot(pivot, diagonal float64) float64 {
	if least := 1e-14*diagonal + 1e-300; pivot < least {
		return 1 / least
	}
	return 1 / pivot
}

// Solve overwrites v with S⁻¹·v, for a factored S.
func (s *Symmetric) Solve(v []float64) {
	if s.size == 2 {
		m, v := (*[e20]float64)(s.Cells), (*[2]float64)(v)
		v[1] = (v[1] - m[e10]*v[0]) * m[e11]
		v[0] = v[0]*m[e00] - m[e10]*v[1]
		return
	}
	if s.size == 3 {
		m, v := (*three)(s.Cells), (*[3]float64)(v)
		y1 := v[1] - m[e10]*v[0]
		x2 := (v[2] - m[e20]*v[0] - m[e21]*y1) * m[e22]
		x1 := y1*m[e11] - m[e21]*x2
		v[0], v[1], v[2] = v[0]*m[e00]-m[e20]*x2-m[e10]*x1, x1, x2
		return
	}
	for a := 1; a < s.size; a++ {
		v[a] -= ShortDot(s.Row(a)[:a], v)
	}
	for a := range s.size {
		v[a] *= s.Cells[a*s.stride+a]
	}
	for a := s.size - 1; a > 0; a-- {
		for b, l := range s.Row(a)[:a] {
			v[b] -= l * v[a]
		}
	}
}

// Whitener sets v to row a of L⁻¹, for a factored S, and returns 1/D[a]. S⁻¹ is
// the sum over a of v·v'/D[a].
func (s *Symmetric) Whitener(v []float64, a int) float64 {
	clear(v)
	v[a] = 1
	for k := a; k > 0; k-- {
		for b, l := range s.Row(k)[:k] {
			v[b] -= l * v[k]
		}
	}
	return s.Cells[a*s.stride+a]
}

// LogDeterminant is for a factored S.
func (s *Symmetric) LogDeterminant() float64 {
	sum, product := 0.0, 1.0
	for a := range s.size {
		if product < 1e-200 || product > 1e200 {
			sum, product = sum+math.Log(product), 1
		}
		product *= s.Cells[a*s.stride+a]
	}
	return -sum - math.Log(product)
}

// TraceOfSolve returns the trace of S⁻¹·other, for a factored S.
func (s *Symmetric) TraceOfSolve(other *Symmetric, scratch []float64) float64 {
	if s.size == 3 {
		m, o := (*three)(s.Cells), (*three)(other.Cells)
		a, b, c := -m[e10], m[e10]*m[e21]-m[e20], -m[e21] // L⁻¹ below its diagonal
		return m[e00]*o[e00] + m[e11]*(a*(a*o[e00]+2*o[e10])+o[e11]) +
			m[e22]*(b*(b*o[e00]+2*(c*o[e10]+o[e20]))+c*(c*o[e11]+2*o[e21])+o[e22])
	}
	sum := 0.0
	for a := range s.size {
		sum += s.Whitener(scratch, a) * other.Quadratic(scratch)
	}
	return sum
}

// ShortDot is for the few coefficients of a model, where a call to a kernel costs more than it saves.
func ShortDot(x, y []float64) float64 {
	const long = 12
	if len(x) >= long {
		return vec.Dot(x, y)
	}
	sum := 0.0
	y = y[:len(x)]
	for k, v := range x {
		sum += v * y[k]
	}
	return sum
}
