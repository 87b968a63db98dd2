package community

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Test is the evidence that one term matters, given all others. NaN stands for no value.
//
// Let H project onto the tested columns once the others are removed from them. Let G hold
// the inner products that the distances imply, and R those of the full model's residuals. Then
//
//	Statistic = trace(HG) / Σ_u [ Σ_{i,j in u} H_ij R_ij / (1 - leverage_u) ]
//
// where u runs over subjects, or over samples if there are none. The denominator estimates
// the numerator's null value from each unit's own spread. Subjects are weighted as by a
// random intercept, whose variance is estimated blind to the design.
type Test struct {
	Term       string
	Comparison string // such as "b vs a" for two levels or a contrast of the term; otherwise empty
	DF         int
	// Statistic is a pseudo-F ratio that allows for unequal spread and for subjects.
	// It is near 1 where the term has no effect.
	Statistic float64
	P         float64
	Q         float64 // P adjusted over all Comparisons of the term (Benjamini-Hochberg); only for one of those
	// Arrangements is the number that P was counted over, the observed one included.
	// SmallestP is the least that P could have been.
	Arrangements int
	SmallestP    float64
	// These are as in R vegan's adonis2(by = "margin"), and take no account of subjects.
	SumOfSquares, R2, ClassicalF float64
	// Estimate is the size of a difference or slope in an index of diversity, with its 95% interval.
	// It needs one degree of freedom. EstimateOf says what it is, as in "b vs a".
	Estimate, Low, High float64
	EstimateOf          string
}

func untested(term string, df int) Test {
	nan := math.NaN()
	return Test{Term: term, DF: df, Statistic: nan, P: nan, Q: nan, SmallestP: nan, R2: nan, ClassicalF: nan, Estimate: nan, Low: nan, High: nan}
}

// Permanova is the partition of the distances by a design (Anderson 2001).
type Permanova struct {
	// Terms has each term that is not fixed by another factor, in the order of the design. One that is part of
	// an interaction is tested in the model without that interaction, and a joint test comes last.
	Terms  []Test
	Tested Test
	Pairs  []Test // if the tested term has several columns: every two levels of a factor, or else its contrasts

	ResidualDF                              int
	ResidualSumOfSquares, TotalSumOfSquares float64
}

// TestDistances answers a question on any distances, whose samples must
// be those of q. Of the options it uses Permutations, Seed and Threads.
func TestDistances(ctx context.Context, distances *Distances, q *design.Question, opts Options) (Test, error) {
	if err := cmp.Or(distances.validate(), opts.Validate()); err != nil {
		return Test{}, err
	}
	if q == nil || !slices.Equal(distances.Samples, q.Samples) {
		return Test{}, errors.New("the question was asked of other samples than the distances have")
	}
	q = q.Repeated()
	return whole(q, q.Term).test(ctx, newCommunities(distances, opts.Threads), opts)
}

// maxCovariateDF is the most columns that a covariate may have and still get a
// p-value, whose cost grows with their square. Wider ones are plates or patients.
const maxCovariateDF = 20

func permanova(ctx context.Context, c *communities, q *design.Question, parts []comparison, opts Options) (*Permanova, error) {
	result := &Permanova{ResidualDF: len(q.Samples) - len(q.Columns), TotalSumOfSquares: sumOfSquares(c, index.All(len(q.Samples)))}
	for _, all := range termsOf(q) {
		tested := all.question == q && all.term.Name == q.Term.Name
		test, residual, err := all.partition(ctx, c)
		if err == nil && (tested || test.DF <= maxCovariateDF) {
			err = all.permute(ctx, c, opts, &test)
		}
		if err != nil {
			return nil, err
		}
		result.Terms = append(result.Terms, test)
		if tested {
			result.Tested, result.ResidualSumOfSquares = test, residual
		}
	}
	var err error
	result.Pairs, err = testParts(parts, func(part comparison) (Test, error) { return part.test(ctx, c, opts) })
	return result, err
}

// termsOf returns the comparison for each row of Permanova.Terms.
func termsOf(q *design.Question) (rows []comparison) {
	for _, term := range q.Terms {
		switch {
		case term.Name == q.Term.Name && q.Joint == nil:
			rows = append(rows, whole(q, term))
		case absorbedBy(q, term) != "":
		case !inInteraction(q, term):
			rows = append(rows, whole(q, term))
		default:
			if alone, err := q.Alone(term); err == nil { // or else the samples cannot tell it from the other terms
				rows = append(rows, whole(alone, alone.Term))
			}
		}
	}
	if q.Joint != nil {
		rows = append(rows, whole(q, q.Term))
	}
	return rows
}

func inInteraction(q *design.Question, term design.Term) bool {
	return slices.ContainsFunc(q.Terms, func(other design.Term) bool {
		return other.Name != term.Name && !slices.ContainsFunc(term.Variables, func(v design.Variable) bool { return !involves(other, v) })
	})
}

// absorbedBy names a factor within whose levels the term never varies, as a diet does not
// within cages. What such a term adds to the model depends only on how the factor is coded.
func absorbedBy(q *design.Question, term design.Term) string {
	for _, other := range q.Terms {
		f := other.Variables[0].Factor
		if other.Name == term.Name || len(other.Variables) > 1 || f == nil {
			continue
		}
		someSample := make([]int, len(f.Levels))
		for j, level := range f.Index {
			someSample[level] = j
		}
		if !slices.ContainsFunc(index.All(len(f.Index)), func(j int) bool {
			return slices.ContainsFunc(term.Columns, func(k int) bool { return q.Matrix.At(j, k) != q.Matrix.At(someSample[f.Index[j]], k) })
		}) {
			return other.Name
		}
	}
	return ""
}

func involves(term design.Term, v design.Variable) bool {
	return slices.ContainsFunc(term.Variables, func(w design.Variable) bool { return w.Name == v.Name })
}

func testParts(parts []comparison, test func(comparison) (Test, error)) ([]Test, error) {
	var tests []Test
	var p []float64
	for _, part := range parts {
		t, err := test(part)
		if err != nil {
			return nil, err
		}
		tests, p = append(tests, t), append(p, t.P)
	}
	for k, q := range fdr.BenjaminiHochberg(p) {
		tests[k].Q = q
	}
	return tests, nil
}

func (c comparison) test(ctx context.Context, p points, opts Options) (Test, error) {
	test, _, err := c.partition(ctx, p)
	if err == nil {
		err = c.permute(ctx, p, opts, &test)
	}
	return test, err
}

// partition fills in the classical part of a test (McArdle and Anderson 2001), and
// returns the residual sum of squares too.
func (c comparison) partition(ctx context.Context, p points) (test Test, residual float64, err error) {
	test = untested(c.name(), c.df())
	test.Comparison = c.label
	n := len(c.samples)
	covariates, columns := c.model(weighting{})
	products, err := p.residuals(ctx, c.samples, weighting{}, covariates)
	if err != nil {
		return test, 0, err
	}
	model := slices.Clip(covariates)
	for _, column := range columns {
		model.Extend(column)
	}
	tested := model[len(covariates):]
	images := newVectors(len(tested), n)
	products.multiply(images, tested)
	for k := range tested {
		test.SumOfSquares += vec.Dot(tested[k], images[k])
	}
	total := trace(products, n)
	residual = total - test.SumOfSquares
	if math.Abs(residual) <= negligible*math.Abs(total) {
		residual = 0
	}
	if total != 0 {
		test.R2 = test.SumOfSquares / sumOfSquares(p, c.samples)
		test.ClassicalF = test.SumOfSquares / float64(test.DF) / (residual / float64(n-len(c.question.Columns)))
	}
	return test, residual, nil
}
