//go:build !amd64

package vec

var accelerated = false

// The kernels are never called here; they exist so that their callers compile.

func expAVX2(_, _ []float64)         { panic(noKernel) }
func logAVX2(_, _ []float64)         { panic(noKernel) }
func log1pAVX2(_, _ []float64)       { panic(noKernel) }
func dotAVX2(_, _ []float64) float64 { panic(noKernel) }

func combineAVX2(_, _, _ *float64, _, _ int)             { panic(noKernel) }
func projectAVX2(_, _, _ *float64, _, _ int)             { panic(noKernel) }
func gramAVX2(_, _, _ *float64, _, _, _ int)             { panic(noKernel) }
func narrowGramAVX2(_, _, _ *float64, _, _ int)          { panic(noKernel) }
func addOuterAVX2(_, _ *float64, _, _, _ int, _ float64) { panic(noKernel) }
func productAVX2(_, _, _ *float64, _ int, _ float64)     { panic(noKernel) }

func meanTermsAVX2(_, _, _, _ *float64, _ int, _ float64) (_, _, _ float64)  { panic(noKernel) }
func meanSlopesAVX2(_, _, _ *float64, _ int, _ float64) (_, _, _, _ float64) { panic(noKernel) }
func scoringAVX2(_, _, _, _, _, _ *float64, _ int, _, _ float64) float64     { panic(noKernel) }
func risingAVX2(_, _ *float64, _ int, _ float64) (_, _, _ float64)           { panic(noKernel) }

func newtonAVX2(_, _, _, _ *float64, _ int, _ float64)        { panic(noKernel) }
func largestAVX2(_ *float64, _ int) float64                   { panic(noKernel) }
func growAVX2(_, _ *float64, _ int, _ float64)                { panic(noKernel) }
func saturateAVX2(_, _, _ *float64, _ int, _ float64)         { panic(noKernel) }
func powerAVX2(_, _ *float64, _ int, _, _ float64)            { panic(noKernel) }
func addProductAVX2(_, _, _, _ *float64, _ int, _, _ float64) { panic(noKernel) }
func tileAVX2(_, _, _, _, _, _ *float64, _ int)               { panic(noKernel) }

func sumMinAVX2(_, _ []float64) float64              { panic(noKernel) }
func addBandsAVX2(_, _, _ *float64, _ *int32, _ int) { panic(noKernel) }

const noKernel = "vec: AVX2 kernel called on another processor"
