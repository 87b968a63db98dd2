package design

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wastenot-bio/wastenot/internal/nearmiss"
	"github.com/wastenot-bio/wastenot/note"
)

// Limits on a formula, far above real use. Each * can double the number of terms.
const (
	maxFormulaBytes = 10_000
	maxNesting      = 32
	maxTerms        = 256
)

// product is a term: ascending indices into formula.atoms.
type product []int

func (p product) times(q product) product {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(p, q))))
}

// sum is a list of distinct terms.
type sum []product

func (s sum) has(p product) bool {
	return slices.ContainsFunc(s, func(q product) bool { return slices.Equal(p, q) })
}

// formula is the expansion of a formula's text, with the meaning that R gives it
// (Wilkinson and Rogers 1973; Chambers and Hastie 1992, chapter 2).
type formula struct {
	atoms       []atom
	terms       sum // in the order written
	noIntercept bool
}

// parser reads this grammar, and stops at the first error:
//
//	formula     = ["~"] sum
//	sum         = ["+" | "-"] crossing {("+" | "-") crossing}
//	crossing    = interaction {("*" | "/") interaction}
//	interaction = power {":" power}
//	power       = primary ["^" number]
//	primary     = "(" sum ")" | call | name | "0" | "1"
type parser struct {
	formula
	rest    string
	columns []string
	depth   int
	err     error
}

// parseFormula expands text. Knowing the columns lets a name such as body-site go without back-quotes.
func parseFormula(text string, columns []string) (*formula, error) {
	if len(text) > maxFormulaBytes {
		return nil, fmt.Errorf("the formula is longer than %d bytes", maxFormulaBytes)
	}
	p := parser{rest: text, columns: columns}
	p.accept("~")
	p.terms = p.sum()
	if p.rest = strings.TrimSpace(p.rest); p.rest != "" {
		p.unexpected("an operator such as +")
	}
	if len(p.terms) == 0 {
		p.fail(errors.New("it has no term to test"))
	}
	if p.err != nil {
		return nil, fmt.Errorf("formula %q: %w", text, p.err)
	}
	return &p.formula, nil
}

func (p *parser) fail(err error) {
	p.err, p.rest = cmp.Or(p.err, err), ""
}

func (p *parser) unexpected(wanted string) {
	switch {
	case p.rest == "":
		p.fail(fmt.Errorf("it ends where %s should follow", wanted))
	case p.rest[0] == '|':
		p.fail(note.Errorf("in place of a random effect such as (1|mouse), use %v", optSubject.Is("mouse")))
	case p.rest[0] == '~':
		p.fail(errors.New("write nothing before the ~, since the counts are the response"))
	default:
		p.fail(fmt.Errorf("expected %s at %.20q; put an odd column name in back-quotes, as in `BMI (kg/m2)`", wanted, p.rest))
	}
}

func (p *parser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeftFunc(p.rest, unicode.IsSpace), token)
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.unexpected(strconv.Quote(token))
	}
}

func (p *parser) add(s sum, terms ...product) sum {
	for _, term := range terms {
		if len(s) == maxTerms {
			p.fail(fmt.Errorf("it expands to more than %d terms", maxTerms))
			return nil
		}
		if !s.has(term) {
			s = append(s, term)
		}
	}
	return s
}

func (p *parser) interact(left, right sum) (s sum) {
	for _, a := range left {
		for _, b := range right {
			if s = p.add(s, a.times(b)); p.err != nil {
				return nil
			}
		}
	}
	return s
}

func (p *parser) sum() (s sum) {
	for first := true; ; first = false {
		switch {
		case p.accept("-"):
			p.noIntercept = p.noIntercept || strings.HasPrefix(strings.TrimSpace(p.rest), "1")
			s = slices.DeleteFunc(s, p.crossing().has)
		case p.accept("+") || first:
			s = p.add(s, p.crossing()...)
		default:
			return s
		}
	}
}

func (p *parser) crossing() sum {
	s := p.interaction()
	for {
		switch {
		case p.accept("*"):
			right := p.interaction()
			s = p.add(s, slices.Concat(right, p.interact(s, right))...)
		case p.accept("/"):
			outer := product(nil).times(slices.Concat(s...))
			s = p.add(s, p.interact(sum{outer}, p.interaction())...)
		default:
			return s
		}
	}
}

func (p *parser) interaction() sum {
	s := p.power()
	for p.accept(":") {
		s = p.interact(s, p.power())
	}
	return s
}

func (p *parser) power() sum {
	base := p.primary()
	if !p.accept("^") {
		return base
	}
	order, err := strconv.Atoi(p.word())
	if err != nil || order < 1 || len(base) < 2 {
		p.fail(errors.New("^ crosses several terms, as in (a + b + c)^2; for a square, write poly(x, 2)"))
		return nil
	}
	s := base
	for range min(order, len(base)) - 1 {
		s = p.add(s, p.interact(s, base)...)
	}
	return s
}

func (p *parser) primary() sum {
	if p.accept("(") {
		return bracketed(p, p.sum)
	}
	quoted := strings.HasPrefix(p.rest, "`")
	a := atom{column: p.name()}
	switch {
	case quoted:
	case a.column == "0" || a.column == "1":
		p.noIntercept = p.noIntercept || a.column == "0"
		return nil
	case p.accept("("):
		a = p.call(a.column)
	}
	a.column = nearmiss.Respell(a.column, p.columns)
	return sum{{p.index(a)}}
}

// bracketed reads what follows an opening bracket, and the closing one.
func bracketed[T any](p *parser, inside func() T) (value T) {
	if p.depth++; p.depth > maxNesting {
		p.fail(fmt.Errorf("its brackets nest deeper than %d", maxNesting))
		return value
	}
	value = inside()
	p.expect(")")
	p.depth--
	return value
}

// index registers a. One factor(x) or numeric(x) settles how every x is read.
func (p *parser) index(a atom) int {
	i := slices.IndexFunc(p.atoms, func(b atom) bool { return a.name() == b.name() })
	if i < 0 {
		p.atoms = append(p.atoms, a)
		return len(p.atoms) - 1
	}
	if earlier := p.atoms[i].reading; earlier != "" && a.reading != "" && earlier != a.reading {
		p.fail(fmt.Errorf("%s cannot be both %s() and %s()", a.column, earlier, a.reading))
	}
	p.atoms[i].reading = cmp.Or(p.atoms[i].reading, a.reading)
	return i
}

func (p *parser) name() string {
	if p.accept("`") {
		name, rest, closed := strings.Cut(p.rest, "`")
		if p.rest = rest; !closed {
			p.fail(errors.New("a back-quote is not closed"))
		}
		return name
	}
	text := p.rest
	name := p.word()
	if name == "" {
		p.unexpected("a column name")
		return ""
	}
	for _, column := range p.columns {
		if rest, starts := cutName(text, column); starts && len(column) > len(name) && !strings.ContainsAny(column, "+:*/") {
			name, p.rest = column, rest
		}
	}
	return name
}

// cutName cuts a name off the front of text, unless it is only the start of a longer word there.
func cutName(text, name string) (rest string, found bool) {
	rest, found = strings.CutPrefix(text, name)
	next, _ := utf8.DecodeRuneInString(rest)
	return rest, found && !isNameRune(next)
}

func (p *parser) word() string {
	text := strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	p.rest = strings.TrimLeftFunc(text, isNameRune)
	return text[:len(text)-len(p.rest)]
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '.'
}

// byOrder returns the terms with the main effects first, as in R.
func (f *formula) byOrder() sum {
	return slices.SortedStableFunc(slices.Values(f.terms), func(a, b product) int { return cmp.Compare(len(a), len(b)) })
}

func (f *formula) termName(term product) string {
	names := make([]string, len(term))
	for k, i := range term {
		names[k] = f.atoms[i].name()
	}
	return strings.Join(names, ":")
}

// find returns the term that text names, in any order of its variables; by default
// the last. A column's name will do for a function of it, if that fits one term.
func (f *formula) find(text string, columns []string) (product, error) {
	if text == "" {
		return f.terms[len(f.terms)-1], nil
	}
	p := parser{formula: formula{atoms: slices.Clone(f.atoms)}, rest: text, columns: columns}
	wanted := p.interaction()
	parsed := len(wanted) == 1 && p.err == nil && strings.TrimSpace(p.rest) == ""
	names := make([]string, len(f.terms))
	var alike sum
	for k, term := range f.terms {
		if names[k] = f.termName(term); names[k] == text || parsed && slices.Equal(term, wanted[0]) {
			return term, nil
		}
		if parsed && slices.Equal(f.each(term, func(a atom) string { return a.column }), p.each(wanted[0], atom.name)) {
			alike = append(alike, term)
		}
	}
	if len(alike) == 1 {
		return alike[0], nil
	}
	return nil, note.Errorf("%v is not one of the formula's terms, which are %s", optTerm.Is(text), list(names))
}

// each returns a text for each atom of a term, sorted.
func (f *formula) each(term product, text func(atom) string) (texts []string) {
	for _, i := range term {
		texts = append(texts, text(f.atoms[i]))
	}
	slices.Sort(texts)
	return texts
}
