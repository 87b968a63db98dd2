# The default test, slowly, from docs/default-test.md: four samples against four, with the typical baseline.
# Base R only. Usage: Rscript reference.R > reference.txt
set.seed(11)
group <- rep(c(-1, 1), each = 4)
x <- group / sqrt(8)
depth <- c(0.4, 0.5, 0.3, 0.45, 1.6, 2.2, 1.3, 1.9)
change <- c(log(12), -log(20), log(4), rep(0, 16)) # 19 features are too few for a trend, so the prior is level
counts <- t(sapply(1:19, function(i) {
  rnbinom(8, mu = exp(runif(1, 2, 6) + change[i] * group / 2) * depth, size = 1 / runif(1, 0.05, 0.8))
}))
counts[3, 1:2] <- 0
nu <- 6

# Step 1. A hundredth of a read keeps means above zero. Cox and Reid's leverages are taken in proportion to the weights.
fit_mean <- function(y, s, phi) {
  score <- function(a) sum((y + 0.01 / 8 - s * exp(a)) / (1 + phi * s * exp(a)))
  s * exp(uniroot(score, c(-30, 30), tol = 1e-12)$root)
}
fit_phi <- function(y, s) {
  slope <- function(l) {
    m <- fit_mean(y, s, exp(l))
    w <- m / (1 + exp(l) * m)
    at <- function(l) sum(dnbinom(y, mu = m, size = exp(-l), log = TRUE))
    (at(l + 1e-5) - at(l - 1e-5)) / 2e-5 + exp(l) * sum(w^2) / sum(w) / 2 - l / 9
  }
  exp(uniroot(slope, c(-12, 8), tol = 1e-8)$root)
}

# Step 2.
tied <- function(s) {
  model <- lm(log(s) ~ x)
  coef(model)[[2]] * x * max(1 - (4 / anova(model)$F[1])^2, 0)
}
even <- function(logs) exp(min(logs) - logs)

# Steps 3 and 7: both scores of one feature at the coefficient b.
scores <- function(y, s, b = 0) {
  phi <- fit_phi(y, s)
  k <- 1 / phi
  gap <- function(p) diff(log(tapply(1 - (1 - p)^y, group, sum) + 0.5))[[1]] * sign(b)
  before <- gap(even(tied(s)))
  left <- gap(even(tied(s) + b * x))
  whole <- if (before > 0 && left > 0) left / (left + max(abs(b) * diff(range(x)) - before, 0)) else 0
  spared <- even(whole * b * x)
  p <- even(tied(s) + (1 - whole) * b * x)
  m <- fit_mean(y, s * exp(b * x), phi) * p * spared
  w <- m / (k + m)
  linear <- 1 / sqrt(1 + phi)
  halving <- k * (2^phi - 1)
  lapply(c(linear * (halving / linear)^(2 / (2 + nu)), halving), function(c) {
    z <- 1 / (1 + c / (k + m))
    unseen <- (1 + c * phi)^-k
    slope <- unseen * c / (1 + c * phi) * mean(w)
    r <- (unseen - z^k * (1 - spared + spared * (1 - p + p * z)^y)) / slope
    per_read <- z^k * (1 - z) * (1 - p + p * z)^(y - 1) / slope
    list(r = r - w * sum(r) / sum(w), hidden = mean(spared * per_read^2 * y * p * (1 - p)), counting = 1 / mean(m))
  })
}

# Step 5.
residual <- function(score, x) (sum(score$r^2) - sum(x * score$r)^2) / nu
bias <- function(df) digamma(df / 2) - log(df / 2)
fit_prior <- function(all) {
  logs <- sapply(all, function(f) log(max(residual(f[[1]], x), f[[1]]$counting / 100))) - bias(nu)
  spread <- max(var(logs) - trigamma(nu / 2), 1e-6)
  df <- min(uniroot(function(d) trigamma(d / 2) - spread, c(1e-3, 1e8), tol = 1e-10)$root, length(logs) / 4)
  list(df = df, scale = exp(mean(logs) + bias(df)))
}
moderated <- function(f, which, x, prior) {
  scale <- max(prior$scale, f[[1]]$counting, if (which == 2) sum(f[[2]]$r^2) / (nu + 1))
  (prior$df * scale + nu * residual(f[[which]], x)) / (prior$df + nu)
}
combine <- function(t) {
  t <- t * c(1, 0.9)
  if (prod(t) < 0) sum(t) else t[which.max(abs(t))]
}

# The typical baseline.
all_scores <- function(s) lapply(1:19, function(i) scores(counts[i, ], s))
u_of <- function(all, x) sapply(all, function(f) sum(x * f[[1]]$r))
real_variances <- function(all, prior) sapply(all, function(f) moderated(f, 1, x, prior) + f[[1]]$hidden)
biweight <- function(z2) pmax(1 - z2 / 9, 0)^2
find_centre <- function(u, v, typical, weights) {
  Reduce(function(at, weight) weighted.mean(u, weight((u - at)^2 / v) / (v + typical)), weights, 0)
}
centred <- function(s) s / exp(mean(log(s)))
sizes <- reads <- centred(colSums(counts))
for (round in 1:2) {
  phi <- apply(counts, 1, fit_phi, sizes)
  rate <- sapply(1:19, function(i) fit_mean(counts[i, ], sizes, phi[i])[1] / sizes[1])
  for (step in 1:6) {
    w <- 1 / (1 + outer(pmax(phi, median(phi)) * rate, sizes))
    sizes <- (1 + colSums(w * counts)) / (1 / reads + colSums(w * rate))
  }
  sizes <- centred(sizes)
}
for (round in 1:2) {
  all <- all_scores(sizes)
  v <- real_variances(all, fit_prior(all))
  weights <- rep(c(function(z2) 1 / sqrt(1 + z2), biweight), each = 15)
  sizes <- sizes * exp(x * find_centre(u_of(all, x), v, median(v), weights))
}
baseline_variance <- pi / 2 * median(v) / 19
all <- all_scores(sizes)
prior <- fit_prior(all)
statistic <- function(f) {
  combine(sapply(1:2, function(k) sum(x * f[[k]]$r) / sqrt(moderated(f, k, x, prior) + f[[k]]$hidden + baseline_variance)))
}

# Step 6. There are 34 other ways to split eight samples in half.
splits <- combn(2:8, 3)[, -1]
null <- apply(splits, 2, function(others) {
  x <- ifelse(1:8 %in% c(1, others), -1, 1) / sqrt(8)
  v <- sapply(all, moderated, 1, x, prior)
  centre <- find_centre(u_of(all, x), v, median(real_variances(all, prior)), rep(c(biweight), 3))
  sapply(all, function(f) combine(sapply(1:2, function(k) (sum(x * f[[k]]$r) - centre) / sqrt(moderated(f, k, x, prior))))^2)
})
nominal <- function(t2) -pf(t2, 1, prior$df + nu, lower.tail = FALSE, log.p = TRUE)
ranks <- length(null) %/% 2^(1:floor(log2(length(null)))) # knots wherever the count of larger values halves
knots <- nominal(sort(null, decreasing = TRUE)[ranks])
seen <- log((length(null) + 1) / (ranks + 1))
p_value <- function(t) {
  beyond <- max(nominal(t^2) - max(knots), 0) * min(max(seen) / max(knots), 1)
  exp(-approx(c(0, knots), c(0, seen), nominal(t^2), rule = 2)$y - beyond)
}
p <- sapply(all, function(f) p_value(statistic(f)))

# Step 7.
critical <- uniroot(function(t) p_value(t) - 0.05, c(0.1, 10))$root
invert <- function(target, i) {
  uniroot(function(b) statistic(scores(counts[i, ], sizes, b)) - target, c(-1, 1), extendInt = "downX", tol = 1e-5)$root * diff(range(x))
}

# Step 8.
step <- function(r) r^4 / (1 + r^4)
bar <- log2(19 / 0.05)
weight <- step(rowSums(counts) / bar) * step(rowSums(counts > 0) / min(bar, 8 / 3))
first <- p.adjust(p * mean(weight) / weight, "BH")
q <- pmax(sapply(first, function(b) min(pmax(c(0, sort(first)), b * (1 - 0:19 / 19)))), p)

show <- function(name, values) cat(name, format(values, digits = 8), "\n")
for (i in 1:19) show("counts", counts[i, ])
show("sizes", sizes)
show("p", p)
show("q", q)
for (i in c(1, 2, 4, 5)) show("interval", c(i - 1, sapply(c(critical, 0, -critical), invert, i)))
show("interval", c(2, sapply(c(critical, 0), invert, 3)))
