// Package parallel spreads independent items over cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers take this many batches each on average, so that uneven items even out,
// and no batch is larger than maxBatch, so that cancelling takes effect promptly.
const (
	batchesPerWorker = 32
	maxBatch         = 256
)

// For calls work(i) once for each i in [0, n), on up to threads goroutines (0
// means all cores). Each goroutine gets its work function from newWorker, so it
// can own a workspace. An item's result must not depend on which worker ran it.
// For returns early only when ctx ends.
func For(ctx context.Context, n, threads int, newWorker func() (work func(i int))) error {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	threads = min(threads, n)
	var next atomic.Int64
	var group sync.WaitGroup
	for range threads {
		group.Go(func() {
			batch := min(max(n/(threads*batchesPerWorker), 1), maxBatch)
			work := newWorker()
			for ctx.Err() == nil {
				from := int(next.Add(int64(batch))) - batch
				if from >= n {
					return
				}
				for i := from; i < min(from+batch, n); i++ {
					work(i)
				}
			}
		})
	}
	group.Wait()
	return ctx.Err()
}

// Each is For, for work that is too brief to be worth interrupting.
func Each(n, threads int, newWorker func() (work func(i int))) {
	_ = For(context.Background(), n, threads, newWorker) // only the context could fail it
}

// Beside runs background and foreground, at once unless threads is 1. The
// second stays on the caller's goroutine.
func Beside(threads int, background, foreground func()) {
	var group sync.WaitGroup
	defer group.Wait()
	if threads == 1 {
		background()
	} else {
		group.Go(background)
	}
	foreground()
}
