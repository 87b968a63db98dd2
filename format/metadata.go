package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/study"
)

// metadata reads the sheet as that of the given samples.
func (s *sheet) metadata(samples []string) (*study.Metadata, error) {
	// Older mothur design files have no header. These are the names that newer ones use.
	idAt, ids, err := s.identify(samples, "sample", false, func(k int) string {
		return cmp.Or(cell([]string{"group", "treatment"}, k), fmt.Sprintf("column%d", k+1))
	})
	if err != nil {
		return nil, err
	}
	isShort := func(r delimited.Record) bool { return len(r.Cells) < filledWidth(s.header.Cells) }
	if k := slices.IndexFunc(s.rows, isShort); k >= 0 && !strings.HasSuffix(s.Format, "xlsx") {
		s.tell("%s fewer cells than the header, first on line %d; the last columns were taken as missing there",
			plural(countFunc(s.rows, isShort), "row")+" had", s.rows[k].Line)
	}
	m := &study.Metadata{Source: s.Name, Samples: ids}
	if heading := s.header.Cells[idAt]; key(heading) != "sampleid" {
		m.IDHeading = heading
	}
	seen := map[string]bool{}
	for k, name := range s.header.Cells {
		if k == idAt || name == "" {
			continue
		}
		if seen[name] {
			return nil, atLine(s.header.Line, "two columns are named %.80q; rename one", name)
		}
		seen[name] = true
		declared := indexFold(typeNames[:], cell(s.types, k))
		if declared < 0 {
			return nil, fmt.Errorf("the #q2:types row calls column %.80q %.40q, which is neither categorical nor numeric", name, s.types[k])
		}
		column := study.Column{Name: name, Values: columnOf(s.rows, k), Declared: study.ColumnType(declared)}
		s.clearMissing(column)
		s.readLocalNumbers(column)
		s.uniteSpellings(column)
		m.Columns = append(m.Columns, column)
	}
	return m, nil
}

func (s *sheet) clearMissing(c study.Column) {
	words := map[string]bool{}
	for j, v := range c.Values {
		if v != "" && isMissing(v) {
			words[v], c.Values[j] = true, ""
		}
	}
	if len(words) > 0 {
		s.decide("read %s in column %q as missing", some(slices.Sorted(maps.Keys(words))), c.Name)
	}
}

// readLocalNumbers rewrites a column of numbers such as 7,5 or 1,200.5 with only
// a decimal point. One that could be read either way stays text.
func (s *sheet) readLocalNumbers(c study.Column) {
	example := slices.IndexFunc(c.Values, func(v string) bool { return strings.ContainsAny(v, ", \u00a0\u202f\u2212") })
	if c.Declared == study.Categorical || example < 0 {
		return
	}
	var numbers spelling
	for _, v := range c.Values {
		if _, err := numbers.parse([]byte(strings.TrimLeft(v, "-\u2212")), 0); err != nil && v != "" {
			return
		}
	}
	pairs := []string{" ", "", "\u00a0", "", "\u202f", "", "'", "", "\u2212", "-"}
	switch decimal, thousands := numbers[comma].decimal, numbers[comma].thousands || numbers[point].decimal; {
	case !decimal && (thousands || s.separator == ',' || numbers[comma].unclear == ""):
		pairs = append(pairs, ",", "")
	case !thousands && (decimal || s.separator == ';'):
		pairs = append(pairs, ".", "", ",", ".")
	default:
		s.tell("column %q was kept as text, since its commas may be decimal signs or part thousands; write its numbers plainly", c.Name)
		return
	}
	rewrite := strings.NewReplacer(pairs...)
	s.decide("read numbers such as %s in column %q as %s", c.Values[example], c.Name, rewrite.Replace(c.Values[example]))
	for j, v := range c.Values {
		c.Values[j] = rewrite.Replace(v)
	}
}

// uniteSpellings makes one level of values that differ only in case, spacing,
// typography or the spelling of a date. The commonest spelling stands for all.
func (s *sheet) uniteSpellings(c study.Column) {
	uses := map[string]int{}
	for _, v := range c.Values {
		uses[v]++
	}
	spellings := map[string][]string{}
	for _, v := range slices.Sorted(maps.Keys(uses)) {
		folded := study.FoldLevel(v)
		if _, err := strconv.ParseFloat(folded, 64); err != nil && folded != "" {
			spellings[folded] = append(spellings[folded], v)
		}
	}
	replace := map[string]string{}
	var united, apart []string
	for _, folded := range slices.Sorted(maps.Keys(spellings)) {
		group := spellings[folded]
		switch {
		case len(group) == 1:
		case isGenotype(folded):
			apart = append(apart, group...)
		default:
			usual := slices.MaxFunc(group, func(a, b string) int { return uses[a] - uses[b] })
			for _, v := range group {
				if replace[v] = usual; v != usual {
					united = append(united, fmt.Sprintf("%q as %q", v, usual))
				}
			}
		}
	}
	if apart != nil {
		s.tell("kept %s apart in column %q, since case matters in genotypes", some(apart), c.Name)
	}
	if united != nil {
		s.tell("column %q has values that differ only in case, spacing or spelling; read %s", c.Name, strings.Join(united, ", "))
	}
	for j, v := range c.Values {
		c.Values[j] = cmp.Or(replace[v], v)
	}
}

// isGenotype reports whether a value in lower case is pairs of alleles, as in "aa", "aabb" and "db/db".
func isGenotype(folded string) bool {
	if a, b, found := strings.Cut(folded, "/"); found {
		return a == b
	}
	for k := 0; k < len(folded); k += 2 {
		if k+1 == len(folded) || folded[k] != folded[k+1] {
			return false
		}
	}
	return true
}
