# Writes the GlobalPatterns study (Caporaso et al. 2011), as shipped in R phyloseq,
# for the experiments program. Usage: Rscript export.R FOLDER
folder <- commandArgs(TRUE)[1]
if (is.na(folder)) stop("usage: Rscript export.R FOLDER")
suppressPackageStartupMessages(library(phyloseq))
data(GlobalPatterns)
options(scipen = 99)

counts <- as(otu_table(GlobalPatterns), "matrix")
environment <- as.character(sample_data(GlobalPatterns)$SampleType)
dir.create(folder, showWarnings = FALSE, recursive = TRUE)
write_tsv <- function(table, name) {
  write.table(table, file.path(folder, name), sep = "\t", quote = FALSE, row.names = FALSE)
}
write_tsv(data.frame(feature = rownames(counts), counts, check.names = FALSE), "counts.tsv")
write_tsv(data.frame(sample = colnames(counts), environment), "samples.tsv")
