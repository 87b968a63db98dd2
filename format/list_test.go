package format

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func idsIn(t *testing.T, text string) ([]string, error) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "ids")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadIDs(t.Context(), name)
}

func TestListsOfIDs(t *testing.T) {
	const plain = "ERCC-1|ERCC-2"
	for text, want := range map[string]string{
		"\ufeffERCC-1\r\n\r\n ERCC-2":                      plain,
		"ERCC-1\rERCC-2\r":                                 plain,
		"# spike-ins\nERCC-1\nERCC-2\n":                    plain,
		"\"x\"\n\"1\" \"ERCC-1\"\n\"2\" \"ERCC-2\"\n":      plain,
		"\"\",\"x\"\n\"1\",\"ERCC-1\"\n\"2\",\"ERCC-2\"\n": plain,
		"gene_id;amount\nERCC-1;1,5\nERCC-2;3\n":           plain,
		"ERCC-1\t15\nERCC-2\t3\n":                          plain,
		"1\n2\n":                                           "1|2",
		"Feature ID\nBacillus cereus\nGemella sp.\n":       "Bacillus cereus|Gemella sp.",
		"k__B;g__F\nk__B;g__G\n":                           "k__B;g__F|k__B;g__G",
		"ERCC-1\n":                                         "ERCC-1",
	} {
		if ids, err := idsIn(t, text); err != nil || strings.Join(ids, "|") != want {
			t.Errorf("%q: %q, %v", text, ids, err)
		}
	}
	_, err := idsIn(t, "gene_id\n")
	mentions(t, err, "lists no feature")
}

func FuzzIDs(f *testing.F) {
	f.Add("\"\",\"x\"\n1,a\n2,b c\n")
	f.Fuzz(func(t *testing.T, text string) {
		if ids, _ := idsIn(t, text); slices.Contains(ids, "") {
			t.Errorf("an empty ID among %q", ids)
		}
	})
}
