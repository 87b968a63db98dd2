# Each function writes its input to a scratch folder, runs one command and reads the result.

wastenot_diff <- function(x, design = NULL, metadata = NULL, ..., subject = NULL, term = NULL, at = NULL,
                          reference = NULL, contrast = NULL, all_pairs = FALSE, cohort = NULL, method = NULL,
                          baseline = NULL, size_factors = NULL, min_fold = NULL, fdr = NULL, where = NULL,
                          taxonomy = NULL, rank = NULL, exclude_taxa = NULL, min_reads = NULL, min_prevalence = NULL,
                          blanks = NULL, concentration = NULL, kit = NULL, tx2gene = NULL, assay = NULL, seed = NULL,
                          quiet = TRUE) {
  study <- as_study(x, design, metadata, arguments(...))
  run("diff", study, "result.tsv", function(path, story) as_result(in_own_words(read_typed(path), study, story), story))
}

wastenot_check <- function(x, design = NULL, metadata = NULL, ..., subject = NULL, term = NULL, at = NULL,
                           reference = NULL, contrast = NULL, all_pairs = FALSE, cohort = NULL, method = NULL,
                           baseline = NULL, size_factors = NULL, min_fold = NULL, fdr = NULL, runs = NULL, folds = NULL,
                           group_sizes = NULL, depth = NULL, where = NULL, taxonomy = NULL, rank = NULL,
                           exclude_taxa = NULL, min_reads = NULL, min_prevalence = NULL, blanks = NULL,
                           concentration = NULL, kit = NULL, tx2gene = NULL, assay = NULL, seed = NULL, quiet = TRUE) {
  study <- as_study(x, design, metadata, arguments(...))
  run("check", study, "result.tsv", function(path, story) as_result(read_typed(path), story))
}

wastenot_community <- function(x, design = NULL, metadata = NULL, ..., subject = NULL, term = NULL, at = NULL,
                               reference = NULL, contrast = NULL, all_pairs = FALSE, cohort = NULL, distance = NULL,
                               distances = NULL, tree = NULL, depth = NULL, permutations = NULL, where = NULL,
                               taxonomy = NULL, rank = NULL, exclude_taxa = NULL, min_reads = NULL,
                               min_prevalence = NULL, blanks = NULL, concentration = NULL, kit = NULL, tx2gene = NULL,
                               assay = NULL, seed = NULL, quiet = TRUE) {
  study <- as_study(x, design, metadata, arguments(...), with_tree = TRUE, sized = FALSE)
  run("community", study, "community", function(folder, story) {
    tables <- read_tables(folder)
    tables$distances <- stats::as.dist(as.matrix(by_first_column(tables$distances)))
    as_tables(tables, story)
  })
}

wastenot_screen <- function(x, design = NULL, metadata = NULL, ..., subject = NULL, blanks = NULL, concentration = NULL,
                            kit = NULL, where = NULL, taxonomy = NULL, assay = NULL, quiet = TRUE) {
  study <- as_study(x, design, metadata, arguments(...), as_measured = TRUE)
  run("screen", study, "screen", function(folder, story) as_tables(read_tables(folder), story))
}

wastenot_transform <- function(x, design = NULL, metadata = NULL, ..., method = NULL, depth = NULL, size_factors = NULL,
                               where = NULL, taxonomy = NULL, rank = NULL, exclude_taxa = NULL, min_reads = NULL,
                               min_prevalence = NULL, blanks = NULL, concentration = NULL, kit = NULL, tx2gene = NULL,
                               assay = NULL, seed = NULL, quiet = TRUE) {
  study <- as_study(x, design, metadata, arguments(...), own_design = FALSE, sized = FALSE)
  if (identical(method, "size-factors")) {
    run("transform", study, "values.tsv", function(path, story) read_typed(path))
  } else if (is_sparse(study$counts)) {
    run("transform", study, "values.json", function(path, story) read_biom(path))
  } else {
    run("transform", study, "values.tsv", function(path, story) by_first_column(read_typed(path)))
  }
}

wastenot_convert <- function(x, metadata = NULL, ..., where = NULL, taxonomy = NULL, rank = NULL, exclude_taxa = NULL,
                             min_reads = NULL, min_prevalence = NULL, blanks = NULL, concentration = NULL, kit = NULL,
                             tx2gene = NULL, assay = NULL, quiet = TRUE) {
  study <- as_study(x, NULL, metadata, arguments(...), own_design = FALSE, as_measured = TRUE)
  run("unpack", study, "study", function(folder, story) as_given(read_tables(folder), x, study, story))
}

wastenot_report <- function(x, design = NULL, metadata = NULL, ..., out, subject = NULL, term = NULL, at = NULL,
                            reference = NULL, contrast = NULL, all_pairs = FALSE, cohort = NULL, method = NULL,
                            baseline = NULL, size_factors = NULL, min_fold = NULL, fdr = NULL, compare = NULL,
                            distance = NULL, tree = NULL, group_sizes = NULL, keep_columns = NULL, where = NULL,
                            taxonomy = NULL, rank = NULL, exclude_taxa = NULL, min_reads = NULL, min_prevalence = NULL,
                            blanks = NULL, concentration = NULL, kit = NULL, tx2gene = NULL, assay = NULL, seed = NULL,
                            quiet = TRUE) {
  out <- path.expand(out)
  run("report", as_study(x, design, metadata, arguments(...), with_tree = TRUE))
  invisible(file.path(out, "report.html"))
}

# The arguments that stand after the dots in the function that this call is written in, and the dots.
arguments <- function(...) {
  named <- names(formals(sys.function(sys.parent())))
  Filter(Negate(is.null), c(mget(named[-seq_len(match("...", named))], parent.frame()), list(...)))
}
