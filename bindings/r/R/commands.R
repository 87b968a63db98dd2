# Each function writes its input to a scratch folder, runs one command and reads the result.

wastenot_diff <- function(x, design = NULL, metadata = NULL, ...) {
  one_table("diff", as_study(x, design, metadata, list(...)))
}

wastenot_check <- function(x, design = NULL, metadata = NULL, ...) {
  one_table("check", as_study(x, design, metadata, list(...)))
}

wastenot_community <- function(x, design = NULL, metadata = NULL, ...) {
  study <- as_study(x, design, metadata, list(...), with_tree = TRUE, sized = FALSE)
  run("community", study, "community", function(folder) {
    files <- list.files(folder, "\\.tsv$")
    tables <- stats::setNames(lapply(file.path(folder, files), read_typed), sub("\\.tsv$", "", files))
    tables$distances <- stats::as.dist(as.matrix(by_first_column(tables$distances)))
    tables
  })
}

wastenot_transform <- function(x, design = NULL, metadata = NULL, ...) {
  study <- as_study(x, design, metadata, list(...), own_design = FALSE, sized = FALSE)
  if (identical(study$flags[["method"]], "size-factors")) {
    one_table("transform", study)
  } else if (is_sparse(study$counts)) {
    run("transform", study, "values.json", read_biom)
  } else {
    by_first_column(one_table("transform", study))
  }
}

wastenot_report <- function(x, design = NULL, metadata = NULL, ..., out) {
  run("report", as_study(x, design, metadata, list(..., out = path.expand(out)), with_tree = TRUE))
  invisible(file.path(out, "report.html"))
}

one_table <- function(command, study) run(command, study, "result.tsv", read_typed)
