package format

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/study"
)

const transcripts = "testdata/transcripts/"

func TestLengthScaledCountsEqualTximport(t *testing.T) {
	unrounded := func(request Request) *study.Values {
		table, err := (&loader{Request: request}).readTables(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return table.values
	}
	want := unrounded(Request{Tables: []string{transcripts + "tximport.tsv"}})
	for _, request := range []Request{
		{Tables: []string{transcripts}, Tx2Gene: transcripts + "tx2gene.csv"},
		{Tables: []string{transcripts + "gene_counts.tsv"}, Lengths: transcripts + "gene_lengths.tsv"},
	} {
		got := unrounded(request)
		equal(t, fmt.Sprint(got.Features, got.Samples), "[G1 G2 G3 G4 G5] [s1 s2 s3]")
		for i, row := range want.Rows {
			equal(t, fmt.Sprint(got.Rows[i].Samples), fmt.Sprint(row.Samples))
			for k, v := range row.Values {
				if math.Abs(got.Rows[i].Values[k]-v) > 1e-6 {
					t.Errorf("%v: %s is %v, want %v", request.Tables, want.Features[i], got.Rows[i].Values, row.Values)
				}
			}
		}
	}
}

// In a, the gene uses a transcript of 100 bases and in b one of 300, at the same abundance.
func TestEveryQuantifierAndAnnotation(t *testing.T) {
	for ending, layout := range map[string][2]string{
		"/quant.sf":         {"Name→Length→EffectiveLength→TPM→NumReads", "%s→999→%[2]d→%[3]d→%[4]d"},
		"/abundance.tsv":    {"target_id→length→eff_length→est_counts→tpm", "%s|G|x|→999→%[2]d→%[4]d→%[3]d"},
		".isoforms.results": {"transcript_id→gene_id→length→effective_length→expected_count→TPM→FPKM→IsoPct", "%s→g→999→%[2]d→%[4]d→%[3]d→1→1"},
	} {
		file := func(short, long int) string {
			row := func(id string, length, tpm int) string {
				return fmt.Sprintf(layout[1]+"\n", id, length, tpm, length*tpm/5e5)
			}
			return layout[0] + "\n" + row("t1", 100, short) + row("t2", 300, long) + row("t3", 200, 5e5)
		}
		for _, annotation := range []string{
			"t1→g1→A\nt2→g1→A\nt3→g2→B\n",
			"Gene stable ID,Transcript stable ID,Gene name\ng1,t1,A\ng1,t2,A\ng2,t3,B\n",
			"TXNAME→GENEID→SYMBOL\n7→t1→g1→A\n8→t2→g1→A\n9→t3→g2→B\n12→t4→NA→NA\n",
			"\"V1\" \"V2\" \"V3\"\n\"1\" \"t1\" \"g1\" \"A\"\n\"2\" \"t2\" \"g1\" \"A\"\n\"3\" \"t3\" \"g2\" \"B\"\n",
			"\"\",\"ensembl_transcript_id_version\",\"chromosome_name\",\"external_gene_name\",\"ensembl_gene_id_version\"\n1,t1,1,A,g1\n2,t2,1,A,g1\n3,t3,1,B,g2\n",
			"chr1→g1→t1→A\nchr1→g1→t2→A\nchrX→g2→t3→B\n",
			"#!genome x\n" + strings.NewReplacer("(", "1→x→exon→1→9→.→+→.→gene_id \"", ",", "\"; transcript_id \"", ":", "\"; gene_name \"", ")", "\";\n").Replace("(g1,t1:A)(g1,t2:A)(g2,t3:B)"),
		} {
			f := files{"run/a" + ending: file(5e5, 0), "run/b" + ending: file(0, 5e5), "genes": annotation}
			s := f.mustLoad(t, Request{Tables: []string{"run"}, Tx2Gene: "genes"}).Study
			equal(t, fmt.Sprint(show(s.Counts()), s.Names()), "a b | g1 150 250 | g2 150 250[A B]")
		}
	}
}

func TestLengthsThatAreMissingOrWrong(t *testing.T) {
	f := files{"counts": "id,a,b\nx,10.5,200\ny,0,7\n", "few": "id,a,b\nx,900,800\n", "zero": "id,a,b\nx,900,0\ny,0,5\n", "genes": "q,g\ny,g\n", "twice": "x,g\nx,h\n"}
	mentions(t, f.mustLoad(t, Request{}).Notes, "without lengths")
	for want, request := range map[string]Request{
		`few: it lacks feature "y"`:             {Lengths: "few"},
		`zero, line 2: feature "x"`:             {Lengths: "zero"},
		`lacks 1 of its 2 transcripts`:          {Tx2Gene: "genes"},
		`twice, line 2: transcript "x" belongs`: {Tx2Gene: "twice"},
	} {
		_, err := f.load(t, request)
		mentions(t, err, want)
	}
}

const quantHeader = "Name→Length→EffectiveLength→TPM→NumReads\n"

func TestGeneMaps(t *testing.T) {
	const row = "1→x→exon→1→9→.→+→.→"
	for annotation, want := range map[string]string{
		row + `gene_id "P;1"; transcript_id "x";` + "\n" + row + `note "a; gene_id b"; gene_id "P;2"; transcript_id "y";` + "\n": "a | P;1 95 | P;2 5",
		"tx,gene\nx,g\ny,NA\n":                        "a | g 95",
		"tx,gene\nx,NA\ny,g\n":                        "with 95 of its 100 reads",
		"x,7157\ny,7157\n":                            "a | 7157 100",
		"transcript_id,chromosome_name\nx,1\ny,1\n":   "pairs no transcript",
		"##gff-version 3\n" + row + "ID=x;Parent=g\n": "GFF3",
	} {
		loaded, err := files{"counts": "id,a\nx,95\ny,5\n", "genes": annotation}.load(t, Request{Tx2Gene: "genes"})
		if err != nil {
			mentions(t, err, want)
		} else {
			equal(t, show(loaded.Study.Counts()), want)
		}
	}
	_, err := files{"counts": "id,a\nx,89\ny,11\n", "genes": "tx,gene\nx,g\n"}.load(t, Request{Tx2Gene: "genes"})
	mentions(t, err, "with 11 of its 100 reads")
}

func TestReadsWithoutALengthAreKept(t *testing.T) {
	f := files{
		"a/quant.sf": quantHeader + "t1→900→700→1000000→70\nt2→30→0→0→12\n", "genes": "t1,g1\nt2,g2\n",
		"counts": "id,a,b\nx,10,20\ny,4,6\n", "lengths": "id,a,b\nx,700,700\ny,0,0\n",
	}
	equal(t, show(f.mustLoad(t, Request{Tables: []string{"a/quant.sf"}, Tx2Gene: "genes"}).Study.Counts()), "a | g1 70 | g2 12")
	equal(t, show(f.mustLoad(t, Request{Lengths: "lengths"}).Study.Counts()), "a b | x 10 20 | y 4 6")
}

// The first gene is as abundant as the second in both samples, and twice as long in b.
func TestRSEMsGenesHaveTheirOwnLengths(t *testing.T) {
	const text = "gene_id→transcript_id(s)→length→effective_length→expected_count→TPM→FPKM\nG1→T1,T2→9→%[1]d→%[1]d→500000→1\nG2→T3→9→1000→1000→500000→1\n"
	f := files{"run/a.genes.results": fmt.Sprintf(text, 1000), "run/b.genes.results": fmt.Sprintf(text, 2000)}
	scaled := f.mustLoad(t, Request{Tables: []string{"run"}})
	equal(t, show(scaled.Study.Counts()), "a b | G1 1200 1800 | G2 800 1200")
	mentions(t, scaled.Notes, `"lengths" = none`)
	plain := f.mustLoad(t, Request{Tables: []string{"run"}, Lengths: NoLengths})
	equal(t, fmt.Sprint(show(plain.Study.Counts()), plain.Notes), "a b | G1 1000 2000 | G2 1000 1000[]")
}

func TestTranscriptsAreOnlyAddedUpWithNoLengths(t *testing.T) {
	f := files{"a/quant.sf": quantHeader + "t1→900→700→500000→70\nt2→90→10→400000→12\nt3→90→10→100000→9\n", "genes": "t1,g1\nt2,g1\nt3,g2\n"}
	equal(t, show(f.mustLoad(t, Request{Tables: []string{"a/quant.sf"}, Tx2Gene: "genes", Lengths: NoLengths}).Study.Counts()), "a | g1 82 | g2 9")
}
