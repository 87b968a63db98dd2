package scoretest

import (
	"math"
	"math/bits"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// points are what a feature is fitted on. They are the samples or, with likes, the samples that have the feature and
// then one point for the zeros of each set. A point that stands for no sample is 0 in every vector, as padding is.
type points struct {
	size int

	*likes
	room          int       // places for the samples that have the feature
	times         []float64 // the samples that each point stands for
	followed      []followed
	samples, sets []int32 // that have the feature, in order, and the set of each
	marks         []uint64
	scratch       []float64
}

// followed is a vector by sample, and its form by point, which load keeps up to date.
type followed struct {
	bySample, bySet, byPoint []float64 // bySet has the sums
	total                    bool      // a point has the sum over its samples, and not their mean
}

// newPoints returns the samples themselves if room is 0.
func (s *subset) newPoints(l *likes, room int) *points {
	if room == 0 {
		return &points{size: len(s.samples)}
	}
	p := &points{size: room + len(l.sizes), likes: l, room: room, sets: make([]int32, room), marks: make([]uint64, (len(s.samples)+63)/64)}
	p.times, p.scratch = p.vector(), p.vector()
	return p
}

// vector has an element for each point, and room for padding.
func (p *points) vector() []float64 { return make([]float64, p.size, vec.Padded(p.size)) }

// mean returns each point's mean of a vector by sample.
func (p *points) mean(v []float64) []float64 { return p.form(v, false) }

// total returns each point's sum of a vector by sample.
func (p *points) total(v []float64) []float64 { return p.form(v, true) }

func (p *points) form(v []float64, total bool) []float64 {
	if p.likes == nil || v == nil {
		return v
	}
	for _, f := range p.followed {
		if &f.bySample[0] == &v[0] && f.total == total {
			return f.byPoint[:p.size]
		}
	}
	byPoint := p.vector()
	p.follow(byPoint, v, total)
	return byPoint
}

func (p *points) follow(byPoint, v []float64, total bool) {
	bySet := make([]float64, len(p.sizes))
	for j, set := range p.setOf {
		bySet[set] += v[j]
	}
	p.followed = append(p.followed, followed{v, bySet, byPoint, total})
}

// regression returns a model of the samples as one of the points.
func (p *points) regression(r *gampois.Regression) *gampois.Regression {
	if p.likes == nil {
		return r
	}
	return r.Pooled(padded(p.times), p.room, func(byPoint, v []float64) { p.follow(byPoint, v, false) })
}

// load turns to a feature that the found samples have. It overwrites those with their points.
func (p *points) load(found []int32) {
	if p.likes == nil {
		return
	}
	for _, j := range found { // sorted, so that no sum depends on the order of the table's columns
		p.marks[j/64] |= 1 << (j % 64)
	}
	p.samples = p.samples[:0]
	for word, marks := range p.marks {
		for ; marks != 0; marks &= marks - 1 {
			p.samples = append(p.samples, int32(64*word+bits.TrailingZeros64(marks)))
		}
	}
	clear(p.marks)
	clear(p.times[:p.room])
	zeros, shares := p.times[p.room:], padded(p.scratch)[p.room:]
	copy(zeros, p.sizes)
	samples, setOf := p.samples, p.sets[:len(p.samples)]
	for k, j := range samples {
		found[k], p.times[k], setOf[k] = int32(k), 1, p.setOf[j]
		zeros[setOf[k]]--
	}
	for set, n := range zeros {
		if shares[set] = 0; n > 0 {
			shares[set] = 1 / n
		}
	}
	for _, f := range p.followed {
		bySample, own, sets := f.bySample, f.byPoint[:len(samples)], f.byPoint[p.room:][:len(shares)]
		clear(f.byPoint[len(samples):p.room])
		copy(sets, f.bySet)
		for k, j := range samples {
			v := bySample[j]
			own[k] = v
			sets[setOf[k]] -= v
		}
		if !f.total {
			vec.ProductAtLeast(sets, sets, shares, math.Inf(-1))
		}
	}
}

// suffice reports whether the points can stand for their samples in a fit with these means, over sizes that may be nil. Sets are
// narrow in standard deviations of the model's columns, and so in the log mean only if one of those moves it by at most 1.
// A feature that is found only at one end of a number's range has a steeper fit.
func (p *points) suffice(means, sizes []float64) bool {
	if p.likes == nil || p.exact {
		return true
	}
	logs := p.scratch
	for k, times := range p.times {
		if logs[k] = 1; times > 0 && sizes != nil {
			logs[k] = means[k] / sizes[k]
		} else if times > 0 {
			logs[k] = means[k]
		}
	}
	vec.Log(logs, logs)
	n := float64(len(p.setOf))
	mean := vec.Dot(logs, p.times) / n
	return p.squares(logs)/n-mean*mean <= 1
}

// counts writes the loaded feature's counts by point.
func (p *points) counts(dst, bySample []float64) {
	if p.likes == nil {
		return
	}
	clear(dst[:p.room])
	for k, j := range p.samples {
		dst[k] = bySample[j]
	}
}

// spread gives each sample the value of its point, and returns dst.
func (p *points) spread(dst, v []float64) []float64 {
	if p.likes == nil {
		return dst[:copy(dst, v)]
	}
	sets := v[p.room:]
	for j, set := range p.setOf {
		dst[j] = sets[set]
	}
	for k, j := range p.samples {
		dst[j] = v[k]
	}
	return dst
}

// squares sums the squares of a vector over the samples.
func (p *points) squares(v []float64) float64 {
	if p.likes == nil {
		return vec.Dot(v, v)
	}
	vec.ProductAtLeast(padded(p.scratch), padded(v), padded(v), 0)
	return vec.Dot(p.scratch, p.times)
}
