# Reference values for pool_test.go: three cohorts' changes, errors, p-values and weights.
library(metafor)
change <- c(1.9, 0.4, 2.6)
error <- c(0.5, 0.45, 0.9)
p <- c(0.0004, 0.35, 0.002)
weight <- c(4, 6, 1.5)
fit <- rma(change, sei = error, weights = weight, method = "EE")
plain <- rma(change, sei = error, method = "DL")
stouffer <- function(k) 2 * pnorm(-sum(sqrt(weight[k]) * qnorm(1 - p[k] / 2)) / sqrt(sum(weight[k])))
print(c(
  change = fit$b[1], error = fit$se, low = fit$ci.lb, high = fit$ci.ub, i2 = plain$I2 / 100, heterogeneity = plain$QEp,
  p = stouffer(1:3), replicated = max(sapply(-(1:3), stouffer)), fisher = pchisq(-2 * sum(log(p)), 6, lower.tail = FALSE),
  random = plain$b[1], random_p = plain$pval
), digits = 11)
