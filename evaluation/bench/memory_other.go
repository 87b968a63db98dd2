//go:build !unix

package main

import "os"

// peakMemory is not measured on this system.
func peakMemory(*os.ProcessState) float64 { return 0 }
