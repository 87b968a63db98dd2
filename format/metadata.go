package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/study"
)

// metadata reads the sheet as that of the given samples. idColumn and missing are as in Request.
func (s *sheet) metadata(samples []string, idColumn string, missing []string) (*study.Metadata, error) {
	// Older mothur design files have no header. These are the names that newer ones use.
	idAt, ids, err := s.identify(samples, "sample", false, func(k int) string {
		return cmp.Or(cell([]string{"group", "treatment"}, k), fmt.Sprintf("column%d", k+1))
	})
	if err == nil && idColumn == "" {
		err = s.checkOneJoin(idAt, samples)
	}
	if err != nil {
		return nil, err
	}
	isShort := func(r delimited.Record) bool { return len(r.Cells) < filledWidth(s.header.Cells) }
	if k := slices.IndexFunc(s.rows, isShort); k >= 0 {
		s.caveat("%s fewer cells than the header, first on line %d; the last columns were taken as missing there",
			phrase.Count(countFunc(s.rows, isShort), "row")+" had", s.rows[k].Line)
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
		if err := s.clearMissing(column, cell(s.schemes, k), missing); err != nil {
			return nil, err
		}
		m.Columns = append(m.Columns, column)
	}
	s.readLocalNumbers(m.Columns)
	for _, column := range m.Columns {
		s.uniteSpellings(column)
	}
	return m, nil
}

// clearMissing empties the values that the user's list calls missing, or else the column's QIIME 2 scheme, or else the usual list.
func (s *sheet) clearMissing(c study.Column, scheme string, listed []string) error {
	missing := isMissing
	switch {
	case listed != nil:
		missing = func(v string) bool { return indexFold(listed, v) >= 0 }
	case strings.EqualFold(scheme, "INSDC:missing"):
		missing = isINSDCMissing
	case strings.EqualFold(scheme, "blank"), strings.EqualFold(scheme, "no-missing"):
		return nil
	case scheme != "":
		return fmt.Errorf("the #q2:missing row gives column %.80q the scheme %.40q, which is not blank, no-missing or INSDC:missing", c.Name, scheme)
	case slices.Contains(c.Values, "+"): // then a dash is its opposite
		missing = func(v string) bool { return isMissing(v) && study.FoldLevel(v) != "-" }
	}
	words := map[string]bool{}
	for j, v := range c.Values {
		if v != "" && missing(v) {
			words[v], c.Values[j] = true, ""
		}
	}
	if len(words) > 0 {
		s.decide("read %s in column %q as missing", some(slices.Sorted(maps.Keys(words))), c.Name)
	}
	return nil
}

// readLocalNumbers rewrites columns of numbers such as 7,5 or 1,200.5 with only a decimal
// point. What 1.200 means is taken from its column's other numbers, or else from the sheet's.
func (s *sheet) readLocalNumbers(columns []study.Column) {
	var all spelling
	own := map[int]spelling{}
	for k, c := range columns {
		var numbers spelling
		if c.Declared != study.Categorical && !slices.ContainsFunc(c.Values, func(v string) bool {
			_, err := numbers.parse([]byte(strings.TrimLeft(v, "-\u2212")), 0)
			return err != nil && v != ""
		}) {
			own[k] = numbers
			all.add(numbers)
		}
	}
	if strings.Contains(s.Format, "xlsx") { // its numbers have no spelling, so they tell nothing of its text
		all = spelling{}
	}
	for k := range columns {
		if numbers, found := own[k]; found {
			s.rewriteNumbers(&columns[k], numbers, all)
		}
	}
}

func (s *sheet) rewriteNumbers(c *study.Column, own, all spelling) {
	pairs := []string{" ", "", "\u00a0", "", "\u202f", "", "'", "", "\u2212", "-"}
	for m, use := range own {
		decimal, thousands := own.meaning(m)
		if !decimal && !thousands && use.unclear != "" {
			decimal, thousands = all.meaning(m)
			// Beside 950, 1.200 is probably not 1.2. Without such a number, only the unit is at stake.
			isWhole := func(v string) bool { return isDigits(v) && v != "0" }
			switch {
			case m == point && (s.storesNumbers || c.Declared == study.Numeric):
				decimal, thousands = true, false
			case decimal != thousands:
			case m == point && s.separator != ';' && !slices.ContainsFunc(c.Values, isWhole):
				decimal, thousands = true, false
			case m == comma && (s.separator == ',' || s.separator == ';'):
				decimal, thousands = s.separator == ';', s.separator == ','
			}
		}
		if decimal == thousands && (decimal || use.unclear != "") {
			c.Unclear = fmt.Sprintf("%q may be a decimal sign or part thousands, in numbers such as %s; write thousands without it, or a fraction with four decimals",
				marks[m:m+1], cmp.Or(use.unclear, "1"+marks[m:m+1]+"200"))
			return
		}
		pairs = append(pairs, marks[m:m+1], "."[:btoi(!thousands)])
	}
	rewrite, told := strings.NewReplacer(pairs...), false
	for j, v := range c.Values {
		if c.Values[j] = rewrite.Replace(v); c.Values[j] != v && !told {
			s.decide("read numbers such as %s in column %q as %s", v, c.Name, c.Values[j])
			told = true
		}
	}
}

// uniteSpellings makes one level of values that differ only in case, spacing,
// typography or the spelling of a date. The commonest spelling stands for all.
// Where case may be the whole difference, as in codes and genotypes, they stay apart.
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
		case isGenotype(folded) || areCodes(folded, group, uses):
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
		s.tell("kept %s apart in column %q, since case can matter in short codes and genotypes", some(apart), c.Name)
	}
	if united != nil {
		s.caveat("column %q has values that differ only in case, spacing or spelling; read %s", c.Name, strings.Join(united, ", "))
	}
	for j, v := range c.Values {
		c.Values[j] = cmp.Or(replace[v], v)
	}
}

// areCodes reports whether a short value has replicates in more than one letter case, which slips of typing seldom do.
func areCodes(folded string, spellings []string, uses map[string]int) bool {
	const shortCode = 3
	replicated := slices.DeleteFunc(slices.Clone(spellings), func(v string) bool { return uses[v] < 2 })
	return len([]rune(folded)) <= shortCode &&
		slices.ContainsFunc(replicated, func(v string) bool { return v != replicated[0] && strings.EqualFold(v, replicated[0]) })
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
