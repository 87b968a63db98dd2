package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/random"
	thinning "github.com/wastenot-bio/wastenot/simulate"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	minFamilyGain    = 1.3  // changed features found with every rank, over those found one by one
	minScatteredKept = 0.85 // the same, where relatives have nothing to tell
	mostPerGroup     = 100
)

// planting is a way to change a real study in one of two groups that were drawn at random.
type planting struct {
	name     string
	perGroup int // 0 takes half of the study, up to mostPerGroup
	fold     float64
	together string  // the rank whose clades change as a whole; empty for single features
	minGain  float64 // of power over testing the features alone
}

func plantings() []planting {
	return []planting{
		{"ranks, whole families", 0, 4, "family", minFamilyGain},
		{"ranks, scattered", 0, 4, "", minScatteredKept},
		{"ranks, whole families, small", 6, 10, "family", minScatteredKept},
		{"ranks, scattered, small", 6, 10, "", minScatteredKept},
	}
}

// drawGroups takes two groups at random from the samples of s, and the features that they show.
func drawGroups(s *study.Study, perGroup int, rng *rand.Rand) (*study.Study, *design.Question, error) {
	ids := s.Counts().Samples()
	if perGroup = min(perGroup, len(ids)/2); perGroup < 2 {
		return nil, nil, errors.New("the study needs four samples or more")
	}
	meta := &study.Metadata{Source: "drawn", Columns: []study.Column{{Name: "group"}}}
	for k, j := range rng.Perm(len(ids))[:2*perGroup] {
		meta.Samples, meta.Columns[0].Values = append(meta.Samples, ids[j]), append(meta.Columns[0].Values, label("g", k%2))
	}
	drawn, err := study.Join(s.Counts(), meta)
	if err == nil {
		drawn, err = drawn.Annotated(s.Lineages(), nil)
	}
	if err != nil {
		return nil, nil, err
	}
	rows := drawn.Counts().Rows()
	return design.Apply(drawn.KeepFeatures(func(i int) bool { return len(rows[i].Values) > 0 }), design.Spec{Formula: "group"}, design.Query{})
}

// thinned returns s with each read kept with the chance that keep gives.
func thinned(s *study.Study, keep func(feature, sample int) float64, seed uint64) (*study.Study, error) {
	planted, err := study.Join(thinning.Thin(s.Counts(), keep, seed), s.Metadata())
	if err != nil {
		return nil, err
	}
	return planted.Annotated(s.Lineages(), nil)
}

// choose gives a direction to about a tenth of the features. It passes over a clade that holds a fifth of them.
func (p planting) choose(s *study.Study, rng *rand.Rand) (signs []float64, err error) {
	signs = make([]float64, len(s.Lineages()))
	members := make([][]int, len(signs))
	for i := range members {
		members[i] = []int{i}
	}
	if p.together != "" {
		clades, cladeOf, err := s.Clades(p.together)
		if err != nil {
			return nil, err
		}
		members = make([][]int, len(clades.Lineages()))
		for i, g := range cladeOf {
			if !clades.Unclassified(g) {
				members[g] = append(members[g], i)
			}
		}
	}
	changed := 0
	for _, g := range rng.Perm(len(members)) {
		if changed*changedEvery < len(signs) && len(members[g])*changedEvery < 2*len(signs) {
			sign := math.Copysign(1, rng.NormFloat64())
			for _, i := range members[g] {
				signs[i], changed = sign, changed+1
			}
		}
	}
	return signs, nil
}

// rankRow is what one planting gave.
type rankRow struct {
	planting
	ranks       []string // the highest first, and then the features
	null, whole record   // over all rows of the table
	byRank      []record
	alone       record // the features, tested one by one
}

func measureRanks(ctx context.Context, s *study.Study, p planting, opts options) (*rankRow, error) {
	s, err := s.Prepare(study.Selection{Rank: study.AllRanks})
	if err != nil {
		return nil, err
	}
	p.perGroup = min(cmp.Or(p.perGroup, mostPerGroup), len(s.Counts().Samples())/2)
	r := &rankRow{planting: p, ranks: append(slices.Clip(s.History().HigherRanks), study.FeatureRank)}
	r.null, r.whole, r.alone = newRecord(opts.tables), newRecord(opts.tables), newRecord(opts.tables)
	for range r.ranks {
		r.byRank = append(r.byRank, newRecord(opts.tables))
	}
	return r, eachTable(ctx, opts, func(k int, rng *rand.Rand) error { return r.judge(ctx, s, k, rng) })
}

func eachTable(ctx context.Context, opts options, judge func(k int, rng *rand.Rand) error) error {
	failures := make([]error, opts.tables)
	err := parallel.For(ctx, opts.tables, 0, func() func(int) {
		return func(k int) { failures[k] = judge(k, random.Stream(opts.seed, k)) }
	})
	return errors.Join(err, errors.Join(failures...))
}

func (r *rankRow) judge(ctx context.Context, s *study.Study, k int, rng *rand.Rand) error {
	s, q, err := drawGroups(s, r.perGroup, rng)
	if err != nil {
		return err
	}
	signs, err := r.choose(s, rng)
	if err != nil {
		return err
	}
	planted, err := thinned(s, func(i, j int) float64 {
		if signs[i] == float64(1-2*q.Groups.Index[j]) {
			return 1 / r.fold
		}
		return 1
	}, rng.Uint64())
	if err != nil {
		return err
	}
	alone := diff.Options{Threads: 1, PValuesOnly: true}
	together := alone
	together.Ranks = r.ranks[:len(r.ranks)-1]
	null, nullErr := diff.Run(ctx, s, q, together)
	all, allErr := diff.Run(ctx, planted, q, together)
	single, singleErr := diff.Run(ctx, planted, q, alone)
	if err := errors.Join(nullErr, allErr, singleErr); err != nil {
		return err
	}
	if len(null.Clades.Findings(0)) > 0 {
		r.null.falseShare[k] = 1
	}
	var allRises, allFalls []float64
	var allEstimates []diff.Estimate
	for place, name := range r.ranks {
		estimates := all.Clades.Ranks[len(r.ranks)-1-place].Comparisons[0].Estimates
		rises, falls, err := changedMembers(s, name, signs)
		if err != nil {
			return err
		}
		r.byRank[place].addDirected(k, rises, falls, estimates)
		allRises, allFalls, allEstimates = append(allRises, rises...), append(allFalls, falls...), append(allEstimates, estimates...)
		if name == study.FeatureRank {
			r.alone.addDirected(k, rises, falls, single.Comparisons[0].Estimates)
		}
	}
	r.whole.addDirected(k, allRises, allFalls, allEstimates)
	return nil
}

// changedMembers counts the features of each clade that rise, and those that fall.
func changedMembers(s *study.Study, rank string, signs []float64) (rises, falls []float64, err error) {
	clades, cladeOf := s, index.All(len(signs))
	if rank != study.FeatureRank {
		if clades, cladeOf, err = s.Clades(rank); err != nil {
			return nil, nil, err
		}
	}
	rises, falls = make([]float64, len(clades.Lineages())), make([]float64, len(clades.Lineages()))
	for i, g := range cladeOf {
		rises[g], falls[g] = rises[g]+max(signs[i], 0), falls[g]+max(-signs[i], 0)
	}
	return rises, falls, nil
}

// addDirected counts a hit as false unless some member changes in its direction.
func (r record) addDirected(table int, rises, falls []float64, estimates []diff.Estimate) {
	r.add(table, 1, floats.AddTo(make([]float64, len(rises)), rises, falls), func(i int) (hit, wrong bool) {
		if e := estimates[i]; e.Log2FoldChange < 0 {
			return e.Q < level, falls[i] == 0
		}
		return estimates[i].Q < level, rises[i] == 0
	})
}

func (r *rankRow) power() float64 { return r.byRank[len(r.ranks)-1].meanPower() }

func (r *rankRow) String() string {
	cells := []string{fmt.Sprintf("%s, %d v %[2]d, %g-fold", r.name, r.perGroup, r.fold)}
	for _, own := range slices.Concat([]record{r.null, r.whole}, r.byRank, []record{r.alone}) {
		rate, _ := own.rate()
		cells = append(cells, fmt.Sprintf("%.3f", rate))
	}
	return fmt.Sprintf("| %s | %.3f | %.3f | %.2f |", strings.Join(cells, " | "), r.alone.meanPower(), r.power(), r.power()/r.alone.meanPower())
}

func (r *rankRow) heading() string {
	names := slices.Concat([]string{"Case", "Null tables with a hit", "FDR: all rows"}, r.ranks, []string{"Features alone: FDR", "Power", "Power with ranks", "Ratio"})
	return "\n| " + strings.Join(names, " | ") + " |\n" + strings.Repeat("|---", len(names)) + "|\n"
}

func (r *rankRow) shortfalls() (missed []string) {
	names := append([]string{"null tables", "all rows"}, r.ranks...)
	for k, own := range append([]record{r.null, r.whole}, r.byRank...) {
		if rate, holds := own.rate(); !holds {
			missed = append(missed, fmt.Sprintf("%s: FDR of %s %.3f", r.name, names[k], rate))
		}
	}
	if gain := r.power() / r.alone.meanPower(); gain < r.minGain {
		missed = append(missed, fmt.Sprintf("%s: power over that of the features alone %.2f", r.name, gain))
	}
	return missed
}

// runRanks prints a row for each planting that was asked for, and returns their number and the targets that were missed.
func runRanks(ctx context.Context, w io.Writer, s *study.Study, opts options) (ran int, missed []string, err error) {
	for _, p := range plantings() {
		if !opts.only.MatchString(p.name) {
			continue
		}
		r, err := measureRanks(ctx, s, p, opts)
		if err != nil {
			return 0, nil, fmt.Errorf("%s: %w", p.name, err)
		}
		line := r.String()
		if ran++; ran == 1 {
			line = r.heading() + line
		}
		if _, err := fmt.Fprintln(w, line); err != nil {
			return 0, nil, err
		}
		missed = append(missed, r.shortfalls()...)
	}
	return ran, missed, nil
}
