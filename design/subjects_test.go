package design

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// outline gives the terms, and after a bar the subjects.
func outline(q *Question) string {
	var names []string
	for _, term := range q.Terms {
		names = append(names, term.Name)
	}
	if q.Subjects != nil {
		names = append(names, "|", q.Subjects.Name)
	}
	return strings.Join(names, " ")
}

func TestNestedSubjects(t *testing.T) {
	meta := sheet(layout("diet", 32, 16, 2), layout("cage", 32, 8, 4), layout("mouse", 32, 2, 16), layout("genotype", 32, 2, 2),
		layout("time", 32, 1, 2), layout("swab", 32, 1, 32))
	for _, c := range []struct{ formula, subjects, want string }{
		{"diet", "cage mouse", "diet | cage"},
		{"diet * time", "cage mouse", "diet time diet:time | cage"},
		{"genotype", "cage mouse", "cage genotype | mouse"},
		{"diet + genotype", "swab cage mouse", "cage diet genotype | mouse"},
		{"cage + genotype", "cage mouse", "cage genotype | mouse"},
		{"time", "cage mouse", "time | mouse"},
		{"genotype", "cage swab", "cage genotype"},
		{"genotype", "cage cage:genotype", "cage genotype | cage:genotype"},
	} {
		names := strings.Fields(c.subjects)
		for range 2 {
			if got := outline(mustBuild(t, meta, request{Formula: c.formula, Subject: names[0], OtherSubjects: names[1:]})); got != c.want {
				t.Errorf("%s with %v: %s, want %s", c.formula, names, got, c.want)
			}
			slices.Reverse(names)
		}
	}
}

func TestSubjectWrittenAsATerm(t *testing.T) {
	for _, c := range []struct {
		meta    *study.Metadata
		formula string
		subject bool
	}{
		{sheet(layout("line", 8, 2, 4), layout("g", 8, 1, 2)), "line + g", true},
		{sheet(layout("line", 4, 2, 2), layout("g", 4, 1, 2)), "line + g", true},
		{sheet(layout("line", 12, 4, 3), layout("g", 12, 1, 4)), "line + g", true},
		{sheet(layout("code", 24, 4, 6), layout("g", 24, 1, 2)), "code + g", true},
		{sheet(layout("box", 24, 6, 4), layout("arm", 24, 12, 2), layout("day", 24, 1, 3)), "box + arm*day", true},
		{sheet(layout("sex", 24, 12, 2), layout("g", 24, 1, 2)), "sex + g", false},
		{sheet(layout("sex", 20, 10, 2), layout("g", 20, 1, 10)), "sex + g", false},
		{sheet(layout("cage", 24, 8, 3), layout("g", 24, 1, 2)), "cage + g", false},
	} {
		q := mustBuild(t, c.meta, request{Formula: c.formula})
		if none := mustBuild(t, c.meta, request{Formula: c.formula, Subject: NoSubject}); (q.Repeated() != q) != c.subject || none.Repeated() != none {
			t.Errorf("%s gives %s", c.formula, outline(q.Repeated()))
		}
		if !c.subject {
			continue
		}
		name, rest, _ := strings.Cut(c.formula, " + ")
		want := mustBuild(t, c.meta, request{Formula: rest, Subject: name})
		for _, got := range []*Question{q.Repeated(), mustBuild(t, c.meta, request{Formula: c.formula, Subject: name}).Repeated()} {
			if !mat.Equal(got.Matrix, want.Matrix) || fmt.Sprint(got.Subjects, got.Contrasts) != fmt.Sprint(want.Subjects, want.Contrasts) || got.Repeated() != got {
				t.Errorf("%s gives %s, unlike %s", c.formula, outline(got), outline(want))
			}
		}
	}
}

func TestANameChoosesNoModel(t *testing.T) {
	for _, groups := range []int{2, 3, 4, 6, 12} {
		model := func(name string) string {
			q, err := build(sheet(layout(name, 24, 24/groups, groups), layout("g", 24, 1, 2)), request{Formula: name + " + g"})
			if err != nil {
				return err.Error()
			}
			return strings.ReplaceAll(outline(q.Repeated()), name, "x")
		}
		for _, name := range []string{"site", "batch", "day", "cage", "patient", "replicate"} {
			got, refused := model(name), (name == "patient" || name == "replicate") && (groups == 3 || groups == 4)
			if refused != strings.Contains(got, `"subject" = `+name) || !refused && got != model("ward") {
				t.Errorf("%d groups named %s: %s, but under another name %s", groups, name, got, model("ward"))
			}
		}
	}
}

func TestSubset(t *testing.T) {
	meta := factorial(t)
	q := mustBuild(t, meta, request{Formula: "a + c + ns(x, 2) + b", References: map[string]string{"b": "b3"}, Contrasts: []string{"b1 - b2"}})
	keep := make([]bool, len(q.Samples))
	for j := range keep {
		keep[j] = meta.Columns[0].Values[j] == "a2" && meta.Columns[1].Values[j] != "b1"
	}
	sub, err := q.Subset(keep)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(outline(sub), sub.Groups.Sizes(), sub.Contrasts[0].Label); got != "c ns(x, 2) b[4 4]b2 vs b3" {
		t.Errorf("got %s", got)
	}
	if j := slices.Index(keep, true); sub.Samples[0] != q.Samples[j] || sub.Matrix.At(0, 3) != q.Matrix.At(j, 4) {
		t.Error("the curve has changed")
	}
	for j := range keep {
		keep[j] = meta.Columns[1].Values[j] == "b1"
	}
	for _, keep := range [][]bool{keep, make([]bool, len(keep)), nil} {
		if _, err := q.Subset(keep); err == nil {
			t.Errorf("no error for %v", keep)
		}
	}
}

func TestDrawsIgnoreTheOrderOfSamples(t *testing.T) {
	meta := sheet(layout("g", 24, 12, 2), layout("mouse", 24, 4, 6), layout("time", 24, 2, 2), layout("run", 24, 1, 2))
	order := random.Stream(1, 0).Perm(24)
	shuffled := &study.Metadata{Samples: index.Pick(meta.Samples, order)}
	for _, column := range meta.Columns {
		shuffled.Columns = append(shuffled.Columns, study.Column{Name: column.Name, Values: index.Pick(column.Values, order)})
	}
	for _, spec := range []request{{Formula: "run + g"}, {Formula: "g", Subject: "mouse"}, {Formula: "time", Subject: "mouse"}} {
		draw := func(meta *study.Metadata) map[string]string {
			q := mustBuild(t, meta, spec)
			source, from := make([]int, 24), map[string]string{}
			q.Exchange().Draw(random.Stream(2, 0), source)
			for j, k := range source {
				from[q.Samples[j]] = q.Samples[k]
			}
			return from
		}
		if !maps.Equal(draw(meta), draw(shuffled)) {
			t.Errorf("%+v draws differently", spec)
		}
	}
}
