package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The packages run only the binary of their own version.
func TestPackagesCarryTheRelease(t *testing.T) {
	for file, line := range map[string]string{"r/DESCRIPTION": "Version: " + release, "python/pyproject.toml": `version = "` + release + `"`} {
		text, err := os.ReadFile(filepath.Join("..", "..", "..", "..", "bindings", file))
		if err != nil || !strings.Contains(strings.ReplaceAll(string(text), "\r", ""), "\n"+line+"\n") {
			t.Errorf("bindings/%s lacks the line %s (%v)", file, line, err)
		}
	}
}
