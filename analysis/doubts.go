package analysis

import (
	"slices"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/screen"
)

// StatusContaminant marks a feature that was kept, but may come from the reagents.
const StatusContaminant diff.Status = "possible_contaminant"

// ReviewHits marks the features of results that are in doubt, and adds a warning to each
// result in which some are hits at this level. It returns the error of [screen.Doubts.Review].
func ReviewHits(doubts screen.Doubts, level float64, results ...*diff.Result) error {
	if doubts.Features == nil {
		return nil
	}
	inDoubt := map[string]bool{}
	for _, id := range doubts.Features {
		inDoubt[id] = true
	}
	for _, result := range results {
		ids := result.Study.Counts().Features()
		var hits []string
		isHit := make([]bool, len(ids))
		for _, c := range result.Comparisons {
			for _, i := range c.Hits(level) {
				if !isHit[i] {
					isHit[i], hits = true, append(hits, ids[i])
				}
			}
			for i := range c.Estimates {
				// The other statuses say how to read the estimate, which matters whatever its origin.
				if e := &c.Estimates[i]; inDoubt[ids[i]] && (e.Status == diff.StatusOK || e.Status == diff.StatusOutlier) {
					e.Status = StatusContaminant
				}
			}
		}
		notes, err := doubts.Review(hits, level)
		if err != nil {
			return err
		}
		result.Notes = append(slices.Clip(result.Notes), notes...)
	}
	return nil
}
