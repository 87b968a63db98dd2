# Brings what the program read and made back into the terms and classes that the user gave.

# Spells the columns of ranks as the user's taxonomy does, as Genus and g__Blautia, so that the two join.
in_own_words <- function(table, study, story) {
  for (heading in names(study$annotations)) {
    at <- match(tolower(heading), names(table))
    if (tolower(heading) %in% story$ranks && !is.na(at)) {
      own <- unique(as.character(study$annotations[[heading]]))
      spelled <- own[match(table[[at]], sub("^[A-Za-z](_[0-9]+)?__", "", trimws(own)), incomparables = NA)]
      table[[at]] <- ifelse(is.na(spelled), table[[at]], spelled)
      names(table)[at] <- heading
    }
  }
  table
}

# Makes an object like x of the tables of the command unpack.
as_given <- function(tables, x, study, story) {
  features <- in_own_words(tables$features, study, story)
  features <- `rownames<-`(features[-1], features$feature)
  ids <- list(rownames(features), tables$samples$sample)
  counts <- Matrix::sparseMatrix(tables$cells$feature, tables$cells$sample,
    x = tables$cells$value, index1 = FALSE, dims = lengths(ids), dimnames = ids
  )
  if (!is_sparse(study$counts)) {
    counts <- as.matrix(counts)
    if (is.integer(study$counts) && all(counts == round(counts) & counts <= .Machine$integer.max)) {
      storage.mode(counts) <- "integer"
    }
  }
  # Features that were not added up keep all that x knows about them.
  added_up <- if (!all(ids[[1]] %in% rownames(study$counts))) features
  if (inherits(x, c("phyloseq", "otu_table"))) {
    ranks <- features[tolower(names(features)) %in% story$ranks]
    to_phyloseq(x, counts, if (!is.null(added_up)) ranks)
  } else if (inherits(x, "SummarizedExperiment")) {
    to_experiment(x, counts, added_up, study$assay)
  } else if (inherits(x, "DGEList")) {
    to_dgelist(x, counts, added_up)
  } else {
    counts <- if (isTRUE(study$transposed)) Matrix::t(counts) else counts
    if (is.data.frame(x)) as.data.frame(counts) else counts
  }
}

to_phyloseq <- function(x, counts, added_up) {
  by_rows <- phyloseq::taxa_are_rows(x)
  table <- phyloseq::otu_table(if (by_rows) counts else t(counts), taxa_are_rows = by_rows)
  if (inherits(x, "otu_table")) {
    return(table)
  }
  if (is.null(added_up)) {
    x <- phyloseq::prune_taxa(rownames(counts), x)
    parts <- lapply(c("tax_table", "phy_tree", "refseq"), phyloseq::access, physeq = x)
  } else {
    parts <- if (ncol(added_up) > 0) list(phyloseq::tax_table(as.matrix(added_up)))
  }
  do.call(phyloseq::phyloseq, Filter(Negate(is.null), c(list(table, phyloseq::access(x, "sam_data")), parts)))
}

to_experiment <- function(x, counts, added_up, assay) {
  if (is.null(added_up)) {
    x <- x[rownames(counts), colnames(counts)]
    SummarizedExperiment::assay(x, assay) <- counts
    return(x)
  }
  samples <- SummarizedExperiment::colData(x)[colnames(counts), , drop = FALSE]
  if (inherits(x, "DESeqDataSet")) {
    return(DESeq2::DESeqDataSetFromMatrix(round(counts), samples, DESeq2::design(x), rowData = added_up))
  }
  SummarizedExperiment::SummarizedExperiment(list(counts = counts), rowData = added_up, colData = samples)
}

to_dgelist <- function(x, counts, added_up) {
  if (is.null(added_up)) {
    x <- x[rownames(counts), colnames(counts)]
    x$counts <- counts
    return(x)
  }
  samples <- x$samples[colnames(counts), !names(x$samples) %in% c("lib.size", "norm.factors"), drop = FALSE]
  edgeR::DGEList(counts, samples = samples, genes = if (ncol(added_up) > 0) added_up)
}
