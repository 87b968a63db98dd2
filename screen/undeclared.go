package screen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// undeclared is samples that seem to be blanks, with the study as it was read.
type undeclared struct {
	blanks Blanks
	study  *study.Study
}

// Words are matched whole, in text that spaced has been through.
var (
	blankWords = regexp.MustCompile(` (blanks?|blk|ntc|no template|neg(ative)? ?(controls?|ctrl|ctl|con)|(kit|reagent|extraction|pcr|buffer) ?(controls?|ctrl|blanks?|neg(ative)?)) `)
	// These name study groups and habitats too, so they count only for samples with few reads.
	vagueWords = regexp.MustCompile(` (neg(ative)?|controls?|ctrl|nc|water|h 2 o|buffer|pbs|empty|kit) `)
	wordParts  = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pN+`)
)

// spaced turns "ExtractionBlank_02" into " extraction blank 02 ".
func spaced(text string) string {
	return " " + strings.ToLower(strings.Join(wordParts.FindAllString(text, -1), " ")) + " "
}

// noticeBlanks looks for samples that are called blanks, in a column or else in their IDs.
func (e *Evidence) noticeBlanks(s *study.Study) {
	var columns []study.Column
	if s.Metadata() != nil {
		columns = s.Metadata().Columns
	}
	ids, look := s.Counts().Samples(), &blankFinder{study: s}
	var best []string
	for _, column := range append(slices.Clip(columns), study.Column{Name: idColumn(s), Values: ids}) {
		if values, samples := look.in(column); len(samples) > len(best) {
			best, e.undeclared = samples, &undeclared{Blanks{Column: column.Name, Value: strings.Join(values, ",")}, s}
		}
	}
	if best != nil {
		e.Notes = append(e.Notes, note.Warningf("The table seems to hold %s: %s. To remove the contaminants that blanks show, add %v; or else say %v.",
			phrase.Count(len(best), "blank"), phrase.List(best, maxNamed), e.undeclared.setting(), optBlanks.Is("none")))
	}
	var unlisted []string
	for _, left := range s.LeftOut() {
		if left.Reason == study.NotInMetadata && blankWords.MatchString(spaced(left.Sample)) {
			unlisted = append(unlisted, left.Sample)
		}
	}
	if unlisted != nil {
		e.Notes = append(e.Notes, note.Warningf("The table seems to hold blanks that the sample sheet lacks: %s. To remove the contaminants that they show, add them to the sheet and name them with %v.",
			phrase.List(unlisted, maxNamed), optBlanks))
	}
}

func (u *undeclared) setting() note.Setting { return optBlanks.Is(study.Condition(u.blanks)) }

type blankFinder struct {
	study  *study.Study
	depths []float64 // once they are needed
}

// in returns a column's values that name blanks, and their samples.
func (f *blankFinder) in(column study.Column) (values, samples []string) {
	if column.Unclear != "" {
		return nil, nil
	}
	members := map[string][]int{}
	for j, value := range column.Values {
		members[value] = append(members[value], j)
	}
	var chosen, vague []int
	for value, js := range members {
		words := value
		if slices.Contains([]string{"true", "t", "yes", "y", "1"}, strings.ToLower(value)) && len(members) <= 3 {
			words = column.Name // as in is_blank
		}
		if !strings.ContainsAny(words, "bBcCeEhHkKnNpPwW") { // spares the numbers a pattern
			continue
		}
		if words = spaced(words); blankWords.MatchString(words) && !strings.Contains(words, " not ") && !strings.Contains(words, " non ") {
			chosen = append(chosen, js...)
		} else if vagueWords.MatchString(words) {
			vague = append(vague, js...)
		}
	}
	if chosen == nil && f.fewAndShallow(vague) {
		chosen = vague
	}
	if 2*len(chosen) >= len(column.Values) {
		return nil, nil
	}
	slices.Sort(chosen)
	for _, j := range chosen {
		values, samples = append(values, column.Values[j]), append(samples, f.study.Counts().Samples()[j])
	}
	slices.Sort(values)
	return slices.Compact(values), samples
}

// fewAndShallow reports whether these are at most a quarter of the samples, and most have under a quarter of the median depth.
func (f *blankFinder) fewAndShallow(samples []int) bool {
	if samples == nil || 4*len(samples) > len(f.study.Counts().Samples()) {
		return false
	}
	if f.depths == nil {
		f.depths = f.study.Counts().Depths()
	}
	usual, shallow := slices.Sorted(slices.Values(f.depths))[len(f.depths)/2], 0
	for _, j := range samples {
		if 4*f.depths[j] < usual {
			shallow++
		}
	}
	return 2*shallow > len(samples)
}
