package parallel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func TestEachItemOnceOnAnyThreads(t *testing.T) {
	for _, n := range []int{0, 1, 7, 20_001} {
		for _, threads := range []int{0, 1, 5} {
			visits, beside := make([]int, n), false
			var err error
			Beside(threads, func() {
				err = For(t.Context(), n, threads, func() func(int) { return func(i int) { visits[i]++ } })
			}, func() { beside = true })
			if err != nil || !beside || !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
				t.Errorf("%d items on %d threads: some were not visited once (%v)", n, threads, err)
			}
		}
	}
}

func TestCancellingStopsAllThreadsWithinABatch(t *testing.T) {
	const threads = 3
	ctx, cancel := context.WithCancel(t.Context())
	var done atomic.Int64
	err := For(ctx, 1_000_000, threads, func() func(int) { return func(int) { cancel(); done.Add(1) } })
	if !errors.Is(err, context.Canceled) || done.Load() > threads*maxBatch {
		t.Errorf("got %v after %d items", err, done.Load())
	}
}
