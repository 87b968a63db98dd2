package format

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/study"
)

func TestTaxonomyFiles(t *testing.T) {
	for _, name := range []string{"taxonomy.tsv", "taxonomy.qza", "dada2-taxonomy.tsv"} {
		loaded, err := Load(t.Context(), Request{Tables: []string{"testdata/counts.tsv"}, Taxonomy: "testdata/" + name})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, showLineages(loaded.Study.Lineages()), studyLineages)
	}
	for name, text := range map[string]string{
		"mothur":             "OTU→Size→Taxonomy\ny→9→Bacteria(100);Bacteria_unclassified(100);\nx→5→\"Bacteria\"(100);Firmicutes(97);\n",
		"no header":          "x→k__Bacteria; p__Firmicutes; c__\ny→k__Bacteria; p__; c__\n",
		"SILVA":              "Feature ID,Taxon\nx,D_0__Bacteria;D_1__Firmicutes\ny,D_0__Bacteria;__\n",
		"SINTAX":             "OTU→taxonomy\nx→k:Bacteria(1.00),p:Firmicutes(0.9)\ny→k:Bacteria\n",
		"SINTAX's own file":  "x→k:Bacteria(1.00),p:Firmicutes(0.60)→+→k:Bacteria,p:Firmicutes\ny→k:Bacteria(1.00),p:Bacteroidota(0.12)→+→k:Bacteria\n",
		"SINTAX, no cut-off": "x→k:Bacteria(1.00),p:Firmicutes(0.90)→+\ny→k:Bacteria(1.00),p:Bacteroidota(0.12)→-\n",
		"placeholders":       "Feature ID,Taxon\nx,D_0__Bacteria;D_1__Firmicutes;D_2__Unknown Class\ny,D_0__Bacteria;Ambiguous_taxa\n",
		"ampliseq":           "ASV_ID→Phylum→Kingdom→confidence→sequence\nx→Firmicutes→Bacteria→1→ACGT\ny→→Bacteria→0.5→TTGA\n",
	} {
		t.Run(name, func(t *testing.T) {
			loaded := files{"counts": "id,a\nx,1\ny,2\nz,3\n", "taxonomy": text}.mustLoad(t, Request{})
			equal(t, showLineages(loaded.Study.Lineages()), "k__Bacteria;p__Firmicutes | k__Bacteria | ")
			mentions(t, loaded.Notes, `lacks 1 feature`)
		})
	}
	_, err := files{"counts": "id,a\nx,1\n", "taxonomy": "id,Taxon\nq,k__Bacteria\n"}.load(t, Request{})
	mentions(t, err, `it has "q" where the table has "x"`)
}

func TestLineagesAsIDs(t *testing.T) {
	s := files{"counts": "id→a\nk__B|p__F→1\nk__B|p__G→2\n"}.mustLoad(t, Request{Selection: study.Selection{Rank: "domain"}}).Study
	equal(t, show(s.Counts()), "a | B 3")
	if s = (files{"counts": "id→a\nOtu1;size=9;→1\nP1;P2;P3→2\n"}).mustLoad(t, Request{}).Study; s.Lineages() != nil {
		t.Errorf("IDs were read as lineages: %v", s.Lineages())
	}
}

func TestExcludeAndCollapse(t *testing.T) {
	f := files{"counts": fixture(t, "study/biom-convert.txt")}
	loaded := f.mustLoad(t, Request{Selection: study.Selection{Rank: "Genus", ExcludeTaxa: []string{"chloroplasts", "mitochondria"}}})
	equal(t, show(loaded.Study.Counts()), "001 1E5 100143.518580 S4 | Blautia 1512 2 3000000000 48 | unclassified Lachnospiraceae 0 0 0 0 | unclassified 3 0 0 250")
	mentions(t, loaded.Notes, "1 feature in the taxon chloroplasts, with 100010 reads", `named "mitochondria"`)
	_, err := files{"counts": threeSamples}.load(t, Request{Selection: study.Selection{Rank: "genus"}})
	mentions(t, err, `option "taxonomy"`)
}

func TestRanksComeFromTheFile(t *testing.T) {
	for text, want := range map[string][2]string{
		"taxonomy_id→lineage→rank_lineage→a\n9→cellular organisms;Bacteria;Terrabacteria group;Bacillota;Bacilli→no rank;superkingdom;clade;phylum;class→5\n": {"phylum", "Bacillota"},
		"tax→a→total\nBacteria;Bacteria_none;Bacillota;Bacilli;Lactobacillales;Streptococcaceae;Lactococcus→5→5\n":                                            {"genus", "Lactococcus"},
		"tax→a\nBacteria;Bacillati;Bacillota;Bacilli;Lactobacillales;Streptococcaceae;Lactococcus;Lactococcus lactis→5\n":                                     {"phylum", "Bacillota"},
		"id→a→taxonomy\nx→5→k:Eukaryota,d:TSAR,p:Alveolata,c:Dinophyceae\n":                                                                                   {"2", "TSAR"},
		"id→a→Kingdom→Domain→Supergroup→Class\nx→5→Eukaryota→TSAR→Alveolata→Dinophyceae\n":                                                                    {"domain", "TSAR"},
		"id→a→phylum→superkingdom\nx→5→Bacillota→Bacteria\n":                                                                                                  {"1", "Bacteria"},
	} {
		equal(t, show(files{"counts": text}.mustLoad(t, Request{Selection: study.Selection{Rank: want[0]}}).Study.Counts()), "a | "+want[1]+" 5")
	}
}

func TestNames(t *testing.T) {
	s := files{"counts": "gene_id,description,gene_name,a\nE1,a kinase,TP53,1\nE2,,NA,2\nE3,,7,4\n"}.mustLoad(t, Request{}).Study
	equal(t, strings.Join(s.Names(), ","), "TP53,,7")
	bracken := "name→taxonomy_id→taxonomy_lvl→a_num→a_frac\nHomo→9605→G→5→0.5\nBlautia→7→G→5→0.5\n"
	equal(t, show(files{"counts": bracken}.mustLoad(t, Request{Selection: study.Selection{ExcludeTaxa: []string{"homo"}}}).Study.Counts()), "a | Blautia 5")
}

func TestAFewLongerLineagesKeepTheRanks(t *testing.T) {
	text := "id→a→taxonomy\nlong→5→B;P;C;O;F;G;Other name;G long\n"
	for i := range 9 {
		text += fmt.Sprintf("x%d→1→B;P;C;O;F;G;G short\n", i)
	}
	for rank, want := range map[string]string{"genus": "a | G 14", "species": "a | G long 5 | G short 9"} {
		equal(t, show(files{"counts": text}.mustLoad(t, Request{Selection: study.Selection{Rank: rank}}).Study.Counts()), want)
	}
}
