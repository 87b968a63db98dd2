package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/format/internal/source"
)

// ReadDistances reads a square matrix with sample IDs along its top and down its side,
// from delimited text, a workbook or a QIIME 2 artifact. The rows come in the order of
// the samples, which is the header's. community.NewDistances checks that they are distances.
func ReadDistances(ctx context.Context, name string) (samples []string, rows [][]float64, err error) {
	var m squareMatrix
	err = readAlone(ctx, name, "DistanceMatrix", func(file *source.File) error {
		r, err := delimited.NewReader(file, 0, file.Spend)
		if err != nil {
			return err
		}
		if err := m.readHeader(r); err != nil {
			return err
		}
		for block := (delimited.Block{}); ; {
			if block, err = r.Next(block.Data); errors.Is(err, io.EOF) {
				return m.complete()
			}
			for err == nil && block.More() {
				var record delimited.Record
				if record, err = block.Record(); err == nil {
					err = errors.Join(file.Spend(8*len(record.Cells)), m.addRow(record))
				}
			}
			if err != nil {
				return err
			}
		}
	})
	return m.samples, m.rows, err
}

type squareMatrix struct {
	samples  []string
	position map[string]int
	rows     [][]float64
}

// filled is a record's cells up to the last that is not empty.
func filled(record delimited.Record) []string {
	cells := record.Cells
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// readHeader takes the first record that names the next one's sample, and so skips a title.
func (m *squareMatrix) readHeader(r *delimited.Reader) error {
	for k, record := range r.Head[1:] {
		header, first := filled(r.Head[k]), filled(record)
		if len(header) < 2 || len(first) < 2 || !slices.Contains(header, first[0]) {
			continue
		}
		if m.samples = header[1:]; len(first) > len(header) { // R writes no corner cell
			m.samples = header
		}
		m.position, m.rows = map[string]int{}, make([][]float64, len(m.samples))
		for j, id := range m.samples {
			if m.position[id] = j; len(m.position) == j {
				return fmt.Errorf("line %d has the sample %.80q twice: remove or rename one", r.Head[k].Line, id)
			}
		}
		r.StartAt(k + 1)
		return nil
	}
	return errors.New("it is no distance matrix, which has the same sample IDs along its top and down its side; in R, save one with write.csv(as.matrix(d))")
}

func (m *squareMatrix) addRow(record delimited.Record) error {
	cells := filled(record)
	if len(cells) == 0 {
		return nil
	}
	i, found := m.position[cells[0]]
	switch {
	case !found:
		return fmt.Errorf("line %d is for the sample %.80q, which the header lacks: rows and columns must have the same IDs", record.Line, cells[0])
	case m.rows[i] != nil:
		return fmt.Errorf("line %d is a second row for the sample %.80q: remove one", record.Line, cells[0])
	case len(cells)-1 != len(m.samples):
		return fmt.Errorf("line %d has %d distances for %d samples: give the whole square, not a triangle, and no empty column", record.Line, len(cells)-1, len(m.samples))
	}
	m.rows[i] = make([]float64, len(m.samples))
	for j, cell := range cells[1:] {
		var err error
		if m.rows[i][j], err = strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err != nil {
			return fmt.Errorf("line %d has %.40q for the distance from %.80q to %.80q: every pair needs a number", record.Line, cell, cells[0], m.samples[j])
		}
	}
	return nil
}

func (m *squareMatrix) complete() error {
	if i := slices.IndexFunc(m.rows, func(row []float64) bool { return row == nil }); i >= 0 {
		return fmt.Errorf("it has no row for the sample %.80q: is it cut short?", m.samples[i])
	}
	return nil
}
