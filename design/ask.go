package design

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// minReads is the least depth at which a sample says anything about variation
// between features: a single read is always 100% of something.
const minReads = 2

// Design is a model: a formula, and the samples of a study that it can be fitted to.
type Design struct {
	study   *study.Study
	spec    Spec
	leftOut []study.Exclusion // by New
	cohorts []string          // before any sample was left out
}

// New leaves out each sample that lacks a value which spec needs, or has fewer than two reads.
func New(s *study.Study, spec Spec) (*Design, error) {
	missing, err := Missing(s.Metadata(), spec)
	if err != nil {
		return nil, err
	}
	reasons := reasonsOf(missing)
	d, counts := &Design{spec: spec}, s.Counts()
	if cohorts, _ := spec.cohorts(s.Metadata()); cohorts != nil { // Ask reports any fault
		d.cohorts = cohorts.Levels
	}
	for j, depth := range counts.Depths() {
		e := study.Exclusion{Sample: counts.Samples()[j], Reason: reasons[counts.Samples()[j]]}
		switch proportions := counts.Kind() == study.Proportions; {
		case depth == 0 && proportions:
			e.Reason = "only zeros"
		case depth == 0:
			e.Reason = "no reads"
		case depth < minReads && !proportions:
			e.Reason = "a single read"
		case e.Reason == "":
			continue
		}
		d.leftOut = append(d.leftOut, e)
	}
	d.study = s.Without(d.leftOut)
	return d, nil
}

func reasonsOf(leftOut []study.Exclusion) map[string]string {
	reasons := map[string]string{}
	for _, e := range leftOut {
		reasons[e.Sample] = e.Reason
	}
	return reasons
}

// Study returns the samples of the model. The others are in its LeftOut.
func (d *Design) Study() *study.Study { return d.study }

// Terms names the terms of the formula, the main effects first.
func (d *Design) Terms() (names []string) {
	f, _ := parseFormula(d.spec.Formula, columnNames(d.study.Metadata())) // New has parsed it
	for _, term := range f.byOrder() {
		names = append(names, f.termName(term))
	}
	return names
}

// Ask returns a question with its Findings, and the study that it is asked of: that of the
// model, less any sample with an extreme number, and any stray level of the tested term that has
// no replicate. Beyond what Build refuses, it refuses samples whose counts show that they are not independent.
func (d *Design) Ask(query Query) (*study.Study, *Question, error) {
	d, lost, err := d.withUsableCohorts(query)
	if err != nil {
		return nil, nil, err
	}
	s, meta := d.study, d.study.Metadata()
	var strays []study.Exclusion
	q, err := Build(meta, d.spec, query)
	if refusal, untestable := errors.AsType[*UntestableError](err); untestable {
		if strays = straySamples(meta, d.spec, refusal.Term); strays != nil {
			s = s.Without(strays)
			if rest, restErr := Build(s.Metadata(), d.spec, query); restErr == nil {
				q, err = rest, nil
			}
		}
	}
	if err != nil {
		return nil, nil, d.explain(err)
	}
	if extreme := q.extremeSamples(); extreme != nil {
		return d.askWithout(extreme, query)
	}
	q.leftOut = slices.Concat(d.leftOut, strays)
	q.Notes = append(q.Notes, lost...)
	if err := q.diagnose(s); err != nil {
		return nil, nil, err
	}
	return s, q, nil
}

// askWithout leaves out extreme samples, once: the rest are not judged again by their own, narrower range.
func (d *Design) askWithout(extreme []study.Exclusion, query Query) (*study.Study, *Question, error) {
	rest := *d
	rest.study, rest.leftOut, rest.spec.KeepExtremes = d.study.Without(extreme), slices.Concat(d.leftOut, extreme), true
	s, q, err := rest.Ask(query)
	if err != nil {
		return nil, nil, note.Errorf("%w. If those numbers are right, give %v", err, optKeepExtremes)
	}
	q.Notes = append(q.Notes, note.Caveatf("A number so far from all others would set its term's slope alone. Correct it in the sample sheet, or give %v if it is right.", optKeepExtremes))
	return s, q, nil
}

// Apply is New and Ask, for one question.
func Apply(s *study.Study, spec Spec, query Query) (*study.Study, *Question, error) {
	d, err := New(s, spec)
	if err != nil {
		return nil, nil, err
	}
	return d.Ask(query)
}

// Select returns the question's samples from any study that has them, such as the one
// that was given to New, or that at another rank. The others are added to its LeftOut.
func (q *Question) Select(s *study.Study) (*study.Study, error) {
	if q == nil || q.Matrix == nil {
		return nil, errors.New("there is no question to answer")
	}
	var others []study.Exclusion
	reasons, found := reasonsOf(q.leftOut), 0
	for _, id := range s.Counts().Samples() {
		if found < len(q.Samples) && id == q.Samples[found] {
			found++
		} else {
			others = append(others, study.Exclusion{Sample: id, Reason: cmp.Or(reasons[id], "not part of the question")})
		}
	}
	if found < len(q.Samples) {
		return nil, fmt.Errorf("the question was asked of other samples: this study lacks %s, or has it in another order", q.Samples[found])
	}
	return s.Without(others), nil
}

// straySamples returns the samples of the tested levels that have no replicate,
// such as one blank beside the real groups. It returns none if leaving them out
// could change the question: in an interaction, for the chosen reference, for
// numbers that may have been meant as a trend, or if they are over a third of all.
func straySamples(meta *study.Metadata, spec Spec, tested Term) []study.Exclusion {
	v := tested.Variables[0]
	spec, err := spec.respelled(meta)
	q := &Question{Samples: meta.Samples, Term: tested, spec: spec}
	if err != nil || len(tested.Variables) > 1 || v.Factor == nil || v.guessed || q.readSubjects(meta) != nil {
		return nil
	}
	var strays []study.Exclusion
	alone := q.unreplicated(v.Factor)
	if _, chosen := spec.References[v.Name]; chosen && slices.Contains(alone, 0) {
		return nil
	}
	for j, k := range v.Factor.Index {
		if slices.Contains(alone, k) {
			reason := fmt.Sprintf("%s=%s has only one %s, too few to test", v.Name, v.Factor.Levels[k], q.unit())
			strays = append(strays, study.Exclusion{Sample: meta.Samples[j], Reason: reason})
		}
	}
	if 3*len(strays) > len(meta.Samples) {
		return nil
	}
	return strays
}

// explain adds the samples left out to an error, since they may be its cause.
func (d *Design) explain(err error) error {
	if len(d.leftOut) == 0 {
		return err
	}
	described := make([]string, len(d.leftOut))
	for k, e := range d.leftOut {
		described[k] = e.Sample + " (" + e.Reason + ")"
	}
	return fmt.Errorf("%w. Left out beforehand: %s", err, list(described))
}
