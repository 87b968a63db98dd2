// Package scoretest is the default test of package diff. The gamma-Poisson model
// gives each feature a statistic, and the rearrangements that the design allows
// give that statistic its null distribution. docs/default-test.md derives each step.
//
// The work has three stages, so that features can be tested on separate machines:
// Prepare learns a Plan from a panel of features, Plan.Test tests any range of
// features on its own, and Plan.Adjust turns all their p-values into q-values.
package scoretest
