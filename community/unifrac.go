package community

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

// unifrac is a distance made of sums over branches, each term times the branch's
// length. One sum is of a sample's own share of the branch, and the others of the
// overlap of two samples' shares, which is zero unless both have the branch.
type unifrac struct {
	power    float64 // the own term is share^power, and the overlaps scale alike; 0 means presence
	overlaps []overlap
	distance func(own, first, last float64) float64 // of both samples' own sums, and of the overlaps
}

var (
	unweighted = unifrac{0, []overlap{product}, func(own, both, _ float64) float64 { return unshared(both, own-both) }}
	weighted   = unifrac{1, []overlap{minimum}, func(own, shared, _ float64) float64 { return unshared(2*shared, own) }}
	// The overlaps are what √x + √y exceeds the numerator's and the denominator's term by.
	generalized = unifrac{0.5, []overlap{rootLessGap, rootLessSum}, func(own, lessGap, lessSum float64) float64 {
		return unshared(lessGap-lessSum, own-lessSum)
	}}
)

// branch is a length, and each sample's reads beyond it.
type branch struct {
	length float64
	reads  study.Row
}

// branchSums gathers a unifrac's sums, in lower triangles.
type branchSums struct {
	*unifrac
	*phylogeny
	own      []float64
	overlaid []square
	threads  int
}

func (u *unifrac) measure(ctx context.Context, p *phylogeny, threads int, progress func(share float64)) (*Distances, error) {
	n := len(p.totals)
	s := &branchSums{unifrac: u, phylogeny: p, own: make([]float64, n), threads: threads}
	for range u.overlaps {
		s.overlaid = append(s.overlaid, newSquare(n))
	}
	add := s.addShares
	switch {
	case u.power == 0:
		add = s.expecting(presence{})
	case slices.Max(p.totals) > p.depth: // in a table that is already even, there is nothing to average
		add = s.expecting(newGrid(p.depth))
	}
	done := 0
	for panel := range p.panels(u.power == 0) {
		if err := add(ctx, panel); err != nil {
			return nil, err
		}
		done += len(panel)
		progress(float64(done) / float64(2*len(p.counts.Rows()))) // a tree has under two branches for each tip
	}
	first, last := s.overlaid[0], s.overlaid[len(s.overlaid)-1]
	for i := range n {
		row, other := first.row(i), last.row(i)
		for j := range i {
			if row[j] = u.distance(s.own[i]+s.own[j], row[j], other[j]); row[j] < 1e-12 {
				row[j] = 0 // what rounding leaves between equal samples
			}
		}
		row[i] = 0
	}
	first.mirror()
	return &Distances{Samples: p.counts.Samples(), matrix: first}, nil
}

// addShares adds the terms of each sample's proportions.
func (s *branchSums) addShares(ctx context.Context, panel []branch) error {
	rows := make([]study.Row, len(panel))
	for b, branch := range panel {
		scale := math.Pow(branch.length, 1/s.power) // so that every term comes out times the length
		rows[b] = study.Row{Samples: branch.reads.Samples, Values: make([]float64, len(branch.reads.Values))}
		for k, j := range branch.reads.Samples {
			rows[b].Values[k] = scale * branch.reads.Values[k] / s.totals[j]
			s.own[j] += math.Pow(rows[b].Values[k], s.power)
		}
	}
	for k, o := range s.overlaps {
		if err := o.add(ctx, s.overlaid[k], rows, s.threads); err != nil {
			return err
		}
	}
	return nil
}

// panelCells bounds the memory that branches take, at about 100 bytes a cell.
const panelCells = 1 << 20

// panels yields the branches some at a time. As in scikit-bio, a stem above the root
// counts towards presence; as in QIIME 2, it carries no weight.
func (p *phylogeny) panels(withStem bool) iter.Seq[[]branch] {
	return func(yield func([]branch) bool) {
		var panel []branch
		cells := 0
		for length, reads := range p.tree.Branches(p.counts) {
			if cells > panelCells {
				if !yield(panel) {
					return
				}
				panel, cells = nil, 0
			}
			panel, cells = append(panel, branch{length, reads}), cells+len(reads.Values)
		}
		if withStem && p.tree.Stem() > 0 {
			panel = append(panel, branch{p.tree.Stem(), study.FromDense([]string{"stem"}, p.counts.Samples(), [][]float64{p.totals}).Rows[0]})
		}
		yield(panel)
	}
}

// faith is the mean length of the branches seen after rarefying (Nipperess and Matsen 2013).
func (p *phylogeny) faith(ctx context.Context, threads int) ([]float64, error) {
	sums := make([]float64, len(p.totals))
	for panel := range p.panels(true) {
		chances := make([][]float64, len(panel))
		err := parallel.For(ctx, len(panel), threads, func() func(int) {
			return func(b int) {
				reads := panel[b].reads
				chances[b] = make([]float64, len(reads.Values))
				for k, j := range reads.Samples {
					chances[b][k] = chanceSeen(reads.Values[k], p.totals[j], p.depth)
				}
			}
		})
		if err != nil {
			return nil, err
		}
		for b, branch := range panel {
			for k, j := range branch.reads.Samples {
				sums[j] += branch.length * chances[b][k]
			}
		}
	}
	return sums, nil
}
