package format

import (
	"cmp"
	"context"
	"errors"
	"regexp"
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
	if isMissing(transcript) || isMissing(g.id) {
		return nil
	} else if isMissing(g.name) {
		g.name = ""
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

// readGeneMap reads a GTF, or a table of transcripts and genes. transcripts are those of a table to be added up.
func (l *loader) readGeneMap(ctx context.Context, transcripts []string) (*geneMap, error) {
	m := &geneMap{map[string]gene{}, map[string]gene{}}
	return m, l.read(ctx, l.Tx2Gene, genes, func(in input) error {
		r, err := in.text()
		switch {
		case err != nil:
		case slices.ContainsFunc(r.Head, isGTF):
			in.Format = "GTF"
			err = r.Each(func(record delimited.Record, _ []byte) error {
				fields := cell(record.Cells, attributesAt)
				return m.add(record.Line, attribute(fields, "transcript_id"), gene{attribute(fields, "gene_id"), attribute(fields, "gene_name")})
			})
		case slices.ContainsFunc(r.Head, isGFF3):
			err = errors.New("it is GFF3; give the annotation as GTF, which gffread -T makes of it, or a table of transcripts and genes")
		default:
			err = m.addTable(r, transcripts, in.account)
		}
		if err == nil && len(m.geneOf) == 0 {
			return errNoGenes
		}
		return err
	})
}

var errNoGenes = errors.New("it pairs no transcript with a gene; give a GTF, or a table with the columns transcript_id and gene_id")

// addTable takes every record for a row, since a title or a header pairs no real transcript with anything.
func (m *geneMap) addTable(r *delimited.Reader, transcripts []string, a *account) error {
	records, err := r.Records(maxSheetCells)
	if err != nil {
		return err
	}
	transcriptAt, geneAt, nameAt := geneColumns(records, transcripts)
	if transcriptAt < 0 || geneAt < 0 {
		return errNoGenes
	}
	a.decide("took the transcripts from column %d, and their genes from column %d", transcriptAt+1, geneAt+1)
	for _, record := range records {
		g := gene{id: cell(record.Cells, geneAt)}
		if nameAt >= 0 {
			g.name = cell(record.Cells, nameAt)
		}
		if err := m.add(record.Line, cell(record.Cells, transcriptAt), g); err != nil {
			return err
		}
	}
	return nil
}

var (
	// geneHeadings match the keys of a column of genes, the best first.
	geneHeadings = []*regexp.Regexp{
		regexp.MustCompile(`^(ens(embl)?)?genes?(stable)?(ids?)?(version)?$`),
		regexp.MustCompile(`gene.*id$|^entrez(id)?$`),
		geneNameHeading,
	}
	geneNameHeading = regexp.MustCompile(`gene(name|symbol)s?$|symbol$|^extgene$`)
	// These match the headings and the values of places, types and other names for a transcript.
	notGeneHeading = regexp.MustCompile(`^chr|scaffold|seqname|strand|start|end$|length|type$|transcript|^tx`)
	notGene        = regexp.MustCompile(`^(?i:chr)?(\d{1,2}[LR]?|[IVX]+|[YZWM]|M[Tt])$|^[+-]1?$|^protein_coding$|^NC_\d`)
)

// geneColumns returns where the transcript, the gene and its name stand, or -1. The transcripts are
// where the table's are. The genes are where a heading says, or else in the first column that could hold them.
func geneColumns(records []delimited.Record, transcripts []string) (transcriptAt, geneAt, nameAt int) {
	head := records[:min(len(records), 1000)]
	width, keys := usualWidth(head), []string(nil)
	headed := func(pattern *regexp.Regexp) int { return slices.IndexFunc(keys, pattern.MatchString) }
	if at := findSheetHeader(head[:min(len(head), 100)]); at >= 0 && at+1 < len(head) {
		keys, head = slices.Clone(head[at].Cells), head[at+1:]
		if most(head, func(r delimited.Record) bool { return len(r.Cells) == len(keys)+1 }) { // R's row names have no heading
			keys = slices.Insert(keys, 0, "")
		}
	}
	width = max(width, min(len(keys), 100))
	for k := range keys {
		keys[k] = key(keys[k])
	}
	geneAt, nameAt = -1, headed(geneNameHeading)
	for k := 0; k < len(geneHeadings) && geneAt < 0; k++ {
		geneAt = headed(geneHeadings[k])
	}
	wanted := map[string]bool{}
	for _, id := range transcripts {
		first, _, _ := strings.Cut(id, "|")
		wanted[id], wanted[unversioned(first)] = true, true
	}
	found := make([]int, min(width, 100))
	var others []int
	for k := range found {
		cells := columnOf(head, k)
		if k == geneAt || k == 0 && width > 2 && most(cells, isDigits) {
			found[k] = -1
			continue
		}
		found[k] = countFunc(records, func(r delimited.Record) bool { return wanted[unversioned(cell(r.Cells, k))] })
		if slices.ContainsFunc(cells, isFilled) && !notGeneHeading.MatchString(cell(keys, k)) && !most(cells, notGene.MatchString) {
			others = append(others, k)
		}
	}
	if len(found) == 0 {
		return -1, -1, -1
	}
	transcriptAt = slices.Index(found, slices.Max(found))
	// Row names may repeat the transcripts. A gene with one transcript may share its ID, but not nearly all do.
	others = slices.DeleteFunc(others, func(k int) bool {
		return k == transcriptAt || found[k] > 0 && found[k] == found[transcriptAt] && len(others) > 2
	})
	if geneAt < 0 && len(others) > 0 {
		if geneAt = others[0]; len(others) > 1 && most(columnOf(head, others[1]), isText) {
			nameAt = others[1]
		}
	} else if nameAt < 0 {
		nameAt = slices.Index(keys, "name")
	}
	if nameAt == geneAt || nameAt == transcriptAt {
		nameAt = -1
	}
	return transcriptAt, geneAt, nameAt
}

// attributesAt is the column of a GTF or GFF3 that has a row's attributes.
const attributesAt = 8

func isGTF(r delimited.Record) bool { return attribute(cell(r.Cells, attributesAt), "gene_id") != "" }

func isGFF3(r delimited.Record) bool {
	return strings.HasPrefix(r.Cells[0], "##gff-version 3") || isDigits(cell(r.Cells, 3)) && strings.Contains(cell(r.Cells, attributesAt), "ID=")
}

// attribute returns a value from a GTF's last column: key "value"; key "value"; A value in quotes may hold semicolons.
func attribute(fields, key string) string {
	for fields != "" {
		name, rest, _ := strings.Cut(strings.TrimLeft(fields, "; "), " ")
		end := ";"
		if rest = strings.TrimLeft(rest, " "); strings.HasPrefix(rest, `"`) {
			rest, end = rest[1:], `"`
		}
		var value string
		if value, fields, _ = strings.Cut(rest, end); name == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
