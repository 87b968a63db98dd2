package analysis

import (
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

// Rarefying is the cost of rarefying to one depth.
type Rarefying struct {
	Depth     float64
	Discarded float64 // reads
	Share     float64 // of all reads
	Dropped   int     // samples
}

func (r *Result) describeSamples() {
	if r.Expression {
		return
	}
	r.Composition = composition(r.Study, r.Question.Groups)
	if r.Study.Counts().Kind() == study.Proportions {
		return
	}
	depths := r.Study.Counts().Depths()
	// Few would rarefy to a failed library, so the usual choice is given too.
	for _, to := range distinct([]float64{slices.Min(depths), normalize.CommonDepth(depths)}) {
		r.Rarefying = append(r.Rarefying, costOfRarefying(depths, to))
	}
}

func costOfRarefying(depths []float64, to float64) Rarefying {
	cost := Rarefying{Depth: to}
	for _, depth := range depths {
		if depth < to {
			cost.Dropped++
			cost.Discarded += depth
		} else {
			cost.Discarded += depth - to
		}
	}
	cost.Share = cost.Discarded / floats.Sum(depths)
	return cost
}

// geneID matches the IDs of Ensembl, FlyBase, WormBase, TAIR and RefSeq.
var geneID = regexp.MustCompile(`^(ENS[A-Z]*[GT]\d{11}|FB(gn|tr)\d{7}|WBGene\d{8}|AT[1-5MC]G\d{5}|[NX][MR]_\d{6})`)

// minExpressed features in every sample are a transcriptome's core; a survey of taxa has at most hundreds.
const minExpressed = 2000

// IsExpression reports whether the features are genes or transcripts. It decides what is shown, and never a test.
func IsExpression(s *study.Study) bool {
	if s.Lineages() != nil {
		return false
	}
	var genes, everywhere int
	for i, row := range s.Counts().All() {
		if geneID.MatchString(s.Counts().Features()[i]) {
			genes++
		}
		if len(row.Samples) == len(s.Counts().Samples()) {
			everywhere++
		}
	}
	named := s.Names() != nil && 2*everywhere > len(s.Names()) // the rows of a profiler have names too, but most are rare
	return s.Counts().Kind() == study.EstimatedCounts || 2*genes > len(s.Counts().Features()) || everywhere >= minExpressed || named
}
