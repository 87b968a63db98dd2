# Compares wastenot's deseq2 methods with DESeq2 on a study whose last term has one column.
#   Rscript evaluation/bench/agreement.R ./wastenot counts.tsv samples.tsv '~ batch + group'
# Both files are tab-separated with IDs in the first column, and features are in rows.
suppressMessages(library(DESeq2))
arguments <- commandArgs(TRUE)
read_table <- function(name, ...) read.delim(name, row.names = 1, check.names = FALSE, quote = "", ...)
counts <- round(as.matrix(read_table(arguments[2])))
samples <- read_table(arguments[3], stringsAsFactors = TRUE)
shared <- intersect(colnames(counts), rownames(samples))
formula <- as.formula(arguments[4])
reduced <- reformulate(c("1", head(labels(terms(formula)), -1)))
data <- suppressMessages(DESeqDataSetFromMatrix(counts[, shared], droplevels(samples[shared, , drop = FALSE]), formula))

for (method in c("deseq2", "deseq2-lrt")) {
  out <- tempfile(fileext = ".tsv")
  notes <- system2(arguments[1], shQuote(c("diff", arguments[2], "--metadata", arguments[3], "--design", arguments[4],
                                           "--method", method, "--out", out)), stdout = TRUE, stderr = TRUE)
  size_factors <- if (any(grepl("poscounts", notes))) "poscounts" else "ratio"
  fit <- suppressMessages(if (method == "deseq2") DESeq(data, sfType = size_factors)
                          else DESeq(data, "LRT", reduced = reduced, sfType = size_factors))
  theirs <- results(fit, alpha = 0.05)
  ours <- read_table(out)[rownames(theirs), ]
  close <- abs(ours$log2_fold_change - theirs$log2FoldChange) < 1e-3
  a <- which(ours$q_value < 0.05)
  b <- which(theirs$padj < 0.05)
  cat(sprintf("%s (%s, %s trend): fold changes within 0.001 for %.2f%% of %d features; %d hits shared of %d\n",
              method, size_factors, attr(dispersionFunction(fit), "fitType"),
              100 * mean((close %in% TRUE)[!is.na(theirs$log2FoldChange)]), sum(!is.na(theirs$log2FoldChange)),
              length(intersect(a, b)), length(union(a, b))))
}
