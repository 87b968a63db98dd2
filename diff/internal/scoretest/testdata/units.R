# Prints the reference values of units_test.go. Base R only.
y <- c(0.3, 1.9, -0.4, 2.2, 1.1, 0.8, -1.2, 3.1, 0.2, 0.9, 1.7, 4.0)
age <- c(31.5, 45, 52, 28, 60, 39, 47, 33, 58, 41, 36, 50)
side <- rep(c("a", "b"), 6)
subject <- rep(1:6, each = 2)
arm <- rep(c("a", "b"), c(4, 8))
change <- y[side == "b"] - y[side == "a"]
level <- tapply(y, subject, mean)
arm_of <- arm[side == "a"]
t_of <- function(fit) tail(summary(fit)$coefficients[, "t value"], 1)
three <- rep(c("a", "b", "c"), 4)
print(digits = 10, c(
  covariate = t_of(lm(y ~ age + side)),
  continuous = t_of(lm(y ~ age)),
  paired = t_of(lm(change ~ 1)),
  between = t_of(lm(level ~ arm_of)),
  interaction = t_of(lm(change ~ arm_of)),
  two_of_three = t_of(lm(y ~ three, subset = three != "c"))
))
