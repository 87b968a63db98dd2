// Command wastenot analyses tables of sequencing counts. Run "wastenot --help".
package main

import (
	"os"

	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
