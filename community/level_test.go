package community

import (
	"cmp"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

var levelTables = flag.Int("level-tables", 100, "tables per case in the tests of level")

const perCage = 2

// specimen is one simulated sample.
type specimen struct {
	group, batch, subject, time int
	age                         float64
	reads                       float64
	shift                       float64 // along one direction of composition
}

// sheet describes specimens by the columns group, batch, subject, time, age and cage.
func sheet(specimens []specimen) *study.Metadata {
	meta := &study.Metadata{Columns: []study.Column{{Name: "group"}, {Name: "batch"}, {Name: "subject"}, {Name: "time"}, {Name: "age", Declared: study.Numeric}, {Name: "cage"}}}
	for j, s := range specimens {
		meta.Samples = append(meta.Samples, "s"+strconv.Itoa(j))
		for k, value := range []string{
			string(rune('a' + s.group)), strconv.Itoa(s.batch), "m" + strconv.Itoa(s.subject), strconv.Itoa(s.time), strconv.FormatFloat(s.age, 'g', -1, 64), "c" + strconv.Itoa(s.subject/perCage),
		} {
			meta.Columns[k].Values = append(meta.Columns[k].Values, value)
		}
	}
	return meta
}

// sequence draws log-normal abundances, of which a subject's samples share a part, and then reads.
func sequence(rng *rand.Rand, specimens []specimen, features int) *study.Study {
	meta := sheet(specimens)
	rows, ids := newVectors(features, len(specimens)), make([]string, features)
	totals, ofSubject := make([]float64, len(specimens)), make([]float64, len(specimens))
	for i, row := range rows {
		ids[i] = "f" + strconv.Itoa(i)
		base, direction := 2*rng.NormFloat64(), rng.NormFloat64()
		for k := range ofSubject {
			ofSubject[k] = rng.NormFloat64()
		}
		for j, s := range specimens {
			row[j] = math.Exp(base + s.shift*direction + 0.8*ofSubject[s.subject] + 0.6*rng.NormFloat64())
			totals[j] += row[j]
		}
	}
	for j, s := range specimens {
		reads, rest := s.reads, totals[j]
		for _, row := range rows {
			share := min(row[j]/rest, 1)
			rest = max(rest-row[j], math.SmallestNonzeroFloat64)
			row[j] = dist.Binomial{N: reads, P: share}.Rand(rng)
			reads -= row[j]
		}
	}
	return studytest.Join(studytest.Reads(ids, meta.Samples, rows), meta)
}

// groups makes independent specimens of 500 reads.
func groups(sizes ...int) (specimens []specimen) {
	for g, size := range sizes {
		for range size {
			specimens = append(specimens, specimen{group: g, subject: len(specimens), reads: 500})
		}
	}
	return specimens
}

// repeated samples each specimen at several times.
func repeated(subjects []specimen, times func() int) (specimens []specimen) {
	for _, s := range subjects {
		for s.time = range times() {
			specimens = append(specimens, s)
		}
	}
	return specimens
}

func changed(specimens []specimen, change func(*specimen)) []specimen {
	for j := range specimens {
		change(&specimens[j])
	}
	return specimens
}

func deeper(group int) func(*specimen) {
	return func(s *specimen) {
		if s.group == group {
			s.reads *= 10
		}
	}
}

const contrastCase = "a contrast, other groups apart"

var queries = map[string]design.Query{contrastCase: {Contrasts: []string{"b - (a + c)/2"}}}

var designCases = []struct {
	name      string
	spec      design.Spec
	specimens func(rng *rand.Rand) []specimen
}{
	{"5 v 5", design.Spec{Formula: "group"}, func(*rand.Rand) []specimen { return groups(5, 5) }},
	{"6 deep v 24", design.Spec{Formula: "group"}, func(*rand.Rand) []specimen { return changed(groups(24, 6), deeper(1)) }},
	{"6 v 24 deep", design.Spec{Formula: "group"}, func(*rand.Rand) []specimen { return changed(groups(24, 6), deeper(0)) }},
	{"batch tied to group", design.Spec{Formula: "batch + group"}, func(*rand.Rand) []specimen {
		return changed(groups(12, 12), func(s *specimen) {
			if s.batch = s.group; s.subject%4 == 0 {
				s.batch = 1 - s.group
			}
			s.shift = float64(s.batch)
		})
	}},
	{"age tied to group", design.Spec{Formula: "age + group"}, func(rng *rand.Rand) []specimen {
		return changed(groups(12, 12), func(s *specimen) {
			s.age = float64(s.group) + 0.7*rng.NormFloat64()
			s.shift = 0.3 * s.age
		})
	}},
	{"pairs, one side deep", design.Spec{Formula: "group", Subject: "subject"}, func(*rand.Rand) []specimen {
		return changed(changed(groups(10, 10), deeper(1)), func(s *specimen) { s.subject %= 10 })
	}},
	{"incomplete pairs", design.Spec{Formula: "group", Subject: "subject"}, func(*rand.Rand) []specimen {
		return changed(groups(12, 12), func(s *specimen) { s.subject %= 16 })
	}},
	{"4 v 10 subjects, 1 to 4 samples each", design.Spec{Formula: "group", Subject: "subject"}, func(rng *rand.Rand) []specimen {
		return repeated(groups(10, 4), func() int { return 1 + rng.IntN(4) })
	}},
	{"group by time, groups apart", design.Spec{Formula: "group * time", Subject: "subject"}, func(*rand.Rand) []specimen {
		return changed(repeated(groups(9, 5), func() int { return 3 }), func(s *specimen) { s.shift = float64(s.group) })
	}},
	{"group by time, times apart", design.Spec{Formula: "group * time", Subject: "subject"}, func(*rand.Rand) []specimen {
		return changed(repeated(groups(7, 7), func() int { return 2 }), func(s *specimen) { s.shift = 0.2 * float64(s.time) })
	}},
	{"a curve, uneven visits", design.Spec{Formula: "ns(age, 3)", Subject: "subject"}, func(rng *rand.Rand) []specimen {
		return changed(repeated(groups(10), func() int { return 2 + rng.IntN(4) }), func(s *specimen) { s.age = rng.Float64() })
	}},
	{"group by curve, a shared curve", design.Spec{Formula: "group * ns(age, 2)", Subject: "subject"}, func(rng *rand.Rand) []specimen {
		return changed(repeated(groups(8, 6), func() int { return 2 + rng.IntN(3) }), func(s *specimen) {
			s.age = rng.Float64()
			s.shift = s.age * s.age
		})
	}},
	{"ordered levels", design.Spec{Formula: "ordered(group)", Levels: []design.LevelOrder{{Column: "group", Levels: []string{"a", "b", "c"}}}}, func(*rand.Rand) []specimen {
		return changed(groups(9, 5, 7), deeper(2))
	}},
	{"subjects in cages", design.Spec{Formula: "group", Subject: "subject", OtherSubjects: []string{"cage"}}, func(rng *rand.Rand) []specimen {
		ofCage := each(groups(11), func(specimen) float64 { return 0.5 * rng.NormFloat64() })
		return changed(repeated(groups(6*perCage, 5*perCage), func() int { return 2 }), func(s *specimen) { s.shift = ofCage[s.subject/perCage] })
	}},
	{contrastCase, design.Spec{Formula: "group"}, func(*rand.Rand) []specimen {
		return changed(groups(9, 6, 7, 6), func(s *specimen) { s.shift = float64(s.group / 3) })
	}},
}

// checkLevel fails on a number of rejections that a sound test would reach once in 10,000 runs.
func checkLevel(t *testing.T, name string, rejections, tables int) {
	t.Helper()
	rate := float64(rejections) / float64(tables)
	t.Logf("%s: %.3f", name, rate)
	if (dist.Binomial{N: float64(tables), P: level}).Survival(float64(rejections-1)) < 1e-4 {
		t.Errorf("%s rejects a true null hypothesis in %.3f of tables", name, rate)
	}
}

func quick(table int) Options {
	return Options{Phi: new(1.0), Permutations: 39, Axes: 1, Seed: uint64(table), Threads: 1}
}

func rejects(test Test) int {
	if test.P <= level {
		return 1
	}
	return 0
}

// ofInterest is the test of the contrast, if one was asked for.
func ofInterest(query design.Query, overall Test, parts []Test) Test {
	if query.Contrasts != nil {
		return parts[0]
	}
	return overall
}

func TestLevelHolds(t *testing.T) {
	pooled, tables := map[string]int{}, map[string]int{}
	for _, c := range designCases {
		t.Run(c.name, func(t *testing.T) {
			rejections := map[string]int{}
			query := queries[c.name]
			c.spec.Subject = cmp.Or(c.spec.Subject, design.NoSubject)
			for table := range *levelTables {
				rng := random.Stream(1, table)
				r := ask(t, sequence(rng, c.specimens(rng), 60), c.spec, query, quick(table))
				rejections["PERMANOVA"] += rejects(ofInterest(query, r.Permanova.Tested, r.Permanova.Pairs))
				if query.Contrasts == nil && len(r.Permanova.Pairs) == 1 {
					rejections["PERMANOVA over the range"] += rejects(r.Permanova.Pairs[0])
				}
				for _, index := range append(r.Indices(), r.Dispersion) {
					if index != nil {
						rejections[index.Name] += rejects(ofInterest(query, *index.Test, index.Pairs))
					}
				}
			}
			for _, name := range slices.Sorted(maps.Keys(rejections)) {
				checkLevel(t, name, rejections[name], *levelTables)
				pooled[name], tables[name] = pooled[name]+rejections[name], tables[name]+*levelTables
			}
		})
	}
	for name, rejections := range pooled {
		checkLevel(t, name+" over all designs", rejections, tables[name])
	}
}

func TestEveryDesignFindsAChange(t *testing.T) {
	for _, c := range designCases {
		rng := random.Stream(2, 0)
		specimens := changed(c.specimens(rng), func(s *specimen) {
			switch {
			case strings.Contains(c.spec.Formula, "ns("):
				s.shift += 3 * s.age * float64(1-s.group)
			case c.spec.Levels != nil:
				s.shift += float64(s.group)
			case s.group == 1 && (s.time == 1 || c.spec.Formula != "group * time"):
				s.shift += 1.2 + float64(len(c.spec.OtherSubjects))
			}
		})
		r := ask(t, sequence(rng, specimens, 60), c.spec, queries[c.name], Options{})
		if p := ofInterest(queries[c.name], r.Permanova.Tested, r.Permanova.Pairs).P; !(p <= 0.01) {
			t.Errorf("%s: p = %v", c.name, p)
		}
	}
}

// The centres are equal and one group is three times as wide. The classical ratio
// rejects most such tables when that group is the smaller.
func TestLevelHoldsWithUnequalSpread(t *testing.T) {
	for _, sizes := range [][2]int{{8, 32}, {32, 8}} {
		specimens := groups(sizes[:]...)
		q, err := design.Build(sheet(specimens), design.Spec{Formula: "group"}, design.Query{})
		if err != nil {
			t.Fatal(err)
		}
		rejections := 0
		for table := range *levelTables {
			rng, rows := random.Stream(3, table), newVectors(20, len(specimens))
			for _, row := range rows {
				for j, s := range specimens {
					row[j] = float64(3-2*s.group) * rng.NormFloat64()
				}
			}
			distances := measureDense(t, euclidean, q.Samples, rows)
			test, err := TestDistances(t.Context(), distances, q, Options{Permutations: 99, Seed: uint64(table), Threads: 1})
			if err != nil {
				t.Fatal(err)
			}
			rejections += rejects(test)
		}
		checkLevel(t, "a wide group of "+strconv.Itoa(sizes[0]), rejections, *levelTables)
	}
}
