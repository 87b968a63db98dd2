// Package dist provides the distributions of count models and of their test
// statistics, accurate far into both tails.
//
// As in gonum's distuv, a distribution is a small value, LogProb is the
// primitive, CDF(x) is P(X ≤ x) and Survival(x) is P(X > x). Unlike there, a
// small tail is never found by subtraction from one, Rand takes its generator as
// an argument, and invalid parameters give NaN, never a panic.
//
// A [NegativeBinomial] with Phi = 0 is the Poisson distribution, and a
// [BetaBinomial] with Rho = 0 the binomial, with no loss of precision near either.
// [NegativeBinomialRP] converts from the classical form, whose p is one minus R's prob.
//
// # Accuracy
//
// This is the worst relative error of a probability and both its tails, down to
// 1e-300. The references are R 4.2.2 (with VGAM 1.1-7) and 60-digit sums in mpmath;
// their scripts are in testdata. "go test ./dist -run Match -v" prints the figures,
// and fails above 1e-10.
//
//	Distribution                                        Cases  mpmath   R        R is off
//	negative binomial, Mu 0.001 to 1e9, Phi 0 to 1,000  379    2e-12    9.8e-11  37
//	the same, Phi 2,000 to 1e12                         18              9e-15
//	beta-binomial, N up to 5,000                        93     2.1e-12  3.5e-12  4
//	the same, N of 1e6 and 1e9, Rho 1e-14 to 0.7        70     2.1e-12
//	binomial, N up to 1e9                               71              5.9e-11
//	t, chi-squared and F, with quantiles                150             2e-13
//
// The column "R" leaves out the cases of the last column, where R is off by over
// 1e-10 and mpmath agrees with this package. R's negative binomial is off by up to
// 2.8e-8 near the Poisson limit (Phi of 1e-9 and 1e-15), and VGAM's beta-binomial
// by 1.6e-10 at Rho = 0.8.
package dist
