package diff

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

const optCohort note.Option = "cohort"

var errCohortsInSteps = note.Errorf("%v cannot run in steps: use diff", optCohort)

// Cohort is what one cohort shows of a comparison, on its own samples.
type Cohort struct {
	Name      string
	Samples   int
	Baseline  BaselineKind
	Estimates []Estimate // against no change, one per feature; nil if the cohort lacks a group that is compared

	weights []float64 // per feature, in the pooled estimate
	skews   []float64 // per feature, of its statistic under shuffled labels
	lean    float64   // the mean of those statistics
}

// The statuses that only a test of several cohorts gives.
const (
	StatusNotSeen      Status = "not_seen"      // in any sample of this cohort, so it may never have been measured there
	StatusOneCohort    Status = "one_cohort"    // no other could test the feature
	StatusPartlyAbsent Status = "partly_absent" // some cohorts have StatusAbsentInGroup, so the pooled size is partly set by depth
)

// pooling tests each cohort alone by one method, and pools what they find. docs/cohorts.md gives the formulas.
type pooling struct{ method Method }

func (m Method) testerFor(q *design.Question) tester {
	if q.Cohorts() != nil {
		return pooling{m}
	}
	return m.tester
}

func (p pooling) accepts(q *design.Question) error {
	for level, name := range q.Cohorts().Levels {
		part, err := q.InCohort(level)
		if err == nil {
			err = p.method.tester.accepts(part)
		}
		if err != nil {
			return fmt.Errorf("in cohort %s: %w", name, err)
		}
	}
	return nil
}

func (p pooling) test(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*Result, error) {
	cohorts, depths, features := q.Cohorts(), counts.Depths(), len(counts.Features())
	result := &Result{SizeFactors: make([]float64, len(depths))}
	var least []float64 // by comparison, the log2 fold change to exceed
	if len(q.Term.Columns) > 1 {
		result.Comparisons, least = []Comparison{{Label: overallLabel(q), Overall: true}}, []float64{0}
	}
	for _, contrast := range q.Contrasts {
		c, bar := Comparison{Label: contrast.Label}, math.Log2(max(opts.MinFold, 1))
		for _, step := range contrast.Steps {
			c.Sloped, bar = c.Sloped || step.Numeric || step.Span != 1, bar/step.Span
		}
		result.Comparisons, least = append(result.Comparisons, c), append(least, bar)
	}
	var notes [][]note.Note
	inShares := slices.Clone(result.Comparisons)
	for level, name := range cohorts.Levels {
		part := study.New(counts.KeepSamples(func(j int) bool { return cohorts.Index[j] == level }))
		own, shares, err := testCohort(ctx, part, q, level, opts)
		if err != nil {
			return nil, fmt.Errorf("in cohort %s: %w", name, err)
		}
		for k := range result.Comparisons {
			result.Comparisons[k].addCohort(name, own)
			inShares[k].addCohort(name, shares)
		}
		notes = append(notes, own.Notes)
		result.takeSizes(own, index.Where(index.Among(q.Samples, own.Question.Samples)), depths)
	}
	result.SizeFactors, result.Notes = centred(result.SizeFactors), cohortNotes(cohorts.Levels, notes)
	for k := range result.Comparisons {
		c := &result.Comparisons[k]
		if c.pool(features, least[k]); c.lacksErrors() {
			return nil, note.Errorf("method %s gives no standard errors, so %v cannot pool its estimates: use the default method", p.method.Name, optCohort)
		}
		if c.Baseline != "" && !opts.PValuesOnly {
			inShares[k].pool(features, least[k])
			for i, share := range inShares[k].Estimates {
				c.Estimates[i].BaselineShift, c.Estimates[i].QProportion = c.Estimates[i].Log2FoldChange-share.Log2FoldChange, share.Q
			}
		}
		result.Notes = append(result.Notes, c.absentCohorts()...)
	}
	if result.Comparisons[0].Baseline != "" && !opts.PValuesOnly {
		result.split(counts.AtResolution().All(), q)
	}
	if opts.MinFold > 1 {
		result.Notes = append(result.Notes, note.Caveatf("The pooled p-values test that a change exceeds %g-fold, up or down; for a number, over its whole range. "+
			"Each cohort's own, and an overall test, ask for any change.", opts.MinFold))
	}
	return result, nil
}

// testCohort returns one cohort's result, and that against plain shares where the two differ and both are wanted.
func testCohort(ctx context.Context, s *study.Study, q *design.Question, level int, all Options) (own, shares *Result, err error) {
	part, err := q.InCohort(level)
	if err != nil {
		return nil, nil, err
	}
	opts := Options{Method: all.Method, Baseline: all.Baseline, PValuesOnly: all.PValuesOnly, Threads: all.Threads, Seed: all.Seed, Depth: all.Depth}
	if all.Progress != nil {
		opts.Progress = func(done, total int) { all.Progress(level*total+done, len(q.Cohorts().Levels)*total) }
	}
	own, err = Run(ctx, s, part, opts)
	if err != nil || opts.PValuesOnly || !slices.ContainsFunc(own.Comparisons, func(c Comparison) bool { return c.Baseline != "" && c.Baseline != ProportionBaseline }) {
		return own, own, err
	}
	opts.Baseline, opts.PValuesOnly, opts.Progress = Baseline{Kind: ProportionBaseline}, true, nil
	shares, err = Run(ctx, s, part, opts)
	return own, shares, err
}

// addCohort adds what a cohort found for the comparison of the same label. Where it has only two
// of the levels, their contrast is its overall test.
func (c *Comparison) addCohort(name string, r *Result) {
	cohort := Cohort{Name: name, Samples: len(r.Question.Samples)}
	if k := slices.IndexFunc(r.Comparisons, func(own Comparison) bool { return c.Overall || own.Label == c.Label }); k >= 0 {
		rows := r.Study.Counts().Rows()
		cohort.Baseline, cohort.Estimates = r.Comparisons[k].Baseline, slices.Clone(r.Comparisons[k].Estimates)
		for i, row := range rows {
			if len(row.Samples) == 0 {
				cohort.Estimates[i] = untested(StatusNotSeen)
			} else if e := &cohort.Estimates[i]; c.Overall {
				e.Log2FoldChange, e.StandardError, e.CILow, e.CIHigh = math.NaN(), math.NaN(), math.NaN(), math.NaN()
			}
		}
		if method, _ := Describe(r.Method); !c.Overall {
			cohort.weigh(rows)
			cohort.skews = nullSkews(r.Study.Counts(), r.Question, r.Comparisons[k].Contrast, method.Effect == OddsRatio)
			cohort.lean = r.Comparisons[k].Trust * baselineLean(r.Study.Counts(), cohort.skews)
		}
		if c.Baseline == "" {
			c.Baseline = cohort.Baseline
		} else if c.Baseline != cohort.Baseline {
			c.Baseline = BlendedBaseline
		}
	}
	c.Cohorts = append(c.Cohorts, cohort)
}

// takeSizes copies a cohort's size factors, on the scale of its depths, to its places among all samples.
func (r *Result) takeSizes(own *Result, places []int, depths []float64) {
	scale := stat.GeometricMean(index.Pick(depths, places), nil)
	for j, place := range places {
		r.SizeFactors[place] = scale * own.SizeFactors[j]
	}
}

// cohortNotes gives a note once if every cohort has it, and otherwise says whose it is.
func cohortNotes(names []string, own [][]note.Note) (notes []note.Note) {
	for k, name := range names {
		for _, n := range own[k] {
			lacks := func(others []note.Note) bool {
				return !slices.ContainsFunc(others, func(other note.Note) bool { return other.String() == n.String() })
			}
			if slices.ContainsFunc(own, lacks) {
				n.Message = note.Messagef("In cohort %s: %v", name, n.Message)
				if n.Done != "" {
					n.Done = "In cohort " + name + ": " + n.Done
				}
			}
			notes = append(notes, n)
		}
	}
	return note.Distinct(notes)
}

// lacksErrors reports whether the cohorts have fold changes, and yet none could be pooled.
func (c *Comparison) lacksErrors() bool {
	sized := func(e Estimate) bool { return !math.IsNaN(e.Log2FoldChange) && !math.IsNaN(e.P) }
	return c.Tally(0).Tested == 0 && slices.ContainsFunc(c.Cohorts, func(own Cohort) bool { return slices.ContainsFunc(own.Estimates, sized) })
}

func (c *Comparison) absentCohorts() []note.Note {
	var names []string
	for _, cohort := range c.Cohorts {
		if cohort.Estimates == nil {
			names = append(names, cohort.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []note.Note{note.Caveatf("%s leaves out %s for lack of a group: %s.", c.Label, phrase.Count(len(names), "cohort"), phrase.List(names, len(names)))}
}
