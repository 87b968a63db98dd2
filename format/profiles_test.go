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
		// QIIME's collapsed rows hold only what was classified no further.
		{"id→a\nk__B→1\nk__B;p__F→2\nk__B;p__F;c__C→4\nk__B;p__F;c__C;o__O→9\n", "1", "a | B 16"},
	} {
		equal(t, show(files{"counts": c.text}.mustLoad(t, Request{Selection: study.Selection{Rank: c.rank}}).Study.Counts()), c.want)
	}
}

func TestBrokenProfiles(t *testing.T) {
	for text, want := range map[string]string{
		strings.ReplaceAll(krakenReport, "  ", ""):                         "line 3: \"Bacteria\" is not indented",
		strings.Split(krakenReport, " 50.00")[0]:                           "30 of its 100 reads",
		krakenReport + " 1.00→1\n":                                         "line 11",
		"taxonomy_id→a\n3→60000000\n2→100000000\n4→40000000\n5→70000000\n": "--add-lineage",
	} {
		_, err := files{"counts": text}.load(t, Request{})
		mentions(t, err, want)
	}
}

func TestFolderOfProfiles(t *testing.T) {
	f := files{"k/a.kraken2.report.txt": krakenReport, "k/b.kreport": "100→4→0→R→1→root\n100→4→4→D→2→  Bacteria\n", "k/sheet.csv": "id,g\na,1\nb,2\n", "k/run.log": "x"}
	loaded := f.mustLoad(t, Request{Tables: []string{"k"}, Metadata: "k/sheet.csv", Selection: study.Selection{Rank: "domain"}})
	equal(t, show(loaded.Study.Counts()), "a b | unclassified 12 0 | Bacteria 88 4")
}
