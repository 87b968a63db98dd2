package format

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/study"
)

const (
	// Gemella follows a family that it is not in.
	krakenReport = ` 10.00→10→10→U→0→unclassified
 90.00→90→2→R→1→root
 88.00→88→3→D→2→  Bacteria
 85.00→85→0→D1→3→    Terrabacteria group
 85.00→85→0→O→4→      Bacillales
 65.00→65→5→F→5→        Bacillaceae
 60.00→60→10→G→6→          Bacillus
 50.00→50→30→S→7→            Bacillus cereus
 20.00→20→20→S1→8→              Bacillus cereus Q1
 20.00→20→20→G→9→        Gemella
`
	combinedReport = `#Number of Samples: 2
#Total Number of Reads: 30
#S1→out/a.kreport
#S2→out/b.kreport
#perc→tot_all→tot_lvl→1_all→1_lvl→2_all→2_lvl→lvl_type→taxid→name
100.0→30→1→10→1→20→0→R→1→root
96.7→29→29→9→9→20→20→G→6→  Bacillus
`
	metaphlanTable = `#mpa_vJun23
clade_name→a→b
k__B→100.0→100.0
k__B|g__F→66.66667→100.0
k__B|g__G→33.33333→0.0
k__B|g__F|s__F_x→33.33333→100.0
k__B|g__F|s__F_y→33.33333→0.0
k__B|g__G|s__G_z→33.33333→0.0
`
	// The genus stands under another phylum than its species, as it can in MetaPhlAn 4.
	metaphlan4Table = `clade_name→a→b
UNCLASSIFIED→10.5→40.0
k__B→89.5→60.0
k__B|p__F→60.12345→50.0
k__B|p__P→29.37655→10.0
k__B|p__P|g__G→60.12345→50.0
k__B|p__P|g__E→29.37655→10.0
k__B|p__F|g__G|s__G_x→60.12345→50.0
k__B|p__P|g__E|s__E_y→29.37655→10.0
k__B|p__F|g__G|s__G_x|t__SGB1→60.12345→50.0
k__B|p__P|g__E|s__E_y|t__SGB2_group→29.37655→10.0
`
	brackenReport = `100.00→100→0→R→1→root
100.00→100→0→R1→2→  Bacteria
75.00→75→0→G→6→    Bacillus
24.00→24→0→G→9→    Gemella
`
	krakenUniqReport = `# KrakenUniq v1.0.0 DATE:2022-11-03T07:44:13Z
# CL:krakenuniq --db db

%→reads→taxReads→kmers→dup→cov→taxID→rank→taxName
10→10→10→70→1.3→NA→0→no rank→unclassified
90→90→0→75→1.3→0.12→1→no rank→root
90→90→30→75→1.3→0.12→2→superkingdom→  Bacteria
60→60→60→75→1.3→0.12→6→genus→    Bacillus
`
	coverMTable = `Genome→a.sorted Relative Abundance (%)→a.sorted Read Count→a.sorted Mean→ref.fna/b_R1.fq.gz Relative Abundance (%)→ref.fna/b_R1.fq.gz Read Count→ref.fna/b_R1.fq.gz Mean
unmapped→20.5→NA→NA→70→NA→NA
bin.1→59.5→600→3.25→10→90→0.5
bin.2→20→250→1.5→20→210→1.125
`
	sylphProfile = `#SampleID→a.fq.gz→Taxonomies_used:['GTDB']
clade_name→relative_abundance→sequence_abundance→ANI (if strain-level)→Coverage (if strain-level)
d__B→100.0→81.5→NA→NA
d__B|s__G x→62.5→50.0→NA→NA
d__B|s__G y→37.5→31.5→NA→NA
d__B|s__G x|t__GCA_1→62.5→50.0→98.7→3.1
d__B|s__G y|t__GCA_2→37.5→31.5→99.1→1.2
`
	humannTable = `# Pathway→a_Abundance→b_Abundance
UNMAPPED→900→800
UNINTEGRATED→90→80
UNINTEGRATED|unclassified→90→80
PWY-1: one→30→20
PWY-1: one|g__F.s__F_x→25→0
PWY-1: one|unclassified→4→20
PWY-2: two→0→7
`
	taxpastaProfile = `taxonomy_id→a→b
2→100000000→100000000
10→70000000→45000010
11→60000000→45000000
12→10000000→0
20→30000000→54999990
21→30000000→54999990
`
)

func TestProportionsAreRecognised(t *testing.T) {
	for text, sign := range map[string]string{
		"id,a,b\nx,0.25,1\ny,0.75,0\n":                                                                         "1 or less",
		"id,a,b\nx,25.5,100\ny,74.5,0\n":                                                                       "percentages",
		"id,a,b\nx,40%,60 %\n":                                                                                 "end in %",
		"id,a,b,c,d,e,f\nx,25,30,1,50,60,9\ny,75,71,98,50,40,91\n":                                             "rounded percentages",
		"id,a,b\nx,250000.5,1000000\ny,749999.5,0\n":                                                           "TPM",
		"id,a,b\nx,60000010,100000000\ny,39999990,0\n":                                                         "100 million",
		"id,a,b\nx,61000000000,0\ny,46000000,9000000000\n":                                                     "cells per gram",
		"function,a,b\nEC:1.1.1.1,2400.5,300\nEC:1.1.1.2,0,41.33\n":                                            "PICRUSt2",
		"id,a,b,c,d,e,f\nx,2500,3001,1,5000,6000,900\ny,7500,7000,9998,5000,4000,9101\n":                       "about 10000",
		"#mpa_v30\n#clade_name→NCBI_tax_id→relative_abundance→additional_species\nk__B→2→100.0→\n":             "MetaPhlAn",
		fixture(t, "relative.qza"):                                                                             "RelativeFrequency",
		humannTable:                                                                                            "HUMAnN",
		taxpastaProfile:                                                                                        "taxpasta",
		generated(func(i, j int) float64 { return float64(i*i+j) / 997 }):                                      "FPKM",
		generated(func(i, j int) float64 { return float64(i) / (0.713 + float64(j)/7) }):                       "normalised",
		generated(func(i, j int) float64 { return float64(40+i+i/3) / (0.713 + float64(j)/7) }):                "normalised",
		generated(func(i, j int) float64 { return math.Round(float64(i%12) * (0.83 + float64(j)/3.1)) }):       "normalised and then rounded",
		generated(func(i, j int) float64 { return float64((i+j)%3) * 100 * math.Sqrt(float64(i*(j+1))+1.37) }): "no other value comes near",
	} {
		loaded := files{"counts": text}.mustLoad(t, Request{})
		equal(t, fmt.Sprint(sign, loaded.Description.Values), fmt.Sprint(sign, study.Proportions))
		mentions(t, loaded.Notes, sign)
	}
}

func TestANameOnlyPromptsARefusal(t *testing.T) {
	const unclear, tpm = "id,a,b\nx,10.5,200\ny,0,7\n", "id,a,b\nx,250000.5,1000000\ny,749999.5,0\n"
	kindOf := func(name, text string, declared *study.Kind) string {
		loaded, err := files{name: text}.load(t, Request{Tables: []string{name}, Values: declared})
		if err != nil {
			return err.Error()
		}
		return loaded.Description.Values.String()
	}
	equal(t, kindOf("salmon.csv", unclear, nil), "estimated_counts")
	mentions(t, kindOf("gene_tpm.csv", unclear, nil), `"values" = proportions`, `"values" = estimated_counts`)
	mentions(t, kindOf("salmon.csv", "id,a_TPM,b_TPM\nx,2,1\n", nil), `"values" = proportions`, `"values" = counts`)
	equal(t, kindOf("gene_tpm.csv", unclear, new(study.EstimatedCounts)), "estimated_counts")
	equal(t, kindOf("gene_tpm.csv", tpm, nil)+" "+kindOf("gene_counts.csv", tpm, nil), "proportions proportions")
}

func TestNothingIsCountedTwice(t *testing.T) {
	const mpa = "id→a\nd__B→10\nd__B|p__F→7\nd__B|p__F|g__G→6\nd__B|p__F|g__G|s__G x→4\n"
	for _, c := range []struct{ text, rank, want string }{
		{krakenReport, "", "counts | unclassified 12 | unclassified Bacteria 3 | unclassified Bacillaceae 5 | unclassified Bacillus 10 | Bacillus cereus 50 | unclassified Gemella 20"},
		{krakenReport, "family", "counts | unclassified 12 | unclassified Bacteria 3 | Bacillaceae 65 | unclassified Bacillales 20"},
		{combinedReport, "", "a b | unclassified 1 0 | Bacillus 9 20"},
		{mpa, "", "a | unclassified B 3 | unclassified F 1 | unclassified G 2 | G x 4"},
		{mpa, "phylum", "a | unclassified B 3 | F 7"},
		{metaphlanTable, "", "a b | k__B|g__F|s__F_x 33.33333 100 | k__B|g__F|s__F_y 33.33333 0 | k__B|g__G|s__G_z 33.33333 0"},
		{metaphlanTable, "genus", "a b | F 66.66666 100 | G 33.33333 0"},
		{"id→a\nk__B→100\nk__B|g__F→0.05\nk__B|g__G→99.95\nk__B|g__F|s__x→0.02\nk__B|g__F|s__y→0.02\nk__B|g__G|s__z→99.95\n", "genus", "a | F 0.04 | G 99.95"},
		{humannTable, "", "a_Abundance b_Abundance | PWY-1: one 30 20 | PWY-2: two 0 7"},
		{taxpastaProfile, "", "a b | 11 60000000 45000000 | 12 10000000 0 | 21 30000000 54999990"},
		{"taxonomy_id→rank→a\n2→genus→100000000\n4→species→40000000\n3→species→60000000\n", "", "a | 4 40000000 | 3 60000000"},
		{strings.TrimPrefix(mpa, "id→a\n"), "phylum", "counts | unclassified B 3 | F 7"},
		{"d__B→10\nd__B|p__F→7\n", "", "counts | unclassified B 3 | F 7"},
		{strings.ReplaceAll(krakenReport, "→D→", "→R2→"), "domain", "counts | unclassified 12 | Bacteria 88"},
		{strings.NewReplacer("→D→", "→→", "→R→", "→→", "→D1→", "→1→").Replace(krakenReport), "domain", "counts | unclassified 12 | Bacteria 88"},
		{"A title\n" + brackenReport, "", "counts | Bacillus 75 | Gemella 24"},
		{krakenUniqReport, "", "counts | unclassified 10 | unclassified Bacteria 30 | Bacillus 60"},
		{"#Number of Samples: 2\n" + strings.Repeat("#S9→x\n", 200) + combinedReport, "", "a b | unclassified 1 0 | Bacillus 9 20"},
		{metaphlan4Table, "phylum", "a b | F 60.12345 50 | P 29.37655 10"},
		{metaphlan4Table + "Total→458→340\n", "phylum", "a b | F 60.12345 50 | P 29.37655 10"},
		{strings.NewReplacer("clade_name", "id", "SGB", "").Replace(metaphlan4Table), "phylum", "a b | F 60.12345 50 | P 29.37655 10"},
		{"id→a→b\nUNCLASSIFIED→10.5→40\nG_x→60→50\nunclassified→29.5→10\n", "", "a b | G_x 60 50 | unclassified 29.5 10"},
		{"feature→a→taxonomy\nUNCLASSIFIED→10.5→Unassigned\nG_x→89.5→k__B\n", "", "a | UNCLASSIFIED 10.5 | G_x 89.5"}, // as convert once wrote it
		{sylphProfile, "species", "counts | G x 62.5 | G y 37.5"},
		{"# Reaction HUMAnN v4→a\nRXN-1→30.5\nRXN-1|s__F_x.t__SGB1→20\nRXN-1|unclassified→10.5\n", "", "a | RXN-1 30.5"},
		{"id→a\nK00001→30\nK00001|s__F_x.t__SGB1→20\nK00001|unclassified→10\n", "", "a | K00001 30"},
		// QIIME's collapsed rows hold only what was classified no further.
		{"id→a\nk__B→1\nk__B;p__F→2\nk__B;p__F;c__C→4\nk__B;p__F;c__C;o__O→9\n", "1", "a | B 16"},
	} {
		equal(t, show(files{"counts": c.text}.mustLoad(t, Request{Selection: study.Selection{Rank: c.rank}}).Study.Counts()), c.want)
	}
}

func TestBrokenProfiles(t *testing.T) {
	for text, want := range map[string]string{
		strings.ReplaceAll(krakenReport, "  ", ""):                              "line 3: \"Bacteria\" is not indented",
		strings.Split(krakenReport, " 50.00")[0]:                                "30 of its 100 reads",
		krakenReport + " 1.00→1\n":                                              "line 11",
		strings.Split(krakenReport, " 90.00")[0]:                                "cut short",
		strings.Replace(krakenReport, "→10→10", "→NA→10", 1):                    "line 1",
		"d__B→NA\nd__B|p__F→7\nd__B|p__G→7\n":                                   "line 1",
		strings.Split(brackenReport, "24.00")[0]:                                "75 of its 100 reads",
		"10→10→10→U→0→unclassified\n90→90→0→R→1→root\n90→90→0→D→2→  Bacteria\n": "10 of its 100 reads",
		strings.SplitAfter(combinedReport, "name\n")[1]:                         "--no-headers",
		"#Number of Samples: 2\n" + krakenReport:                                "--only-combined",
		strings.Split(metaphlan4Table, "k__B|p__P|g__E|s__E_y|t")[0]:            `sample "a" adds up to 100 at the top and to 70.6234 below`,
		strings.Split(sylphProfile, "d__B|s__G y|t")[0]:                         "to 62.5 below",
		"#clade_name→relative_abundance\nk__B→100.0\nk__B|p__F→100.0\n":         "ends above the species",
		"#clade_name→relative_abundance\ns__F_x→60.0\ns__F_y→20.0\n":            "80%",
		"d__B→10\nd__B|p__F→7\nd__B|p__F|g__G→6\nd__B|p__F|g__G|s__x→9\n":       "10 at the top and to 13 below",
		"name→taxonomy_lvl→a_num→a_frac\nx→G→600→0.60000\ny→G→100→0.10000\n":    "0.7 and not to 1",
		"Sample_file→Genome_file→Taxonomic_abundance\na.fq→g.fna→100\n":         "sylph-tax",
		"Sample→Genome→Read Count\na→bin.1→5\n":                                 "dense",
		"Genome→a Covered Fraction\nbin.1→0.5\n":                                "--methods count",
		"taxonomy_id→a\n3→60000000\n2→100000000\n4→40000000\n5→70000000\n":      "--add-lineage",
	} {
		_, err := files{"counts": text}.load(t, Request{})
		mentions(t, err, want)
	}
}

func TestFolderOfProfiles(t *testing.T) {
	f := files{
		"k/a.kraken2.report.txt": krakenReport, "k/b.kreport": "100→4→0→R→1→root\n100→4→4→D→2→  Bacteria\n", "k/sheet.csv": "id,g\na,1\nb,2\n", "k/run.log": "x",
		"k/desktop.ini": "[.ShellClassInfo]", "k/README": "Run 2 of 3\nwith 4 samples\n", "k/notes.txt": "Made in May.\nAsk the lab.\n",
	}
	loaded := f.mustLoad(t, Request{Tables: []string{"k"}, Metadata: "k/sheet.csv", Selection: study.Selection{Rank: "domain"}})
	equal(t, show(loaded.Study.Counts()), "a b | unclassified 12 0 | Bacteria 88 4")
	mentions(t, loaded.Notes, `"README", "desktop.ini"`, "k/notes.txt")
	f["k/sheet.csv"] += "notes,3\n"
	_, err := f.load(t, Request{Tables: []string{"k"}, Metadata: "k/sheet.csv"})
	mentions(t, err, "k/notes.txt: it has no column of counts")
}

func TestHeadingsMatchTheirSamples(t *testing.T) {
	for text, want := range map[string]string{
		coverMTable + "Total→100→850→4.75→100→300→1.625\n":                                            "a b | bin.1 600 90 | bin.2 250 210",
		"Genome→a.Relative.Abundance....→b.Relative.Abundance....\nunmapped→20.5→70\nbin.1→79.5→30\n": "a b | bin.1 79.5 30",
		"clade_name→reads/a_S1_L001_R1_001.fastq.gz→b_1.fq.gz\nd__B|s__x→99.5→100\n":                  "a b | d__B|s__x 99.5 100",
	} {
		f := files{"counts": text, "samples": "id,g\na,1\nb,2\n"}
		equal(t, show(f.mustLoad(t, Request{}).Study.Counts()), want)
	}
}

func TestAProfileWithNoTaxonIsAnEmptySample(t *testing.T) {
	const header = "#mpa_vJun23\n#clade_name→NCBI_tax_id→relative_abundance→additional_species\n"
	f := files{"p/a.txt": header + "UNCLASSIFIED→-1→100.0→\n", "p/b.txt": header + "UNCLASSIFIED→-1→25.5→\nk__B→2→74.5→\nk__B|s__x→2|7→74.5→\n"}
	loaded := f.mustLoad(t, Request{Tables: []string{"p"}, Selection: study.Selection{ExcludeFeatures: []string{"UNCLASSIFIED"}}})
	equal(t, show(loaded.Study.Counts()), "a b | k__B|s__x 0 74.5")
	mentions(t, loaded.Notes, `Left out "UNCLASSIFIED"`)
}

func TestAProgramsIDsMayStandLast(t *testing.T) {
	for _, text := range []string{coverMTable, humannTable} {
		var moved strings.Builder
		for line := range strings.Lines(text) {
			id, rest, _ := strings.Cut(strings.TrimSpace(line), "→")
			moved.WriteString(rest + "→" + id + "\n")
		}
		equal(t, show(files{"counts": moved.String()}.mustLoad(t, Request{}).Study.Counts()), show(files{"counts": text}.mustLoad(t, Request{}).Study.Counts()))
	}
}

func TestAFirstRowWithoutItsValueIsNoTitle(t *testing.T) {
	_, err := files{"counts": "s__A_b\ns__A_c\ns__D_e\n"}.load(t, Request{})
	mentions(t, err, "no column of counts")
	for id, rest := range map[string]string{
		"k__B|p__C": "k__B|p__A→60\nk__B|p__B→40\nk__B|p__D→40\n",
		"ENSG001":   "ENSG002→60\nENSG003→0\nENSG004→7\n__no_feature→4\n",
	} {
		for _, end := range []string{"→\n", "\n"} {
			_, err := files{"counts": id + end + rest}.load(t, Request{})
			mentions(t, err, "line 1", id)
		}
		if n := len(files{"counts": "Run 2 of 3\n" + rest}.mustLoad(t, Request{}).Study.Counts().Features()); n != 3 {
			t.Errorf("%d features below a title", n)
		}
	}
}
