//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory is in bytes. On Linux it is never below this program's own peak,
// which is why tables are written a row at a time.
func peakMemory(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
