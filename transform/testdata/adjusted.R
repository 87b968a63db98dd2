# The values of TestLog2RemovesUnrelatedTerms. limma keeps the mean of the batches' means, and wastenot that of the samples.
y <- log2(c(12, 0, 45, 7, 130, 22, 61, 300, 9, 88) + 1)
batch <- c("p", "p", "p", "q", "q", "q", "q", "r", "r", "p")
age <- c(31.5, 44, 29, 60, 52, 38, 47, 55, 33, 41)
group <- rep(c("a", "b"), 5)
z <- limma::removeBatchEffect(t(y), batch, covariates = age, design = model.matrix(~group))
cat(sprintf("%.10f", z - mean(z) + mean(y)), sep = ", ")
