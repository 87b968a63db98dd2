package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

// Simulation B: 30 features of one class are multiplied tenfold. Which tests find them?

const (
	changedFeatures     = 30
	fold                = 10
	abundanceReplicates = 54 // six for each environment, twice as many as in the paper
)

type studySize struct {
	depth    float64
	perClass int
}

var studySizes = []studySize{{2000, 3}, {2000, 10}, {50000, 10}}

// differenceTest returns a q-value for each row of the table.
type differenceTest func(ctx context.Context, table matrix, seed uint64) ([]float64, error)

var abundanceMethods = []struct {
	name string
	test differenceTest
	// Read from the figures of the paper's Protocol S1, to about 0.02: its "AUC" at
	// each of studySizes, then its "false positive rate" at the last two.
	published []float64
}{
	{"DESeq", withOneAdded(wastenot("deseq")), []float64{.67, .83, .86, .04, .00}},
	{"DESeq, rarefied", onRarefied(withOneAdded(wastenot("deseq"))), []float64{.57, .57, .69, .12, .23}},
	{"DESeq2", withOneAdded(wastenot("deseq2")), []float64{.78, .87, .92, .12, .01}},
	{"DESeq2, rarefied", onRarefied(withOneAdded(wastenot("deseq2"))), []float64{.60, .61, .73, .17, .28}},
	{"t on counts", permutationT, []float64{.50, .74, .72, .01, .00}},
	{"t, rarefied", onRarefied(permutationT), []float64{.50, .56, .67, .15, .25}},
	{"t on proportions", onProportions(permutationT), []float64{.50, .57, .77, .53, .57}},
	{"wastenot's default", wastenot(diff.DefaultMethod), nil},
}

func wastenot(method string) differenceTest {
	return func(ctx context.Context, table matrix, seed uint64) ([]float64, error) {
		asked, err := classDesign(table.samples(), len(table[0])/2)
		if err != nil {
			return nil, err
		}
		result, err := diff.Run(ctx, study.New(table.counts()), asked, diff.Options{Method: method, Seed: seed, Threads: 1})
		if err != nil {
			return nil, err
		}
		var q []float64
		for _, estimate := range result.Comparisons[0].Estimates {
			q = append(q, estimate.Q)
		}
		return q, nil
	}
}

func withOneAdded(test differenceTest) differenceTest {
	return func(ctx context.Context, table matrix, seed uint64) ([]float64, error) {
		return test(ctx, table.plusOne(), seed)
	}
}

func onProportions(test differenceTest) differenceTest {
	return func(ctx context.Context, table matrix, seed uint64) ([]float64, error) {
		return test(ctx, table.proportions(), seed)
	}
}

// onRarefied does not test the features that rarefying empties.
func onRarefied(test differenceTest) differenceTest {
	return func(ctx context.Context, table matrix, seed uint64) ([]float64, error) {
		rarefied, err := table.rarefied(seed)
		if err != nil {
			return nil, err
		}
		empty := func(row []float64) bool { return floats.Sum(row) == 0 }
		q, err := test(ctx, slices.DeleteFunc(slices.Clone(rarefied), empty), seed)
		if err != nil {
			return nil, err
		}
		for i, row := range rarefied {
			if empty(row) {
				q = slices.Insert(q, i, 1)
			}
		}
		return q, nil
	}
}

// The outcomes of one method on one table.
const (
	power = iota
	falseDiscoveryRate
	paperAUC           // the mean of sensitivity and specificity at q < 0.05
	paperFalsePositive // false hits / (false hits + 30)
	outcomes
)

func judgeCalls(q []float64, changed []int) []float64 {
	var found, wrong float64
	for i := range q {
		if q[i] < level && slices.Contains(changed, i) {
			found++
		} else if q[i] < level {
			wrong++
		}
	}
	planted := float64(len(changed))
	return []float64{
		power:              found / planted,
		falseDiscoveryRate: wrong / max(found+wrong, 1),
		paperAUC:           (found/planted + 1 - wrong/(float64(len(q))-planted)) / 2,
		paperFalsePositive: wrong / (wrong + planted),
	}
}

// judgeTests returns each method's mean outcomes over tables of one kind.
func (l *lab) judgeTests(ctx context.Context, s setting, size studySize, templates [][]float64) ([][]float64, error) {
	means, err := l.average(abundanceReplicates, func(replicate int, rng *rand.Rand) (all []float64, err error) {
		template := templates[replicate%len(templates)]
		table, err := l.draw(rng, s, [][]float64{template, template}, size.perClass, size.depth)
		if err != nil {
			return nil, err
		}
		table = slices.DeleteFunc(table, func(row []float64) bool {
			return 20*timesSeenTwice(row) <= len(row) || floats.Sum(row) <= float64(size.perClass)
		})
		changed := rng.Perm(len(table))[:min(changedFeatures, len(table)/2)]
		for _, i := range changed {
			floats.Scale(fold, table[i][:size.perClass])
		}
		seed := rng.Uint64()
		for _, method := range abundanceMethods {
			q, err := method.test(ctx, table, seed)
			if err != nil { // DESeq2 refuses a table with no overdispersion at all, here as in R
				l.remark("%s refused a table of %d v %[2]d, %.0f reads, which counts as finding nothing (%v).", method.name, size.perClass, size.depth, err)
				q = slices.Repeat([]float64{1}, len(table))
			}
			all = append(all, judgeCalls(q, changed)...)
		}
		return all, nil
	})
	return slices.Collect(slices.Chunk(means, outcomes)), err
}

func (l *lab) differentialAbundance(ctx context.Context) error {
	var templates [][]float64
	for _, environment := range l.source.environments() {
		templates = append(templates, l.source.templates(environment)[0])
	}
	for _, s := range settings {
		header := []string{"Method"}
		var bySize [][][]float64
		for _, size := range studySizes {
			means, err := l.judgeTests(ctx, s, size, templates)
			if err != nil {
				return err
			}
			header, bySize = append(header, fmt.Sprintf("%d v %[1]d, %.0f reads", size.perClass, size.depth)), append(bySize, means)
		}
		if s == settings[0] {
			l.paperMeasures(header[1:], bySize)
		}
		l.table("Simulation B, "+s.name+": false discovery rate / power", header...)
		for k, method := range abundanceMethods {
			cells := []string{method.name}
			for _, means := range bySize {
				cells = append(cells, share(means[k][falseDiscoveryRate])+" / "+share(means[k][power]))
			}
			l.row(cells...)
		}
		l.printRemarks()
	}
	return nil
}

func (l *lab) paperMeasures(sizes []string, bySize [][][]float64) {
	l.table(`Simulation B, as published: the paper's "AUC" and "false positive rate" (FP)`,
		"Method", "AUC, "+sizes[0], "AUC, "+sizes[1], "AUC, "+sizes[2], "FP, "+sizes[1], "FP, "+sizes[2])
	for k, method := range abundanceMethods {
		cells := []string{method.name}
		for c, ours := range []float64{
			bySize[0][k][paperAUC], bySize[1][k][paperAUC], bySize[2][k][paperAUC], bySize[1][k][paperFalsePositive], bySize[2][k][paperFalsePositive],
		} {
			if method.published == nil {
				cells = append(cells, share(ours))
			} else {
				cells = append(cells, beside(ours, method.published[c]))
			}
		}
		l.row(cells...)
	}
}
