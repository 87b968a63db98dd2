package format

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
)

// tableFile is a file to read as a table.
type tableFile struct {
	name       string
	mayBeOther bool // it only lay in a folder
}

// tableFiles replaces each folder among the tables by its files of single samples.
func (l *loader) tableFiles() (files []tableFile, err error) {
	for _, name := range l.Tables {
		names, mayBeOther := []string{name}, false
		if info, err := l.stat(name); name != "-" && err == nil && info.IsDir() {
			if names, mayBeOther, err = l.filesIn(name); err != nil {
				return nil, located(name, err)
			}
		}
		for _, name := range names {
			files = append(files, tableFile{name, mayBeOther})
		}
	}
	return files, nil
}

// clutter matches what systems, pipelines and people leave beside their results.
var clutter = regexp.MustCompile(`(?i)^(~\$|(readme|licen[cs]e|(md5|sha\d*)sums?)\b|icon\r$)|` +
	`(~|\.(log|summary|err|md|rst|ini|db|md5|html?|pdf|png|jpe?g|svg|docx?|sh|py|r|rmd|ipynb|ya?ml))$`)

// filesIn takes the files that a quantifier names in its own way, from the folder
// or one level down. Without any, it takes all the folder's own files but for the sheets and clutter.
func (l *loader) filesIn(folder string) (names []string, mayBeOther bool, err error) {
	system := os.DirFS(folder)
	if l.FS != nil {
		if system, err = fs.Sub(l.FS, folder); err != nil {
			return nil, false, err
		}
	}
	find := func(patterns ...string) (found []string) {
		for _, pattern := range patterns {
			names, _ := fs.Glob(system, pattern) // the patterns are well formed
			for _, name := range names {
				path := filepath.Join(folder, name)
				if info, err := l.stat(path); !strings.HasPrefix(name, ".") && !strings.Contains(name, "/.") && (err != nil || !info.IsDir()) && !l.isSideFile(path) {
					found = append(found, path)
				}
			}
		}
		return found
	}
	endings := []string{"quant.sf", "abundance.tsv", ".genes.results", ".isoforms.results", "ReadsPerGene.out.tab"}
	if l.Tx2Gene != "" {
		endings[2], endings[3] = endings[3], endings[2]
	}
	for _, ending := range endings {
		if found := find("*"+ending, "*"+ending+".gz", "*/*"+ending, "*/*"+ending+".gz"); found != nil {
			return found, false, nil
		}
	}
	var skipped []string
	for _, name := range find("*") {
		if clutter.MatchString(filepath.Base(name)) && l.samples.sampleOf(name) == "" {
			skipped = append(skipped, filepath.Base(name))
		} else {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, false, errors.New("the folder holds no table, and no folders of salmon, kallisto, RSEM or STAR results")
	} else if skipped != nil {
		l.result.Notes = append(l.result.Notes, note.Remarkf("%s: passed over %s.", folder, some(skipped)))
	}
	return names, true, nil
}

// isSideFile reports whether the request gives the file another role.
func (l *loader) isSideFile(name string) bool {
	info, err := l.stat(name)
	return slices.ContainsFunc(l.sideFiles(), func(side string) bool {
		other, errOther := l.stat(side)
		return side == name || err == nil && errOther == nil && os.SameFile(info, other)
	})
}
