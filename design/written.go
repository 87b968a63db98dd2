package design

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/nearmiss"
)

// written returns the contrasts for a user's text, such as "(A + B)/2 - C". In an
// interaction it is crossed with the usual effects of the other variables.
func (q *Question) written(text string, axes []axis) (contrasts []Contrast, refusal error) {
	for k, a := range axes {
		if a.levels == nil {
			continue
		}
		weights, err := parseContrast(text, a.levels)
		switch {
		case err != nil:
			refusal = cmp.Or(refusal, err)
		case contrasts != nil:
			return nil, fmt.Errorf("two factors of %s have these levels: rename those of one", q.Term.Name)
		default:
			if contrasts = q.along(axes, k, a.compare(strings.Join(strings.Fields(text), " "), weights)); contrasts == nil {
				return nil, fmt.Errorf("it needs a combination of %s that no sample has", q.Term.Name)
			}
		}
	}
	if contrasts != nil {
		return contrasts, nil
	}
	if refusal != nil && len(axes) > 1 {
		return nil, fmt.Errorf("%w. To compare single combinations, make %s the formula's term without its main effects", refusal, q.Term.Name)
	}
	return nil, cmp.Or(refusal, fmt.Errorf("it compares the levels of a factor, and %s is tested as a number: write factor() around a column for one group per value", q.Term.Name))
}

// combination is a weight for each level, or, if weights is nil, a plain number.
type combination struct {
	weights []float64
	number  float64
}

// contrastParser reads this grammar. Its columns are the levels.
//
//	sum     = ["+" | "-"] product {("+" | "-") product}
//	product = operand {("*" | "/") operand}
//	operand = "(" sum ")" | level | number
type contrastParser struct{ parser }

func parseContrast(text string, levels []string) ([]float64, error) {
	if len(text) > maxFormulaBytes {
		return nil, fmt.Errorf("it is longer than %d bytes", maxFormulaBytes)
	}
	p := contrastParser{parser{rest: text, columns: levels}}
	weights := p.sum().weights
	if rest := strings.TrimSpace(p.rest); rest != "" {
		p.fail(fmt.Errorf("expected +, -, * or / at %.20q; the levels are %s", rest, list(levels)))
	}
	// The tolerance is for rounding, as in thirds; 0.33 for a third would measure abundance, not change.
	switch size := floats.Norm(weights, 1); {
	case p.err != nil:
		return nil, p.err
	case !(size > 1e-6 && size < 1e6):
		return nil, fmt.Errorf("it compares nothing; the levels are %s", list(levels))
	case math.Abs(floats.Sum(weights)) > 1e-9*size:
		return nil, fmt.Errorf("its weights add up to %.3g, and those of a comparison add up to 0, as in (A + B)/2 - C", floats.Sum(weights))
	}
	return weights, nil
}

func (p *contrastParser) sum() combination {
	sign := 1.0
	if !p.accept("+") && p.accept("-") {
		sign = -1
	}
	total := p.product().times(sign)
	for {
		if sign = 1; p.accept("-") {
			sign = -1
		} else if !p.accept("+") {
			return total
		}
		next := p.product()
		if total.weights == nil || next.weights == nil {
			p.fail(fmt.Errorf("only levels can be added and subtracted; they are %s", list(p.columns)))
			return combination{}
		}
		floats.AddScaled(total.weights, sign, next.weights)
	}
}

func (p *contrastParser) product() combination {
	left := p.operand(false)
	for {
		divides := p.accept("/")
		if !divides && !p.accept("*") {
			return left
		}
		switch right := p.operand(divides || left.weights != nil); {
		case right.weights == nil && divides:
			left = left.times(1 / right.number)
		case right.weights == nil:
			left = left.times(right.number)
		case left.weights == nil && !divides:
			left = right.times(left.number)
		default:
			p.fail(errors.New("a level can be multiplied or divided only by a number; on the log scale, a ratio is written A - B"))
		}
	}
}

func (c combination) times(x float64) combination {
	floats.Scale(x, c.weights)
	return combination{c.weights, c.number * x}
}

// operand takes a level such as 2 for a number only where it scales something.
func (p *contrastParser) operand(scales bool) combination {
	level, rest := p.level()
	if level < 0 && p.accept("(") {
		return bracketed(&p.parser, p.sum)
	}
	ahead := p.parser
	x := ahead.number()
	isNumber := ahead.err == nil && (level < 0 || len(ahead.rest) == len(rest))
	if isNumber && (level < 0 || scales || strings.HasPrefix(strings.TrimSpace(rest), "*")) {
		p.rest = ahead.rest
		return combination{number: x}
	}
	if level < 0 {
		p.fail(fmt.Errorf("expected a level at %.20q; the levels are %s", strings.TrimSpace(p.rest), list(p.columns)))
		return combination{}
	}
	c := combination{weights: make([]float64, len(p.columns))}
	c.weights[level], p.rest = 1, rest
	return c
}

// level finds the level that the text begins with: one in back-quotes, the longest
// that fits, or a word in another letter case. It returns -1 if there is none.
func (p *contrastParser) level() (level int, rest string) {
	ahead := p.parser
	text := strings.TrimSpace(p.rest)
	name := ahead.name()
	level, rest = slices.Index(p.columns, nearmiss.Respell(name, p.columns)), ahead.rest
	for k, name := range p.columns {
		if after, starts := cutName(text, name); starts && (level < 0 || len(name) > len(p.columns[level])) {
			level, rest = k, after
		}
	}
	return level, rest
}
