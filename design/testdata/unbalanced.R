# Writes unbalanced.tsv: random sheets with empty and thin cells, and what R makes of them.
# Run from this folder: Rscript unbalanced.R
#
# Columns: formula, tested term, a, b, c, x, y, and the tested coefficients of y by lm.
# The coefficients are "none" unless each is estimable in R's model matrix, that is,
# unless it stays the same whichever redundant columns are dropped.
set.seed(1)
cases <- list(
  c("a * b", "a"), c("a * b", "b"), c("a * b", "a:b"), c("c + a * b", "a"), c("a / b", "a:b"), c("a / b", "a"),
  c("b + c + a", "a"), c("a * x", "a"), c("b * x", "x"), c("b * x", "b:x"), c("b * c + a", "a"), c("a * b * c", "a:c")
)
text <- function(values) paste(values, collapse = " ")
rows <- list()
while (length(rows) < 240) {
  case <- cases[[length(rows) %% length(cases) + 1]]
  cells <- expand.grid(a = c("a1", "a2"), b = c("b1", "b2", "b3"), c = c("c1", "c2"))
  sheet <- cells[sample(12, 18, replace = TRUE, prob = rexp(12)^1.5), ]
  if (min(unlist(lapply(sheet, table))) < 2) next
  sheet$x <- sample(c(0.5, 1, 2), 18, replace = TRUE)
  sheet$y <- round(rnorm(18), 1)
  formula <- as.formula(paste("y ~", case[1]))
  X <- model.matrix(formula, sheet)
  tested <- attr(X, "assign") == match(case[2], labels(terms(formula))) & colSums(abs(X)) > 0
  estimable <- any(tested) && qr(X)$rank == qr(X[, !tested])$rank + sum(tested)
  fit <- lm(formula, sheet)
  rows[[length(rows) + 1]] <- c(
    case, sapply(sheet, text), if (estimable) text(round(coef(fit)[tested], 6)) else "none"
  )
}
write.table(do.call(rbind, rows), "unbalanced.tsv", sep = "\t", quote = FALSE, row.names = FALSE, col.names = FALSE)
