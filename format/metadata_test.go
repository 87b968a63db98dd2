package format

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/study"
)

const threeSamples = "id,a,b,c\nx,1,2,3\n"

func TestSameSheetAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"another order":  "id→group→pH\nc→Crohn's disease→\nb→well→1200\na→Crohn's disease→-7.5\n",
		"QIIME 2":        "# a remark\n#SampleID→group→pH\r\n#q2:types→categorical→numeric\r\na→Crohn's disease→-7.5\r\n#b→x→1\r\nb→well→1200\r\nc→Crohn's disease\r\n",
		"semicolons":     "\ufeffid;group;pH\ra;Crohn's disease;-7,5\rb;well;1.200\rc;Crohn's disease;NA\r",
		"UTF-16":         inUTF16("id\tgroup\tpH\r\na\tCrohn's disease\t\u22127.5\r\nb\twell\t1 200\r\nc\tCrohn's disease\t#N/A\r\n"),
		"title":          "My study,,\nExported:,today,\n\nname , group,pH\n,,\n a ,Crohn's disease , -7.5\nb,well,\"1,200\"\nc,Crohn's disease,not collected\n",
		"write.table":    "\"group\" \"pH\"\n\"a\" \"Crohn's disease\" -7.5\n\"b\" \"well\" 1200\n\"c\" \"Crohn's disease\" NA\n",
		"row numbers":    ",sample,group,pH\n0,a,Crohn's disease,-7.5\n1,b,well,1200\n2,c,Crohn's disease,\n",
		"IDs last":       "group,pH,run\nCrohn's disease,-7.5,a\nwell,1200,b\nCrohn's disease,,c\n",
		"case and space": "id,group,pH\na,Crohn's disease,-7.5\nb,well,1200\nc,crohn\u2019s  Disease,\n",
	} {
		t.Run(name, func(t *testing.T) {
			m := files{"counts": threeSamples, "samples": text}.mustLoad(t, Request{}).Study.Metadata()
			equal(t, showMetadata(m), "a b c | group: Crohn's disease,well,Crohn's disease | pH: -7.5,1200,")
			if name == "QIIME 2" && (m.Columns[0].Declared != study.Categorical || m.Columns[1].Declared != study.Numeric) {
				t.Errorf("declared types: %+v", m.Columns)
			}
		})
	}
}

func TestSheetsThatNeedANote(t *testing.T) {
	for text, want := range map[string][2]string{
		"a→Early\nb→Late\nc→Late\n":                        {"a b c | treatment: Early,Late,Late", "no header"},
		"id,g\na,WT\nb,wt\nc,wt\n":                         {"a b c | g: wt,wt,wt", `"WT" as "wt"`},
		"id,g\na,2024-03-01\nb,1 Mar 2024\nc,2024-03-01\n": {"a b c | g: 2024-03-01,2024-03-01,2024-03-01", `"1 Mar 2024"`},
		"id,g\na,AA\nb,Aa\nc,aa\n":                         {"a b c | g: AA,Aa,aa", "genotypes"},
		"id,g,h\na,x,1\nb,x,2\nc,y,6\n,,3\n":               {"a b c | g: x,x,y | h: 1,2,6", "from line 5 on"},
		"id,g,h\na,P1 12,1\nb,P11 2\nc,,3":                 {"a b c | g: P1 12,P11 2, | h: 1,,3", "line 3"},
	} {
		loaded := files{"counts": threeSamples, "samples": text}.mustLoad(t, Request{})
		equal(t, showMetadata(loaded.Study.Metadata()), want[0])
		mentions(t, loaded.Notes, want[1])
	}
}

func TestRefusedSheets(t *testing.T) {
	for text, want := range map[string]string{
		"id,g\na,1\nb,2\na,3\n":        `samples, line 4: the sample ID "a" is a duplicate`,
		"id,g,g\na,1,2\n":              `two columns are named "g"`,
		"id,g\na,1\nb,gut,left\nc,2\n": `line 3: "b" has 3 cells`,
		"id,g\na,1\n,2\n":              "line 3",
		"id,g\na,20\xb0C\n":            "UTF-8",
		"id,g\n#q2:types,number\na,1":  "neither categorical nor numeric",
		"id,g\n":                       "no rows",
	} {
		_, err := files{"counts": threeSamples, "samples": text}.load(t, Request{})
		mentions(t, err, want)
	}
}

func TestJoinAndWhere(t *testing.T) {
	f := files{"counts": "id,s1,s2,s3,s4\nx,1,2,3,4\n", "samples": "id,site\ns4,gut\nS2,gut\ns3,skin\ns1,gut\n"}
	s := f.mustLoad(t, Request{Selection: study.Selection{Where: []study.Condition{{Column: "site", Value: "gut"}}}}).Study
	equal(t, show(s.Counts()), "s1 s4 | x 1 4")
	equal(t, fmt.Sprint(s.LeftOut()), "[{s2 not in the metadata S2} {S2 not in the count table s2}]")

	_, err := files{"counts": "gene_id,untreated1,treated1\nx,1,2\n", "samples": "file,g\ntreated1fb,a\nuntreated1fb,b\n"}.load(t, Request{})
	mentions(t, err, `"treated1fb" where the table has "treated1"`)

	// R put an X before the samples, and the features happen to be numbered.
	numbered := "id,X1,X2\n"
	for i := range 20 {
		numbered += fmt.Sprintf("%d,1,2\n", i)
	}
	_, err = files{"counts": numbered, "samples": "id,g\n1,a\n2,b\n"}.load(t, Request{})
	mentions(t, err, `"1" where the table has "X1"`)
}

func TestWorkbookOfCountsAndSamples(t *testing.T) {
	book := "testdata/study/workbook.xlsx"
	loaded, err := Load(t.Context(), Request{Tables: []string{book}, Metadata: book, Sheets: []string{"Counts", "samples"}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, showMetadata(loaded.Study.Metadata()), "001 1E5 100143.518580 S4 | cage: 001,002,003,004 | pH: 7.125,8.125,9.125,10.125 | "+
		"taken: 2024-03-01,2024-03-02,2024-03-03,2024-03-04 | sick: TRUE,FALSE,TRUE,FALSE")
	_, err = Load(t.Context(), Request{Tables: []string{book}, Sheets: []string{"Data"}})
	mentions(t, err, `no worksheet "Data"`, `"Counts", "Samples"`)
}

func TestValuesOfASheet(t *testing.T) {
	const table = "id,a,b,c,d\nx,1,2,5,0\n"
	for text, want := range map[string]string{
		"id,g\na,-\nb,?\nc,N.A.\nd,Null\n":                 "g: ,,,",
		"id,g\na,-\nb,+\nc,.\nd,None\n":                    "g: -,+,,None",
		"id,g\na,AB\nb,AB\nc,ab\nd,ab\n":                   "g: AB,AB,ab,ab",
		"id,g\na,Case\nb,Case\nc,case\nd,case\n":           "g: Case,Case,Case,Case",
		"id;n;w\na;1.200;7,5\nb;950;8\nc;2.300;1\nd;0;2\n": "n: 1200,950,2300,0 | w: 7.5,8,1,2",
		"id,n,w\na,1.125,7.5\nb,5,8\nc,2.375,1\nd,0,2\n":   "n: 1.125,5,2.375,0 | w: 7.5,8,1,2",
		"#ID→old→x\nid→g\na→1\nb→2\n#c→3\nc→4\nd→5\n":      "g: 1,2,4,5",
		"id→g→h→i\n#q2:missing (x)→no-missing→INSDC:missing→\na→null→NA→NA\nb→wt→not collected→1\nc→-→1→1\nd→wt→1→1\n": "g: null,wt,-,wt | h: NA,,1,1 | i: ,1,1,1",
	} {
		equal(t, showMetadata(files{"counts": table, "samples": text}.mustLoad(t, Request{}).Study.Metadata()), "a b c d | "+want)
	}
	f := files{"counts": table, "samples": "id→g→n\n#q2:types (optional)→categorical→\na→NONE→1.200\nb→NA→950\nc→1→2\nd→2→3\n"}
	m := f.mustLoad(t, Request{Missing: []string{"None"}}).Study.Metadata()
	equal(t, fmt.Sprint(m.Columns[0].Values, m.Columns[0].Declared == study.Categorical), "[ NA 1 2] true")
	_, err := m.Column("n")
	mentions(t, err, `column "n"`, "1.200")
}

func TestTwoColumnsOfIDs(t *testing.T) {
	f := files{"counts": "id,1,2,3\nOTU1,1,2,5\n", "samples": "No,tube,g\n1,3,x\n2,1,y\n3,2,z\n"}
	_, err := f.load(t, Request{})
	mentions(t, err, `line 2: the columns "No" and "tube"`, `"id column"`)
	equal(t, showMetadata(f.mustLoad(t, Request{IDColumn: "Tube"}).Study.Metadata()), "1 2 3 | No: 2,3,1 | g: y,z,x")

	matched := files{"counts": "id,a,b\nx,1,2\n", "samples": "name,control\na,b\nb,a\n"}
	equal(t, showMetadata(matched.mustLoad(t, Request{}).Study.Metadata()), "a b | control: b,a")

	lostZero := files{"counts": "id,10317.10,10317.2\nOTU1,1,2\n", "samples": "id,g\n10317.1,a\n10317.2,b\n"}
	equal(t, lostZero.mustLoad(t, Request{}).Study.LeftOut()[0].NearMiss, "10317.1")
}

// cells.xlsx starts with a chart sheet.
func TestWorkbookCellsMeanWhatTheyStore(t *testing.T) {
	m := files{"counts": threeSamples, "samples": fixture(t, "cells.xlsx")}.mustLoad(t, Request{}).Study.Metadata()
	equal(t, showMetadata(m), "a b c | group: sick,sick,well | dose: 0,0.3,10 | visit: 2023-12-01,2024-01-15,2024-01-15 09:30:00 | "+
		"month: 2024-03-01,2024-03-20,2024-04-01 | at: 9:30:00,9:30:00,17:00:00 | wet: 0.731,0.5,1 | cells: 1.274,950,1500")
	_, err := m.Column("cells")
	mentions(t, err, "1.274")
}

func TestBIOMCarriesItsSheet(t *testing.T) {
	s := files{"counts": threeSamples, "samples": "id→cage→mg/kg\n#q2:types→categorical→\na→1→1.125\nb→2→\nc→2→5.5\n"}.mustLoad(t, Request{}).Study
	m := StudyMatrix(s)
	for _, name := range []string{"t.biom", "t.json"} {
		var file strings.Builder
		if err := WriteMatrix(t.Context(), &file, name, m); err != nil {
			t.Fatal(name, err)
		}
		loaded, err := Load(t.Context(), Request{Tables: []string{"-"}, Stdin: strings.NewReader(file.String())})
		if err != nil || !reflect.DeepEqual(loaded.Study.Metadata().Columns, s.Metadata().Columns) {
			t.Errorf("%s: %v, %+v", name, err, loaded)
		}
	}
}
