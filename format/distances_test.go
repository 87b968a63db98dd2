package format

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readDistanceText(t *testing.T, text string) ([]string, [][]float64, error) {
	name := filepath.Join(t.TempDir(), "d.txt")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadDistances(t.Context(), name)
}

var distanceSpellings = map[string]string{
	"QIIME 2":              "\t01\t1\n01\t0\t0.5\n1\t0.25\t0\n",
	"write.csv":            "\"\",\"01\",\"1\"\r\n\"01\",0,0.5\r\n\"1\",0.25,0\r\n",
	"write.table":          "\"01\" \"1\"\n\"01\" 0 0.5\n\"1\" 0.25 0\n",
	"rows in other order":  "sample\t01\t1\n1\t0.25\t0\n01\t0\t0.5",
	"a European worksheet": "Bray-Curtis;;;\n;;;\nid;01;1;\n01;0;0,5;\n;;;\n1;0,25;0;\n",
}

func TestDistancesAsTheyAreSaved(t *testing.T) {
	for name, text := range distanceSpellings {
		samples, rows, err := readDistanceText(t, text)
		if err != nil || !slices.Equal(samples, []string{"01", "1"}) || !slices.Equal(slices.Concat(rows...), []float64{0, 0.5, 0.25, 0}) {
			t.Errorf("%s: %q, %v, %v", name, samples, rows, err)
		}
	}
}

func TestBadDistancesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"feature\ta\tb\nx\t1\t2\n":            "no distance matrix",
		"\ta\ta\na\t0\t1\n":                   `line 1 has the sample "a" twice`,
		"\ta\tb\na\t0\t1\n":                   `no row for the sample "b"`,
		"\ta\tb\na\t0\t1\nc\t1\t0\n":          `line 3 is for the sample "c"`,
		"\ta\tb\na\t0\t1\na\t0\t1\n":          "line 3 is a second row",
		"\ta\tb\na\t0\t\nb\t1\t0\n":           "line 2 has 1 distances for 2 samples",
		"sample\ta\tb\na\t0\tNA\nb\t0.5\t0\n": `line 2 has "NA" for the distance from "a" to "b"`,
	} {
		if _, _, err := readDistanceText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func FuzzReadDistances(f *testing.F) {
	for _, text := range distanceSpellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		samples, rows, err := readDistanceText(t, text)
		if err == nil && (len(rows) != len(samples) || slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != len(samples) })) {
			t.Errorf("%q and %v are no square", samples, rows)
		}
	})
}
