# Writes metagenomeSeq's mouseData (Turnbaugh and others 2009). Arguments: counts, samples.
arguments <- commandArgs(TRUE)
suppressMessages(library(metagenomeSeq))
data(mouseData)
save_table <- function(table, name) write.table(table, name, sep = "\t", quote = FALSE, row.names = FALSE)
counts <- MRcounts(mouseData)
save_table(data.frame(feature = rownames(counts), counts, check.names = FALSE), arguments[1])
save_table(data.frame(sample = colnames(counts), diet = pData(mouseData)$diet), arguments[2])
