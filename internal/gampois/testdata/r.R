# Rscript r.R > r.txt (R 4.2.2, edgeR 3.40.2)
put <- function(name, x) cat(name, sprintf("%.10g", x), "\n")
set.seed(1)
n <- 14
x <- model.matrix(~ factor(rep(1:3, length = n)) + round(runif(n, 20, 70)) + rep(0:1, c(6, 8)))
s <- round(exp(rnorm(n, 0, 0.5)), 2)
for (k in 1:ncol(x)) put("columns", x[, k])
put("sizes", s)
for (i in 1:40) {
  mu <- s * exp(runif(1, 2, 8) + x[, -1] %*% rnorm(4, 0, c(0.5, 0.5, 0.01, 1)))
  y <- matrix(rnbinom(n, mu = mu, size = exp(runif(1, -0.5, 4))), 1)
  put("counts", y)
  put("means", edgeR::mglmLevenberg(y, x, 0.4, log(s), tol = 1e-15, maxit = 1000)$fitted.values)
  profile <- function(t) edgeR::adjustedProfileLik(exp(t), y, x, log(s))
  best <- function(f) exp(optimize(f, c(-12, 6), maximum = TRUE, tol = 1e-8)$maximum)
  put("phi", c(best(profile), best(function(t) profile(t) + dnorm(t, log(0.2), sqrt(0.5), log = TRUE))))
}
