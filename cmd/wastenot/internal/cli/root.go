// Package cli is the command line: each command parses its flags, calls the
// library and prints.
//
// A command is a struct of flags in a file of its own, listed in commands, with
//
//	Run(ctx context.Context, con *console) error
//	Help() string
//
// The tests run every example of a help text (an indented line that starts with
// "wastenot") in a folder that holds the demo's files.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

type command struct {
	name   string
	flags  any
	help   string
	hidden bool
}

func commands() []command {
	return []command{
		{"demo", new(demoCmd), "Run diff on a built-in real study.", false},
		{"inspect", new(inspectCmd), "Say what was read and how, and what is wrong with the design.", false},
		{"screen", new(screenCmd), "Show the evidence on reagent contaminants, and on swapped samples.", false},
		{"diff", new(diffCmd), "Find the features that differ between groups.", false},
		{"fit", new(fitCmd), "Estimate each feature's mean and dispersion.", false},
		{"transform", new(transformCmd), "Write variance-stabilised, normalised or rarefied values.", false},
		{"community", new(communityCmd), "Test whether whole communities differ: PERMANOVA, ordination, diversity.", false},
		{"check", new(checkCmd), "Measure false discoveries and power on this very table.", false},
		{"report", new(reportCmd), "Run the whole analysis, and write its tables and a page of figures.", false},
		{"convert", new(convertCmd), "Merge, collapse or filter count tables, or change their format.", false},
		{"simulate", new(simulateCmd), "Make a table with a known truth, from a real one or from the model.", false},
		{"shard", new(shardCmd), "Run diff in pieces, for a cluster.", false},
		{"completion", new(completionCmd), "Print a script for Tab completion in bash, zsh or fish.", false},
		{"unpack", new(unpackCmd), "For the R and Python packages: write the prepared study as plain tables.", true},
	}
}

// root has the flags that all commands take.
type root struct {
	Threads int         `placeholder:"N" help:"Cores to use (default: all). Never changes a result."`
	Quiet   bool        `short:"q" help:"Print only results, errors, and what changes the meaning of a result."`
	Force   bool        `help:"In an --out folder, also replace files that wastenot did not write."`
	Version versionFlag `help:"Print the version."`

	TypedTables bool `hidden:"" help:"For the R and Python packages: write tables as format.WriteTypedTable does."`
}

const description = `Find what differs in a table of sequencing counts, with no read thrown away.

Start with "wastenot demo". Each command's --help shows examples.`

// Exit statuses.
const (
	exitOK          = 0
	exitBadData     = 1
	exitBadUsage    = 2
	exitInterrupted = 130 // what shells report for Ctrl-C
)

// usageError is a mistake in the command line rather than in the data.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// Main runs the command that args name and returns the exit status. The process
// must then exit, since an interrupted command is not waited for.
func Main(args []string) int {
	// Collecting a heap that is still tiny takes an eighth of a small run. This
	// block delays the first collections, and is never touched, so never resident.
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)

	con := &console{stdout: os.Stdout, stderr: os.Stderr}
	var flags root
	parser := newParser(&flags, named(args))
	done, err := con.openCaller()
	if err != nil {
		return con.exitStatus(err)
	}
	defer done()
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	if err == nil {
		err = cmp.Or(refuseRepeats(parsed), refuseSeveralRanks(parsed))
	}
	if err == nil && flags.Threads < 0 {
		err = errors.New("--threads cannot be negative")
	}
	if err != nil {
		// kong has no error type for this, which a pattern such as *.tab causes.
		if extra, found := strings.CutPrefix(err.Error(), "unexpected argument "); found && isFile(extra) {
			err = fmt.Errorf("%w: give one count table (convert merges several), and other files with their flags, such as --metadata", err)
		}
		con.refuse(err, "Add --help to see the flags and examples.\n")
		return exitBadUsage
	}
	if flags.Threads > 0 {
		runtime.GOMAXPROCS(min(flags.Threads, runtime.NumCPU()))
	}
	con.quiet, con.force, con.typedTables, con.threads = flags.Quiet, flags.Force, flags.TypedTables, runtime.GOMAXPROCS(0)
	con.command, con.args, con.inputs = parsed.Selected().Name, args, inputFiles(parsed)
	return con.exitStatus(runUntilInterrupted(parsed, con))
}

// named returns the command that args start with, or else all. Reading every command's flags takes a tenth of a small run.
func named(args []string) []command {
	all := commands()
	if k := slices.IndexFunc(all, func(c command) bool { return len(args) > 0 && c.name == args[0] }); k >= 0 {
		return all[k : k+1]
	}
	return all
}

// everyCommand is the model of the whole command line.
func everyCommand() *kong.Node { return newParser(new(root), commands()).Model.Node }

func newParser(flags *root, commands []command) *kong.Kong {
	options := []kong.Option{
		kong.Name("wastenot"),
		kong.Description(description),
		kong.Vars{
			"seed":        strconv.Itoa(defaultSeed),
			"checkRuns":   strconv.Itoa(defaultCheckRuns),
			"diffMethods": strings.Join(diff.Methods(), ", "),
		},
		kong.NamedMapper(listType, kong.MapperFunc(appendToList)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}),
	}
	for _, c := range commands {
		var tags []string
		if c.hidden {
			tags = []string{"hidden"}
		}
		options = append(options, kong.DynamicCommand(c.name, c.help, "", c.flags, tags...))
	}
	return kong.Must(flags, options...)
}

// refuseRepeats finds a flag that takes one value and was given more, of which kong would keep the last.
func refuseRepeats(parsed *kong.Context) error {
	seen := map[*kong.Flag]bool{}
	for _, step := range parsed.Path {
		if flag := step.Flag; flag != nil && flag.Target.Kind() != reflect.Slice && !flag.IsBool() && flag.Tag.Type != listType {
			if seen[flag] {
				return fmt.Errorf("--%s takes one value, but is given more than once", flag.Name)
			}
			seen[flag] = true
		}
	}
	return nil
}

// heldCells is the size of the largest table whose values diff and shard hold in memory: 240 MB. Tests lower it.
var heldCells = 20_000_000

// runUntilInterrupted returns at once on Ctrl-C, even if the command is blocked in a read.
func runUntilInterrupted(parsed *kong.Context, con *console) error {
	// Listening for an ignored signal would undo nohup.
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(context.Background(), append(signals, syscall.SIGTERM)...)
	defer stop()
	interrupted := ctx.Err
	con.scratch, ctx = study.NewScratch(ctx, "", heldCells)
	defer con.scratch.Close()
	parsed.BindTo(ctx, (*context.Context)(nil))
	finished := make(chan error, 1)
	go func() { finished <- parsed.Run(con) }()
	select {
	case err := <-finished:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
		con.drafts.abandon()
	}
	return cmp.Or(interrupted(), context.Cause(ctx))
}

func (c *console) exitStatus(err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(c.stderr, "\nwastenot: interrupted")
		return exitInterrupted
	}
	c.refuse(err, "")
	if errors.As(err, new(usageError)) {
		return exitBadUsage
	}
	return exitBadData
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
