// Package check measures how far a method of package diff can be trusted on one
// particular table. It shuffles the labels as the design allows, so that every
// hit is false, and then plants known changes by thinning, to see how many are
// found. docs/check.md says how to read the result.
//
// # What a run does
//
// Before the runs, each feature that the default test finds under the real labels has that
// difference evened out. It loses reads where it was high, and gains reads drawn from the
// gamma-Poisson model where it was low. So power is measured on features like the real hits too.
// A hit that one group lacks gets that group's counts from the model alone, without the likeness
// of a subject's samples. Real differences that the test misses add noise.
//
//  1. Shuffle the labels as the design allows. Of 32 draws, take the one least like the real
//     labels, so that real differences do not count as false hits.
//  2. Thin, by discarding reads at random. A run with changes makes a tenth of the features rise
//     or fall in each comparison, among those present in a tenth of the samples and in three. A
//     rise is a fall in the other group, and along a number the change spans its range. Where the
//     real groups differ 1.25-fold or more in depth, a run without changes thins each sample that
//     got a shallower label to match.
//  3. Test and score.
//
// The intervals allow for features sharing a run (Korn and Graubard 1998, Survey Methodology 24:
// 193). The answer is "Yes" or "No" only if one table more or less would not change it. In the
// table, a fold_change of NA stands for all runs with changes, and samples of NA for the study as it is.
//
// # The next study
//
// Each run draws a study from the pilot's subjects, reusing them equally often if it needs more.
// Every copy gets its own shuffled label and its own thinning. The depth is that of the median
// sample: reads are discarded at random, or more are drawn from the gamma-Poisson model. A pilot
// knows nothing of features that it never saw.
package check
