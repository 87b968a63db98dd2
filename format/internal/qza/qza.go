// Package qza writes QIIME 2 artifacts, in version 5 of its archive format.
package qza

import (
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/zip"
)

// Type is a semantic type, with the directory format and file name that QIIME 2 gives it.
type Type struct{ name, format, file string }

// The types that are written.
var (
	Frequency         = Type{"FeatureTable[Frequency]", "BIOMV210DirFmt", "feature-table.biom"}
	RelativeFrequency = Type{"FeatureTable[RelativeFrequency]", "BIOMV210DirFmt", "feature-table.biom"}
	DistanceMatrix    = Type{"DistanceMatrix", "DistanceMatrixDirectoryFormat", "distance-matrix.tsv"}
	PCoAResults       = Type{"PCoAResults", "OrdinationDirectoryFormat", "ordination.txt"}
)

// framework is the release of QIIME 2 whose archives these follow.
const framework = "2022.11.1"

// To QIIME 2 the data come from outside, so their provenance is an import. Its
// dates are fixed, since the same input must give the same bytes.
const importAction = `execution:
    uuid: %s
    runtime:
        start: 1980-01-01T00:00:00+00:00
        end: 1980-01-01T00:00:00+00:00
        duration: 0 microseconds

action:
    type: import
    format: %s
    manifest:
    -   name: %s
        md5sum: '%x'

environment:
    platform: wastenot
    framework:
        version: %s
        website: https://qiime2.org
    plugins: {}
    python-packages: {}
`

// Write writes an artifact that holds data.
func Write(w io.Writer, t Type, data []byte) error {
	dataSum := md5.Sum(data)
	id := uuid(t.name + string(dataSum[:]))
	version := []byte("QIIME 2\narchive: 5\nframework: " + framework + "\n")
	metadata := fmt.Appendf(nil, "uuid: %s\ntype: %s\nformat: %s\n", id, t.name, t.format)

	archive := zip.NewWriter(w)
	var checksums []byte
	var err error
	add := func(name string, content []byte) {
		if err != nil {
			return
		}
		var file io.Writer
		header := &zip.FileHeader{Name: id + "/" + name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		if file, err = archive.CreateHeader(header); err == nil {
			_, err = file.Write(content)
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", md5.Sum(content), name)
	}
	add("VERSION", version)
	add("metadata.yaml", metadata)
	add("data/"+t.file, data)
	add("provenance/VERSION", version)
	add("provenance/metadata.yaml", metadata)
	add("provenance/citations.bib", nil)
	add("provenance/action/action.yaml", fmt.Appendf(nil, importAction, uuid(id), t.format, t.file, dataSum, framework))
	add("checksums.md5", checksums)
	if err != nil {
		return err
	}
	return archive.Close()
}

// uuid derives an identifier from content. QIIME 2 takes only the form of a random one, version 4.
func uuid(content string) string {
	b := sha256.Sum256([]byte(content))
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}
