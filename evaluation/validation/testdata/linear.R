# Prints the reference values of validation_test.go. Base R only.
y <- rbind(c(5, 40, 0, 31, 12, 90, 7, 22), c(100, 80, 120, 95, 60, 70, 150, 110))
share <- y[1, ] / colSums(y)
value <- log(pmax(share, min(share[share > 0]) / 2))
group <- rep(c("a", "b"), 4)
subject <- factor(rep(1:4, each = 2))
print(digits = 10, c(
  ignored = anova(lm(value ~ group))["group", "Pr(>F)"],
  fixed = anova(lm(value ~ subject + group))["group", "Pr(>F)"]
))
