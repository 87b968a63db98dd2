package scoretest

import "github.com/wastenot-bio/wastenot/study"

// observation is what one feature shows against each baseline, before other features say what that is worth.
type observation struct {
	by         [2][]evidence
	sizes      [2]measured
	dispersion float64
	everywhere bool
}

func (j *judge) newObservation(kept bool) (o observation) {
	for k := range j.baselines {
		o.by[k] = j.newEvidence(j.scores(), kept)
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
	if !on.suffice(s.fit.Mean, s.fit.Sizes) {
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
