// Package transform turns counts into values whose noise depends less on their
// size and on sequencing depth, for ordination, clustering and plots. The stabilising
// transforms follow the Mathematical Supplement of McMurdie and Holmes (2014), PLoS
// Comput Biol 10(4): e1003531. Symbols are as in [Method].
//
// # ExpectedVST
//
// Rarefying a sample of N reads to depth D leaves a feature with a hypergeometric count.
// The value is the exact mean of [Stabilize] over that distribution:
//
//	sum over y of  C(k, y)·C(N−k, D−y)/C(N, D) · asinh(√(phi·y))
//
// By the Rao-Blackwell theorem it has rarefying's mean without its added noise, so deep
// samples end up less noisy than shallow ones. Zeros stay 0.
//
// # Anscombe
//
// The supplement prints asinh(√((r − 1/2)·(x + 3/8)/(r − 3/4))). The factor √(r − 1/2) belongs
// outside the asinh. Exact variances, summed over the negative binomial's probabilities:
//
//	phi    mean   as printed   corrected
//	0.01     10     0.027        0.250
//	0.01   1000     0.003        0.250
//	0.1     100     0.029        0.250
//	0.5     100     0.163        0.242
//	1      1000     0.408        0.205
//
// # VST
//
// For the trend a + b/mean, or a constant a with b = 0, it is
//
//	(2·asinh(√(a·x/(1 + b))) + ln((1 + b)/(4·a))) / ln 2
//
// For a local trend it is the numerical integral of 1/√(x + phi(x)·x²), shifted and scaled to
// equal log2 at the 95% and 99.9% quantiles of the features' means (Anders and Huber 2010).
// Like Log, whose variance is trigamma(1/phi), it needs phi above 0.
//
// # Bayes
//
// Under a gamma prior fitted to each feature, whose mean is u, the posterior mean at size factor s
// is u·(1 + phi·k)/(1 + phi·u·s). It is near x in a deep sample and
// near the feature's mean in a shallow one; a zero becomes positive. It is the Bayes rule under
// squared error, which the supplement calls admissible. That claim concerns estimation, not the
// error rates of tests. "go test -run BayesBeats -v" compares its error with rarefying's.
package transform
