package format

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wastenot-bio/wastenot/study"
)

// files holds test files by name. "→" in them stands for a tab.
type files map[string]string

// load reads the request from the files. The table is "counts", and the metadata
// "samples" if there is one, unless the request says otherwise. A scratch file must change nothing.
func (f files) load(t *testing.T, request Request) (*Loaded, error) {
	t.Helper()
	system := fstest.MapFS{}
	for name, content := range f {
		system[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(content, "→", "\t"))}
	}
	if request.FS = system; request.Tables == nil {
		request.Tables = []string{"counts"}
	}
	if f["samples"] != "" {
		request.Metadata = "samples"
	}
	if f["taxonomy"] != "" {
		request.Taxonomy = "taxonomy"
	}
	loaded, err := Load(t.Context(), request)
	if request.Stdin == nil {
		scratch, ctx := study.NewScratch(t.Context(), "", 0)
		defer scratch.Close()
		request.Scratch = scratch
		if held, stored := outcome(loaded, err), outcome(Load(ctx, request)); held != stored {
			t.Fatalf("in memory: %.500s\nwith a scratch file: %.500s", held, stored)
		}
	}
	return loaded, err
}

func outcome(loaded *Loaded, err error) string {
	if err != nil {
		return err.Error()
	}
	c := loaded.Study.Counts()
	return fmt.Sprint(loaded.Notes, loaded.Description, c.Features(), c.Samples(), c.Rows(), c.Resolution())
}

func (f files) mustLoad(t *testing.T, request Request) *Loaded {
	t.Helper()
	loaded, err := f.load(t, request)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// show writes a table on one line: "a b | x 1 2 | y 0 3".
func show(c *study.Counts) string {
	text := strings.Join(c.Samples(), " ")
	values := make([]float64, len(c.Samples()))
	for i, row := range c.Rows() {
		row.Dense(values)
		text += " | " + c.Features()[i] + " " + strings.Trim(fmt.Sprintf("%.10g", values), "[]")
	}
	return text
}

func showLineages(lineages []study.Lineage) string {
	var texts []string
	for _, lineage := range lineages {
		texts = append(texts, strings.Join(labels(lineage), ";"))
	}
	return strings.Join(texts, " | ")
}

func showMetadata(m *study.Metadata) string {
	text := strings.Join(m.Samples, " ")
	for _, column := range m.Columns {
		text += " | " + column.Name + ": " + strings.Join(column.Values, ",")
	}
	return text
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

// mentions checks that an error or a list of notes has each of the phrases.
func mentions(t *testing.T, said any, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(fmt.Sprint(said), phrase) {
			t.Errorf("%v\ndoes not say %q", said, phrase)
		}
	}
}
