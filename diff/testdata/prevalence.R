# Prints the odds ratios of TestPrevalenceGivesTheOddsRatioOfALogisticRegression.
j <- 0:39
group <- j %% 2
seen <- (j^2 %/% 7) %% (2 + 3 * group) == 0
dose <- j^2 %% 23 + 0.5
cat(exp(c(coef(glm(seen ~ group, binomial))[["group"]], coef(glm(seen ~ dose + group, binomial))[["group"]])), "\n")
