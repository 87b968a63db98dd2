package format

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tableFiles replaces each folder among the tables by its files of single samples.
func (l *loader) tableFiles() (names []string, err error) {
	for _, name := range l.Tables {
		if info, err := l.stat(name); name == "-" || err != nil || !info.IsDir() {
			names = append(names, name)
			continue
		}
		files, err := l.filesIn(name)
		if err != nil {
			return nil, located(name, err)
		}
		names = append(names, files...)
	}
	return names, nil
}

// filesIn takes the files that a quantifier names in its own way, from the folder
// or one level down. Without any, it takes all the folder's own files but for the sheets and logs.
func (l *loader) filesIn(folder string) ([]string, error) {
	system := os.DirFS(folder)
	if l.FS != nil {
		var err error
		if system, err = fs.Sub(l.FS, folder); err != nil {
			return nil, err
		}
	}
	find := func(patterns ...string) (found []string) {
		for _, pattern := range patterns {
			names, _ := fs.Glob(system, pattern) // the patterns are well formed
			for _, name := range names {
				path := filepath.Join(folder, name)
				if info, err := l.stat(path); !strings.HasPrefix(name, ".") && (err != nil || !info.IsDir()) && !l.isSideFile(path) {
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
			return found, nil
		}
	}
	found := slices.DeleteFunc(find("*"), func(name string) bool {
		return slices.Contains([]string{".log", ".summary", ".md"}, filepath.Ext(name))
	})
	if len(found) == 0 {
		return nil, errors.New("the folder holds no table, and no folders of salmon, kallisto, RSEM or STAR results")
	}
	return found, nil
}

// isSideFile reports whether the request gives the file another role.
func (l *loader) isSideFile(name string) bool {
	info, err := l.stat(name)
	return slices.ContainsFunc(l.sideFiles(), func(side string) bool {
		other, errOther := l.stat(side)
		return side == name || err == nil && errOther == nil && os.SameFile(info, other)
	})
}
