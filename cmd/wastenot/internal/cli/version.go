package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// versionFlag works out the version only when asked, since that may read the whole program.
type versionFlag bool

// BeforeReset is kong's hook for a flag that replaces the command.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	fmt.Fprintln(app.Stdout, "wastenot", version())
	app.Exit(exitOK)
	return nil
}

// release is the version of this source. The R and Python packages carry the same
// number, and run no binary that has another.
const release = "0.2.0"

// version is the release, if the binary was built from its tag. Otherwise "+" follows,
// and the commit or, where that does not identify the code, the start of the binary's own SHA-256.
func version() string {
	const tag = "v" + release
	if info, ok := debug.ReadBuildInfo(); ok {
		if info.Main.Version == tag {
			return tag
		}
		if commit := pseudoVersion.FindStringSubmatch(info.Main.Version); commit != nil {
			return tag + "+" + commit[1]
		}
	}
	sum, err := programChecksum()
	if err != nil {
		return tag + "+devel"
	}
	return fmt.Sprintf("%s+devel.%x", tag, sum[:6])
}

// pseudoVersion matches what the Go tool records for a commit without a tag, in a tree without changes.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`)

func programChecksum() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, program)
	return hash.Sum(nil), err
}
