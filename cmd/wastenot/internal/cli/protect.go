package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// checkReplaceable refuses to replace what a user would miss, whatever the flags say.
func (c *console) checkReplaceable(path string, existing os.FileInfo) error {
	isInput := func(info os.FileInfo) bool {
		return slices.ContainsFunc(c.inputs, func(input os.FileInfo) bool { return os.SameFile(input, info) })
	}
	switch {
	case !existing.Mode().IsRegular():
		return errors.New("it exists and is not an ordinary file")
	case isInput(existing):
		return usageErrorf("it is an input of this command: choose another --out")
	case isReadOnly(path, existing):
		return usageErrorf("it is read-only: choose another --out, or make it writable")
	}
	return nil
}

// isReadOnly is asked because renaming needs no right to the file that it replaces.
// The mode counts even for the superuser, who could open any file.
func isReadOnly(path string, info os.FileInfo) bool {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return info.Mode().Perm()&0o222 == 0 || errors.Is(err, fs.ErrPermission)
}

// inputFiles finds the files that a command may read: standard input, whatever the
// command line names other than as an output, and all that lies in a folder of tables.
func inputFiles(parsed *kong.Context) (files []os.FileInfo) {
	add := func(info os.FileInfo, err error) {
		if err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	add(os.Stdin.Stat())
	for _, step := range parsed.Path {
		value := step.Positional
		if step.Flag != nil {
			value = step.Flag.Value
		}
		if value == nil {
			continue
		}
		for _, path := range textsIn(value.Target) {
			add(os.Stat(path))
			if _, file, found := strings.Cut(path, "="); found { // as in features=FILE
				add(os.Stat(file))
			}
			if value.Name == "table" {
				// Files of single samples lie in the folder, or in a folder each.
				for _, pattern := range []string{"*", "*/*"} {
					names, _ := fs.Glob(os.DirFS(path), pattern) // the patterns are well formed
					for _, name := range names {
						add(os.Stat(filepath.Join(path, name)))
					}
				}
			}
		}
	}
	return files
}

// textsIn returns every string in a flag's value, unless the flag names an output.
func textsIn(v reflect.Value) (texts []string) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[outFile]() || v.Type() == reflect.TypeFor[outFolder]():
	case kind == reflect.String:
		return []string{v.String()}
	case kind == reflect.Slice:
		for k := range v.Len() {
			texts = append(texts, textsIn(v.Index(k))...)
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			texts = append(texts, textsIn(field)...)
		}
	}
	return texts
}
