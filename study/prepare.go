package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
)

// Selection says which part of a study to analyse. It is the one declaration of these
// options: format.Request embeds it, and the command line makes its flags from the tags.
type Selection struct {
	Where           []Condition `placeholder:"COLUMN=VALUE" sep:"none" help:"Use only these samples; also COLUMN=A,B, !=, <, <=, > and >=. The column sample is the ID. Repeatable."`
	MinReads        float64     `placeholder:"N" help:"Leave out samples with fewer reads."`
	Rank            string      `placeholder:"RANK" type:"list" help:"Add up features at this rank, such as genus. diff and report also take all, or a list such as phylum,genus,feature."`
	ExcludeTaxa     []string    `placeholder:"NAME" help:"Leave out these taxa, such as mitochondria,chloroplast."`
	ExcludeFeatures []string    `placeholder:"ID" help:"Leave out these features, by ID or name."`
	Reads           string      `placeholder:"COLUMN" help:"For proportions: the metadata column of each sample's number of reads."`
	Apart           []string    `kong:"-"` // features or taxa, such as spike-ins, that neither Rank nor MinPrevalence applies to
	MinPrevalence   float64     `kong:"-"` // leave out features seen in less than this share of the samples; simulate has another flag of this name
}

const (
	optMetadata      note.Option = "metadata"
	optTaxonomy      note.Option = "taxonomy"
	optValues        note.Option = "values"
	optReads         note.Option = "reads"
	optMinReads      note.Option = "min reads"
	optMinPrevalence note.Option = "min prevalence"
)

// Prepare returns the chosen part of the study, with the record of it in History and LeftOut. It applies
// Where, Reads, MinReads, ExcludeTaxa, ExcludeFeatures, Rank, ExcludeFeatures again and MinPrevalence,
// in that order. One study can be prepared in many ways, and a prepared one again, as at each rank.
func (s *Study) Prepare(choice Selection) (prepared *Study, err error) {
	switch {
	case !(choice.MinReads >= 0):
		return nil, note.Errorf("%v is not a number of reads", optMinReads.Is(choice.MinReads))
	case !(choice.MinPrevalence >= 0 && choice.MinPrevalence <= 1):
		return nil, note.Errorf("%v is not a share of the samples from 0 to 1; write 0.1 for 10%%", optMinPrevalence.Is(choice.MinPrevalence))
	}
	for _, step := range []func(*Study, Selection) (*Study, error){
		(*Study).fixResolution, (*Study).chooseSamples, (*Study).useReads, (*Study).dropShallow, (*Study).excludeTaxa, (*Study).excludeAndCollapse, (*Study).dropRare,
	} {
		if s, err = step(s, choice); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// fixResolution comes first, since the rare features that later steps may remove show it best.
func (s *Study) fixResolution(Selection) (*Study, error) {
	fixed := *s
	if s.counts.kind == Proportions && s.counts.resolution == nil {
		var divided bool
		if fixed.counts.resolution, divided = s.counts.estimateResolution(); !divided && fixed.counts.isMeasuredPanel() {
			fixed.counts.resolution = panelResolution(fixed.counts.resolution)
		}
	}
	return &fixed, nil
}

func (s *Study) chooseSamples(choice Selection) (*Study, error) {
	keep, err := s.meeting(choice.Where)
	if err != nil || len(choice.Where) == 0 {
		return s, err
	}
	others := kept(s.counts.Samples(), func(j int) bool { return !keep[j] })
	s = s.KeepSamples(func(j int) bool { return keep[j] })
	s.history.Where = slices.Concat(s.history.Where, choice.Where)
	return s.recording(Step{Samples: others}, "Chose %d of %d samples by %s.", len(keep)-len(others), len(keep), describe(choice.Where)), nil
}

// SequencingDepths returns each sample's number of reads: its total, or for
// Proportions the column that Selection.Reads named. Without that it returns nil.
func (s *Study) SequencingDepths() []float64 {
	if s.counts.kind != Proportions {
		return s.counts.Depths()
	}
	reads, _ := s.readsIn(s.history.Reads)
	return reads
}

// readsIn gives 0 for a missing value.
func (s *Study) readsIn(name string) ([]float64, error) {
	if s.metadata == nil || name == "" {
		return nil, note.Errorf("%v names a column of the sample sheet; give %v", optReads, optMetadata)
	}
	column, err := s.metadata.Column(name)
	if err != nil {
		return nil, err
	}
	reads := make([]float64, len(column.Values))
	for j, v := range column.Values {
		var scale scale
		if reads[j], scale = quantity(v); v != "" && (scale != numbers || reads[j] < 0 || reads[j] >= MaxValue) {
			return nil, fmt.Errorf("%s: sample %.80q has %.40q in column %q, which is not a number of reads; correct it, or leave it empty",
				s.metadata.name(), s.metadata.Samples[j], v, column.Name)
		}
	}
	return reads, nil
}

func (s *Study) useReads(choice Selection) (*Study, error) {
	if choice.Reads == "" {
		return s, nil
	}
	if s.counts.kind != Proportions {
		return nil, note.Errorf("%v is for proportions, but this table holds counts, whose totals are the depths; leave it out, or give %v",
			optReads, optValues.Is(Proportions))
	}
	reads, err := s.readsIn(choice.Reads)
	if err != nil {
		return nil, err
	}
	known := func(j int) bool { return reads[j] > 0 }
	if s, err = s.keepSamplesIf(known, "no number of reads in "+choice.Reads); err != nil {
		return nil, err
	}
	s.counts.resolution, s.history.Reads = resolutionFromReads(s.counts.resolution, s.counts.Depths(), kept(reads, known)), choice.Reads
	return s.recording(Step{}, "Took each sample's depth from the column %s.", choice.Reads), nil
}

func (s *Study) dropShallow(choice Selection) (*Study, error) {
	if choice.MinReads == 0 {
		return s, nil
	}
	reads := s.SequencingDepths()
	if reads == nil {
		return nil, note.Errorf("%v needs each sample's reads, which proportions do not show; name their column with %v", optMinReads, optReads)
	}
	return s.keepSamplesIf(func(j int) bool { return reads[j] >= choice.MinReads }, fmt.Sprintf("fewer than %.15g reads", choice.MinReads))
}

// keepSamplesIf always returns a new study, which the caller may still finish.
func (s *Study) keepSamplesIf(keep func(j int) bool, reason string) (*Study, error) {
	var gone []Exclusion
	for j, id := range s.counts.Samples() {
		if !keep(j) {
			gone = append(gone, Exclusion{Sample: id, Reason: reason})
		}
	}
	if len(gone) == len(s.counts.Samples()) {
		return nil, fmt.Errorf("every sample has %s, so none is left", reason)
	}
	return s.Without(gone), nil
}

func (s *Study) excludeTaxa(choice Selection) (*Study, error) {
	for _, name := range choice.ExcludeTaxa {
		inside, err := s.InTaxon(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(inside, true) {
			s = s.recording(Step{Idle: true}, "No feature belongs to a taxon named %q, so none was left out for it.", name)
		} else if s, err = s.dropFeatures(func(i int) bool { return inside[i] }, "in the taxon "+name); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// excludeAndCollapse takes the IDs of the file and those of the collapsed table, since a user sees both.
func (s *Study) excludeAndCollapse(choice Selection) (*Study, error) {
	found := map[string]bool{}
	for _, id := range choice.ExcludeFeatures {
		found[strings.TrimSpace(id)] = false
	}
	exclude := func(s *Study) (*Study, error) {
		if len(found) == 0 {
			return s, nil
		}
		return s.dropFeatures(func(i int) bool {
			for _, name := range []string{s.counts.Features()[i], s.name(i)} {
				if _, listed := found[name]; listed && name != "" {
					found[name] = true
					return true
				}
			}
			return false
		}, "by name")
	}
	s, err := exclude(s)
	if err == nil && choice.Rank != "" {
		if s, err = s.atRanks(choice); err == nil {
			s, err = exclude(s)
		}
	}
	absent := slices.DeleteFunc(slices.Clone(choice.ExcludeFeatures), func(id string) bool { return found[strings.TrimSpace(id)] })
	switch {
	case err != nil || len(absent) == 0:
		return s, err
	case len(absent) == len(choice.ExcludeFeatures):
		return nil, fmt.Errorf("the table has no feature %s to leave out%s", phrase.Quoted(absent, 3), didYouMean(absent[0], s.counts.Features()))
	}
	return s.recording(Step{Idle: true}, "The table lacks %d of the features to leave out: %s.", len(absent), phrase.Quoted(absent, 6)), nil
}

func (s *Study) dropRare(choice Selection) (*Study, error) {
	if choice.MinPrevalence == 0 {
		return s, nil
	}
	n, apart := float64(len(s.counts.Samples())), slices.Concat(s.Named(choice.Apart)...)
	return s.dropFeatures(func(i int) bool {
		return float64(s.counts.Present(i))/n < choice.MinPrevalence && !slices.Contains(apart, i)
	},
		fmt.Sprintf("seen in under %.4g%% of the samples", 100*choice.MinPrevalence))
}

func (s *Study) dropFeatures(drop func(i int) bool, which string) (*Study, error) {
	gone := kept(s.counts.Features(), drop)
	if gone == nil {
		return s, nil
	} else if len(gone) == len(s.counts.Features()) {
		return nil, fmt.Errorf("leaving out the features %s leaves none", which)
	}
	var lost, all float64
	for i, row := range s.counts.All() {
		if all += row.Total(); drop(i) {
			lost += row.Total()
		}
	}
	amount := fmt.Sprintf("%.0f reads", lost)
	if s.counts.kind == Proportions {
		amount = fmt.Sprintf("%.3g%% of the table's total", 100*lost/all)
	}
	rest := s.KeepFeatures(func(i int) bool { return !drop(i) })
	return rest.recording(Step{Features: gone}, "Excluded %s %s, with %s.", phrase.Count(len(gone), "feature"), which, amount), nil
}
