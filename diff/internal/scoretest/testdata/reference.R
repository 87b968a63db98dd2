# The default test, slowly, from docs/default-test.md, with the automatic baseline: once for four samples
# against four, and once for six subjects with two samples in each state.
# Base R only. Usage: Rscript reference.R > reference.txt
features <- 19 # too few for a trend, so the prior is level
centred <- function(s) s / exp(mean(log(s)))
bias <- function(df) digamma(df / 2) - log(df / 2)

# block is each sample's subject, or the same for all. others are the rearranged labels, by column.
analyse <- function(name, counts, group, block, others) {
  n <- length(group)
  x <- group / sqrt(n)
  gap <- diff(range(x))
  within <- length(unique(block)) > 1
  units <- if (within) length(unique(block)) else n
  nu <- if (within) units - 1 else n - 2
  by_block <- function(v) ave(v, block, FUN = sum)
  # Step 4: one value for each independent unit.
  reduce <- function(v) if (within) c(tapply(v * group, block, sum)) / sqrt(n / units) else v
  real <- reduce(x)

  # Step 1. A hundredth of a read for each level keeps means above zero.
  fit_mean <- function(y, s, phi) {
    unsplit(lapply(split(seq_len(n), block), function(j) {
      score <- function(a) sum((y[j] + 0.01 / length(j) - s[j] * exp(a)) / (1 + phi * s[j] * exp(a)))
      s[j] * exp(uniroot(score, c(-30, 30), tol = 1e-12)$root)
    }), block)
  }
  fit_phi <- function(y, s) {
    slope <- function(l) {
      m <- fit_mean(y, s, exp(l))
      w <- m / (1 + exp(l) * m)
      at <- function(l) sum(dnbinom(y, mu = m, size = exp(-l), log = TRUE))
      (at(l + 1e-5) - at(l - 1e-5)) / 2e-5 + exp(l) * sum(w^2 / by_block(w)) / 2 - l / 9
    }
    exp(uniroot(slope, c(-12, 8), tol = 1e-8)$root)
  }

  # Step 2.
  kept <- function(s) {
    model <- if (within) lm(log(s) ~ factor(block) + x) else lm(log(s) ~ x)
    logs <- coef(model)[["x"]] * x * max(1 - (4 / anova(model)["x", "F value"])^2, 0)
    exp(min(logs) - logs)
  }

  # Step 3.
  scores <- function(y, s) {
    phi <- fit_phi(y, s)
    k <- 1 / phi
    p <- kept(s)
    m <- fit_mean(y, s, phi) * p
    w <- m / (k + m)
    linear <- 1 / sqrt(1 + phi)
    lapply(c(linear, (linear * (k * (2^phi - 1))^2)^(1 / 3)), function(c) {
      z <- 1 / (1 + c / (k + m))
      expected <- (1 + c * phi)^-k
      slope <- expected * c / (1 + c * phi) * mean(w)
      r <- (expected - z^k * (1 - p + p * z)^y) / slope
      r <- r - w * by_block(r) / by_block(w)
      per_read <- z^k * (1 - z) * (1 - p + p * z)^(y - 1) / slope
      scatter <- if (within) (sum(r^2) - sum(reduce(r)^2)) / (n - 2 * units) else 0
      list(v = reduce(r), scatter = scatter, unseen = mean(per_read^2 * y * p * (1 - p)), counting = 1 / mean(m))
    })
  }
  all_scores <- function(s) {
    both <- lapply(seq_len(features), function(i) scores(counts[i, ], s))
    lapply(1:2, function(which) lapply(both, `[[`, which))
  }

  # Step 5.
  u_of <- function(all, labels) sapply(all, function(f) sum(labels * f$v))
  residual <- function(all, labels) (sapply(all, function(f) sum(f$v^2)) - u_of(all, labels)^2) / nu
  part <- function(all, name) sapply(all, `[[`, name)
  fit_prior <- function(all) {
    logs <- log(pmax(residual(all, real), part(all, "counting") / 100)) - bias(nu)
    spread <- max(var(logs) - trigamma(nu / 2), 1e-6)
    df <- min(uniroot(function(d) trigamma(d / 2) - spread, c(1e-3, 1e8), tol = 1e-10)$root, features / 4)
    list(df = df, scale = exp(mean(logs) + bias(df)))
  }
  moderated <- function(all, labels) {
    prior <- fit_prior(all)
    (prior$df * pmax(prior$scale, part(all, "counting"), part(all, "scatter")) + nu * residual(all, labels)) / (prior$df + nu)
  }

  # The baseline.
  typical <- depths <- centred(colSums(counts))
  for (round in 1:2) {
    phi <- apply(counts, 1, fit_phi, typical)
    rate <- t(sapply(seq_len(features), function(i) fit_mean(counts[i, ], typical, phi[i]) / typical))
    for (step in 1:6) {
      w <- 1 / (1 + pmax(phi, median(phi)) * sweep(rate, 2, typical, `*`))
      typical <- (1 + colSums(w * counts)) / (1 / depths + colSums(w * rate))
    }
    typical <- centred(typical)
  }
  for (round in 1:2) {
    all <- all_scores(typical)[[1]]
    u <- u_of(all, real)
    error <- moderated(all, real) + part(all, "unseen")
    blur <- error + (0.1 / gap)^2
    at <- 0
    for (step in 1:45) {
      d2 <- (u - at)^2
      weight <- (if (step <= 15) 1 / sqrt(1 + d2 / blur) else exp(-d2 / blur / 2)) / blur
      at <- weighted.mean(u, weight)
    }
    typical <- typical * exp(x * at)
  }
  trust <- min(max(5 - 3 * exp(sqrt(max(median(d2 - error), 0)) * gap), 0), 1)
  sizes <- depths * (typical / depths)^trust
  doubt <- trust * sum(weight^2 * d2) / sum(weight * (1 - d2 / blur))^2 + trust * (1 - trust) * sum(x * log(typical / depths))^2

  # Step 7. With the same number of samples in both groups of every block, each regression gives the ratio of two means.
  p <- kept(depths)
  shift <- sum(x * log(sizes / depths))
  unit <- p * sizes * exp(-shift * x)
  measure <- function(y) {
    trace <- 0.1 * 2.01 / n
    seen <- 1 - (1 - p)^y
    root <- sapply(seq_len(n), function(j) sum(dbinom(0:y[j], y[j], p[j]) * (0:y[j])^(1 / 3)))
    fits <- lapply(list(seen + (1 - seen) * trace, (root + (1 - seen) * trace * 5^(1 / 3)) / unit^(1 / 3)), function(response) {
      if (within) glm(response ~ factor(block) + x, quasipoisson) else glm(response ~ x, quasipoisson)
    })
    design <- model.matrix(fits[[1]])
    pull <- function(weights) c(design %*% solve(crossprod(design, weights * design))[, "x"])
    influence <- sapply(fits, function(f) pull(fitted(f)) * residuals(f, "response")) %*% c(-2, 3)
    sandwich <- if (within) sum(tapply(influence, block, sum)^2) / (1 - 1 / units) else sum(influence^2) / (1 - 2 / n)
    counting <- sum(x * pull(fitted(fits[[2]])^3 / fitted(fits[[1]])^2 * unit))
    c(3 * coef(fits[[2]])[["x"]] - 2 * coef(fits[[1]])[["x"]] - shift, max(sandwich, counting))
  }
  measured <- apply(counts, 1, measure)

  # Step 6.
  both <- all_scores(sizes)
  variances <- lapply(both, function(all) moderated(all, real) + part(all, "unseen") + doubt)
  statistics <- lapply(1:2, function(k) {
    u <- u_of(both[[k]], real)
    c(1, 0.9)[k] * u^2 / variances[[k]] * (u * measured[1, ] > 0)
  })
  null <- apply(others, 2, function(labels) {
    pmax(u_of(both[[1]], labels)^2 / moderated(both[[1]], labels), 0.9 * u_of(both[[2]], labels)^2 / moderated(both[[2]], labels))
  })
  nominal <- function(t2) -pf(t2, 1, fit_prior(both[[1]])$df + nu, lower.tail = FALSE, log.p = TRUE)
  ties <- sum(floor(64 * null / 2^floor(log2(max(null)))) == floor(64 * max(null) / 2^floor(log2(max(null))))) # to 1/64 of an octave
  ranks <- length(null) %/% 2^(1:floor(log2(length(null)))) # knots wherever the count of larger values halves, and at the largest
  ranks <- ranks[ranks >= ties]
  knots <- nominal(sort(null, decreasing = TRUE)[c(ranks + 1, 1)])
  seen <- log((length(null) + 1) / (c(ranks, ties) + 1))
  observed <- nominal(do.call(pmax, statistics))
  beyond <- pmax(observed - max(knots), 0) * min(max(seen) / max(knots), 1)
  p_value <- exp(-approx(c(0, knots), c(0, seen), observed, rule = 2)$y - beyond)

  # Step 8.
  step <- function(r) r^4 / (1 + r^4)
  bar <- log2(features / 0.05)
  present <- if (within) apply(counts, 1, function(y) sum(tapply(y, block, sum) > 0)) else rowSums(counts > 0)
  weight <- step(rowSums(counts) / bar) * step(present / min(bar, units / 3))

  show <- function(what, values) cat(paste0(name, "_", what), format(values, digits = 8), "\n")
  for (i in seq_len(features)) show("counts", counts[i, ])
  show("trust", trust)
  show("sizes", sizes)
  show("change", measured[1, ] * gap)
  show("error", sqrt(pmax(variances[[1]], measured[2, ] + doubt)) * gap)
  show("p", p_value)
  show("q", pmax(p.adjust(p_value * mean(weight) / weight, "BH"), p_value))
}

draw <- function(group, depth, block, spread) {
  change <- c(log(12), -log(20), log(4), rnorm(features - 3, sd = spread))
  t(sapply(seq_len(features), function(i) {
    level <- runif(1, 3, 6) + rnorm(max(block))[block] * (max(block) > 1)
    rnbinom(length(group), mu = exp(level + change[i] * group / 2) * depth, size = 1 / runif(1, 0.03, 0.3))
  }))
}

set.seed(11)
group <- rep(c(-1, 1), each = 4)
counts <- draw(group, c(0.4, 0.5, 0.3, 0.45, 1.6, 2.2, 1.3, 1.9), rep(1, 8), 0)
counts[3, 1:2] <- 0
halves <- apply(combn(2:8, 3)[, -1], 2, function(others) ifelse(1:8 %in% c(1, others), -1, 1) / sqrt(8))
analyse("groups", counts, group, rep(1, 8), halves)

group <- rep(c(-1, -1, 1, 1), 6)
block <- rep(1:6, each = 4)
counts <- draw(group, exp(rnorm(24, sd = 0.3)), block, 0.55)
counts[3, c(1:6, 9)] <- 0
flips <- rbind(1, t(expand.grid(rep(list(c(1, -1)), 5))))[, -1] / sqrt(6)
analyse("subjects", counts, group, block, flips)
