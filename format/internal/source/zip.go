package source

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

// dataFiles are the names that the artifacts of use here give their content.
var dataFiles = []string{"feature-table.biom", "taxonomy.tsv", "tree.nwk", "distance-matrix.tsv"}

// openZip opens a workbook, or the data of a QIIME 2 artifact, which is a zip
// of UUID/metadata.yaml and UUID/data/.
func (f *File) openZip(ctx context.Context, chooseSheet func([]string) string) error {
	data, err := f.Bytes()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged("zip", err)
	}
	for _, member := range archive.File {
		folder, name := path.Split(member.Name)
		switch {
		case member.Name == "[Content_Types].xml":
			return f.openWorkbook(ctx, data, chooseSheet)
		case name == "metadata.yaml" && strings.Count(folder, "/") == 1:
			return f.openArtifact(archive, member, folder)
		}
	}
	return errors.New("it is a zip archive, but neither a QIIME 2 artifact nor an .xlsx workbook; unpack it, or save it as .xlsx")
}

func (f *File) openArtifact(archive *zip.Reader, metadata *zip.File, folder string) error {
	r, err := metadata.Open()
	if err != nil {
		return damaged("zip", err)
	}
	f.closers = append(f.closers, func() { _ = r.Close() })
	yaml, err := io.ReadAll(io.LimitReader(r, 1<<16))
	if err != nil {
		return damaged("zip", err)
	}
	f.Artifact = "of no stated type"
	for line := range strings.Lines(string(yaml)) {
		if value, found := strings.CutPrefix(line, "type:"); found {
			// Properties may follow the type or its field, as in FeatureTable[Frequency % Properties('bracken')].
			value, _, _ = strings.Cut(value, "%")
			if f.Artifact = strings.Trim(value, " \r\n'\""); strings.Contains(f.Artifact, "[") && !strings.HasSuffix(f.Artifact, "]") {
				f.Artifact += "]"
			}
		}
	}
	f.Reader = strings.NewReader("") // for a type that the caller will refuse
	for _, member := range archive.File {
		if name, isData := strings.CutPrefix(member.Name, folder+"data/"); isData && slices.Contains(dataFiles, name) {
			content, err := member.Open()
			if err != nil {
				return damaged("zip", err)
			}
			f.closers = append(f.closers, func() { _ = content.Close() })
			f.unpack("QIIME 2 artifact", content)
			break
		}
	}
	return nil
}
