package report

import (
	"math"
	"strconv"

	"github.com/wastenot-bio/wastenot/study"
)

// Page is everything that a report shows. Fields with a JSON name are drawn by
// the page's scripts; the rest appear only in its text. A nil part could not be
// computed, and Missing says why.
type Page struct {
	Term    string   `json:"term"`    // the tested term
	Numeric bool     `json:"numeric"` // the term is a number, and Groups are ranges of it
	Groups  []Group  `json:"groups"`
	Samples []Sample `json:"samples"`

	Composition []Rank     `json:"composition"`
	Community   *Community `json:"community"`
	Hits        *Hits      `json:"hits"`
	Model       *Model     `json:"model"`
	Check       *Check     `json:"check"`

	Features  int               `json:"-"`
	Reads     float64           `json:"-"`
	Problems  []string          `json:"-"` // with the design; shown under the finding
	Notes     []string          `json:"-"` // how the files and the design were read
	LeftOut   []study.Exclusion `json:"-"`
	Rarefying []Rarefying       `json:"-"`
	Agreement *Agreement        `json:"-"` // nil unless asked for
	Missing   Missing           `json:"-"`
	Run       Run               `json:"-"`
}

// Missing holds the reason for each part that is absent.
type Missing struct{ Community, Hits, Model, Transform, Check string }

// Group is a set of samples that share a colour.
type Group struct {
	Name     string `json:"name"`
	Samples  int    `json:"samples"`
	Subjects int    `json:"-"` // 0 if no subject column was named

	MinDepth    float64 `json:"-"`
	MedianDepth float64 `json:"-"`
	MaxDepth    float64 `json:"-"`
}

// Sample is one column of the count table.
type Sample struct {
	ID         string  `json:"id"`
	Group      int     `json:"group"` // into Page.Groups
	Subject    string  `json:"subject,omitempty"`
	Depth      float64 `json:"depth"`
	SizeFactor Number  `json:"sizeFactor"`
	Value      float64 `json:"value"` // of a numeric term
}

// Rarefying is the cost of rarefying to one depth.
type Rarefying struct {
	Depth     float64
	Discarded float64 // reads
	Share     float64 // of all reads
	Dropped   int     // samples
}

// Rank is the composition of each group at one taxonomic rank.
type Rank struct {
	Name string  `json:"name"`
	Taxa []Taxon `json:"taxa"` // at most MaxTaxa, and then the rest as one
}

// MaxTaxa is the number of taxa that the page has distinct colours for.
const MaxTaxa = 10

// Taxon is one band of the composition chart.
type Taxon struct {
	Name   string   `json:"name"`
	Other  bool     `json:"other"`  // stands for all the rarer taxa
	Shares []Number `json:"shares"` // per group, the mean share of a sample's reads
}

// Community compares whole communities. Values are per sample, NaN for one left out.
type Community struct {
	Axes      []Axis      `json:"axes"`
	Diversity []Diversity `json:"diversity"`

	Depth        float64           `json:"-"` // the common depth
	Arrangements int               `json:"-"` // that Test.P was counted over
	SmallestP    float64           `json:"-"` // that they allow
	Test         Permanova         `json:"-"`
	Pairs        []Permanova       `json:"-"`
	SpreadP      float64           `json:"-"` // of the test of equal dispersion
	LeftOut      []study.Exclusion `json:"-"`
	Notes        []string          `json:"-"`
}

// Axis is one axis of the ordination.
type Axis struct {
	Share            Number   `json:"share"`
	Values           []Number `json:"values"`
	DepthCorrelation float64  `json:"-"`
}

// Diversity is one measure of diversity within samples, with its test.
type Diversity struct {
	Name   string   `json:"name"`
	Axis   string   `json:"axis"` // the name with its unit
	Values []Number `json:"values"`
	P      float64  `json:"-"`
}

// Permanova is one test of whole communities.
type Permanova struct {
	Name             string
	Statistic, R2, P float64
	Q                float64 // for a pair of groups: P adjusted over all pairs
}

// Hits holds the tests of single features.
type Hits struct {
	Features    []Feature    `json:"features"`
	Comparisons []Comparison `json:"comparisons"`

	Level      float64  `json:"-"` // a hit has a q-value below this
	WithCounts int      `json:"-"` // features that have Counts
	Notes      []string `json:"-"`
}

// Feature is one row of the count table.
type Feature struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`  // its taxon if that is known
	Label   string    `json:"label"` // Name, made unique
	Lineage string    `json:"lineage,omitempty"`
	Mean    Number    `json:"mean"`             // normalised count
	Counts  []float64 `json:"counts,omitempty"` // per sample, for the top features only
}

// Comparison is one contrast, or an overall test.
type Comparison struct {
	Label     string `json:"label"`
	Overall   bool   `json:"overall"`
	High      int    `json:"high"` // the two groups compared, or negative
	Low       int    `json:"low"`
	Rows      []Row  `json:"rows"`      // by rising q-value; in a huge analysis, only the first
	Histogram []int  `json:"histogram"` // of p-values, in equal bins

	Tested int `json:"-"`
	Hits   int `json:"-"`
	Up     int `json:"-"`
	Down   int `json:"-"`
}

// Row is one feature's result in one comparison. Fold, Low and High are on the log2 scale.
type Row struct {
	Feature int    `json:"feature"` // into Hits.Features
	Fold    Number `json:"fold"`
	Low     Number `json:"low"`
	High    Number `json:"high"`
	P       Number `json:"p"`
	Q       Number `json:"q"`
	Hit     bool   `json:"hit"`
	Status  string `json:"status"`
}

// Model shows how the count model fits. Every X is a mean normalised count.
type Model struct {
	Variance Points `json:"variance"`
	Poisson  Points `json:"poisson"`
	Trend    Points `json:"trend"`
	// The standard deviation of each feature before and after the transform; nil if that failed.
	Before *Points `json:"before"`
	After  *Points `json:"after"`

	Notes []string `json:"-"`
}

// Points are the points of a cloud or a curve.
type Points struct {
	X []Number `json:"x"`
	Y []Number `json:"y"`
}

// Add appends a point.
func (p *Points) Add(x, y float64) {
	p.X, p.Y = append(p.X, Number(x)), append(p.Y, Number(y))
}

// Check is how the method did on shuffled labels and planted changes.
type Check struct {
	Changes []Change `json:"changes"`

	NullHits     Rate     `json:"-"`
	FDR          Rate     `json:"-"`
	Liberal      bool     `json:"-"` // clearly more false hits than promised
	HasCommon    bool     `json:"-"` // the largest change was planted in some common feature
	SmallestFold float64  `json:"-"` // found in most common features; 0 if none was
	Notes        []string `json:"-"`
}

// Change is the power at one fold change.
type Change struct {
	Fold   float64 `json:"fold"`
	Power  Rate    `json:"power"`
	Common Rate    `json:"common"` // the power among common features
}

// Rate is a share with its 95% interval.
type Rate struct {
	Value Number `json:"value"`
	Low   Number `json:"low"`
	High  Number `json:"high"`
	Runs  int    `json:"-"`
}

// Agreement says how far several methods find the same features.
type Agreement struct {
	Comparison string
	Methods    []MethodHits
	Notes      []string
}

// MethodHits is one row of the table of agreement.
type MethodHits struct {
	Name     string
	Hits     int
	Shared   []int // hits in common with each of Agreement.Methods
	NullHits *Rate // from the check, if there is one
}

// Run is what it takes to repeat and to describe the analysis.
type Run struct {
	Version, Command string
	Method           string
	Formula, Subject string
	Rank             string   // at which features were added up, if they were
	ExcludedTaxa     []string // left out before the analysis
	Seed             uint64
	Credit           string // for data that are not the user's own
	Inputs           []Input
	Outputs          []string
}

// Input is one file that was read.
type Input struct {
	Role, Name string
	SHA256     string // empty for a stream
}

// Number is a value that is only drawn. It is sent with six significant digits,
// and as null if it is not finite.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if x := float64(n); math.IsNaN(x) || math.IsInf(x, 0) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', 6, 64), nil
}
