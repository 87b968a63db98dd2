package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Outputs get mailed and published, while sample sheets hold names and diagnoses, and paths
// those of people and projects. So what is not needed goes before anything is written.

type keepFlag struct {
	KeepColumns []string `placeholder:"COLUMN" help:"Columns of the sample sheet to write beside those that the analysis uses, or all. The others stay private."`
}

// checkOut refuses the flag where it would do nothing.
func (f *keepFlag) checkOut(out outFile) error {
	if f.KeepColumns != nil && !format.HoldsSheet(string(out)) {
		return usageErrorf("--keep-columns needs an --out that can hold a sample sheet: .biom, .json or .qza")
	}
	return nil
}

// narrow returns the study with only the columns that the flag, the model and used name. Empty names are skipped.
func (f *keepFlag) narrow(s *study.Study, spec design.Spec, used ...string) (*study.Study, error) {
	if s.Metadata() == nil && f.KeepColumns != nil {
		return nil, usageErrorf("--keep-columns names columns of the sample sheet: give --metadata")
	} else if s.Metadata() == nil || slices.Equal(f.KeepColumns, []string{"all"}) {
		return s, nil
	}
	if spec.Formula != "" {
		modelled, err := spec.Columns(s.Metadata())
		if err != nil {
			return nil, err
		}
		used = append(used, modelled...)
	}
	return s.KeepColumns(slices.DeleteFunc(slices.Concat(used, f.KeepColumns), func(name string) bool { return name == "" }))
}

// baseNames returns what replaces each of the paths by its last element.
func baseNames(paths []string) *strings.Replacer {
	for _, path := range paths {
		paths = append(paths, filepath.Clean(path))
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, path := range paths {
		if base := filepath.Base(path); strings.TrimRight(path, `/\`) != base && path != "" {
			pairs = append(pairs, path, base)
		}
	}
	return strings.NewReplacer(pairs...)
}

// reworded returns the notes with their text passed through r.
func reworded(notes []note.Note, r *strings.Replacer) []note.Note {
	notes = slices.Clone(notes)
	for k := range notes {
		notes[k].Text = replaced(notes[k].Text, r)
	}
	return notes
}

func replaced(texts []string, r *strings.Replacer) (others []string) {
	for _, text := range texts {
		others = append(others, r.Replace(text))
	}
	return others
}
