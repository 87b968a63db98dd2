package diff

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

// DefaultMethod names the method that Run uses unless told otherwise.
const DefaultMethod = "default"

// Method holds the facts about one way to test.
type Method struct {
	Name string
	// Summary finishes the sentence "Each feature was tested with …". Each %s in it is one of Sources, in order.
	Summary string
	Sources []Source
	Effect  Effect

	Proportions bool // it takes tables that are not reads
	Baselines   bool // it takes Options.Baseline and Options.MinFold
	SizeFactors bool // it takes SizeFactorBaseline, if no other
	Rarefies    bool // it takes Options.Depth

	tester tester
}

// Takes reports whether the method honours that kind of baseline.
func (m Method) Takes(kind BaselineKind) bool {
	return m.Baselines || kind == AutoBaseline || m.SizeFactors && kind == SizeFactorBaseline
}

// Effect names what Estimate.Log2FoldChange is the logarithm of.
type Effect string

// The effects.
const (
	FoldChange Effect = "fold change"
	OddsRatio  Effect = "odds ratio" // of being found in a sample
)

// Source is a journal article.
type Source struct {
	Short                          string // as cited in a sentence
	Authors, Title, Journal, Pages string // Authors ends in the year; Pages starts with the volume
}

// tester is a method's code. Each lives in a file of its own.
type tester interface {
	// accepts returns an error for a design that the method cannot honour.
	accepts(d *design.Question) error
	// test fills in everything but Result.Method, Estimate.Shrunken and, unless it knows better, Estimate.Statistic.
	test(ctx context.Context, counts *study.Counts, d *design.Question, opts Options) (*Result, error)
}

const (
	reimplemented = "wastenot’s implementation of "
	thenWeighted  = "; p-values were adjusted for the false discovery rate (%s), with weights that depend on rarity (%s)"
	thenBH        = "; p-values were adjusted for the false discovery rate (%s)"
)

var methods = map[string]Method{
	DefaultMethod: {
		Summary: "a score test of a gamma-Poisson model (%s), with moderated variances (%s) and a null distribution " +
			"from rearranged labels, pooled over similar features; a fold change is the ratio of two levels, where a level is the share of samples with " +
			"the feature times its average abundance in them, taken on cube roots" + thenWeighted,
		Sources:     []Source{mcmurdie2014, smyth2004, benjamini1995, genovese2006},
		Proportions: true, Baselines: true, tester: defaultTest{},
	},
	"betabinomial": {
		Summary: reimplemented + "beta-binomial regression (%s)" + thenBH,
		Sources: []Source{zhou2011, benjamini1995}, tester: betaBinomial{},
	},
	"betabinomial-constrained": {
		Summary: reimplemented + "beta-binomial regression with dispersions that follow the mean (%s)" + thenBH,
		Sources: []Source{zhou2011, benjamini1995}, tester: betaBinomial{constrained: true},
	},
	"deseq": {
		Summary: reimplemented + "DESeq’s exact test (%s)" + thenBH,
		Sources: []Source{anders2010, benjamini1995}, SizeFactors: true, tester: deseq{},
	},
	"deseq2": {
		Summary: reimplemented + "DESeq2’s Wald test (%s)" + thenBH,
		Sources: []Source{love2014, benjamini1995}, SizeFactors: true, tester: deseq2Method{},
	},
	"deseq2-lrt": {
		Summary: reimplemented + "DESeq2’s likelihood-ratio test (%s)" + thenBH,
		Sources: []Source{love2014, benjamini1995}, SizeFactors: true, tester: deseq2Method{alwaysRatio: true},
	},
	"loglinear": {
		Summary: reimplemented + "the overdispersed log-linear model (%s)" + thenBH,
		Sources: []Source{lu2005, benjamini1995}, tester: logLinear{},
	},
	"metastats": {
		Summary: reimplemented + "Metastats (%s), which gives Storey’s q-values",
		Sources: []Source{white2009}, tester: metastats{},
	},
	"prevalence": {
		Summary: "a score test of a logistic regression on its presence, with depths evened out in expectation and a null distribution from " +
			"rearranged labels" + thenWeighted,
		Sources: []Source{benjamini1995, genovese2006}, Effect: OddsRatio, Proportions: true, tester: defaultTest{prevalence: true},
	},
	"rarefy": {
		Summary: "Wilcoxon’s rank test after rarefying to a common depth" + thenBH,
		Sources: []Source{benjamini1995}, Rarefies: true, tester: rarefy{},
	},
	"sseq": {
		Summary: reimplemented + "sSeq (%s)" + thenBH,
		Sources: []Source{yu2013, benjamini1995}, SizeFactors: true, tester: sseq{},
	},
}

// Methods lists the names that Options.Method takes.
func Methods() []string {
	return slices.Sorted(maps.Keys(methods))
}

// Describe returns the facts about the named method. An empty name is DefaultMethod.
func Describe(name string) (Method, error) {
	if name == "" {
		name = DefaultMethod
	}
	m, known := methods[name]
	if !known {
		return m, fmt.Errorf("there is no method %q: choose one of %s", name, strings.Join(Methods(), ", "))
	}
	if m.Name = name; m.Effect == "" {
		m.Effect = FoldChange
	}
	return m, nil
}
