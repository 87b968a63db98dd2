package shard

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
)

// A file is one line of text that names the layout and the program's version,
// then a value in gob, then the SHA-256 of both.
const (
	magic  = "wastenot shard "
	layout = 1 // raise when a stored type changes
)

type digest = [sha256.Size]byte

func header(version string) string {
	return fmt.Sprintf("%s%d %s\n", magic, layout, version)
}

func writeFile(w io.Writer, version string, value any) (sum digest, err error) {
	hash := sha256.New()
	both := io.MultiWriter(w, hash)
	if _, err := io.WriteString(both, header(version)); err != nil {
		return sum, err
	}
	if err := gob.NewEncoder(both).Encode(value); err != nil {
		return sum, err
	}
	_, err = w.Write(hash.Sum(sum[:0]))
	return sum, err
}

// readFile decodes a file only once its checksum has shown it whole.
func readFile(path, version string, value any) (sum digest, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return sum, err
	}
	content := data[:max(len(data)-len(sum), 0)]
	if sum = sha256.Sum256(content); !bytes.Equal(sum[:], data[len(content):]) {
		return sum, fmt.Errorf("%s is truncated, damaged or not a shard file", path)
	}
	encoded, current := bytes.CutPrefix(content, []byte(header(version)))
	if !current {
		line, _, _ := bytes.Cut(content, []byte("\n"))
		return sum, fmt.Errorf("%s was written by another version of wastenot (%.100q, and this is %s)", path, line, version)
	}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(value); err != nil {
		return sum, fmt.Errorf("%s is not the kind of shard file that its name says: %w", path, err)
	}
	return sum, nil
}
