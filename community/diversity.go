package community

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
)

// Index is one number per sample, and its test on the design.
type Index struct {
	Name   string    // of its column, such as "faith_pd"
	Title  string    // in a heading, such as "Faith's phylogenetic diversity"
	Values []float64 // per sample
	Test   *Test     // nil without a design
	Pairs  []Test    // as in Permanova
}

// Indices returns the indices of diversity that were measured.
func (r *Result) Indices() []*Index {
	return slices.DeleteFunc([]*Index{&r.Richness, &r.Shannon, &r.Simpson, &r.Evenness, &r.Faith}, func(index *Index) bool { return index.Values == nil })
}

func (j *job) measureDiversity(ctx context.Context) (err error) {
	if j.opts.NoDiversity {
		return nil
	}
	j.Richness = Index{Name: "richness", Title: "Richness"}
	if j.Richness.Values, err = j.expectedSums(ctx, func(count float64) float64 { return min(count, 1) }); err != nil { // Hurlbert (1971)
		return err
	}
	j.Shannon = Index{Name: "shannon", Title: "Shannon diversity"}
	j.Shannon.Values, err = j.expectedSums(ctx, func(count float64) float64 { return count / j.Depth * math.Log(j.Depth/max(count, 1)) })
	if err != nil {
		return err
	}
	j.Simpson = Index{Name: "simpson", Title: "Simpson diversity", Values: j.simpson()}
	j.Evenness = Index{Name: "evenness", Title: "Pielou's evenness", Values: make([]float64, len(j.Samples))}
	for sample, richness := range j.Richness.Values {
		if richness > 1+negligible { // 0 is about where the ratio tends as a second feature vanishes
			j.Evenness.Values[sample] = j.Shannon.Values[sample] / math.Log(richness)
		}
	}
	if j.phylogeny != nil {
		j.Faith = Index{Name: "faith_pd", Title: "Faith's phylogenetic diversity"}
		j.Faith.Values, err = j.phylogeny.faith(ctx, j.opts.Threads)
	}
	return err
}

// simpson is the mean of 1 - Σp² after rarefying. Rarefying does not change the
// chance that two distinct reads are of different features, which that follows from.
func (j *job) simpson() []float64 {
	values := make([]float64, len(j.Samples))
	for _, row := range j.counts.Rows() {
		for k, sample := range row.Samples {
			values[sample] += row.Values[k] * (j.depths[sample] - row.Values[k])
		}
	}
	for sample, reads := range j.depths {
		values[sample] *= (1 - 1/j.Depth) / (reads * (reads - 1))
	}
	return values
}

func (j *job) testDiversity(ctx context.Context) error {
	for _, index := range j.Indices() {
		err := index.runTests(j.Question, j.parts, func(c comparison) (Test, error) {
			test, err := c.test(ctx, numbers(index.Values), j.opts)
			if err == nil {
				err = c.estimate(ctx, index.Values, &test)
			}
			return test, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// runTests sets Test and Pairs by the given way to test one comparison.
func (index *Index) runTests(q *design.Question, parts []comparison, test func(comparison) (Test, error)) error {
	overall, err := test(whole(q, q.Term))
	if err != nil {
		return err
	}
	index.Test = &overall
	index.Pairs, err = testParts(parts, test)
	return err
}
