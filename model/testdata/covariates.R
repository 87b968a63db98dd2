# Rscript covariates.R > covariates.txt (R 4.2.2, edgeR 3.40.2), on the table in r.txt
put <- function(name, x) cat(name, sprintf("%.10g", x), "\n")
get <- function(name) as.matrix(read.table(text = grep(paste0("^", name, " "), readLines("r.txt"), value = TRUE))[, -1])
set.seed(1)
counts <- get("counts")
s <- drop(get("sizes"))
group <- factor(rep(1:2, each = 8))

# With covariates: the Cox-Reid estimate, and each group's mean, averaged over them, with that dispersion.
batch <- factor(c(1, 1, 1, 2, 2, 3, 3, 3, 1, 2, 2, 2, 2, 3, 3, 1))
age <- round(runif(16, 20, 70))
put("batch", batch)
put("age", age)
for (formula in c("~batch+age+group", "~batch+age*group")) {
  x <- model.matrix(as.formula(formula))
  at <- sapply(levels(group), function(g) colMeans(model.matrix(as.formula(formula), list(group = factor(rep(g, 16), levels(group))))))
  for (i in which(rowMeans(counts) > 100)[1:20]) {
    y <- counts[i, , drop = FALSE]
    phi <- exp(optimize(function(t) edgeR::adjustedProfileLik(exp(t), y, x, log(s)), c(-12, 6), maximum = TRUE, tol = 1e-8)$maximum)
    beta <- drop(edgeR::mglmLevenberg(y, x, phi, log(s), tol = 1e-15)$coefficients)
    level <- drop(beta %*% at)
    put(formula, c(i - 1, phi, exp(level) * mean(exp(x %*% beta - level[group]))))
  }
}
