package design

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// minReads is the least depth at which a sample says anything about variation
// between features: a single read is always 100% of something.
const minReads = 2

// Apply returns the study that an analysis uses, and its design with Findings. It
// leaves out, and adds to LeftOut, each sample that lacks a value which spec needs,
// has fewer than two reads, or is in a stray tested level without a replicate. Beyond
// what Build refuses, it refuses samples whose counts show that they are not independent.
// s is not changed; its table is copied at most once.
func Apply(s *study.Study, spec Spec) (*study.Study, *Design, error) {
	return apply(s, spec, func(keep []bool) *study.Study { return s.KeepSamples(keep, "") })
}

// ApplyInPlace is Apply without a copy of the table. Only the sole owner of s may call it.
func ApplyInPlace(s *study.Study, spec Spec) (*Design, error) {
	_, d, err := apply(s, spec, inPlace(s))
	return d, err
}

func inPlace(s *study.Study) func(keep []bool) *study.Study {
	return func(keep []bool) *study.Study {
		s.KeepSamplesInPlace(keep, "")
		return s
	}
}

func apply(s *study.Study, spec Spec, subset func(keep []bool) *study.Study) (*study.Study, *Design, error) {
	chosen, err := choose(s, spec)
	if err != nil {
		return nil, nil, err
	}
	meta := chosen.metadata()
	d, err := Build(meta, spec)
	if refusal, untestable := errors.AsType[*UntestableError](err); untestable {
		if strays := straySamples(meta, spec, refusal.Term); strays != nil {
			fewer := chosen.without(strays)
			if rest, restErr := Build(fewer.metadata(), spec); restErr == nil {
				chosen, d, err = fewer, rest, nil
			}
		}
	}
	used := chosen.from(subset)
	if err != nil {
		return nil, nil, chosen.explain(err)
	}
	if err := d.diagnose(used); err != nil {
		return nil, nil, err
	}
	return used, d, nil
}

// straySamples returns the samples of the tested levels that have no replicate,
// such as one blank beside the real groups. It returns none if leaving them out
// could change the question: in an interaction, for the chosen reference, for
// numbers that may have been meant as a trend, or if they are over a third of all.
func straySamples(meta *study.Metadata, spec Spec, tested Term) []study.Exclusion {
	v := tested.Variables[0]
	spec, err := spec.respelled(meta)
	d := &Design{Samples: meta.Samples, Tested: tested, spec: spec}
	if err != nil || len(tested.Variables) > 1 || v.Factor == nil || v.guessed || d.readSubjects(meta) != nil {
		return nil
	}
	var strays []study.Exclusion
	members := v.Factor.members()
	for _, k := range d.unreplicated(v.Factor) {
		if _, chosen := spec.References[v.Name]; chosen && k == 0 {
			return nil
		}
		for _, j := range members[k] {
			reason := fmt.Sprintf("%s=%s has only one %s, too few to test", v.Name, v.Factor.Levels[k], d.unit())
			strays = append(strays, study.Exclusion{Sample: meta.Samples[j], Reason: reason})
		}
	}
	if 3*len(strays) > len(meta.Samples) {
		return nil
	}
	return strays
}

// choice is a study's samples, with the reason for each that is to be left out.
type choice struct {
	study   *study.Study
	keep    []bool
	leftOut []study.Exclusion
}

// choose leaves out the samples that have too few reads or lack a value that spec needs.
func choose(s *study.Study, spec Spec) (choice, error) {
	if err := s.Validate(); err != nil {
		return choice{}, err
	}
	unusable, err := Missing(s.Metadata, spec)
	if err != nil {
		return choice{}, err
	}
	for j, depth := range s.Counts.Depths() {
		var reason string
		switch proportions := s.Counts.Kind == study.Proportions; {
		case depth == 0 && proportions:
			reason = "only zeros"
		case depth == 0:
			reason = "no reads"
		case depth < minReads && !proportions:
			reason = "a single read"
		default:
			continue
		}
		unusable = append(unusable, study.Exclusion{Sample: s.Counts.Samples[j], Reason: reason})
	}
	return choice{study: s, keep: slices.Repeat([]bool{true}, len(s.Counts.Samples))}.without(unusable), nil
}

// without leaves out more samples. Of several reasons for one, the last stands.
func (c choice) without(samples []study.Exclusion) choice {
	reasons := map[string]string{}
	for _, e := range samples {
		reasons[e.Sample] = e.Reason
	}
	c.keep, c.leftOut = slices.Clone(c.keep), slices.Clone(c.leftOut)
	for j, id := range c.study.Counts.Samples {
		if reason := reasons[id]; reason != "" {
			c.keep[j], c.leftOut = false, append(c.leftOut, study.Exclusion{Sample: id, Reason: reason})
		}
	}
	return c
}

// metadata is that of the kept samples. It does not touch the table.
func (c choice) metadata() *study.Metadata { return c.study.Metadata.KeepSamples(c.keep) }

func (c choice) from(subset func(keep []bool) *study.Study) *study.Study {
	leftOut := slices.Concat(c.study.LeftOut, c.leftOut)
	used := subset(c.keep)
	used.LeftOut = leftOut
	return used
}

// explain adds the samples left out to an error, since they may be its cause.
func (c choice) explain(err error) error {
	if len(c.leftOut) == 0 {
		return err
	}
	described := make([]string, len(c.leftOut))
	for k, e := range c.leftOut {
		described[k] = e.Sample + " (" + e.Reason + ")"
	}
	return fmt.Errorf("%w. Left out beforehand: %s", err, list(described))
}
