package main

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// cost is wall time and peak resident memory.
type cost struct{ seconds, bytes float64 }

func (c cost) time() string {
	if c.seconds < 1 {
		return fmt.Sprintf("%.3f s", c.seconds)
	}
	return fmt.Sprintf("%.1f s", c.seconds)
}

func (c cost) memory() string {
	if c.bytes == 0 {
		return "–"
	}
	return fmt.Sprintf("%.0f MB", c.bytes/1e6)
}

// execute measures a whole process, and returns its standard output.
func execute(command *exec.Cmd) (cost, string, error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		return cost{}, "", fmt.Errorf("%s: %w\n%s", command, err, &complaints)
	}
	return cost{time.Since(start).Seconds(), peakMemory(command.ProcessState)}, string(output), nil
}

// runDiff returns the least time and the most memory of several runs, reading and writing included.
func (b *benchmark) runDiff(ctx context.Context, t table, method string, threads, repeats int, environment ...string) (cost, error) {
	counts, samples, err := t.files(ctx, b.Dir)
	if err != nil {
		return cost{}, err
	}
	best := cost{seconds: math.Inf(1)}
	for range max(repeats, 1) {
		command := exec.CommandContext(ctx, b.binary, "diff", counts, "--metadata", samples, "--design", t.formula,
			"--method", method, "--threads", strconv.Itoa(threads), "--out", filepath.Join(b.Dir, "result.tsv"), "--quiet")
		command.Env = append(command.Environ(), environment...)
		c, _, err := execute(command)
		if err != nil {
			return cost{}, err
		}
		best = cost{min(best.seconds, c.seconds), max(best.bytes, c.bytes)}
	}
	return best, nil
}

//go:embed peers.R
var peersScript string

func rscript(ctx context.Context, script string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "Rscript", append([]string{"-"}, arguments...)...)
	command.Stdin = strings.NewReader(script)
	return command
}

// peerPatience is the time after which a peer is not run again.
const peerPatience = 20 * time.Second

// runPeer returns the least time of several runs, as wastenot gets, so that a slow spell of the machine does not flatter wastenot.
func (b *benchmark) runPeer(ctx context.Context, t table, peer string) (best cost, version string, err error) {
	best.seconds = math.Inf(1)
	for run, start := 0, time.Now(); run < max(b.Repeats, 1) && time.Since(start) < peerPatience; run++ {
		var c cost
		if c, version, err = b.runPeerOnce(ctx, t, peer); err != nil {
			return cost{}, "", err
		}
		best = cost{min(best.seconds, c.seconds), max(best.bytes, c.bytes)}
	}
	return best, version, nil
}

// runPeerOnce returns the time of fitting and testing alone, and the memory of the whole R process.
func (b *benchmark) runPeerOnce(ctx context.Context, t table, peer string) (c cost, version string, err error) {
	counts, samples, err := t.files(ctx, b.Dir)
	if err != nil {
		return cost{}, "", err
	}
	command := rscript(ctx, peersScript, peer, counts, samples, t.formula)
	if peer == "LinDA" && b.LindaR != "" {
		command.Path, command.Args[0], command.Err = b.LindaR, b.LindaR, nil
	}
	c, output, err := execute(command)
	if err != nil {
		return cost{}, "", err
	}
	if _, err := fmt.Sscan(output, &c.seconds, &version); err != nil {
		return cost{}, "", fmt.Errorf("%s printed %q: %w", peer, output, err)
	}
	return c, version, nil
}
