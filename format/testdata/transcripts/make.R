# Makes a few samples of made-up transcripts, and what tximport 1.26.1 gives for them. Run it in this folder.
library(tximport)
set.seed(1)
genes <- paste0("G", rep(1:6, c(3, 1, 2, 2, 2, 1)))
ids <- paste0("ENST", seq_along(genes))
samples <- paste0("s", 1:3)
save <- function(x, ...) {
  dir.create(dirname(file.path(...)), showWarnings = FALSE)
  write.table(x, file.path(...), sep = "\t", quote = FALSE, row.names = FALSE)
}
bases <- round(runif(length(ids), 400, 5000))
for (s in samples) {
  reads <- round(rexp(length(ids)) * 300, 3)
  reads[genes == "G5" | genes == "G3" & s == "s2"] <- 0
  reads[genes == "G6"] <- reads[genes == "G6"] / 10 # the map lacks it
  effective <- round(bases - runif(length(ids), 150, 250), 3)
  tpm <- round(1e6 * reads / effective / sum(reads / effective), 6)
  save(data.frame(Name = paste0(ids, ".1"), Length = bases, EffectiveLength = effective, TPM = tpm, NumReads = reads), s, "quant.sf")
}
map <- data.frame(transcript_id = ids, gene_id = genes, gene_name = tolower(genes))[genes != "G6", ]
write.csv(map, "tx2gene.csv", row.names = FALSE)
import <- function(how) {
  files <- setNames(file.path(samples, "quant.sf"), samples)
  tximport(files, type = "salmon", tx2gene = map, ignoreTxVersion = TRUE, countsFromAbundance = how, dropInfReps = TRUE)
}
named <- function(m) data.frame(gene_id = rownames(m), m)
save(named(import("no")$counts), "gene_counts.tsv")
save(named(import("no")$length), "gene_lengths.tsv")
save(named(import("lengthScaledTPM")$counts), "tximport.tsv")
