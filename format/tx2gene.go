package format

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
)

// geneMap says which gene each transcript belongs to.
type geneMap struct {
	geneOf map[string]gene // by transcript ID, and by that without its version
	genes  map[string]gene // by their own ID
}

type gene struct{ id, name string }

// find also takes GENCODE's "ENST1.2|ENSG1.1|...", another version of an ID, and a gene's own ID.
func (m *geneMap) find(transcript string) (gene, bool) {
	first, _, _ := strings.Cut(transcript, "|")
	g := cmp.Or(m.geneOf[transcript], m.geneOf[first], m.geneOf[unversioned(first)], m.genes[transcript])
	return g, g.id != ""
}

// unversioned takes the version off Ensembl's and RefSeq's IDs. In others, such as AT1G01010.2, that number tells transcripts apart.
func unversioned(id string) string {
	stem, version, _ := strings.Cut(id, ".")
	if isDigits(version) && (strings.HasPrefix(id, "ENS") || len(id) > 2 && id[2] == '_') {
		return stem
	}
	return id
}

func (m *geneMap) add(line int, transcript string, g gene) error {
	if transcript == "" || g.id == "" {
		return nil
	}
	if known, found := m.geneOf[transcript]; found && unversioned(known.id) != unversioned(g.id) {
		return atLine(line, "transcript %.80q belongs to both %.80q and %.80q; keep one", transcript, known.id, g.id)
	}
	if known, found := m.genes[g.id]; found && (known.name != "" || g.name == "") {
		g = known
	} else {
		g = gene{strings.Clone(g.id), strings.Clone(g.name)}
		m.genes[g.id] = g
	}
	if _, found := m.geneOf[transcript]; !found {
		transcript = strings.Clone(transcript)
		m.geneOf[transcript], m.geneOf[unversioned(transcript)] = g, g
	}
	return nil
}

// readGeneMap reads a GTF, or a table of transcript, gene and perhaps name. A header may put those in any order.
func (l *loader) readGeneMap(ctx context.Context) (*geneMap, error) {
	m := &geneMap{map[string]gene{}, map[string]gene{}}
	return m, l.read(ctx, l.Tx2Gene, genes, func(in input) error {
		r, err := in.text()
		if err != nil {
			return err
		}
		isGTF := slices.ContainsFunc(r.Head, func(r delimited.Record) bool { return attribute(cell(r.Cells, 8), "gene_id") != "" })
		columns := geneColumns(r.Head)
		if isGTF {
			in.Format = "GTF"
		}
		err = r.Each(func(record delimited.Record, _ []byte) error {
			cells := record.Cells
			if fields := cell(cells, 8); isGTF {
				return m.add(record.Line, attribute(fields, "transcript_id"), gene{attribute(fields, "gene_id"), attribute(fields, "gene_name")})
			}
			return m.add(record.Line, cell(cells, columns[0]), gene{cell(cells, columns[1]), cell(cells, columns[2])})
		})
		if err == nil && len(m.geneOf) == 0 {
			return errors.New("it pairs no transcript with a gene; give a GTF, or a table with those two columns")
		}
		return err
	})
}

// geneColumns returns where the transcript, the gene and its name stand.
func geneColumns(head []delimited.Record) [3]int {
	const none = 1 << 30
	for _, record := range head {
		find := func(v vocabulary) int { return slices.IndexFunc(record.Cells, v.has) }
		transcript := find(" tx txname txid transcript transcriptid targetid transcriptstableid transcriptstableidversion ensembltranscriptid ")
		gene, name := find(" gene geneid genestableid genestableidversion ensemblgeneid ensgene "), find(nameHeadings)
		if transcript >= 0 && gene >= 0 && name >= 0 {
			return [3]int{transcript, gene, name}
		} else if transcript >= 0 && max(gene, name) >= 0 {
			return [3]int{transcript, max(gene, name), none}
		}
	}
	return [3]int{0, 1, 2}
}

// attribute returns a value from a GTF's last column: key "value"; key "value";
func attribute(fields, key string) string {
	for field := range strings.SplitSeq(fields, ";") {
		if value, found := strings.CutPrefix(strings.TrimSpace(field), key+" "); found {
			return strings.Trim(value, ` "`)
		}
	}
	return ""
}
