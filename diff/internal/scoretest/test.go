package scoretest

import (
	"context"
	"errors"
	"math"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

// Caveat says why a finding has no values, or what to beware of.
type Caveat uint8

// The caveats.
const (
	None Caveat = iota
	TooRare
	NoReplicates
	NotConverged
	Outlier
)

// Finding is the result for one feature and comparison. NaN stands for no value.
type Finding struct {
	LogFoldChange float64 // natural logarithm
	HalfWidth     float64 // of the 95% interval
	P             float64
	MeanP         float64 // of a test of the means alone, which allows for unequal spread
	Dispersion    float64
	Present       int32 // observations with a non-zero count
	Caveat        Caveat
}

// Test returns, for each comparison, a finding for each row. The comparisons
// are the design's contrasts, after an overall test if the term has several columns.
// A row's findings depend on the plan and on that row alone. tested, if not nil,
// is called after each row.
func (plan *Plan) Test(ctx context.Context, rows []study.Row, d *design.Design, threads int, tested func()) ([][]Finding, error) {
	t, err := plan.newTester(d)
	if err != nil {
		return nil, err
	}
	findings := make([][]Finding, t.firstContrast+len(d.Contrasts))
	for k := range findings {
		findings[k] = make([]Finding, len(rows))
	}
	err = parallel.For(ctx, len(rows), threads, func() func(int) {
		w := t.newWorker()
		return func(i int) {
			for k, finding := range w.test(rows[i]) {
				findings[k][i] = finding
			}
			if tested != nil {
				tested()
			}
		}
	})
	return findings, err
}

// tester is a plan joined to its design. Workers share it.
type tester struct {
	*Plan
	*estimator
	frame             *frame
	sizes, scoreSizes []float64   // padded
	questions         []*question // nil where there are no replicates
	critical          []float64   // by contrast: the 97.5% point of its t distribution
	firstContrast     int         // 1 if an overall test comes before the contrasts
}

func (plan *Plan) newTester(d *design.Design) (*tester, error) {
	f := newFrame(d)
	hypotheses := f.hypotheses()
	if len(plan.Sizes) != f.size() || len(plan.ScoreSizes) != f.size() || len(plan.Calibrations) != len(hypotheses) || len(plan.Sandwich) != len(d.Contrasts) {
		return nil, errors.New("the plan was made for another design")
	}
	t := &tester{Plan: plan, estimator: newEstimator(f), frame: f, sizes: padded(plan.Sizes), scoreSizes: padded(plan.ScoreSizes)}
	for _, h := range hypotheses {
		t.questions = append(t.questions, newQuestion(f, h, plan.Correlation))
	}
	for k := range t.contrasts {
		t.critical = append(t.critical, -t.reference(k).Quantile(0.025))
	}
	if len(d.Tested.Columns) > 1 {
		t.firstContrast = 1
	}
	return t, nil
}

type worker struct {
	*tester
	y        *feature
	fit      *fit
	scorers  []*scorer
	scores   []moderated
	findings []Finding
	combined []float64 // the p-values of an overall test
}

func (t *tester) newWorker() *worker {
	w := &worker{
		tester: t, y: t.frame.newFeature(), fit: newFit(t.full, t.sizes),
		scorers: make([]*scorer, len(t.questions)), scores: make([]moderated, len(t.questions)),
		findings: make([]Finding, t.firstContrast+len(t.contrasts)),
	}
	for k, q := range t.questions {
		if q != nil {
			w.scorers[k], w.scores[k].scores = q.newScorer(t.scoreSizes), q.newScores()
		}
	}
	return w
}

// test returns a slice that the next call reuses.
func (w *worker) test(row study.Row) []Finding {
	y, nan := w.y, math.NaN()
	y.present = w.frame.gather(row, y.counts)
	blank := Finding{LogFoldChange: nan, HalfWidth: nan, P: nan, MeanP: nan, Dispersion: nan, Present: int32(y.present), Caveat: TooRare}
	if y.present >= w.MinPresent {
		y.summarise(w.sizes)
		w.fit.run(y, w.Dispersion.at(y.abundance()))
		w.fit.weigh(w.fit.mean)
		blank.Dispersion, blank.Caveat = w.fit.phi, w.caveat()
	}
	for k := range w.findings {
		w.findings[k] = blank
	}
	if blank.Caveat == TooRare {
		return w.findings
	}

	w.combined = w.combined[:0]
	leastMeanP := 1.0
	for k := range w.questions {
		if w.questions[k] == nil {
			if k < len(w.contrasts) {
				w.findings[w.firstContrast+k].Caveat = NoReplicates
			}
			continue
		}
		t, p := w.ask(k)
		w.combined = append(w.combined, p)
		if k < len(w.contrasts) {
			finding := &w.findings[w.firstContrast+k]
			w.estimate(k, t, p, finding)
			leastMeanP = min(leastMeanP, finding.MeanP)
		}
	}
	if w.firstContrast > 0 {
		w.findings[0].P, w.findings[0].MeanP = fdr.Simes(w.combined), min(1, leastMeanP*float64(len(w.contrasts)))
	}
	return w.findings
}

// ask returns the feature's statistic and p-value for question k.
func (w *worker) ask(k int) (t, p float64) {
	c, s := &w.Calibrations[k], &w.scores[k]
	w.scorers[k].run(w.y, &s.scores)
	c.setPrior(s)
	var projections [scoreCount]float64
	for score, values := range s.values[:c.used()] {
		projections[score] = w.questions[k].project(values)
	}
	t = c.statistic(s, &projections, &s.unseen, &c.Baseline) / math.Sqrt(s.imbalance)
	return t, c.Tails[s.class].p(t, c.totalDF())
}

// outlierRatio is how many times the largest abundance must exceed the next for
// it to be called an outlier. It then holds most of the feature's mean.
const outlierRatio = 20

func (w *worker) caveat() Caveat {
	if !w.fit.converged {
		return NotConverged
	}
	var largest, next, count float64
	for o, y := range w.y.counts {
		if y == 0 {
			continue
		}
		if abundance := y / w.sizes[o]; abundance > largest {
			largest, next, count = abundance, largest, y
		} else if abundance > next {
			next = abundance
		}
	}
	// A read or two in a very shallow sample is no outlier.
	if largest > outlierRatio*next && count > outlierRatio {
		return Outlier
	}
	return None
}
