// Package report shows an analysis as one HTML page that opens offline, and words its
// finding and its methods. It computes no result.
//
// The page's text comes from the templates in assets. Its charts and tables are drawn in the
// browser, by the modules in scripts and Apache ECharts, from the data that page.go describes.
package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/screen"
)

//go:embed assets scripts/*.js echarts/echarts.common.min.js echarts/LICENSE echarts/LICENSE-d3 echarts/NOTICE
var files embed.FS

// Report is an analysis, with what it takes to repeat it.
type Report struct {
	*analysis.Result
	Version, Command string
	Credit           string           // for data that are not the user's own
	Evidence         *screen.Evidence // on contaminants; may be nil
	Inputs           []Input
	Outputs          []string     // the files beside the page
	Reading          []note.Note  // on how the inputs were read
	Spell            note.Speller // of the settings in notes and errors
}

// Input is one file that was read.
type Input struct {
	Role, Name string
	SHA256     string // empty for a stream
}

// WriteHTML writes the page, with its style, scripts and data, as one document.
func (r *Report) WriteHTML(w io.Writer) error {
	layout, err := template.New("page.html").Funcs(template.FuncMap{
		"style":   embedded[template.CSS],
		"script":  embedded[template.JS],
		"text":    embedded[string],
		"modules": modules,
		"pack":    packJSON,
		"words":   func(notes []note.Note) []string { return note.Words(notes, r.Spell) },
		"caveats": caveats,
		"remarks": func(notes []note.Note) []note.Note {
			return slices.DeleteFunc(slices.Clone(notes), func(n note.Note) bool { return n.Weight > note.Remark })
		},
		"reason":   r.reason,
		"unbroken": unbroken.Replace,
		"capital":  capital,
		"named":    func(ids []string) string { return phrase.Series(ids, maxListed) },
		"known":    func(x float64) bool { return !math.IsNaN(x) },
		"whole":    whole[float64],
		"count":    whole[int],
		"plural":   plural,
		"decimal":  decimal,
		"percent":  percent,
		"rate":     rate,
		"p":        probability,
	}).ParseFS(files, "assets/*.html")
	if err != nil {
		return err
	}
	return layout.Execute(w, newPage(r))
}

// Caveats lists what a reader of the finding alone must be told, and which parts are missing.
func (r *Report) Caveats() []note.Note {
	notes := caveats(r.notes())
	if c := r.Communities[0].Result; c != nil && len(c.LeftOut) > 0 {
		var ids []string
		for _, e := range c.LeftOut {
			ids = append(ids, e.Sample)
		}
		notes = append(notes, note.Caveatf("Left %s out of the comparison of %s only: %s.", plural(len(ids), "sample"), strings.ToLower(r.Wholes()), phrase.Series(ids, maxNamed)).LeavingOut(ids...))
	}
	add := func(part string, err error) {
		if err != nil {
			notes = append(notes, note.Remarkf("The report has no %s: %s", part, r.reason(err)))
		}
	}
	for _, c := range r.Communities {
		add("comparison by "+string(c.Distance), c.Err)
	}
	add("model", r.Model.Err)
	add("transform", r.Transform.Err)
	add("check", r.Check.Err)
	return notes
}

func caveats(notes []note.Note) []note.Note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note.Note) bool { return n.Weight == note.Remark })
}

// notes are those of the tests, each once.
func (r *Report) notes() []note.Note {
	all := slices.Concat(r.Diff.Notes, r.Answers[1:].Notes())
	for _, c := range r.Communities {
		if c.Result != nil {
			all = append(all, c.Result.Notes...)
		}
	}
	return note.Distinct(all)
}

// DesignNotes are those of every question, each once.
func (r *Report) DesignNotes() (notes []note.Note) {
	for _, a := range r.Answers {
		notes = append(notes, a.Question.Notes...)
	}
	return note.Distinct(notes)
}

func (r *Report) reason(err error) string {
	return strings.TrimSuffix(note.WordError(err, r.Spell), ".") + "."
}

func (r *Report) method() diff.Method {
	method, _ := diff.Describe(r.Options.Method) // it has run, so it exists
	return method
}

// embedded returns one of our own files, as the kind of content that T vouches for.
func embedded[T ~string](name string) (T, error) {
	content, err := files.ReadFile(name)
	return T(content), err
}

// modules returns an import map that holds the scripts, so that they can import each other within one file.
func modules() (template.HTML, error) {
	names, _ := fs.Glob(files, "scripts/*.js") // the pattern is sound
	imports := map[string]string{}
	for _, name := range names {
		source, err := files.ReadFile(name)
		if err != nil {
			return "", err
		}
		imports[strings.TrimSuffix(path.Base(name), ".js")] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(source)
	}
	text, err := json.Marshal(map[string]any{"imports": imports})
	return template.HTML(`<script type="importmap">` + string(text) + "</script>"), err //nolint:gosec // our own file names, and base 64
}

func packJSON(value any) (template.HTML, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return pack(data, gzip.DefaultCompression)
}

// pack returns data gzipped and in base 64. That is small, and no ID in it can end its element.
func pack(data []byte, level int) (template.HTML, error) {
	var packed bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&packed, level)
	if err != nil {
		return "", err
	}
	_, err = compressor.Write(data)
	err = errors.Join(err, compressor.Close())
	return template.HTML(base64.StdEncoding.EncodeToString(packed.Bytes())), err //nolint:gosec // base 64 holds no markup
}
