package community

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
)

// level is the p-value that the notes take for significant.
const level = 0.05

func (j *job) notef(format string, args ...any) {
	j.Notes = append(j.Notes, note.Remarkf(format, args...))
}

// noteLosses says which groups of the full design the shallow samples came from. Losing
// a whole group changes the question, so only a depth that the user chose may do that.
func (j *job) noteLosses(full *design.Design, kept []int, depths []float64) error {
	if full.Groups == nil {
		return nil
	}
	left := design.Factor{Levels: full.Groups.Levels, Index: pick(full.Groups.Index, kept)}
	before := full.Groups.Sizes()
	var losses []string
	for k, after := range left.Sizes() {
		if after == 0 && !j.chosenDepth {
			least := math.Inf(1)
			for sample, group := range full.Groups.Index {
				if group == k {
					least = min(least, depths[sample])
				}
			}
			return fmt.Errorf("every sample of %s is below the common depth of %.0f reads: --depth %.0f keeps that group, and --depth %.0f compares the others",
				left.Levels[k], j.Depth, least, j.Depth)
		}
		if after < before[k] {
			losses = append(losses, fmt.Sprintf("%d of %d in %s", before[k]-after, before[k], left.Levels[k]))
		}
	}
	j.notef("Below the common depth: %s. A lower --depth keeps more samples.", strings.Join(losses, ", "))
	return nil
}

// interpret notes what could mislead a reader of the tests.
func (j *job) interpret(full *design.Design) {
	tested := j.Permanova.Tested
	switch {
	case math.IsNaN(tested.P):
		j.notef("There is no p-value for %s, since the samples leave no variation to test it against.", tested.Term)
	case tested.SmallestP > level:
		j.notef("Warning: with only %d arrangements of %s, no p-value here can be below %.3g. A p-value above %g is then no evidence that the communities are alike.",
			tested.Arrangements, tested.Term, tested.SmallestP, level)
	}
	var limited []string
	for _, pair := range j.Permanova.Pairs {
		if pair.SmallestP > level {
			limited = append(limited, pair.Comparison)
		}
	}
	if len(limited) > 0 {
		j.notef("Warning: too few arrangements for any p-value to reach %g in: %s.", level, strings.Join(limited, "; "))
	}
	for _, term := range j.Permanova.Terms {
		if term.DF > maxCovariateDF && term.Term != tested.Term {
			j.notef("%s has too many levels to be tested in passing: --term tests it.", term.Term)
		}
	}
	unevenDepth := func(f design.Finding) bool { return f.Kind == design.UnevenDepth }
	if !j.Distance.depthSafe() && slices.ContainsFunc(full.Findings, unevenDepth) {
		j.notef("Warning: the distance %s changes with depth, so uneven depth alone can give a small p-value. Use %s or %s.",
			j.Distance, ExpectedVST, RarefiedBrayCurtis)
	}
}
