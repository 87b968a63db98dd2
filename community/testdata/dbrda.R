# Writes vegan's constrained ordination, and its sums of squares for main effects, for the study in this folder.
# Usage, from this folder: Rscript dbrda.R   (made with R 4.2 and vegan 2.6)
suppressPackageStartupMessages(library(vegan))
samples <- read.delim("samples.tsv", stringsAsFactors = TRUE)
y <- t(read.delim("counts.tsv", row.names = 1))
d <- vegdist(y / rowSums(y), "bray")
out <- file("dbrda.tsv", "w")
put <- function(name, values) writeLines(paste(c(name, sprintf("%.13g", values)), collapse = "\t"), out)

fit <- dbrda(d ~ group + Condition(batch + age), samples)
values <- unname(c(fit$CCA$eig, fit$CA$eig[1]))
put("dbrda eigenvalues", values)
put("dbrda shares", values / fit$tot.chi)
# Signs are arbitrary, so each axis is turned to make its farthest sample positive.
turn <- function(axis) sign(max(axis) + min(axis))
put("dbrda sites", turn(fit$CCA$wa[, 2]) * fit$CCA$wa[, 2] * sqrt(values[2]))
put("dbrda fitted", turn(fit$CCA$wa[, 2]) * fit$CCA$u[, 2] * sqrt(values[2]))
put("dbrda rest", turn(fit$CA$u[, 1]) * fit$CA$u[, 1] * sqrt(values[3]))
roots <- resid(lm(sqrt(y / rowSums(y))[, 1:5] ~ batch + age, samples))
put("dbrda features", cor(roots, turn(fit$CCA$wa[, 1]) * fit$CCA$wa[, 1]))

sums <- function(formula, by) adonis2(formula, samples, by = by, permutations = 9)$SumOfSqs
put("main effects", c(sums(d ~ group + age, "margin")[1:2], sums(d ~ group * age, "margin")[1]))
put("joint", sum(sums(d ~ age * group, "terms")[2:3]))
close(out)
