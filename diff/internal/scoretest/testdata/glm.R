# Prints the reference values of glm_test.go. Needs MASS and edgeR.
y <- c(0, 14, 3, 41, 7, 0, 22, 95, 30, 260, 0, 71)
size <- c(0.5, 1.2, 0.8, 2, 1, 0.6, 0.9, 1.5, 0.7, 2.2, 0.4, 1.1)
age <- c(31, 45, 52, 28, 60, 39, 47, 33, 58, 41, 36, 50)
group <- rep(0:1, each = 6)
x <- cbind(1, age, group)

penalised <- y + hat(x, intercept = FALSE) / 2
fit <- suppressWarnings(glm(penalised ~ age + group + offset(log(size)),
  family = MASS::negative.binomial(theta = 1 / 0.8), control = glm.control(1e-14, 200)
))
cat("group coefficient and its variance at phi = 0.8:", format(c(coef(fit)[3], vcov(fit, dispersion = 1)[3, 3]), digits = 8), "\n")

profile <- function(log_phi) edgeR::adjustedProfileLik(exp(log_phi), t(y), x, log(size)) - log_phi^2 / 18
cat("Cox-Reid log phi under the vague prior:", optimize(profile, c(-5, 3), maximum = TRUE)$maximum, "\n")
