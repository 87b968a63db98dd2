package report

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/study"
)

// about returns the report as it would be of answer k alone, for its wording. Only the first has a check and compared methods.
func (r *Report) about(k int) *Report {
	if k == 0 {
		return r
	}
	a, other := r.Answers[k], *r
	other.Result = &analysis.Result{Study: a.Study, Question: a.Question, Diff: a.Result, Options: r.Options, Expression: r.Expression}
	return &other
}

// answer is how the page draws one of the results. Whatever is per sample follows the page's
// samples, which are those of the first result; one that this result lacks has no value.
type answer struct {
	Term        string   `json:"term"`
	Layout      layout   `json:"layout"`
	SizeFactors []number `json:"sizeFactors"`

	report   *Report
	counts   *study.Counts // at its resolution
	place    []int         // of each of its samples among the page's, or -1
	features []int         // the number of each of its features among the sources
	labels   []string
}

// source is where the page finds one feature.
type source struct {
	answer *answer
	row    int
}

// addAnswers returns each feature once, however many results have it.
func (p *page) addAnswers() (sources []source) {
	position := index.Of(p.Samples.IDs)
	known := map[[2]string]int{}
	for k := range p.Report.Answers {
		r := p.about(k)
		a := &answer{Term: r.Question.Term.Name, report: r, counts: r.Study.Counts().AtResolution(), labels: r.Study.Labels()}
		for _, id := range a.counts.Samples() {
			j, shown := position[id]
			if !shown {
				j = -1
			}
			a.place = append(a.place, j)
		}
		n, l := len(p.Samples.IDs), layoutOf(r.Question)
		on := func(v *variable) *variable {
			moved := *v
			moved.Index, moved.Values = spread(v.Index, a.place, n, -1), spread(v.Values, a.place, n, number(math.NaN()))
			return &moved
		}
		l.X, l.Colour, l.Groups = on(l.X), on(l.Colour), on(l.Groups)
		a.Layout, a.SizeFactors = l, spread(numbers(sizeFactors(r, a.counts)), a.place, n, number(math.NaN()))
		for i, id := range a.counts.Features() {
			key := [2]string{r.Diff.Rank(), id}
			at, seen := known[key]
			if !seen {
				at, sources = len(sources), append(sources, source{a, i})
			}
			if a.features = append(a.features, at); k < len(p.Report.Answers)-1 {
				known[key] = at
			}
		}
		p.Answers = append(p.Answers, a)
	}
	return sources
}

// spread puts values in their places among n, and none in the rest.
func spread[T any](values []T, place []int, n int, none T) []T {
	if values == nil {
		return nil
	}
	all := slices.Repeat([]T{none}, n)
	for j, at := range place {
		if at >= 0 {
			all[at] = values[j]
		}
	}
	return all
}

// values returns the feature's row over the page's samples.
func (s source) values() (moved study.Row) {
	row, place := s.answer.counts.Rows()[s.row], s.answer.place
	if place[len(place)-1] == len(place)-1 && slices.IsSorted(place) && place[0] == 0 {
		return row
	}
	for k, j := range row.Samples {
		if place[j] >= 0 {
			moved.Samples, moved.Values = append(moved.Samples, int32(place[j])), append(moved.Values, row.Values[k])
		}
	}
	return moved
}
