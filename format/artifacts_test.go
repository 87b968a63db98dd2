package format_test

import (
	"archive/zip"
	"bytes"
	"crypto/md5"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/format"
)

// artifactData checks what QIIME 2 checks of any artifact, and returns its data file.
func artifactData(t *testing.T, semanticType, name string, write func(w io.Writer) error) string {
	t.Helper()
	var file bytes.Buffer
	if err := write(&file); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	id := path.Dir(archive.File[0].Name)
	read := func(name string) string {
		text, err := fs.ReadFile(archive, id+"/"+name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if !regexp.MustCompile(`^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$`).MatchString(id) ||
		!strings.HasPrefix(read("metadata.yaml"), "uuid: "+id+"\ntype: "+semanticType+"\n") {
		t.Errorf("%s has the metadata\n%s", id, read("metadata.yaml"))
	}
	var sums string
	for _, member := range archive.File[:len(archive.File)-1] {
		name := strings.TrimPrefix(member.Name, id+"/")
		sums += fmt.Sprintf("%x  %s\n", md5.Sum([]byte(read(name))), name)
	}
	if got := read("checksums.md5"); got != sums {
		t.Errorf("got the checksums\n%swant\n%s", got, sums)
	}
	return read("data/" + name)
}

func TestDistanceAndOrdinationArtifacts(t *testing.T) {
	samples := []string{"007", "NA"}
	distances := artifactData(t, "DistanceMatrix", "distance-matrix.tsv", func(w io.Writer) error {
		return format.WriteDistanceArtifact(t.Context(), w, samples, func(i int, dst []float64) { dst[i], dst[1-i] = 0, 0.25 }, 0)
	})
	if distances != "\t007\tNA\n007\t0\t0.25\nNA\t0.25\t0\n" {
		t.Errorf("got %q", distances)
	}
	axes := []format.Axis{{Eigenvalue: 2, Share: 0.8, Coordinates: []float64{-1, 1}}, {Eigenvalue: 0.5, Share: 0.2, Coordinates: []float64{0.5, -0.5}}}
	ordination := artifactData(t, "PCoAResults", "ordination.txt", func(w io.Writer) error { return format.WriteOrdinationArtifact(w, samples, axes) })
	if ordination != "Eigvals\t2\n2\t0.5\n\nProportion explained\t2\n0.8\t0.2\n\nSpecies\t0\t0\n\n"+
		"Site\t2\t2\n007\t-1\t0.5\nNA\t1\t-0.5\n\nBiplot\t0\t0\n\nSite constraints\t0\t0\n" {
		t.Errorf("got %q", ordination)
	}
	for _, ids := range [][]string{{"#1", "b"}, {"a\tb", "c"}, {"one too few"}} {
		if format.WriteOrdinationArtifact(io.Discard, ids, axes) == nil {
			t.Errorf("%q: no error", ids)
		}
	}
}

func TestRelativeFrequenciesSumToOne(t *testing.T) {
	percent := format.Matrix{Features: []string{"f", "g"}, Samples: []string{"a"}, Shares: true, Row: func(i int, dst []float64) { dst[0] = 25 + 50*float64(i) }}
	data := artifactData(t, "FeatureTable[RelativeFrequency]", "feature-table.biom", func(w io.Writer) error {
		return format.WriteMatrix(t.Context(), w, "t.qza", percent)
	})
	var want strings.Builder
	percent.Row = func(i int, dst []float64) { dst[0] = 0.25 + 0.5*float64(i) }
	if err := format.WriteMatrix(t.Context(), &want, "t.biom", percent); err != nil || data != want.String() {
		t.Errorf("the artifact does not hold the shares: %v", err)
	}
}
