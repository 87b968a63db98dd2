# Writes R's predicted gaps between levels of b, for the samples of sheet.tsv and the response sin(1), sin(2), ...
# Usage, from this folder: Rscript gaps.R
library(splines)
sheet <- read.delim("sheet.tsv", stringsAsFactors = TRUE)
sheet$y <- sin(seq_len(nrow(sheet)))
formulas <- c("b * x", "b * ns(x, 3)", "b * poly(x, 4) + a", "b * ns(log(x + 11), 2)", "b * c * x", "b * c + b * ns(x, 2)")
writeLines(con = "gaps.tsv", sapply(formulas, function(formula) {
  fit <- lm(as.formula(paste("y ~", formula)), sheet)
  gaps <- sapply(c(-7.5, 3), function(x) {
    predicted <- predict(fit, data.frame(a = "a1", b = levels(sheet$b), c = "c2", x = x))
    predicted[-1] - predicted[1]
  })
  paste0(formula, "\t", paste(sprintf("%.12g", gaps), collapse = " "))
}))
