package likeness

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// InOtherGroup returns the samples that lie in another group than their own, where those two
// are clearly apart. Subjects may be nil. The time grows with the number of groups too.
func (p *Profiles) InOtherGroup(groups, subjects []int) (found []Match) {
	sets := p.setsOf(groups)
	depth := map[int]float64{}
	for a := range sets {
		for b := range a {
			if min(len(sets[a]), len(sets[b])) < minGroup {
				continue
			}
			two := &pair{p, [2][]int{sets[a], sets[b]}, subjects, float64(len(sets) - 1)}
			for _, c := range append(two.crossers(), two.strays()...) {
				if c.depth > depth[c.sample] {
					depth[c.sample] = c.depth
					found = append(slices.DeleteFunc(found, func(m Match) bool { return m.Sample == c.sample }), Match{c.sample, [2]int{b, a}[c.side]})
				}
			}
		}
	}
	return found
}

// minGroup is one sample to judge, and two to show a spread.
const minGroup = 3

// maxFolds is the number of axes that are drawn, each without a part of the samples.
const maxFolds = 16

// A pair is two groups.
type pair struct {
	*Profiles
	sets     [2][]int
	subjects []int
	rivals   float64 // how many groups each is held against
}

// A member is a sample of a pair.
type member struct {
	sample, side int
	place        float64 // along the axis that parts the groups; positive on its own side
	aside        bool    // it has no say in the axis
	depth        float64 // how far it lies toward the other group: 0 at the middle of its own, 1 at that one's
}

func (p *pair) members() (all []member) {
	for side, set := range p.sets {
		for _, j := range set {
			all = append(all, member{sample: j, side: side})
		}
	}
	return all
}

// crossers sets aside the samples on the wrong side, and judges them by how the rest are spread.
func (p *pair) crossers() (found []member) {
	const (
		minGap   = 5       // standard deviations between the groups' means; under 1% of sound samples are then past halfway
		minDepth = 2.0 / 3 // twice as near to the other group as to its own
	)
	all := p.members()
	if !p.setAside(all) {
		return nil
	}
	var places [2][]float64
	for _, m := range all {
		if !m.aside {
			places[m.side] = append(places[m.side], m.place)
		}
	}
	var means, variances [2]float64
	freedom, pooled := float64(len(places[0])+len(places[1])-2), 0.0
	for side := range places {
		means[side], variances[side] = stat.MeanVariance(places[side], nil)
		pooled += variances[side] * float64(len(places[side])-1) / freedom
	}
	gap, sure := means[0]+means[1], false
	for _, m := range all {
		if !m.aside {
			continue
		}
		m.depth = (means[m.side] - m.place) / gap
		z := (means[m.side] - m.place) / math.Sqrt(max(pooled, variances[m.side]))
		chance := p.rivals * float64(len(all)) * dist.StudentsT{DF: freedom}.Survival(z)
		if gap > minGap*math.Sqrt(pooled) && m.depth > minDepth {
			found, sure = append(found, m), sure || chance < falseAlarms
		}
	}
	if !sure { // one is enough, since a swap moves two
		return nil
	}
	return found
}

// setAside takes the say from the members on the wrong side, the worst first, since a
// mislabelled sample bends the axis and can push sound ones over. It reports whether there
// are some, and few enough for the groups to be apart.
func (p *pair) setAside(all []member) bool {
	const rounds = 4
	var aside [2]int
	for round := 0; ; round++ {
		p.place(all)
		worst, wrong := 0.0, 0.0
		for _, m := range all {
			if !m.aside && !(m.place > 0) {
				worst, wrong = min(worst, m.place), wrong+1
			}
		}
		if math.IsNaN(worst) || wrong > max(maxFolds, 2*math.Sqrt(float64(len(all)))) {
			return false
		} else if worst == 0 || round == rounds {
			return aside != [2]int{}
		}
		// The limit rises to the border. In a small study it waits for both samples of a swap.
		limit := worst
		if len(all) > maxFolds || round > 1 {
			limit = worst / 2 * float64(rounds-1-round) / (rounds - 1)
		}
		for k, m := range all {
			if !m.aside && m.place <= limit {
				all[k].aside = true
				aside[m.side]++
			}
		}
		// Mistakes are few. Setting many aside would make a gap where there is none.
		if 3*aside[0] > len(p.sets[0]) || 3*aside[1] > len(p.sets[1]) || float64(aside[0]+aside[1]) > math.Sqrt(float64(len(all))) {
			return false
		}
	}
}

// moments are sums over some samples, by feature.
type moments struct {
	n       [2]float64
	sums    [2][]float64
	squares []float64
}

func newMoments(width int) moments {
	return moments{sums: [2][]float64{make([]float64, width), make([]float64, width)}, squares: make([]float64, width)}
}

func (s *moments) add(side int, x []float64) {
	s.n[side]++
	for i, v := range x {
		s.sums[side][i] += v
		s.squares[i] += v * v
	}
}

func (s *moments) addScaled(sign float64, other moments) {
	for side := range s.sums {
		s.n[side] += sign * other.n[side]
		floats.AddScaled(s.sums[side], sign, other.sums[side])
	}
	floats.AddScaled(s.squares, sign, other.squares)
}

// place puts each member on an axis that was drawn without it and without its subject.
func (p *pair) place(all []member) {
	width := len(p.rows)
	folds, foldOf := make([][]*member, min(len(all), maxFolds)), map[int]int{}
	for k := range all {
		m, unit := &all[k], -1-k
		if p.subjects != nil && p.subjects[m.sample] != None {
			unit = p.subjects[m.sample]
		}
		if _, seen := foldOf[unit]; !seen {
			foldOf[unit] = len(foldOf) % len(folds)
		}
		folds[foldOf[unit]] = append(folds[foldOf[unit]], m)
	}
	s, parts := newMoments(width), make([]moments, len(folds))
	for f, fold := range folds {
		parts[f] = newMoments(width)
		for _, m := range fold {
			if !m.aside {
				parts[f].add(m.side, p.logs[m.sample])
			}
		}
		s.addScaled(1, parts[f])
	}
	axis := make([]float64, width)
	for f, fold := range folds {
		s.addScaled(-1, parts[f])
		middle := s.discriminant(axis)
		for _, m := range fold {
			m.place = (vec.Dot(axis, p.logs[m.sample]) - middle) * float64(1-2*m.side)
		}
		s.addScaled(1, parts[f])
	}
}

// discriminant sets axis to the diagonal linear discriminant (Dudoit et al. 2002, JASA 97: 77), and
// returns the point on it halfway between the groups. Variances are moderated by their mean,
// and a difference counts for less the less it stands out from its error.
func (s *moments) discriminant(axis []float64) (middle float64) {
	n0, n1 := s.n[0], s.n[1]
	freedom, typical := max(n0+n1-2, 1), 0.0
	for i := range axis {
		axis[i] = max(s.squares[i]-s.sums[0][i]*s.sums[0][i]/n0-s.sums[1][i]*s.sums[1][i]/n1, 0)
		typical += axis[i] / freedom / float64(len(axis))
	}
	const (
		priorFreedom = 4 // about what limma estimates for counts
		standsOut    = 4 // a difference of two standard errors counts by half
	)
	length := 0.0
	for i, squares := range axis {
		a, b := s.sums[0][i]/n0, s.sums[1][i]/n1
		variance := (squares + priorFreedom*typical) / (freedom + priorFreedom)
		d := a - b
		axis[i] = d * d * d / (variance * (d*d + standsOut*variance*(1/n0+1/n1)))
		middle, length = middle+axis[i]*(a+b)/2, length+axis[i]*d
	}
	floats.Scale(1/math.Sqrt(length), axis)
	return middle / math.Sqrt(length)
}
