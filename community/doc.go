// Package community compares whole communities: distances between samples, their
// ordination, PERMANOVA, dispersion and diversity. Its defaults use every read of
// the samples that reach a common depth, and do not mistake depth for biology.
//
// docs/community.md introduces the results. The exact rules follow.
//
// # Depth
//
// A common depth under 10 reads is refused, and so is an automatic one under 50 when most samples
// have 100. With given distances, the default keeps every sample of the matrix. Proportions are
// compared at a common detection limit of one part in the depth, and their reads are NA. Time and
// memory grow with the square of the number of samples.
//
// # Trees
//
// The UniFracs that are safe from depth need no random draw: numerator and denominator are each
// the mean over every way to rarefy. That is exact for unweighted UniFrac. The weighted two use a
// grid of counts, which can add up to about 0.05/√depth. On a table of even depth, all three are
// the classical distances.
//
//   - Tips join features by exact ID, underscores included, and MetaPhlAn's own trees join its
//     tables. After collapsing to a rank, the tree still gets the original features.
//   - A tree whose outermost fork has three or more children is unrooted, unless [&R] or its
//     artifact says otherwise.
//   - Every tip needs a branch length. Negative lengths, and missing inner ones, count as 0.
//   - A branch above the root counts in unweighted UniFrac and Faith's diversity, as in
//     scikit-bio, but not in the weighted forms.
//
// # Tests
//
// One [Test] serves composition, dispersion and diversity. For an index it is Welch's or the
// paired t, squared. Small designs are tested on every arrangement. Groups with equal mean counts
// but unequal dispersions do differ on a log-like scale, and the test may find that.
//
//   - Other terms get a row unless they are constant within another factor, and a p-value up to
//     20 degrees of freedom.
//   - A main effect is tested in the model without its interactions (type II). Asking for it adds
//     the joint test, as the row "a + a:b".
//   - The pairs of a factor with 3 to 50 levels are tested on their own samples; contrasts, on all.
//     Their q-values are Benjamini and Hochberg's, over the comparisons.
//
// A sample's distance to the centre is that to its fit under the design, as in vegan's
// betadisper(type = "centroid", bias.adjust = TRUE); the spatial median is not offered. On
// expected-vst, the noise that rarefying would have added is added back, or deep samples would lie
// closer together. The test needs three independent units around each centre, and is conservative
// in small studies.
//
// Richness equals vegan's rarefy. Evenness is Shannon's index over ln richness, and 0 for a single
// feature. In the tables, estimate_of names the difference or slope that is estimated, and one
// with nothing to say has only its header.
//
// # Ordinations
//
// Negative eigenvalues get no axis, but count in the total variance. There are at most 200 axes,
// and depth_correlation is with log reads.
//
// The constrained ordination equals vegan's dbrda(d ~ term + Condition(others)), and likewise
// ignores subjects. MDS1 is the first axis of what is left. The columns dbRDA1, ... are vegan's
// site scores, and fitted_dbRDA1, ... its linear combinations, each times the root of the
// eigenvalue. A feature's correlation is that of the root of its share, given the other terms.
package community
