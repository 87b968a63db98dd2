package shard

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyAWholeFileOfThisVersionIsRead(t *testing.T) {
	var file bytes.Buffer
	if _, err := writeFile(&file, "v1", resultFile{Shard: 7, Part: []byte("findings")}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "7.result")
	read := func(data []byte, version string) (result resultFile, err error) {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		_, err = readFile(path, version, &result)
		return result, err
	}
	whole := file.Bytes()
	if result, err := read(whole, "v1"); err != nil || result.Shard != 7 || string(result.Part) != "findings" {
		t.Fatalf("read %v, %v", result, err)
	}
	if _, err := read(whole, "v2"); err == nil || !strings.Contains(err.Error(), "another version") {
		t.Errorf("another version: %v", err)
	}
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1
		for _, data := range [][]byte{whole[:at], flipped} {
			if _, err := read(data, "v1"); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
		}
	}
}
