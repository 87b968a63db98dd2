package cli

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// writeUnpacked is the script command
//
//	unpacked PAGE FILE
//
// It writes a report with its compressed data spelled out, so that grep sees all that it holds.
func writeUnpacked(ts *testscript.TestScript, _ bool, args []string) {
	text := regexp.MustCompile(`>H4sI[^<]+`).ReplaceAllStringFunc(ts.ReadFile(args[0]), func(packed string) string {
		reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed[1:])))
		ts.Check(err)
		data, err := io.ReadAll(reader)
		ts.Check(err)
		return string(data)
	})
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o600))
}
