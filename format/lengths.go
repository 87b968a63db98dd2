package format

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// A gene's reads rise with the length of the transcripts that it uses. Length-scaled counts
// (Soneson, Love and Robinson 2015) are free of that: each gene's abundance times its mean
// length over the samples, scaled so that a sample keeps its number of reads.

// NoLengths as Request.Lengths says that reads do not rise with length, as with 3' tags and long reads.
const NoLengths = "none"

func (l *loader) lengthsFile() string {
	if strings.EqualFold(l.Lengths, NoLengths) {
		return ""
	}
	return l.Lengths
}

// quantities are the columns that a quantifier's file has beside the counts, by row.
type quantities struct{ abundance, length []float64 }

// splitQuantities leaves a quantifier's table with its column of counts alone.
func (*loader) splitQuantities(t *rawTable) error {
	c := t.values
	for j, column := range c.Transposed().Rows {
		values := make([]float64, len(c.Features))
		column.Dense(values)
		if key(c.Samples[j]) == "tpm" {
			t.abundance = values
		} else if !countHeadings.has(c.Samples[j]) {
			t.length = values
		}
	}
	c.KeepSamples(func(j int) bool { return countHeadings.has(c.Samples[j]) })
	return nil
}

// geneLength gathers a gene's length over the samples.
type geneLength struct {
	sum, logs float64
	samples   int // in which it is expressed, and so has a length
}

// with adds a sample's length, if it has one.
func (g geneLength) with(length float64) geneLength {
	if !(length > 0) {
		return g
	}
	return geneLength{g.sum + length, g.logs + math.Log(length), g.samples + 1}
}

// mean gives the other samples the geometric mean of the known lengths, as tximport does.
func (g geneLength) mean(samples int) float64 {
	if g.samples == 0 {
		return 0
	}
	return (g.sum + float64(samples-g.samples)*math.Exp(g.logs/float64(g.samples))) / float64(samples)
}

// geneSummer adds up the transcripts of one table after another.
type geneSummer struct {
	*loader
	*geneMap // nil without one
	lengths  map[string]geneLength
	reads    []float64 // that can be scaled, of each sample in the files that have lengths
	// unscaled has, by gene and sample, the reads of transcripts without an effective length or an abundance.
	unscaled map[string]map[int]float64
}

// maxUnmapped is the most of a table's reads that a gene map may lack. One of another release of the annotation lacks a few percent.
const maxUnmapped = 0.1

// sum turns a table of transcripts into one of genes. If it has lengths,
// the genes' values are abundances, for finish to turn into counts.
func (s *geneSummer) sum(t *rawTable) error {
	c := t.values
	hasLengths := t.abundance != nil && t.length != nil && len(c.Samples) == 1 && !strings.EqualFold(s.Lengths, NoLengths)
	isOfGenes := key(t.corner) == "geneid" // as RSEM's are
	find := s.find
	if s.geneMap == nil {
		if !hasLengths || !isOfGenes || s.Lengths != "" {
			return nil
		}
		find = func(id string) (gene, bool) { return gene{id: id}, true }
	}
	c.Hold() // a gene's transcripts may lie anywhere
	var order []gene
	members := map[string][]int{}
	var unknown []string
	var lost, reads float64
	for i, id := range c.Features {
		g, found := find(id)
		if !found {
			unknown, lost = append(unknown, id), lost+c.Rows[i].Total()
			continue
		}
		if members[g.id] == nil {
			order = append(order, g)
		}
		members[g.id], reads = append(members[g.id], i), reads+c.Rows[i].Total()
	}
	if lost > maxUnmapped*(lost+reads) || order == nil {
		return note.Errorf("the file of %v lacks %d of its %d transcripts, such as %.80q, with %.0f of its %.0f reads; give the annotation that the index was built from",
			optTx2Gene, len(unknown), len(c.Features), unknown[0], lost, lost+reads)
	} else if unknown != nil {
		t.caveat("left out %s that the file of %v lacks: %s", phrase.Count(len(unknown), "transcript"), optTx2Gene, some(unknown))
		t.doing("Transcripts without a gene in the annotation were left out.")
		t.decide("the transcripts without a gene hold %.0f reads", lost)
	}
	if hasLengths {
		s.reads = append(s.reads, 0)
	}
	var b study.Builder
	sums := make([]float64, len(c.Samples))
	for _, g := range order {
		if hasLengths {
			sums[0] = s.addLength(g.id, t, members[g.id], isOfGenes)
		} else {
			sumRows(sums, c, members[g.id])
		}
		for j, v := range sums {
			b.Add(j, v)
		}
		b.EndRow(g.id)
	}
	if s.geneMap != nil {
		t.names, t.lineages, t.ranks, t.lines = nil, nil, nil, nil
		for _, g := range order {
			t.names = append(t.names, s.genes[g.id].name)
		}
		t.tell("added up %d transcripts into %d genes", len(c.Features)-len(unknown), len(order))
		t.doing("Transcripts were added up by gene.")
	}
	t.values, t.quantities = b.Values(c.Samples), quantities{}
	return nil
}

// addLength records a gene's length in one sample, which is its transcripts' weighted by abundance, and returns its abundance.
func (s *geneSummer) addLength(id string, t *rawTable, transcripts []int, isOfGenes bool) (abundance float64) {
	sample, weighted := len(s.reads)-1, 0.0
	for _, i := range transcripts {
		if reads := t.values.Rows[i].Total(); t.abundance[i]*t.length[i] > 0 {
			abundance, weighted = abundance+t.abundance[i], weighted+t.abundance[i]*t.length[i]
			s.reads[sample] += reads
		} else if reads > 0 {
			if s.unscaled[id] == nil {
				s.unscaled[id] = map[int]float64{}
			}
			s.unscaled[id][sample] += reads
		}
	}
	length := weighted / abundance
	if isOfGenes { // its file has a length even where it is not expressed
		length = t.length[transcripts[0]]
	}
	s.lengths[id] = s.lengths[id].with(length)
	return abundance
}

// finish turns the merged abundances into length-scaled counts.
func (s *geneSummer) finish(t *rawTable) error {
	c := t.values
	switch len(s.reads) {
	case 0:
		return nil
	case len(c.Samples):
	default:
		return note.Errorf("only %d of the %d samples come with transcript lengths; give every sample's own file, or %v", len(s.reads), len(c.Samples), optLengths.Is(NoLengths))
	}
	t.scale(s.reads, func(i, _ int) float64 { return s.lengths[c.Features[i]].mean(len(c.Samples)) })
	dense := make([]float64, len(c.Samples))
	for i, id := range c.Features {
		if s.unscaled[id] == nil {
			continue
		}
		c.Rows[i].Dense(dense)
		for j, reads := range s.unscaled[id] {
			dense[j] += reads
		}
		c.Rows[i] = study.FromDense(c.Features[i:i+1], c.Samples, [][]float64{dense}).Rows[0]
	}
	return nil
}

// scale multiplies each value by a factor, and then brings each sample to its reads.
func (t *rawTable) scale(reads []float64, factor func(i, j int) float64) {
	t.values.Map(func(i, j int, v float64) float64 { return v * factor(i, j) })
	totals := t.values.Depths()
	t.values.Map(func(_, j int, v float64) float64 { return v * (reads[j] / totals[j]) })
	t.kind, t.lengthScaled = study.EstimatedCounts, true
}

// scaleByLengths reads a matrix of each feature's length in each sample, as nf-core/rnaseq writes it.
func (l *loader) scaleByLengths(ctx context.Context, t *rawTable) error {
	c := t.values
	if t.kind == study.Proportions || t.lengthScaled || isNamedScaled(t.Name) {
		return note.Errorf("%v is for counts that are not yet scaled for length, unlike those of %s; leave it out", optLengths, t.Name)
	}
	return l.read(ctx, l.Lengths, lengths, func(in input) error {
		matrix, err := l.readMatrix(ctx, in)
		if err != nil {
			return err
		}
		l.nameSamples(matrix, l.Lengths)
		matrix.values.Hold()
		rowOf, columnOf := positions(matrix.values.Features), positions(matrix.values.Samples)
		if k := slices.IndexFunc(c.Samples, func(id string) bool { return columnOf[id] == 0 }); k >= 0 {
			return fmt.Errorf("it lacks sample %.80q; give the lengths from the same run as the counts", c.Samples[k])
		}
		means := make([]float64, len(c.Features))
		lengthOf := func(i, j int) float64 {
			row := matrix.values.Rows[rowOf[c.Features[i]]-1]
			if k, found := slices.BinarySearch(row.Samples, int32(columnOf[c.Samples[j]]-1)); found {
				return row.Values[k]
			}
			return 0
		}
		var gapped []int
		expressed := 0
		for i, id := range c.Features {
			if c.Present(i) == 0 {
				continue
			} else if rowOf[id] == 0 {
				return fmt.Errorf("it lacks feature %.80q; give the lengths from the same run as the counts", id)
			}
			var g geneLength
			for j := range c.Samples {
				g = g.with(lengthOf(i, j))
			}
			if means[i], expressed = g.mean(len(c.Samples)), expressed+1; g.samples < len(c.Samples) {
				gapped = append(gapped, i)
			}
		}
		// Only genes shorter than a fragment have no effective length, whereas a table of counts has zeros in many.
		if len(gapped) > 1 && 10*len(gapped) > expressed {
			id := c.Features[gapped[0]]
			return atLine(matrix.line(rowOf[id]-1), "feature %.80q and %d more have reads but a length of 0; is this the matrix of lengths?", id, len(gapped)-1)
		}
		t.scale(c.Depths(), func(i, j int) float64 {
			if length := lengthOf(i, j); length > 0 {
				return means[i] / length
			}
			return 1
		})
		return nil
	})
}

// positions numbers the IDs from 1.
func positions(ids []string) map[string]int {
	at := make(map[string]int, len(ids))
	for k, id := range ids {
		at[id] = k + 1
	}
	return at
}
