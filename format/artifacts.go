package format

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/encode"
	"github.com/wastenot-bio/wastenot/format/internal/qza"
	"github.com/wastenot-bio/wastenot/table"
)

// QIIME 2 keeps distances and ordinations in scikit-bio's text formats, "lsmat" and "ordination".

// WriteDistanceArtifact writes a QIIME 2 DistanceMatrix. row fills dst with the
// distances from sample i, and may be called from several goroutines at once.
func WriteDistanceArtifact(ctx context.Context, w io.Writer, samples []string, row func(i int, dst []float64), threads int) error {
	if row == nil {
		return errors.New("there are no distances to write")
	}
	if err := checkUnquoted(samples); err != nil {
		return err
	}
	text := bytes.NewBufferString("\t" + strings.Join(samples, "\t") + "\n")
	err := encode.Rows(ctx, text, len(samples), len(samples), threads, func() func([]byte, int) []byte {
		distances := make([]float64, len(samples))
		return func(dst []byte, i int) []byte {
			row(i, distances)
			return appendNumbers(append(append(dst, samples[i]...), '\t'), distances)
		}
	})
	if err != nil {
		return err
	}
	return qza.Write(w, qza.DistanceMatrix, text.Bytes())
}

// Axis is one axis of an ordination.
type Axis struct {
	Eigenvalue  float64
	Share       float64   // of the variance
	Coordinates []float64 // one for each sample
}

// WriteOrdinationArtifact writes QIIME 2's PCoAResults, which Emperor draws.
func WriteOrdinationArtifact(w io.Writer, samples []string, axes []Axis) error {
	if len(axes) == 0 || slices.ContainsFunc(axes, func(a Axis) bool { return len(a.Coordinates) != len(samples) }) {
		return errors.New("an ordination needs an axis, and a coordinate on each axis for every sample")
	}
	if err := checkUnquoted(samples); err != nil {
		return err
	}
	var text []byte
	line := func(start string, value func(Axis) float64) {
		values := make([]float64, len(axes))
		for k, axis := range axes {
			values[k] = value(axis)
		}
		text = appendNumbers(append(text, start...), values)
	}
	line(fmt.Sprintf("Eigvals\t%d\n", len(axes)), func(a Axis) float64 { return a.Eigenvalue })
	line(fmt.Sprintf("\nProportion explained\t%d\n", len(axes)), func(a Axis) float64 { return a.Share })
	text = fmt.Appendf(text, "\nSpecies\t0\t0\n\nSite\t%d\t%d\n", len(samples), len(axes))
	for j, id := range samples {
		line(id+"\t", func(a Axis) float64 { return a.Coordinates[j] })
	}
	return qza.Write(w, qza.PCoAResults, append(text, "\nBiplot\t0\t0\n\nSite constraints\t0\t0\n"...))
}

func appendNumbers(dst []byte, values []float64) []byte {
	for _, x := range values {
		dst = append(encode.Number(dst, x, table.Precise), '\t')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

// checkUnquoted refuses IDs that these formats, which have no quoting, would misread.
func checkUnquoted(samples []string) error {
	for _, id := range samples {
		if strings.HasPrefix(id, "#") || strings.ContainsAny(id, "\t\r\n") {
			return fmt.Errorf("QIIME 2 allows no sample ID that starts with # or holds a tab or line break: rename %q", id)
		}
	}
	return nil
}
