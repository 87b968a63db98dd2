package format

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/study"
)

// checkStudy asserts what package study promises of any table that was accepted.
func checkStudy(t *testing.T, s *study.Study) {
	t.Helper()
	for _, c := range []*study.Counts{s.Counts(), s.Counts().AtResolution()} {
		if _, err := c.Values().As(c.Kind()); err != nil {
			t.Fatal(err)
		}
	}
}

func FuzzCounts(f *testing.F) {
	for _, name := range []string{"biom-convert.txt", "dada2.txt", "pandas.csv", "ranks-before.csv", "sparse.biom", "biomformat.biom", "table.qza"} {
		f.Add(fixture(f, "study/"+name))
	}
	f.Add("label→Group→numOtus→x→y\n1→a→2→1→2\n")
	f.Add("N_unmapped→9→9→9\nx→50→2→48\n")
	f.Add("Title\r\nid;a;Total;note\r\nx;1.200,5;1 200;\"a\r\nb\"\r\n")
	f.Add("name,taxonomy_lvl,a_num,a_frac\nx,G,1,0.5\n")
	for _, text := range []string{krakenReport, combinedReport, metaphlanTable, humannTable, taxpastaProfile,
		metaphlan4Table, brackenReport, krakenUniqReport, coverMTable, sylphProfile, fixture(f, "cells.xlsx")} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if loaded, err := (files{"counts": text}).load(t, Request{Threads: 1}); err == nil {
			checkStudy(t, loaded.Study)
		}
	})
}

// FuzzBIOM overwrites a few bytes of an HDF5 table.
func FuzzBIOM(f *testing.F) {
	z, err := gzip.NewReader(strings.NewReader(fixture(f, "study/latest.biom.gz")))
	if err != nil {
		f.Fatal(err)
	}
	original, err := io.ReadAll(z)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(uint16(500), []byte{9})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		data := bytes.Clone(original)
		copy(data[int(at)%len(data):], patch)
		if loaded, err := (files{"counts": string(data)}).load(t, Request{}); err == nil {
			checkStudy(t, loaded.Study)
		}
	})
}

func FuzzMetadata(f *testing.F) {
	f.Add(threeSamples, "#SampleID→g→pH\n#q2:types→categorical→numeric\na→x→1,5\nb→X\n")
	f.Add(",x,y\na,1,2\nb,3,4\n", "Title\n\n,sample,g\n1,a,\"x\ny\"\n2,b,NA\n")
	f.Fuzz(func(t *testing.T, table, text string) {
		loaded, err := files{"counts": table, "samples": text + "\n"}.load(t, Request{Threads: 1})
		if err != nil {
			return
		}
		checkStudy(t, loaded.Study)
		equal(t, strings.Join(loaded.Study.Metadata().Samples, "\n"), strings.Join(loaded.Study.Counts().Samples(), "\n"))
	})
}

func FuzzTaxonomy(f *testing.F) {
	f.Add("id→Taxon\nx→k__A; p__B(99); g__\ny→d:A,p:C\n", "phylum")
	f.Add("Kingdom Genus\nx A B\ny A NA\n", "2")
	f.Fuzz(func(t *testing.T, text, rank string) {
		if loaded, err := (files{"counts": "id,a\nx,1\ny,2\nz,4\n", "taxonomy": text}).load(t, Request{Selection: study.Selection{Rank: rank}, Threads: 1}); err == nil {
			checkStudy(t, loaded.Study)
			if reads := loaded.Study.Counts().Depths()[0]; reads != 7 {
				t.Errorf("%v of 7 reads are left", reads)
			}
		}
	})
}

func FuzzTranscripts(f *testing.F) {
	f.Add(fixture(f, "transcripts/s1/quant.sf"), fixture(f, "transcripts/tx2gene.csv"))
	f.Add("id,a,b\nt1,1,2.5\n", "1→x→exon→1→9→.→+→.→gene_id \"g\"; transcript_id \"t1\";\n")
	f.Add("id,a\nt1,1\n", "TXNAME→GENEID\n1→t1→g\n2→t2→NA\n")
	f.Fuzz(func(t *testing.T, table, side string) {
		for _, request := range []Request{{Tx2Gene: "side", Threads: 1}, {Lengths: "side", Threads: 1}} {
			if loaded, err := (files{"counts": table, "side": side}).load(t, request); err == nil {
				checkStudy(t, loaded.Study)
			}
		}
	})
}
