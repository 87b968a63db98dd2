package diff

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/study"
)

// Replication says how far the cohorts bear out one feature's pooled estimate. NaN stands for no value.
type Replication struct {
	Tested   int // cohorts that could test the feature
	Agreeing int // those of them whose change has the pooled one's direction
	// I2 is the share of the variation among the cohorts' changes that chance does not
	// explain (Higgins and Thompson 2002), and PHeterogeneity the p-value of Cochran's Q.
	I2, PHeterogeneity float64
	// P is the largest pooled p-value that leaving out one cohort gives, and 1 if that turns the change
	// round. It tests that at least two cohorts have the change (Benjamini and Heller 2008).
	P, Q      float64
	Strongest int // into Comparison.Cohorts: the one without which the least evidence is left
}

// intervalLevel is the p-value at which an interval ends.
const intervalLevel = 0.05

// weigh sets each feature's weight: the precision that is usual in this cohort for so prevalent a feature.
// Stouffer's test needs weights that the labels have no part in, and a feature's own standard error follows them.
func (c *Cohort) weigh(rows []study.Row) {
	var usual []float64
	for i, e := range c.Estimates {
		if e.StandardError > 0 {
			usual = append(usual, 1/(e.StandardError*e.StandardError*float64(len(rows[i].Samples))))
		}
	}
	if usual == nil {
		return
	}
	slices.Sort(usual)
	c.weights = make([]float64, len(rows))
	for i, row := range rows {
		c.weights[i] = usual[len(usual)/2] * float64(len(row.Samples))
	}
}

// witness is one cohort's evidence on one feature.
type witness struct {
	*Estimate
	cohort int
	weight float64
	score  float64 // the normal score of P, with the sign of the change
}

// pool sets Estimates and Replication from Cohorts. The p-values test that a change exceeds least, in log2.
func (c *Comparison) pool(features int, least float64) {
	c.Estimates, c.Replication = make([]Estimate, features), make([]Replication, features)
	pooled, replicated := make([]float64, features), make([]float64, features)
	var all []witness
	for i := range features {
		var status Status
		all, status = c.witnesses(all[:0], i)
		e := untested(status)
		if len(all) > 0 {
			e, _ = c.combine(all, least)
			e.Status = status
		}
		c.Estimates[i], c.Replication[i] = e, c.replicate(all, e, least)
		pooled[i], replicated[i] = e.P, c.Replication[i].P
	}
	pooled, replicated = fdr.BenjaminiHochberg(pooled), fdr.BenjaminiHochberg(replicated)
	for i := range features {
		c.Estimates[i].Q, c.Replication[i].Q = pooled[i], max(replicated[i], pooled[i])
	}
}

// replicate holds a pooled estimate against the cohorts that it came from. It leaves Q to be set.
func (c *Comparison) replicate(all []witness, pooled Estimate, least float64) Replication {
	r := Replication{Tested: len(all), I2: math.NaN(), PHeterogeneity: math.NaN(), P: math.NaN()}
	for _, w := range all {
		if r.Strongest = w.cohort; w.Log2FoldChange*pooled.Log2FoldChange > 0 {
			r.Agreeing++
		}
	}
	if len(all) < 2 {
		return r
	}
	r.P = pooled.P
	weakest, rest := math.Inf(1), make([]witness, 0, len(all))
	for k, w := range all {
		without, evidence := c.combine(append(append(rest, all[:k]...), all[k+1:]...), least)
		if pooled.Log2FoldChange < 0 {
			evidence = -evidence
		}
		if r.P = max(r.P, without.P); evidence < 0 {
			r.P = 1
		}
		if evidence < weakest {
			weakest, r.Strongest = evidence, w.cohort
		}
	}
	if !c.Overall {
		r.I2, r.PHeterogeneity = heterogeneity(all)
	}
	return r
}

// witnesses appends the cohorts that tested a feature, and returns the status of what they give together.
func (c *Comparison) witnesses(all []witness, feature int) ([]witness, Status) {
	absent, excuse := 0, StatusTooRare
	for k, cohort := range c.Cohorts {
		if cohort.Estimates == nil {
			continue
		}
		switch e := &cohort.Estimates[feature]; {
		case math.IsNaN(e.P):
			if e.Status != StatusNotSeen && e.Status != StatusTooRare {
				excuse = e.Status
			}
		case c.Overall:
			all = append(all, witness{Estimate: e, cohort: k})
		case e.StandardError > 0 && !math.IsInf(e.StandardError+e.Log2FoldChange, 0):
			score := unskewed(math.Copysign(dist.NormalQuantile(max(e.P, smallestP)/2), e.Log2FoldChange)-cohort.lean, cohort.skews[feature])
			if all = append(all, witness{e, k, cohort.weights[feature], score}); e.Status == StatusAbsentInGroup {
				absent++
			}
		}
	}
	switch {
	case len(all) == 0:
		return all, excuse
	case absent == len(all):
		return all, StatusAbsentInGroup
	case absent > 0:
		return all, StatusPartlyAbsent
	case len(all) == 1:
		return all, StatusOneCohort
	}
	return all, StatusOK
}

// combine pools some cohorts, and returns their statistic too. The p-value is Stouffer's, so it rests on each
// cohort's calibrated test and not on a standard error. The fold change is the mean with the same weights.
func (c *Comparison) combine(all []witness, least float64) (e Estimate, statistic float64) {
	e = untested(StatusOK)
	if c.Overall { // with no direction to agree on, Fisher's method applies
		for _, w := range all {
			statistic -= 2 * math.Log(max(w.P, smallestP))
		}
		e.P = max(dist.ChiSquared{DF: 2 * float64(len(all))}.Survival(statistic), smallestP)
		return e, statistic
	}
	var total, change, variance, fromPrevalence float64
	for _, w := range all {
		total += w.weight
		statistic += math.Sqrt(w.weight) * w.score
		change += w.weight * w.Log2FoldChange
		variance += w.weight * w.weight * w.StandardError * w.StandardError
		fromPrevalence += w.weight * w.FromPrevalence
	}
	e.Log2FoldChange, e.StandardError, e.FromPrevalence, e.P = change/total, math.Sqrt(variance)/total, fromPrevalence/total, 1
	if statistic /= math.Sqrt(total); statistic*change > 0 {
		e.P = max(2*dist.NormalSurvival(math.Abs(statistic)), smallestP)
	}
	if len(all) == 1 { // one cohort cannot say more than its own test does
		e.P = max(e.P, all[0].P)
	}
	// As in the default test, where the interval and the p-value disagree about zero, the near end moves just across.
	size := math.Abs(e.Log2FoldChange)
	near, edge := size-normal975*e.StandardError, min(e.StandardError, size)*(intervalLevel-e.P)
	if e.P < intervalLevel {
		near = max(near, edge)
	} else {
		near = min(near, edge)
	}
	if least > 0 {
		if e.P = max(e.P, min(2*dist.NormalSurvival((size-least)/e.StandardError), 1)); e.P >= intervalLevel {
			near = min(near, least)
		}
	}
	if e.CILow, e.CIHigh = near, size+normal975*e.StandardError; change < 0 {
		e.CILow, e.CIHigh = -e.CIHigh, -e.CILow
	}
	return e, statistic
}

// heterogeneity returns I² and the p-value of Cochran's Q.
func heterogeneity(all []witness) (i2, p float64) {
	var total, sum, squares float64
	for _, w := range all {
		total += 1 / (w.StandardError * w.StandardError)
		sum += w.Log2FoldChange / (w.StandardError * w.StandardError)
	}
	for _, w := range all {
		z := (w.Log2FoldChange - sum/total) / w.StandardError
		squares += z * z
	}
	df := float64(len(all) - 1)
	return 1 - df/max(squares, df), dist.ChiSquared{DF: df}.Survival(squares)
}
