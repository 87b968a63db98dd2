package screen

import (
	"context"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Doubts are the features of a cleaned study that may still be reagent. The zero value has none.
type Doubts struct {
	Features []string // at the study's rank
	Share    float64  // that they are of all its features
	// Undeclared is set if nothing was cleaned, and Features are what these blanks would have removed.
	Undeclared note.Setting
}

// Doubts returns those of s, the study that Clean returned with e. If it seemed to
// have blanks that were not declared, they are weighed now, and e lets go of the table as it was read.
func (e *Evidence) Doubts(ctx context.Context, s *study.Study, threads int) (d Doubts, err error) {
	doubtful := Borderline
	if u := e.undeclared; u != nil {
		d.Undeclared, doubtful, e.undeclared = u.setting(), Contaminant, nil
		if e, err = weigh(ctx, u.study, Controls{Blanks: []Blanks{u.blanks}}, threads); err != nil {
			return Doubts{}, ctx.Err() // a guess that cannot be weighed casts no doubt
		}
	}
	if e.Count(doubtful) == 0 {
		return Doubts{}, nil
	}
	// A taxon is in doubt if most of what was added up into it is.
	var b study.Builder
	for _, f := range e.Features {
		if f.Verdict == doubtful {
			b.Add(0, f.InSamples)
		} else if f.Verdict != Contaminant {
			b.Add(1, f.InSamples)
		}
		b.EndRow(f.ID)
	}
	counts, err := b.Values([]string{"in doubt", "sound"}).As(study.Proportions)
	if err != nil {
		return d, err
	}
	split, err := study.New(counts).Annotated(e.lineages, nil)
	if err != nil {
		return d, err
	}
	if rank := s.History().Rank; rank != "" {
		// Which features are there decides which taxa need their lineage for an ID.
		had := setOf(s.Uncollapsed().Features())
		if split, err = split.KeepFeatures(func(i int) bool { return had[e.Features[i].ID] }).Collapse(rank); err != nil {
			return d, err
		}
	}
	var shares [2]float64
	for i, row := range split.Counts().Rows() {
		if row.Dense(shares[:]); shares[0] > shares[1] {
			d.Features = append(d.Features, split.Counts().Features()[i])
		}
	}
	d.Share = float64(len(d.Features)) / float64(len(split.Counts().Features()))
	return d, nil
}

// Review warns of the hits that are in doubt. It is an error if undeclared blanks
// show more of them to be contaminants than the false discovery rate allows, or so many
// features that those could pass for the typical one, and make the residents seem to change.
func (d Doubts) Review(hits []string, rate float64) ([]note.Note, error) {
	inDoubt := setOf(d.Features)
	var named []string
	for _, id := range hits {
		if inDoubt[id] {
			named = append(named, id)
		}
	}
	const maxShare = 1.0 / 3
	switch {
	case d.Undeclared.Option != "" && len(hits) > 0 && named == nil && d.Share > maxShare:
		return nil, note.Errorf("%.0f%% of the features look like contaminants, by samples that seem to be blanks, and may have set the baseline of the hits. "+
			"Add %v to remove the contaminants, or %v to test the table as it is", 100*d.Share, d.Undeclared, optBlanks.Is("none"))
	case named == nil:
		return nil, nil
	case d.Undeclared.Option != "" && float64(len(named)) > rate*float64(len(hits)):
		return nil, note.Errorf("of %s, %d look like contaminants, by samples that seem to be blanks: %s. Add %v to remove the contaminants, or %v to test the table as it is",
			phrase.Count(len(hits), "hit"), len(named), phrase.List(named, 3), d.Undeclared, optBlanks.Is("none"))
	}
	return []note.Note{note.Warningf("%s may come from the reagents: %s.", phrase.Count(len(named), "hit"), phrase.List(named, maxNamed))}, nil
}
