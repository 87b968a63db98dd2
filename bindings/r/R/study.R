# A study is a list: counts with features in rows, metadata, annotations of the features, a tree, and
# the flags. Its parts are R objects, except counts and metadata, which may be paths.

# as_measured leaves out the object's own lengths and size factors, so that its counts stay as they are.
as_study <- function(x, design, metadata, flags, with_tree = FALSE, own_design = TRUE, sized = TRUE,
                     as_measured = FALSE) {
  if (length(flags) > 0 && (is.null(names(flags)) || !all(nzchar(names(flags))))) {
    fail("name each further argument as its flag is named, such as subject = \"mouse\"")
  }
  names(flags) <- chartr("_.", "--", names(flags))
  names(flags)[names(flags) == "group-sizes"] <- "samples"
  study <- if (inherits(x, c("phyloseq", "otu_table"))) {
    from_phyloseq(x)
  } else if (inherits(x, "SummarizedExperiment")) {
    from_experiment(x, flags[["assay"]])
  } else if (inherits(x, "DGEList")) {
    from_dgelist(x)
  } else {
    list(counts = x)
  }
  if (as_measured) {
    study[c("lengths", "normalisation")] <- NULL
  }
  study$flags <- flags[names(flags) != "assay"]
  study$metadata <- metadata %||% study$metadata
  if (!is.null(study$metadata) && !is_path(study$metadata)) {
    study$metadata <- as_sheet(study$metadata)
  }
  if (!is_path(study$counts)) {
    study <- check_counts(study, oriented = !identical(study$counts, x))
  }
  study <- take_annotations(study, with_tree)
  add_design(add_size_factors(study, sized), design %||% (if (own_design) study$design))
}

# The methods of diff and transform that divide by size factors.
sized_methods <- c(
  "default", "deseq", "deseq2", "deseq2-lrt", "sseq",
  "vst", "anscombe", "log", "sqrt", "bayes", "normalized", "normalised", "size-factors", "log2"
)

# Puts the size factors into the sample sheet: those given as numbers, or else the object's own, if the method
# uses any and no flag replaces them. sized says whether the command's default method does.
add_size_factors <- function(study, sized) {
  factors <- study$flags[["size-factors"]]
  method <- study$flags[["method"]]
  sized <- if (is.null(method)) sized else any(c(sized_methods, "all") %in% unlist(strsplit(method, ",")))
  if (is.null(factors) && is.null(study$flags[["baseline"]]) && !is.null(study$normalisation)) {
    if (!sized) {
      inform("This method allows for depth in its own way, so the object's size factors are not used.", "caveat")
      return(study)
    }
    study <- normalise(study)
    factors <- study$size_factors
  }
  if (is.numeric(factors)) with_factors_in_sheet(study, factors) else study
}

with_factors_in_sheet <- function(study, factors) {
  ids <- colnames(study$counts)
  if (is.character(study$metadata) || is.null(ids) || is.null(names(factors)) && length(factors) != length(ids)) {
    fail("size factors need a table and metadata in memory, and one for each sample; size_factors = FALSE drops them")
  }
  sheet <- study$metadata %||% data.frame(row.names = ids)
  column <- utils::tail(make.unique(c(names(sheet), "size_factor")), 1)
  sheet[[column]] <- unname(factors)[match(rownames(sheet), names(factors) %||% ids)]
  study$metadata <- sheet
  study$flags[["size-factors"]] <- column
  study
}

# Normalisation factors are split into a size factor for each sample, and a rest that is taken out of the counts.
normalise <- function(study) {
  factors <- study$normalisation
  if (is.matrix(factors)) {
    logs <- log(factors) - rowMeans(log(factors))
    factors <- exp(colMeans(logs))
    study$counts <- round(as.matrix(study$counts) / exp(sweep(logs, 2, log(factors))))
    study$lengths <- NULL # DESeq2 has put them into the factors
    inform("The counts were scaled by the object's normalisation factors.", "caveat")
  }
  study$size_factors <- stats::setNames(factors, colnames(study$counts))
  study
}

from_phyloseq <- function(x) {
  counts <- methods::as(phyloseq::otu_table(x), "matrix")
  sheet <- phyloseq::access(x, "sam_data")
  ranks <- phyloseq::access(x, "tax_table")
  list(
    counts = if (phyloseq::taxa_are_rows(x)) counts else t(counts),
    metadata = if (!is.null(sheet)) methods::as(sheet, "data.frame"),
    annotations = if (!is.null(ranks)) as_taxonomy(methods::as(ranks, "matrix")),
    tree = phyloseq::access(x, "phy_tree")
  )
}

from_experiment <- function(x, assay) {
  assays <- SummarizedExperiment::assayNames(x)
  assay <- assay %||% if ("counts" %in% assays) "counts" else 1
  counted <- assay == "counts" || is.numeric(assay) && identical(assays[assay], "counts")
  # DESeq2 and tximeta keep the genes' lengths under these names. tximeta also says whether the counts still need them.
  scaled <- methods::slot(x, "metadata")[["countsFromAbundance"]] %||% "no" != "no"
  lengths <- intersect(c("avgTxLength", if (!scaled) "length"), assays)
  plain <- function(frame) list2DF(Filter(is_column, as.list(frame)), nrow(frame))
  list(
    counts = SummarizedExperiment::assay(x, assay), assay = assay,
    metadata = `rownames<-`(plain(SummarizedExperiment::colData(x)), colnames(x)),
    annotations = plain(SummarizedExperiment::rowData(x)),
    lengths = if (counted && length(lengths) > 0) SummarizedExperiment::assay(x, lengths[1]),
    normalisation = if (counted && inherits(x, "DESeqDataSet")) {
      DESeq2::normalizationFactors(x) %||% DESeq2::sizeFactors(x)
    },
    design = if (inherits(x, "DESeqDataSet")) DESeq2::design(x)
  )
}

# edgeR's offsets, or else the effective library sizes, are its size factors once the user has normalised.
from_dgelist <- function(x) {
  sizes <- x$samples$lib.size * x$samples$norm.factors
  list(
    counts = x$counts, metadata = x$samples, annotations = x$genes,
    normalisation = if (!is.null(x$offset)) {
      exp(edgeR::expandAsMatrix(x$offset, dim(x)))
    } else if (any(x$samples$norm.factors != 1)) {
      sizes / exp(mean(log(sizes)))
    }
  )
}

as_sheet <- function(x) {
  if (inherits(x, "sample_data")) methods::as(x, "data.frame") else as.data.frame(x, optional = TRUE)
}

# Columns such as Rank1 and Rank2 name no ranks, so they become one lineage.
as_taxonomy <- function(ranks) {
  ranks <- as.data.frame(if (inherits(ranks, "taxonomyTable")) methods::as(ranks, "matrix") else ranks)
  if (any(grepl("^(phylum|family|genus|taxon|taxonomy)$", names(ranks), ignore.case = TRUE))) {
    return(ranks)
  }
  steps <- lapply(unname(ranks), as_text)
  data.frame(taxonomy = do.call(paste, c(steps, sep = ";")), row.names = rownames(ranks))
}

check_counts <- function(study, oriented) {
  counts <- if (is_sparse(study$counts)) study$counts else as.matrix(study$counts)
  if (is.null(rownames(counts)) || is.null(colnames(counts)) || !is_sparse(counts) && !is.numeric(counts)) {
    fail("the table must hold only numbers, and have the IDs as its row and column names")
  }
  if (is.data.frame(study$metadata)) {
    study$metadata <- with_sample_ids(study$metadata, dimnames(counts))
  }
  side <- study$flags[["samples-in"]] %||% if (oriented) "columns" else side_of_samples(counts, study$metadata)
  if (identical(side, "rows")) {
    counts <- Matrix::t(counts)
    side <- "columns"
    study$transposed <- TRUE
  }
  study$flags[["samples-in"]] <- side
  study$counts <- counts
  study
}

# Row names that are integers may only count the rows, as in a tibble, and then the IDs are in the first column.
with_sample_ids <- function(sheet, sides) {
  if (!is.integer(attr(sheet, "row.names")) || ncol(sheet) == 0) {
    return(sheet)
  }
  numbers <- rownames(sheet)
  first <- as_text(sheet[[1]])
  side <- sides[[which.max(vapply(sides, function(ids) sum(first %in% ids), 0))]]
  if (!anyDuplicated(first) && any(first %in% side)) {
    if (identical(first, numbers) || !all(numbers %in% side)) {
      return(`rownames<-`(sheet[-1], first))
    }
  } else if (any(vapply(sides, setequal, NA, numbers))) {
    return(sheet)
  }
  fail("it is unclear where the metadata has the samples' IDs: make them its row names, as text")
}

# NULL leaves it to the program, which reads the sample sheet.
side_of_samples <- function(counts, sheet) {
  if (!is.data.frame(sheet)) {
    return(NULL)
  }
  found <- vapply(dimnames(counts), function(ids) sum(rownames(sheet) %in% ids), 0)
  if (found[1] > 0 && found[1] == found[2]) {
    fail("both sides of the table have the samples' IDs: give samples_in = \"rows\" or \"columns\"")
  }
  if (found[1] > found[2]) "rows" else "columns"
}

# Moves a taxonomy into a table that is in memory, and drops the object's own tree where it has no use.
take_annotations <- function(study, with_tree) {
  taxonomy <- study$flags[["taxonomy"]]
  if (!is.null(dim(taxonomy)) && !is_path(study$counts)) {
    taxonomy <- as_taxonomy(taxonomy)
    rows <- match(rownames(study$counts), rownames(taxonomy))
    if (all(is.na(rows))) {
      fail("the taxonomy's row names must be the features' IDs")
    }
    study$annotations <- taxonomy[rows, , drop = FALSE]
    study$flags[["taxonomy"]] <- NULL
  }
  needed <- any(grepl("unifrac", study$flags[["distance"]], ignore.case = TRUE))
  if (!with_tree || !needed && is.null(study$tree$edge.length)) {
    study$tree <- NULL
  }
  study
}

# Passes the formula, and the order of levels of each factor in it.
add_design <- function(study, design) {
  if (is.null(design)) {
    return(study)
  }
  if (!inherits(design, "formula") && !is.character(design)) {
    fail("design must be a formula, such as ~ batch + group")
  }
  text <- if (is.character(design)) design else deparse1(design)
  text <- gsub("\\b(base|splines|stats)::(\\w+[.\\w]*\\()", "\\2", text, perl = TRUE)
  if (is.data.frame(study$metadata)) {
    study$metadata[] <- Map(as_modelled, study$metadata, names(study$metadata), text)
  }
  factors <- Filter(is.factor, if (is.data.frame(study$metadata)) study$metadata)
  used <- vapply(names(factors), is_read_as_factor, NA, formula = text, columns = names(study$metadata))
  orders <- lapply(factors[used], function(column) setdiff(levels(droplevels(column)), c("", NA)))
  given <- study$flags[["levels"]]
  stated <- c(names(given), if (is.character(given)) sub("=.*", "", given))
  study$flags[["levels"]] <- c(as.list(given), orders[!names(orders) %in% stated])
  study$flags[["design"]] <- text
  study
}

# Dates and times in a formula are numbers, as in R's models. Other dates stay text, which where can compare.
as_modelled <- function(column, name, formula) {
  in_formula <- grepl(paste0("(?<![\\w.])\\Q", name, "\\E(?![\\w.])"), formula, perl = TRUE, ignore.case = TRUE)
  as_levels <- grepl(paste0("(factor|ordered)\\(\\s*`?\\Q", name, "\\E`?\\s*\\)"), formula, perl = TRUE)
  if (inherits(column, c("Date", "POSIXt")) && in_formula && !as_levels) as.numeric(column) else column
}

# As the program does, it takes another letter case where that fits only one column.
is_read_as_factor <- function(name, formula, columns) {
  without_numbers <- gsub("\\b(numeric|log|log2|log10|ns|poly)\\s*\\([^)]*\\)", "", formula, perl = TRUE)
  pattern <- paste0("(^|[~+*:/(])\\s*`?\\Q", name, "\\E`?\\s*($|-\\s|[+*:/)^])")
  grepl(pattern, without_numbers, perl = TRUE, ignore.case = sum(tolower(columns) == tolower(name)) == 1)
}

is_sparse <- function(x) inherits(x, "sparseMatrix")

is_column <- function(x) is.atomic(x) && is.null(dim(x))

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x
