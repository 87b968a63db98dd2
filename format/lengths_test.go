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
			"#!genome x\n" + strings.NewReplacer("(", "1→x→exon→1→9→.→+→.→gene_id \"", ",", "\"; transcript_id \"", ":", "\"; gene_name \"", ")", "\";\n").Replace("(g1,t1:A)(g1,t2:A)(g2,t3:B)"),
		} {
			f := files{"run/a" + ending: file(5e5, 0), "run/b" + ending: file(0, 5e5), "genes": annotation}
			s := f.mustLoad(t, Request{Tables: []string{"run"}, Tx2Gene: "genes"}).Study
			equal(t, fmt.Sprint(show(s.Counts()), s.Names()), "a b | g1 150 250 | g2 150 250[A B]")
		}
	}
}

func TestLengthsThatAreMissingOrWrong(t *testing.T) {
	f := files{"counts": "id,a,b\nx,10.5,200\ny,0,7\n", "few": "id,a,b\nx,900,800\n", "zero": "id,a,b\nx,900,800\ny,0,5\n", "genes": "q,g\ny,g\n", "twice": "x,g\nx,h\n"}
	mentions(t, f.mustLoad(t, Request{}).Notes, "without lengths")
	for want, request := range map[string]Request{
		`few: it lacks feature "y"`:             {Lengths: "few"},
		`zero, line 3: feature "y"`:             {Lengths: "zero"},
		`lacks 1 of its 2 transcripts`:          {Tx2Gene: "genes"},
		`twice, line 2: transcript "x" belongs`: {Tx2Gene: "twice"},
	} {
		_, err := f.load(t, request)
		mentions(t, err, want)
	}
}
