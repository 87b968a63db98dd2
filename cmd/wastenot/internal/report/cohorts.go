package report

import (
	"github.com/wastenot-bio/wastenot/diff"
)

// replication is what the cohorts say of one comparison.
type replication struct {
	Cohorts []cohort             `json:"cohorts"`
	Rows    map[int]cohortsOfOne `json:"rows"` // by position in page.Features
}

type cohort struct {
	Name    string `json:"name"`
	Samples int    `json:"samples"`

	Hits    int      `json:"-"` // its own
	Carried []string `json:"-"` // the labels of the pooled hits that rest on it
}

// cohortsOfOne is diff.Replication for one feature, with each cohort's own estimate.
type cohortsOfOne struct {
	Q             number  `json:"q"`
	Replicates    bool    `json:"replicates"`
	Strongest     int     `json:"strongest"`
	Tested        int     `json:"tested"`
	Agreeing      int     `json:"agreeing"`
	I2            number  `json:"i2"`
	Heterogeneity number  `json:"heterogeneity"`
	Own           [][]any `json:"own"` // in the order in which scripts/cohorts.js reads it; empty for a cohort without the comparison
}

// Replications has an element for each of Comparisons. It is nil for a single study.
func (p *page) Replications() (all []replication) {
	for _, a := range p.Answers {
		for _, c := range a.report.Diff.Comparisons {
			if c.Cohorts == nil {
				return nil
			}
			all = append(all, p.replicationOf(c, p.Comparisons[len(all)].Rows, a.labels))
		}
	}
	return all
}

func (p *page) replicationOf(c diff.Comparison, shown rows, labels []string) replication {
	r := replication{Rows: map[int]cohortsOfOne{}}
	for _, own := range c.Cohorts {
		r.Cohorts = append(r.Cohorts, cohort{Name: own.Name, Samples: own.Samples, Hits: diff.Comparison{Estimates: own.Estimates}.Tally(p.Level).Hits})
	}
	for _, i := range c.Unreplicated(p.Level) {
		strongest := &r.Cohorts[c.Replication[i].Strongest]
		strongest.Carried = append(strongest.Carried, labels[i])
	}
	for _, i := range shown.order {
		of := c.Replication[i]
		row := cohortsOfOne{number(of.Q), of.Q < p.Level, of.Strongest, of.Tested, of.Agreeing, number(of.I2), number(of.PHeterogeneity), nil}
		for _, own := range c.Cohorts {
			cells := []any{}
			if own.Estimates != nil {
				e := own.Estimates[i]
				cells = append(cells, number(e.Log2FoldChange), number(e.CILow), number(e.CIHigh), number(e.P), e.Status)
			}
			row.Own = append(row.Own, cells)
		}
		r.Rows[shown.position[shown.features[i]]] = row
	}
	return r
}
