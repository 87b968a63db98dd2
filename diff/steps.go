package diff

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/scoretest"
	"github.com/wastenot-bio/wastenot/study"
)

// Plan is what the default test learns from a whole table. With it, ranges of
// features can be tested in separate processes and merged into exactly the result
// of Run. Its bytes mean something only to the version that made them.
type Plan []byte

// Part is what Plan.Test found for a range of features.
type Part []byte

// Prepare is the first step of the default test. It takes the samples that Run does.
func Prepare(ctx context.Context, s *study.Study, q *design.Question, opts Options) (Plan, error) {
	if opts.Method != "" && opts.Method != DefaultMethod {
		return nil, fmt.Errorf("method %s cannot run in steps", opts.Method)
	}
	if len(opts.Ranks) > 0 {
		return nil, errors.New("several ranks cannot be tested in steps, since a clade needs all its features")
	}
	_, s, q, err := admit(s, q, &opts)
	if err != nil {
		return nil, err
	}
	if q.Cohorts() != nil {
		return nil, errCohortsInSteps
	}
	tested, notes := AsTested(s.Counts(), q)
	plan, err := defaultTest{}.prepare(ctx, tested, notes, q, opts)
	if err != nil {
		return nil, err
	}
	return marshal(plan)
}

// Test tests some rows of the table that p was prepared from, as AsTested has them.
func (p Plan) Test(ctx context.Context, rows []study.Row, q *design.Question, opts Options) (Part, error) {
	plan, err := unmarshal[*defaultPlan](p)
	if err != nil {
		return nil, err
	}
	findings, err := plan.test(ctx, rows, q, opts)
	if err != nil {
		return nil, err
	}
	return marshal(findings)
}

// Merge adjusts p-values over all features. The parts must cover the rows of s, in order.
func (p Plan) Merge(parts []Part, s *study.Study, q *design.Question) (*Result, error) {
	plan, err := unmarshal[*defaultPlan](p)
	if err != nil {
		return nil, err
	}
	counts := s.Counts()
	if !slices.Equal(counts.Samples(), q.Samples) || len(plan.Sizes) != len(q.Samples) {
		return nil, errors.New("the plan was prepared from other samples")
	}
	errCover := errors.New("the parts do not cover the table")
	found, entered := plan.newFindings(len(counts.Features()), q), 0
	for _, part := range parts {
		page, err := unmarshal[[][]scoretest.Finding](part)
		switch {
		case err != nil:
			return nil, err
		case len(page) != len(plan.Comparisons) || len(page) < len(q.Contrasts):
			return nil, errors.New("the parts come from different plans")
		case entered+len(page[0]) > len(counts.Features()):
			return nil, errCover
		}
		found.enter(entered, page)
		entered += len(page[0])
	}
	if entered != len(counts.Features()) {
		return nil, errCover
	}
	result := found.result(counts)
	tested, _ := AsTested(counts, q)
	result.split(tested.All(), q)
	m, _ := Describe(DefaultMethod)
	result.finish(m, s, q, Options{Baseline: plan.Baseline, MinFold: plan.MinFold})
	return result, nil
}

func marshal(value any) ([]byte, error) {
	var buffer bytes.Buffer
	err := gob.NewEncoder(&buffer).Encode(value)
	return buffer.Bytes(), err
}

func unmarshal[T any](data []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}
