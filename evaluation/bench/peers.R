# Fits and tests the last term with one R package, and prints the seconds taken
# and the package's version. Loading the package and the files is not timed.
# Arguments: package, counts, samples, formula.
arguments <- commandArgs(TRUE)
peer <- arguments[1]
packages <- switch(peer, "limma-voom" = c("limma", "edgeR"), LinDA = "MicrobiomeStat", peer)
suppressMessages(for (p in packages) library(p, character.only = TRUE))
counts <- as.matrix(read.delim(arguments[2], row.names = 1, check.names = FALSE, quote = ""))
samples <- read.delim(arguments[3], row.names = 1, stringsAsFactors = TRUE)
formula <- as.formula(arguments[4])
x <- model.matrix(formula, samples)

if (peer == "DESeq2") {
  data <- DESeqDataSetFromMatrix(counts, samples, formula)
  size_factors <- if (mean(counts == 0) > 0.5) "poscounts" else "ratio"
}
seconds <- system.time(suppressMessages(switch(peer,
  DESeq2 = results(DESeq(data, sfType = size_factors, quiet = TRUE), alpha = 0.05),
  edgeR = topTags(glmQLFTest(glmQLFit(estimateDisp(calcNormFactors(DGEList(counts)), x), x), ncol(x)), n = Inf),
  "limma-voom" = topTable(eBayes(lmFit(voom(calcNormFactors(DGEList(counts)), x), x)), ncol(x), n = Inf),
  LinDA = capture.output(invisible(linda(counts, samples, formula = arguments[4], verbose = FALSE))),
  glmGamPoi = test_de(glm_gp(counts, x, on_disk = FALSE), reduced_design = x[, -ncol(x), drop = FALSE])
)))[["elapsed"]]
cat(seconds, format(packageVersion(packages[1])), "\n")
