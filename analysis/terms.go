package analysis

import (
	"context"
	"fmt"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

// Test answers each question as diff.Run does. If there are several, each answer has its term as a key.
// Without opts.Ranks it tests the ranks that the study was prepared for.
func Test(ctx context.Context, s *study.Study, questions []*design.Question, opts diff.Options) (answers Answers, err error) {
	if opts.Ranks == nil {
		opts.Ranks = s.History().HigherRanks
	}
	for _, q := range questions { // before any work is spent
		if err := diff.Accepts(opts.Method, q); err != nil {
			return nil, err
		}
	}
	for _, q := range questions {
		result, err := diff.Run(ctx, s, q, opts)
		if err != nil && len(questions) > 1 {
			err = fmt.Errorf("testing %s: %w", q.Term.Name, err)
		}
		if err != nil {
			return nil, err
		}
		answers = append(answers, Answer{Result: result})
		if len(questions) > 1 {
			answers[len(answers)-1].Keys = []Key{{"term", q.Term.Name}}
		}
	}
	return answers, nil
}
