package hdf5

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

const testBudget = 8 << 20

var fileFormats = []string{"earliest", "tracked", "latest"}

// fixture reads a file that testdata/make.py wrote with h5py 3.16 (HDF5 2.2).
func fixture(t testing.TB, name string) []byte {
	t.Helper()
	packed, err := os.ReadFile("testdata/" + name + ".h5.gz")
	if err != nil {
		t.Fatal(err)
	}
	z, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(z)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func open(t *testing.T, data []byte) *File {
	t.Helper()
	f, err := Open(t.Context(), data, 10*testBudget)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestReadsWhatH5pyWrites(t *testing.T) {
	want := make([]float64, 1100)
	for k := range want {
		want[k] = float64(k % 100)
	}
	for _, name := range fileFormats {
		t.Run(name, func(t *testing.T) {
			f := open(t, fixture(t, name))
			members, err := f.Members("numbers")
			if len(members) != 13 {
				t.Fatalf("members %q, %v", members, err)
			}
			for _, member := range members {
				if got, err := f.Floats("numbers/" + member); !slices.Equal(got, want) {
					t.Fatalf("%s: %v, %v", member, got, err)
				}
			}
			for _, path := range []string{"text/variable", "text/fixed"} {
				got, columns, err := f.Strings(path)
				if columns != 3 || !slices.Equal(got, []string{"a", "", "Müller", "001", "b c", "z"}) {
					t.Errorf("%s: %q in %d columns, %v", path, got, columns, err)
				}
			}
			if got, err := f.Floats("many/a member with a long name, number 39"); !slices.Equal(got, []float64{-2}) {
				t.Errorf("last of many: %v, %v", got, err)
			}
			if got, err := f.Floats("empty"); len(got) != 0 || err != nil {
				t.Errorf("empty: %v, %v", got, err)
			}
			if _, err := f.Floats("text/absent"); !errors.Is(err, ErrNotFound) {
				t.Errorf("absent: %v", err)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, name := range fileFormats {
		data := fixture(t, name)
		for path, want := range map[string]string{
			"lzf": "compression filter 32000", "unwritten": "damaged", "huge": "expands", "negative": "no index",
			"text/fixed": "does not hold numbers", "text": "not a dataset",
		} {
			if _, err := open(t, data).Indices(path); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, %s: %v, want %q", name, path, err, want)
			}
		}
		if _, err := Open(t.Context(), data[:len(data)-1], testBudget); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s, truncated: %v", name, err)
		}
	}
}

func writeOne(t *testing.T, array func(*Writer) Array) []byte {
	t.Helper()
	w := NewWriter(t.Context())
	data, err := w.Finish(w.Group(map[string]Object{"a": w.Dataset(array(w))}, map[string]Array{"note": w.Strings("x").Shaped()}))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestWriteThenRead(t *testing.T) {
	for _, n := range []int{0, 1, 70_000} { // the last fills several chunks and two heap collections
		numbers, words := make([]float64, 2*n), make([]string, 2*n)
		for k := range numbers {
			numbers[k], words[k] = float64(k)/3-1, fmt.Sprint("é", k)
		}
		got, err := open(t, writeOne(t, func(*Writer) Array { return Floats(numbers) })).Floats("a")
		if err != nil || !slices.Equal(got, numbers) {
			t.Errorf("%d numbers differ: %v", n, err)
		}
		text, _, err := open(t, writeOne(t, func(w *Writer) Array { return w.Strings(words...).Shaped(n, 2) })).Strings("a")
		if err != nil || !slices.Equal(text, words) {
			t.Errorf("%d strings differ: %v", n, err)
		}
	}
}

func TestCyclicTree(t *testing.T) {
	data := writeOne(t, func(*Writer) Array { return Integers(1) })
	node := bytes.Index(data, []byte("TREE\x00"))
	data[node+5] = 1 // no longer a leaf, and its own child
	binary.LittleEndian.PutUint64(data[node+32:], uint64(node))
	if _, err := open(t, data).Members("/"); err == nil || !strings.Contains(err.Error(), "refers to itself") {
		t.Error(err)
	}
}

// FuzzRead overwrites a few bytes of a real file, since whole files are too
// large for the fuzzer to get far with.
func FuzzRead(f *testing.F) {
	var files [][]byte
	for k, name := range fileFormats {
		files = append(files, fixture(f, name))
		f.Add(uint8(k), uint32(100), []byte{0xff}, uint32(900), []byte{1})
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint32, patch []byte, at2 uint32, patch2 []byte) {
		data := slices.Clone(files[int(which)%len(files)])
		copy(data[at%uint32(len(data)):], patch)
		copy(data[at2%uint32(len(data)):], patch2)
		file, err := Open(t.Context(), data, testBudget)
		if err != nil {
			return
		}
		for _, group := range []string{"numbers/", "text/", "many/"} {
			members, _ := file.Members(group)
			for _, member := range members[:min(len(members), 13)] {
				if values, _ := file.Floats(group + member); 8*len(values) > testBudget {
					t.Errorf("%d values exceed the budget", len(values))
				}
				if group == "text/" {
					_, _, _ = file.Strings(group + member)
				}
			}
		}
	})
}
