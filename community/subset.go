package community

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// subset returns d for the chosen samples alone. Factors stay factors and numbers
// stay numbers, however few values are left. A covariate that no longer varies is dropped.
func subset(d *design.Design, chosen []int) (*design.Design, error) {
	meta := &study.Metadata{Samples: pick(d.Samples, chosen)}
	spec := design.Spec{References: map[string]string{}}
	column := func(v design.Variable) study.Column {
		c := asColumn(v, chosen)
		if !slices.ContainsFunc(meta.Columns, func(other study.Column) bool { return other.Name == c.Name }) {
			meta.Columns = append(meta.Columns, c)
		}
		return c
	}
	var terms []string
	for _, term := range d.Terms {
		var atoms []string
		tested := term.Name == d.Tested.Name
		for _, v := range term.Variables {
			values := column(v).Values
			if !tested && slices.Min(values) == slices.Max(values) {
				break
			}
			if v.Factor == nil {
				atoms = append(atoms, fmt.Sprintf("numeric(`%s`)", v.Name))
				continue
			}
			atoms = append(atoms, fmt.Sprintf("factor(`%s`)", v.Name))
			spec.References[v.Name] = v.Factor.Levels[slices.Min(pick(v.Factor.Index, chosen))]
		}
		if len(atoms) == len(term.Variables) {
			terms = append(terms, strings.Join(atoms, ":"))
		}
		if tested {
			spec.Term = terms[len(terms)-1]
		}
	}
	spec.Formula = strings.Join(terms, " + ")
	for name := range spec.References {
		if !strings.Contains(spec.Formula, "`"+name+"`") { // its only term was dropped
			delete(spec.References, name)
		}
	}
	if d.Subjects != nil {
		spec.Subject = column(design.Variable{Name: d.Subjects.Name, Factor: d.Subjects}).Name
	}
	return design.Build(meta, spec)
}

func asColumn(v design.Variable, chosen []int) study.Column {
	c := study.Column{Name: v.Name}
	for _, j := range chosen {
		if v.Factor != nil {
			c.Values = append(c.Values, v.Factor.Levels[v.Factor.Index[j]])
		} else {
			c.Values = append(c.Values, strconv.FormatFloat(v.Values[j], 'g', -1, 64))
		}
	}
	return c
}

// comparison is a design on some of the samples.
type comparison struct {
	label   string // empty for all samples
	design  *design.Design
	samples []int
}

func whole(d *design.Design) comparison {
	return comparison{design: d, samples: everyone(len(d.Samples))}
}

// maxPairedLevels bounds the pairs at 1,225, far more than anyone reads.
const maxPairedLevels = 50

// levelPairs returns every two levels of a tested factor that has three or more,
// and notes on those that cannot be compared.
func levelPairs(d *design.Design) (pairs []comparison, notes []note.Note) {
	if len(d.Tested.Variables) > 1 || d.Groups == nil || len(d.Groups.Levels) < 3 {
		return nil, nil
	}
	levels := d.Groups.Levels
	if len(levels) > maxPairedLevels {
		return nil, []note.Note{note.Remarkf("%s has more than %d levels, so they are not compared in pairs: choose some with --where.", d.Groups.Name, maxPairedLevels)}
	}
	for low := range levels {
		for high := low + 1; high < len(levels); high++ {
			pair := comparison{label: levels[high] + " vs " + levels[low]}
			pair.samples = slices.DeleteFunc(everyone(len(d.Samples)), func(j int) bool {
				return d.Groups.Index[j] != low && d.Groups.Index[j] != high
			})
			var err error
			if pair.design, err = subset(d, pair.samples); err != nil {
				notes = append(notes, note.Remarkf("%s cannot be tested on its own: %v.", pair.label, err))
				continue
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, notes
}
