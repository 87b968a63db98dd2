package scoretest

import (
	"context"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

// observation is what one feature shows against each baseline, before other features say what that is worth.
type observation struct {
	by         [2][]evidence
	sizes      [2]measured
	dispersion float64
	everywhere bool
	on         *points // that it was fitted on, until the observer is called again
}

func (j *judge) newObservation() (o observation) {
	for k := range j.baselines {
		o.by[k] = j.newEvidence(j.scores())
	}
	return o
}

// observer returns one worker's function that observes a feature, and reports whether it can be tested.
func (j *judge) observer() func(study.Row, *observation) bool {
	byRoom := map[int]*workspace{}
	with := func(room int) *workspace {
		if byRoom[room] == nil {
			byRoom[room] = j.newWorkspace(j.newPoints(j.likes, room))
		}
		return byRoom[room]
	}
	var found []int32
	return func(row study.Row, o *observation) bool {
		if j.likes != nil {
			found = j.find(row, found[:0])
		}
		w := with(j.likes.room(len(found)))
		if !w.scorer.load(row) {
			o.everywhere = len(w.scorer.found) == len(j.samples)
			return false
		}
		if !w.observe(o) {
			w = with(0)
			w.scorer.load(row)
			w.observe(o)
		}
		return true
	}
}

// observePanel keeps of each feature what it takes to rearrange its labels.
func (j *judge) observePanel(ctx context.Context, p panel, drawn arrangements, threads int) ([]observation, error) {
	var sets []batch
	if j.likes != nil && j.subjects == nil {
		sets = drawn.bySet(j.likes)
	}
	seen := make([]observation, len(p.rows))
	return seen, parallel.For(ctx, len(seen), threads, func() func(int) {
		observe, multiply := j.observer(), drawn.multiplier(sets)
		return func(i int) {
			o := &seen[i]
			*o = j.newObservation()
			switch observe(p.rows[i], o); {
			case o.on.likes == nil || j.subjects != nil: // its values are by unit
			case i >= p.common:
				multiply(o.on, o)
			default: // calibrating looks at each unit's value
				for _, by := range o.by {
					for k := range by {
						by[k].values = o.on.spread(j.long(), by[k].values)
					}
				}
			}
		}
	})
}

// workspace is for the features that are fitted on one set of points.
type workspace struct {
	scorer     *scorer
	sizer      *sizer // may be nil
	dispersion bool   // is wanted
	// By baseline and point:
	offsets []*offsets
	amounts []amounts
}

func (j *judge) newWorkspace(on *points) *workspace {
	w := &workspace{scorer: j.newScorer(on, j.depths, j.lenderDepths)}
	if j.sizing != nil {
		w.sizer, w.dispersion = j.newSizer(on, j.sizing), !j.prevalence && !j.Brief
	}
	for _, b := range j.baselines {
		w.offsets = append(w.offsets, &offsets{on.mean(b.ratios), on.mean(b.kept), b.cut})
		w.amounts = append(w.amounts, amounts{on.mean(b.amounts.roots), on.mean(b.amounts.reads), b.amounts.shift})
	}
	return w
}

// observe takes the feature that the scorer has loaded. It gives up if the points do not suffice for it.
func (w *workspace) observe(o *observation) bool {
	s, z, on := w.scorer, w.sizer, w.scorer.on
	if o.on = on; !on.suffice(s.fit.Mean, s.fit.Sizes) {
		return false
	}
	if z != nil {
		z.load(s.fit.Counts, s.found)
	}
	for k := range w.offsets {
		if s.weigh(w.offsets[k], o.by[k]); z != nil {
			o.sizes[k] = z.measure(w.amounts[k])
		}
	}
	if o.dispersion = nan; w.dispersion {
		o.dispersion = s.dispersion(o.sizes[len(w.offsets)-1].change, z.column)
	}
	return z == nil || on.suffice(z.presence.mean, nil) && on.suffice(z.root.mean, nil)
}
