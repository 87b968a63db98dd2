# Cuts the demo's files from mouseData in the Bioconductor package metagenomeSeq
# (Debian: r-bioc-metagenomeseq). Run from this folder: Rscript export.R
suppressMessages(library(metagenomeSeq))
data(mouseData)

# All twelve mice ate the low-fat diet (BK) until day 21, when six moved to the
# Western diet. From day 28, a week later, each mouse has one diet and eight weekly
# samples, so diet is compared between mice on the same days.
pheno <- pData(mouseData)
pheno <- pheno[pheno$relativeTime >= 28, ]
pheno <- pheno[order(pheno$mouseID, pheno$relativeTime), ]
counts <- MRcounts(mouseData)[, rownames(pheno)]
counts <- counts[rowSums(counts) > 0, ]

ranks <- as.matrix(fData(mouseData)[rownames(counts), c("superkingdom", "phylum", "class", "order", "family", "genus")])
lineage <- function(names) {
  known <- cumsum(is.na(names) | names == "NA") == 0
  paste(paste0(c("k", "p", "c", "o", "f", "g"), "__", names)[known], collapse = "; ")
}

save <- function(table, name) {
  file <- gzfile(paste0(name, ".tsv.gz"), "wb", compression = 9)
  write.table(table, file, sep = "\t", quote = FALSE, row.names = FALSE)
  close(file)
}
save(data.frame(feature = rownames(counts), counts, check.names = FALSE), "counts")
save(data.frame(sample = rownames(pheno), mouse = pheno$mouseID, diet = pheno$diet, day = pheno$relativeTime), "samples")
save(data.frame(`Feature ID` = rownames(counts), Taxon = apply(ranks, 1, lineage), check.names = FALSE), "taxonomy")
