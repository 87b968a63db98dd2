// Package demo holds a small real study: the mouse diet data of Turnbaugh and
// others (2009). data/README.md gives its origin and licence.
package demo

import (
	"embed"
	"io"
	"testing/fstest"

	"github.com/klauspost/compress/gzip"
)

// The names of the study's files.
const (
	Counts   = "counts.tsv"
	Samples  = "samples.tsv"
	Taxonomy = "taxonomy.tsv"
	credit   = "demo-data.md"
)

//go:embed data/*.gz data/README.md data/LICENSE
var data embed.FS

// Files returns the study's files, uncompressed, and one with their credit and licence.
func Files() (fstest.MapFS, error) {
	files := fstest.MapFS{credit: {}}
	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := data.ReadFile("data/" + name)
		if err != nil {
			return nil, err
		}
		files[credit].Data = append(append(files[credit].Data, text...), '\n')
	}
	for _, name := range []string{Counts, Samples, Taxonomy} {
		text, err := unzip("data/" + name + ".gz")
		if err != nil {
			return nil, err
		}
		files[name] = &fstest.MapFile{Data: text}
	}
	return files, nil
}

func unzip(name string) ([]byte, error) {
	file, err := data.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
