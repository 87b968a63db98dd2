package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/wastenot-bio/wastenot/study"
)

const (
	studyCounts   = "001 1E5 100143.518580 S4 | OTU1 12 0 3000000000 7 | OTU2 0 0 0 0 | OTU3 1500 2 0 41 | OTU4 0 9 100000 1 | OTU5 3 0 0 250"
	lachno        = "k__Bacteria;p__Firmicutes;c__Clostridia;o__Clostridiales;f__Lachnospiraceae"
	studyLineages = lachno + ";g__Blautia;s__producta | " + lachno + " | " + lachno + ";g__Blautia | k__Bacteria;p__Cyanobacteria;c__Chloroplast | "
)

// testdata/study holds one study as R, pandas, biom and openpyxl wrote it.
func TestOneStudyInEveryFormat(t *testing.T) {
	entries, err := os.ReadDir("testdata/study")
	if err != nil || len(entries) == 0 {
		t.Fatal(err)
	}
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			loaded, err := Load(t.Context(), Request{Tables: []string{"-"}, Stdin: strings.NewReader(fixture(t, "study/"+entry.Name()))})
			if err != nil {
				t.Fatal(err)
			}
			equal(t, show(loaded.Study.Counts()), studyCounts)
			if !strings.HasPrefix(entry.Name(), "dada2") {
				equal(t, showLineages(loaded.Study.Lineages()), studyLineages)
			}
			if d := loaded.Description; d.Features != 5 || d.Samples != 4 || d.TotalCount != 3_000_101_825 || loaded.Notes != nil {
				t.Errorf("%+v, notes %q", d, loaded.Notes)
			}
		})
	}
}

func inUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func TestSameTableAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"plain":                "id→a→b\nx→1200→0\ny→3→45\n",
		"no final newline":     "id,a,b\nx,1200,0\ny,3,45",
		"CRLF and BOM":         "\ufeffid,a,b\r\nx,1200,0\r\ny,3,45\r\n",
		"CR":                   "id→a→b\rx→1200→0\ry→3→45\r",
		"UTF-16":               inUTF16("id\ta\tb\r\nx\t1200\t0\r\ny\t3\t45\r\n"),
		"semicolons":           "sep=;\nid;a;b\nx;1.200,0;0,0\ny;3,0;45,0\n",
		"thousands":            "id,a,b\nx,\"1,200\",0\ny,3,45\n",
		"spaced thousands":     "id;a;b\nx;1\u00a0200;0\ny;3;45\n",
		"exponents":            "id→a→b\nx→1.2e+03→0.0\ny→3.00→4.5E1\n",
		"title and blank rows": "Table S1,,\nExported:,today,\n,,\nid,a,b\n\nx,1200,0\n , ,\ny,3,45\n,,\n",
		"groups above":         ",case,case\nid,a,b\nx,1200,0\ny,3,45\n",
		"spaces and quotes":    " id , \"a\" , b \n \"x\" , 1200 , \"0\"\ny\u00a0, 3 , 45 \n",
		"aligned":              "    a  b\nx 1200  0\ny    3 45\n",
		"trailing separators":  "id→a→b→\nx→1200→0→\ny→3→45→→\n",
		"remarks":              "# Constructed from biom file\n#OTU ID→a→b\nx→1200→0\n# a remark\ny→3→45\n",
		"a remark as header":   "# Gene Family→a→b\nx→1200→0\ny→3→45\n",
		"totals":               "id,a,b,Total\nx,1200,0,1200\ny,3,45,48\nTotal,1203,45,1248\n",
		"a total between rows": "id,a,b\nx,1200,0\nTotal,1203,45\ny,3,45\n",
		"blanks for zeros":     "id,a,b\nx,1200,\ny,3,45\n",
		"row numbers":          "\"\",\"gene\",\"a\",\"b\"\n\"1\",\"x\",1200,0\n\"2\",\"y\",3,45\n",
		"annotations":          "gene_id→gene_name→length→a→b→note\nx→7→900→1200→0→\"two\nlines\"\ny→TP53→80→3→45\n",
		"stray quotes":         "id→a→b→note\nx→1200→0→\"5 cm\ny→3→45→6\"\n",
		"samples in rows":      "sample,site,x,y\na,gut,1200,3\nb,skin,0,45\n",
		"mothur count table":   "Representative_Sequence→total→a→b\nx→1200→1200→0\ny→48→3→45\n",
		"mothur shared":        "label→Group→numOtus→x→y→\n0.03→a→2→1200→3→\n0.03→b→2→0→45→\n",
		"featureCounts":        "# Program:featureCounts\nGeneid→Chr→Start→End→Strand→Length→a→b\nx→1→5→9→+→5→1200→0\ny→1;1→1;5→3;9→-;-→8→3→45\n",
		"Bracken":              "name→taxonomy_id→taxonomy_lvl→a_num→a_frac→b_num→b_frac\nx→9→G→1200→0.99→0→0.0\ny→8→G→3→0.01→45→1.0\n",
		"counts beside FPKM":   "id→a→b→a_fpkm→b_fpkm\nx→1200→0→9.1→0\ny→3→45→0.2→7.7\n",
		"ampliseq":             "ASV_ID→a→b→sequence\nx→1200→0→ACGT\ny→3→45→TTGA\n",
		"HTSeq merged":         "gene→a→b\nx→1200→0\ny→3→45\nno_feature→9→9\nambiguous→1→1\n",
		"salmon":               "gene_id→gene_name→a→b\nx→X→1199.572→0.4\ny→Y→3→45\n",
		"BIOM, out of order": `{"rows":[{"id":"x"},{"id":"y"}],"columns":[{"id":"a"},{"id":"b"}],"matrix_type":"sparse",
			"data":[[1,1,45],[1,0,3],[0,0,1000],[0,1,0],[0,0,2e2]]}`,
	} {
		t.Run(name, func(t *testing.T) {
			const want = "a b | x 1200 0 | y 3 45"
			equal(t, show(files{"counts": text}.mustLoad(t, Request{}).Study.Counts()), want)
			equal(t, show(files{"counts": text, "samples": "id,g\nb,1\na,2\n"}.mustLoad(t, Request{}).Study.Counts()), want)
		})
	}
}

func TestLayouts(t *testing.T) {
	const sequence = "TACGTAGGTGGCAAGCGTTATCC"
	shared := "label→Group→numOtus→x→y\nunique→a→2→1→2\nunique→b→2→3→4\n0.03→a→1→3\n0.03→b→1→7\n"
	for name, c := range map[string]struct {
		files
		Request
		want string
	}{
		"metadata turns the table":  {files{"counts": "id,x,y\na,1,2\nb,3,4\n", "samples": "id,g\na,1\nb,2\n"}, Request{}, "a b | x 1 3 | y 2 4"},
		"shares turn the table":     {files{"counts": "id,x,y\na,0.5,0.5\nb,1,0\nc,0.2,0.8\n"}, Request{}, "a b c | x 0.5 1 0.2 | y 0.5 0 0.8"},
		"a flag turns the table":    {files{"counts": "id,x,y\na,1,2\nb,3,4\n"}, Request{SamplesIn: "rows"}, "a b | x 1 3 | y 2 4"},
		"sequences turn the table":  {files{"counts": sequence + "\na 1\nb 3\n"}, Request{}, "a b | " + sequence + " 1 3"},
		"numbers on both axes":      {files{"counts": ",1,2\n1,5,6\n2,7,8\n3,0,1\n4,0,2\n", "samples": "id,g\n1,a\n2,b\n"}, Request{}, "1 2 | 1 5 6 | 2 7 8 | 3 0 1 | 4 0 2"},
		"a sample named Total":      {files{"counts": "id,Total,polyA\nx,1,9\ny,5,2\n"}, Request{}, "Total polyA | x 1 9 | y 5 2"},
		"a sample named Length":     {files{"counts": "id,Length,b\nx,1,9\n", "samples": "id,g\nLength,1\nb,2\n"}, Request{}, "Length b | x 1 9"},
		"a taxon named ambiguous":   {files{"counts": "id,a,b\nambiguous,1,9\n#2,0,1\n"}, Request{}, "a b | ambiguous 1 9 | #2 0 1"},
		"thousands and fractions":   {files{"counts": "id→a→b\nx→1,693→8.572\ny→2,000.5→4\n"}, Request{}, "a b | x 1693 9 | y 2000 4"},
		"decimal commas":            {files{"counts": "id;a;b\nx;1,693;800\ny;0,6;4\n"}, Request{}, "a b | x 2 800 | y 1 4"},
		"QIIME 2 bar plot":          {files{"counts": "index,k__A;p__B,Unassigned;__,year,site\na,1,2,2008,gut\nb,3,4,2009,gut\n"}, Request{}, "a b | k__A;p__B 1 3 | Unassigned;__ 2 4"},
		"only ranks name the rows":  {files{"counts": "Family,Genus,a,b\nF,G,1,2\nF,H,3,4\n"}, Request{}, "a b | f__F; g__G 1 2 | f__F; g__H 3 4"},
		"variables before ASVs":     {files{"counts": ",site,age,ASV1,ASV2,ASV3,ASV4,ASV5,Other\na,gut,31,1,2,3,4,5,6\n"}, Request{}, "a | ASV1 1 | ASV2 2 | ASV3 3 | ASV4 4 | ASV5 5 | Other 6"},
		"a break in a lineage":      {files{"counts": "id,a,b,c,taxonomy\nx,1,2,3,\"A;B\nC\"\ny,4,5,6,A;D\n"}, Request{}, "a b c | x 1 2 3 | y 4 5 6"},
		"summaries of each row":     {files{"counts": "id,seq_len,a,b,prevalence\nx,253,1,2,2\n"}, Request{}, "a b | x 1 2"},
		"a later mothur label":      {files{"counts": shared}, Request{Label: "0.03"}, "a b | x 3 7"},
		"the first mothur label":    {files{"counts": shared}, Request{Label: "unique"}, "a b | x 1 3 | y 2 4"},
		"paths as sample names":     {files{"counts": "id,bam/a.sorted.bam,bam/bAligned.out.bam\nx,1,2\n", "samples": "id,g\na,1\nb,2\n"}, Request{}, "a b | x 1 2"},
		"scores beside the samples": {files{"counts": "id,a,b,logFC\nx,1,2,-1.5\n", "samples": "id,g\na,1\nb,2\n"}, Request{}, "a b | x 1 2"},
		"HTSeq files": {
			files{"a.counts.txt": "x→1\ny→2\n__no_feature→9\n", "b_htseq.tsv": "y→Y→4\nx→X→3\n__no_feature→→9\n"},
			Request{Tables: []string{"a.counts.txt", "b_htseq.tsv"}}, "a b | x 1 3 | y 2 4",
		},
		"STAR files": {
			files{"a_ReadsPerGene.out.tab": "N_unmapped→9→9→9\nx→5→1→4\n", "b/ReadsPerGene.out.tab": "N_unmapped→9→9→9\nx→8→2→6\n"},
			Request{Tables: []string{"a_ReadsPerGene.out.tab", "b/ReadsPerGene.out.tab"}, STARColumn: "reverse"}, "a b | x 4 6",
		},
		"salmon's own file": {
			files{"a/quant.sf": "Name→Length→EffectiveLength→TPM→NumReads\nx→900→750.5→999000.5→250.000\ny→80→9.1→999.5→0.000\n"},
			Request{Tables: []string{"a/quant.sf"}}, "a | x 250 | y 0",
		},
		"two runs": {files{"1": "id,a\nx,1\ny,2\n", "2": "id,b\nz,3\nx,4\n"}, Request{Tables: []string{"1", "2"}}, "a b | x 1 4 | y 2 0 | z 0 3"},
	} {
		t.Run(name, func(t *testing.T) { equal(t, show(c.mustLoad(t, c.Request).Study.Counts()), c.want) })
	}
}

// generated is a table of 200 features in 6 samples.
func generated(value func(i, j int) float64) string {
	text := "id,a,b,c,d,e,f\n"
	for i := range 200 {
		text += fmt.Sprint("g", i)
		for j := range 6 {
			text += fmt.Sprintf(",%.6g", value(i, j))
		}
		text += "\n"
	}
	return text
}

func TestRefusedTables(t *testing.T) {
	for name, c := range map[string][]string{
		"negative":         {"id,a,b\nx,1,2\n\ny,3,-4\n", `counts, line 4: feature "y", sample "b"`, "negative"},
		"ragged, lineages": {"id,a,b,c,taxonomy\nx,1,2,3,A;B\ny,1,2,3,A;C\nw,1,2,3,A;E\nz,1,2,3,4,5,A;D\n", "line 5"},
		"empty cell":       {"id,a,b\nx,,2\ny,0,4\n", `line 2: feature "x", sample "a"`, "empty"},
		"text":             {"id,a,b\nx,1,two\ny,3,4\n", `line 2: feature "x", sample "b"`, "not a number"},
		"text, turned":     {"sample,OTU1,OTU2\na,1,2\nb,0x1p2,4\n", `line 3: sample "b", feature "OTU1"`},
		"after a break":    {"id,note,a\nx,\"1\n2 z\",1\ny,z,NA\n", "line 4", "missing"},
		"too large":        {"id,a,b\nx,1,9007199254740993\n", "too large"},
		"short row":        {"id,a,b\nx,1,2\ny,3\n", `line 3: feature "y" has 2 cells`, `sample "b"`},
		"long row":         {"id,a,b\nx,1,2\ny,3,4,5\nz,6,7\n", `line 3: feature "y" has 4 cells`},
		"lost heading":     {"gene,a,b\nx,1,2,3\ny,3,4,5\n", "column 4 holds numbers but has no heading"},
		"no ID":            {"id,a,b\nx,1,2\n,3,4\n", "line 3", "no feature ID"},
		"repeated feature": {"id,a,b\nx,1,2\nx,3,4\n", "line 3", `"x"`, "line 2"},
		"repeated sample":  {"id,a,a\nx,1,2\n", "line 1", `sample ID "a"`},
		"no header":        {"gene1,1,2\ngene2,3,4\n", "add a header"},
		"no rows":          {"id,a,b\n", "no rows"},
		"empty":            {"\n \n", "empty"},
		"a sample sheet":   {"id,group\na,case\nb,control\n", "no column of counts"},
		"Latin-1":          {"id,a,b\nx\xe9,1,2\n", "line 2", "UTF-8"},
		"unclear points":   {"id;a;b\nx;1.500;2\ny;3e9;4\n", `line 2: "1.500"`},
		"logarithms":       {generated(func(i, j int) float64 { return 3.01 + float64(i+j)/17 }), "logarithms"},
		"log2(x+1)":        {generated(func(i, j int) float64 { return math.Log2(float64(1 + (i+j)%9)) }), "logarithms"},
		"presence":         {generated(func(i, j int) float64 { return float64((i + j) % 2) }), "0 or 1"},
		"long":             {",OTU,Sample,Abundance\n1,x,a,5\n2,x,b,7\n", "line 1", "wide table"},
		"several labels":   {"label→Group→numOtus→x\n0.01→a→1→2\n0.03→a→1→2\n", `"0.01", "0.03"`, `"mothur label"`},
		"another artifact": {fixture(t, "taxonomy.qza"), "FeatureData[Taxonomy]"},
		"cut artifact":     {fixture(t, "study/table.qza")[:2000], "damaged"},
		"cut gzip":         {fixture(t, "study/hdf5.biom.gz")[:1000], "cut short"},
		"cut JSON":         {fixture(t, "study/sparse.biom")[:900], "not a valid BIOM"},
		"other JSON":       {`{"a": 1}`, "not a BIOM table"},
		"negative BIOM":    {`{"rows":[{"id":"x"}],"columns":[{"id":"a"}],"matrix_type":"dense","data":[-1]}`, `feature "x", sample "a"`},
		"outside BIOM":     {`{"rows":[{"id":"x"}],"columns":[{"id":"a"}],"matrix_type":"sparse","data":[[0,1,5]]}`, "outside"},
		"thousands or not": {"id,a,b\nx,1.274,950\ny,0,2000\n", `line 2: "1.274"`, `"values" = counts`},
		"a row of blanks":  {"id,a,b\nx,1,2\nFirmicutes,,\ny,3,4\n", "line 3", "empty"},
		"mothur's ranks":   {"taxlevel→rankID→taxon→daughterlevels→total→a\n0→0→Root→1→6→6\n1→0.1→Bacteria→0→6→6\n", "ranks stacked"},
		"plus one":         {generated(func(i, j int) float64 { return float64(1 + max(i%20-j, 0)) }), "pseudocount", "take it off"},
		"plus a half":      {generated(func(i, j int) float64 { return 0.5 + float64(9*max(i%20-j, 0)) }), "pseudocount"},
		"gene lengths":     {generated(func(i, j int) float64 { return 500.3 + 17.1*float64(i) + float64((i*j)%23) }), "gene lengths"},
		"whole lengths":    {generated(func(i, _ int) float64 { return float64(500 + 17*i) }), "gene lengths"},
		"distances":        {"id,a,b,c\na,0,4,9\nb,4,0,2\nc,9,2,0\n", "distances"},
		"old workbook":     {"\xd0\xcf\x11\xe0\xa1\xb1", ".xlsx"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := files{"counts": c[0]}.load(t, Request{})
			mentions(t, err, c[1:]...)
		})
	}
}

func TestOddCountsAreNotTakenForNormalised(t *testing.T) {
	for name, text := range map[string]string{
		"both mates counted":   generated(func(i, _ int) float64 { return float64(2 * (i % 12)) }),
		"some mates lost":      generated(func(i, j int) float64 { return float64(2*(i%12) - btoi(i%12 > 0 && i%12 <= j%4+1 && i%24 < 12)) }),
		"exact multiples":      generated(func(i, j int) float64 { return float64(i % 12 * (j + 1)) }),
		"no singletons":        generated(func(i, j int) float64 { return float64(2 + j + i%12) }),
		"no row with a zero":   generated(func(i, j int) float64 { return math.Ceil(math.Sqrt(float64(1 + (i*7+j*31)%150))) }),
		"rarefied, then taken": "id,a,b,c,d,e,f\nx,2500,3000,1,5000,6000,900\ny,7500,6999,9998,5000,4000,9100\n",
	} {
		if loaded, err := (files{"counts": text}).load(t, Request{}); err != nil || loaded.Study.Counts().Kind() != study.Reads {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestOrdinaryTablesAreNotRefused(t *testing.T) {
	// Rounding to one decimal takes the first sample to 102.5.
	percentages := generated(func(i, j int) float64 { return float64(i%9+1+btoi(i < 31-6*j)) / 10 })
	equal(t, files{"counts": percentages}.mustLoad(t, Request{}).Description.Values.String(), "proportions")
	// Twelve taxa that each reach 1 once, and never 0.
	common := "id,a,b,c,d,e,f\n"
	for i := range 12 {
		common += fmt.Sprintf("t%d,1,%d,%d,%d,%d,%d\n", i, 2+i/6, 5+i, 40+7*i, 300-i, 90+i*i)
	}
	equal(t, files{"counts": common}.mustLoad(t, Request{}).Description.Values.String(), "counts")
}

func TestColumnOfFractionsAmongCounts(t *testing.T) {
	for format, want := range map[string]string{
		"4%d.5":   "a b c",
		"4%d.500": "a b c score", // thousands, in a deep sample
	} {
		text := "id;a;b;c;score\nfirst;1,0;2;0;4\n"
		for i := range 20 {
			text += fmt.Sprintf("g%d;1;2;4;"+format+"\n", i, i)
		}
		if want == "a b c" {
			text = strings.NewReplacer("1,0", "1", ";", "→").Replace(text)
		}
		loaded := files{"counts": text}.mustLoad(t, Request{})
		equal(t, strings.Join(loaded.Study.Counts().Samples(), " "), want)
	}
}

func TestSampleWithEmptyFirstCellsIsNoAnnotation(t *testing.T) {
	text := "id,a,b\n"
	for i := range 400 {
		text += fmt.Sprintf("g%d,1,%s\n", i, strings.Repeat("7", min(i/150, 1)))
	}
	_, err := files{"counts": text}.load(t, Request{})
	mentions(t, err, "line 2", `"b", is mostly numbers`)
}

func TestOrientationIsNotGuessed(t *testing.T) {
	_, err := files{"counts": ",1,2\n1,5,6\n2,7,8\n3,0,1\n4,0,2\n", "samples": "id,g\n1,a\n2,b\n3,c\n"}.load(t, Request{})
	mentions(t, err, `"samples in"`)
}

func TestRefusedMerges(t *testing.T) {
	request := Request{Tables: []string{"a", "b"}}
	_, err := files{"a": "id,s\nx,1\n", "b": "id,s\nx,2\n"}.load(t, request)
	mentions(t, err, `b: sample "s" is also in a`)
	_, err = files{"a": "x→1\ny→2\n__no_feature→1\n", "b": "x→2\n"}.load(t, request)
	mentions(t, err, "cut short")
	const quant = "Name→Length→EffectiveLength→TPM→NumReads\n%s→90→50.0→1000000.0→2.0\n"
	_, err = files{"a": fmt.Sprintf(quant, "x"), "b": fmt.Sprintf(quant, "y")}.load(t, request)
	mentions(t, err, "indexes")
	_, err = files{"a": "id,s\nx,9\n", "b": "id,t\nx,0.5\n"}.load(t, request)
	mentions(t, err, "it holds proportions, but a holds counts")
}

func TestNotes(t *testing.T) {
	for text, want := range map[string]string{
		"id,a,b,c\nx,1,2,3\ny,9,8,7\n":     "already rarefied",
		"id,a,b\nx,1.5,200\n":              "Rounded 1 fractional",
		"N_unmapped→9→9→9\nx→50→2→48\n":    "used STAR's unstranded counts (column 2); the totals suggest the option \"star column\" = reverse",
		"id,a,remark\nx,1,fine\ny,2,odd\n": `"remark"`,
	} {
		mentions(t, files{"counts": text}.mustLoad(t, Request{}).Notes, want)
	}
}

func TestStaleBIOMMatrix(t *testing.T) {
	loaded := files{"counts": fixture(t, "stale.biom.gz")}.mustLoad(t, Request{})
	equal(t, show(loaded.Study.Counts()), "001 1E5 | OTU1 12 0 | OTU2 0 0 | OTU3 1500 2 | OTU4 0 9 | OTU5 3 0")
	mentions(t, loaded.Notes, "does not fit")
}

// The table spans many blocks, and quoted line breaks fall on their boundaries.
func TestThreadsChangeNothing(t *testing.T) {
	var text strings.Builder
	text.WriteString("id,note,a,b,c,d,e,f\r\n")
	const rows = 20_000
	for i := range rows {
		fmt.Fprintf(&text, "g%d,\"two\r\nlines\",0,0,0,0,%d,%d\r\n", i, i%3, i)
	}
	for _, threads := range []int{1, 4} {
		c := files{"counts": text.String()}.mustLoad(t, Request{Threads: threads}).Study.Counts()
		for i, row := range c.Rows() {
			if c.Features()[i] != fmt.Sprint("g", i) || row.Total() != float64(i+i%3) {
				t.Fatalf("row %d is %s, %v", i, c.Features()[i], row)
			}
		}
		equal(t, fmt.Sprint(c.Depths()), fmt.Sprint([]float64{0, 0, 0, 0, rows - 1, rows * (rows - 1) / 2}))
		broken := strings.NewReplacer(",12000\r", ",x\r", ",19000\r", ",x\r").Replace(text.String())
		_, err := files{"counts": broken}.load(t, Request{Threads: threads})
		mentions(t, err, `line 24002: feature "g12000"`)
	}
}

// endless repeats its text, and calls a function at each read.
type endless struct {
	text   string
	onRead func()
}

func (e endless) Read(p []byte) (int, error) {
	e.onRead()
	return copy(p, e.text), nil
}

func TestReadingStopsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	reads := 0
	body := endless{strings.Repeat("x,1,2\n", 100), func() {
		if reads++; reads == 1000 {
			cancel()
		}
	}}
	_, err := Load(ctx, Request{Tables: []string{"-"}, Stdin: io.MultiReader(strings.NewReader("id,a,b\n"), body)})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestTotalsAreKnownByTheirValues(t *testing.T) {
	const want = "a b c | x 10 0 7 | y 3 45 1 | z 8 6 20"
	for name, text := range map[string]string{
		"a row of any name": "id,a,b,c\nx,10,0,7\nGesamt,21,51,28\ny,3,45,1\nz,8,6,20\n",
		"twice":             "id,a,b,c\nRoot,21,51,28\nx,10,0,7\ny,3,45,1\nz,8,6,20\nall,21,51,28\n",
		"with means":        "id,a,b,c\nx,10,0,7\ny,3,45,1\nz,8,6,20\nSumme,21,51,28\nMittel,7,17,9\n",
		"with statistics":   "id,a,b,c\nx,10,0,7\ny,3,45,1\nz,8,6,20\nTotal,21,51,28\nMean,7,17,9.3\nSD,3.6,24.4,9.7\n",
		"a column":          "id,a,all,b,c\nx,10,17,0,7\ny,3,49,45,1\nz,8,34,6,20\n",
		"both, turned":      "sample,x,y,z,reads\na,10,3,8,21\nb,0,45,6,51\nc,7,1,20,28\nall,17,49,34,100\n",
	} {
		t.Run(name, func(t *testing.T) { equal(t, show(files{"counts": text}.mustLoad(t, Request{}).Study.Counts()), want) })
	}
	pooled := files{"counts": "id,a,b,pool\nx,1,0,1\ny,3,5,8\nz,8,6,14\n", "samples": "id,g\na,1\nb,1\npool,2\n"}
	equal(t, strings.Join(pooled.mustLoad(t, Request{}).Study.Counts().Samples(), " "), "a b pool")
}

func TestAGeneFarFromTheTotalIsNoStatistic(t *testing.T) {
	const genes = "id,a,b\nMAX,2,3\nA,1,5\nB,7,1\nC,4,4\nD,9,2\nE,3,8\n"
	want := show(files{"counts": genes}.mustLoad(t, Request{}).Study.Counts())
	equal(t, show(files{"counts": genes + "Total,26,23\n"}.mustLoad(t, Request{}).Study.Counts()), want)
}

func TestTheKindOfValuesSettlesAnUnclearPoint(t *testing.T) {
	f := files{"counts": "id,a,b\nx,1.274,950\ny,0,12\n"}
	equal(t, show(f.mustLoad(t, Request{Values: new(study.Reads)}).Study.Counts()), "a b | x 1274 950 | y 0 12")
	equal(t, show(f.mustLoad(t, Request{Values: new(study.Proportions)}).Study.Counts()), "a b | x 1.274 950 | y 0 12")
}
