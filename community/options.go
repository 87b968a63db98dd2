package community

import (
	"fmt"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/transform"
	"github.com/wastenot-bio/wastenot/tree"
)

// What the zero Options stand for.
const (
	DefaultPermutations = 999
	DefaultRarefactions = 100
	DefaultAxes         = 10
)

// Limits far above real use, so that a slip of the finger does not run for days.
const (
	maxPermutations = 10_000_000
	maxRarefactions = 100_000
	maxAxes         = 200
)

// Options says how to compare. The zero value gives the defaults on all cores.
type Options struct {
	Distance Distance
	// Distances stands in for Distance. It is joined by ID, and samples that it lacks are left out.
	Distances   *Distances
	Tree        *tree.Tree // for the UniFracs and Faith's diversity; of the features before or after any collapsing
	NoDiversity bool       // leaves out the indices of diversity, which say little about genes

	Depth        float64  // the common depth; 0 means normalize.DefaultDepth
	Phi          *float64 // the dispersion of ExpectedVST; nil estimates it, blind to the design
	Rarefactions int      // draws to average, for RarefiedBrayCurtis and RarefiedJaccard
	Permutations int      // a design with no more arrangements than this is tested on all of them
	Axes         int      // the most that the ordination may have
	Seed         uint64
	Threads      int                   // 0 means all cores; never changes the result
	Progress     func(done, total int) // optional; called from the goroutine of Run
}

const (
	optDepth        note.Option = "depth"
	optTree         note.Option = "tree"
	optDistance     note.Option = "distance"
	optDistances    note.Option = "distances"
	optPermutations note.Option = "permutations"
	optWhere        note.Option = "where"
	optTerm         note.Option = "term"
)

// Validate returns an error for options that suit no table.
func (o Options) Validate() error {
	facts := o.Distance.facts()
	switch {
	case facts.name == "":
		var names []string
		for _, known := range distances {
			names = append(names, string(known.name))
		}
		return fmt.Errorf("there is no distance %q: choose one of %s", o.Distance, strings.Join(names, ", "))
	case o.Distances != nil && (o.Distance != "" || o.Phi != nil || o.Rarefactions != 0):
		return note.Errorf("with %v no distance is computed, so %v and its settings have no use", optDistances, optDistance)
	case facts.unifrac != nil && o.Tree == nil:
		return note.Errorf("%s needs a phylogeny: give one with %v", facts.name, optTree)
	case o.Phi != nil && facts.name != ExpectedVST:
		return fmt.Errorf("%s uses no dispersion: only %s does", facts.name, ExpectedVST)
	case o.Rarefactions != 0 && !facts.draws:
		return fmt.Errorf("%s draws no rarefactions: only %s and %s do", facts.name, RarefiedBrayCurtis, RarefiedJaccard)
	case o.Rarefactions < 0 || o.Rarefactions > maxRarefactions:
		return fmt.Errorf("the number of rarefactions must be from 1 to %d", maxRarefactions)
	case o.Permutations < 0 || o.Permutations > maxPermutations:
		return fmt.Errorf("the number of permutations must be from 1 to %d", maxPermutations)
	case o.Axes < 0 || o.Axes > maxAxes:
		return fmt.Errorf("the number of axes must be from 1 to %d", maxAxes)
	}
	return transform.Options{Depth: o.Depth, Phi: o.Phi}.Validate()
}
