# Writes curves.tsv: for each formula, x, g, y and the values that R's lm fits.
# Run from this folder: Rscript curves.R
library(splines)
set.seed(1)
sheet <- data.frame(x = round(rexp(40) * 8), g = rep(c("u", "v"), 20), y = round(rnorm(40), 2))
formulas <- c(
  "ns(x, 1)", "ns(x, 2)", "ns(x, df = 3)", "ns(x, 6)", "poly(x, 2)", "poly(x, degree = 5)",
  "g * ns(x, 3)", "g / poly(x, 2)", "log(x + 1)", "log2(x + 0.5)", "log1p(x)", "ns(log(x + 1), 3)"
)
text <- function(values) paste(values, collapse = " ")
rows <- lapply(formulas, function(formula) {
  c(formula, sapply(sheet, text), text(round(fitted(lm(as.formula(paste("y ~", formula)), sheet)), 9)))
})
write.table(do.call(rbind, rows), "curves.tsv", sep = "\t", quote = FALSE, row.names = FALSE, col.names = FALSE)
