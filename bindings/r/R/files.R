# The files through which R and the program talk. None of them needs a guess to be read.

# Returns the table's path and the flags, in which each object has become a file.
write_study <- function(study, folder) {
  written <- function(value, name, write) {
    if (is.null(value) || isFALSE(value) || is_path(value)) {
      return(if (is_path(value)) path.expand(value))
    }
    connection <- file(file.path(folder, name), "wb")
    on.exit(close(connection))
    write(value, connection)
    file.path(folder, name)
  }
  flags <- study$flags
  flags[["metadata"]] <- written(study$metadata, "metadata", write_sheet)
  flags[["tree"]] <- flags[["tree"]] %||% study$tree
  flags[["lengths"]] <- flags[["lengths"]] %||% study$lengths
  for (name in intersect(names(writers), names(flags))) {
    flags[[name]] <- written(flags[[name]], name, writers[[name]])
  }
  if (is.data.frame(study$metadata)) {
    # A data frame marks what is missing itself, so no word stands for it.
    flags[["missing"]] <- flags[["missing"]] %||% ""
  }
  table <- written(study$counts, "table", function(counts, to) write_biom(counts, study$annotations, to))
  list(table = table, flags = flags)
}

# BIOM 1.0, which holds only the cells that are not zero.
write_biom <- function(counts, annotations, connection) {
  if (is_sparse(counts)) {
    cells <- Matrix::mat2triplet(methods::as(methods::as(counts, "generalMatrix"), "dMatrix"), uniqT = TRUE)
  } else {
    at <- unname(which(counts != 0 | is.na(counts), arr.ind = TRUE))
    cells <- list(i = at[, 1], j = at[, 2], x = counts[at])
  }
  bad <- which(!is.finite(cells$x))[1]
  if (!is.na(bad)) {
    fail(
      "feature ", rownames(counts)[cells$i[bad]], " is ", cells$x[bad], " in sample ", colnames(counts)[cells$j[bad]],
      ": give 0, or leave it out"
    )
  }
  rows <- data.frame(id = as_text(rownames(counts)))
  texts <- Filter(function(column) is.character(column) || is.factor(column), annotations)
  if (length(texts) > 0) {
    rows$metadata <- list2DF(lapply(texts, as_text))
  }
  header <- jsonlite::toJSON(auto_unbox = TRUE, list(
    format = "Biological Observation Matrix 1.0.0", matrix_type = "sparse", shape = dim(counts),
    rows = rows, columns = data.frame(id = as_text(colnames(counts)))
  ))
  write_text(sub("}$", ",\"data\":[[", header), connection)
  # Each cell opens the next, so one of zero ends the list.
  cells <- data.frame(cells$i - 1L, cells$j - 1L, cells$x)
  utils::write.table(cells, connection, sep = ",", eol = "],[", row.names = FALSE, col.names = FALSE)
  write_text("0,0,0]]}", connection)
}

# QIIME 2's sample sheet, whose second row declares the type of each column.
write_sheet <- function(sheet, connection) {
  columns <- Filter(is_column, as.list(sheet))
  columns <- lapply(columns, function(column) if (inherits(column, "difftime")) as.numeric(column) else column)
  types <- ifelse(vapply(columns, is.numeric, NA), "numeric", "categorical")
  write_text(c(
    tsv_lines(c("sample-id", names(columns))),
    paste(c("#q2:types", types), collapse = "\t"),
    tsv_lines(c(list(rownames(sheet)), columns))
  ), connection)
}

# Writes a matrix or a data frame, with its row names under the given heading, if there is one.
write_frame <- function(frame, heading, connection) {
  columns <- if (is.matrix(frame)) lapply(seq_len(ncol(frame)), function(k) frame[, k]) else as.list(frame)
  write_text(tsv_lines(c(heading, colnames(frame))), connection)
  write_text(tsv_lines(c(if (!is.null(heading)) list(rownames(frame)), columns)), connection)
}

# The transcripts are a vector's names or a column. They are row names only if no column repeats those.
write_gene_map <- function(genes, connection) {
  genes <- if (is.null(dim(genes))) data.frame(transcript_id = names(genes), gene_id = genes) else as.data.frame(genes)
  named <- is.character(attr(genes, "row.names")) && !any(vapply(genes, function(x) any(x %in% rownames(genes)), NA))
  write_frame(genes, if (named) "transcript_id", connection)
}

write_distances <- function(distances, connection) {
  if (is.null(if (inherits(distances, "dist")) attr(distances, "Labels") else rownames(distances))) {
    fail("`distances` must be a dist or a square matrix that has the samples' IDs, or a path")
  }
  write_frame(as.matrix(distances), "sample", connection)
}

tsv_lines <- function(columns) do.call(paste, c(unname(lapply(columns, function(x) quoted(as_text(x)))), sep = "\t"))

# ape changes the spaces and punctuation in labels, so it writes numbers, which are then replaced.
write_newick <- function(tree, connection) {
  if (!inherits(tree, "phylo")) {
    fail("`tree` must be a phylo object or a path, not a ", class(tree)[1])
  }
  if (is.null(tree$edge.length)) {
    fail("the tree has no branch lengths, which UniFrac and Faith's diversity need: give a phylogeny that has them")
  }
  labels <- quoted(as_text(tree$tip.label), "'")
  tree$tip.label <- paste0("@", seq_along(labels), "@")
  tree$node.label <- NULL
  pieces <- strsplit(ape::write.tree(tree, digits = 15), "@", fixed = TRUE)[[1]]
  tips <- seq(2, length(pieces), by = 2)
  pieces[tips] <- labels[as.integer(pieces[tips])]
  write_text(paste(pieces, collapse = ""), connection)
}

# The arguments that may be objects where the program takes a file.
writers <- list(
  tree = write_newick, distances = write_distances, tx2gene = write_gene_map,
  lengths = function(lengths, connection) write_frame(lengths, "gene_id", connection),
  taxonomy = function(ranks, connection) write_frame(as_taxonomy(ranks), "feature-id", connection)
)

is_path <- function(x) is.character(x) && length(x) == 1 && is.null(dim(x))

write_text <- function(lines, connection) writeLines(enc2utf8(lines), connection, useBytes = TRUE)

as_text <- function(x) {
  text <- if (is.numeric(x)) sprintf("%.15g", as.double(x)) else as.character(x)
  replace(enc2utf8(text), is.na(x), "")
}

quoted <- function(text, mark = "\"") paste0(mark, gsub(mark, strrep(mark, 2), text, fixed = TRUE), mark)

# Reads TSV whose second row gives the types, and in which only an empty cell is missing.
read_typed <- function(path) {
  connection <- file(path, "r")
  on.exit(close(connection))
  cells <- function(...) {
    scan(connection, ..., sep = "\t", quote = "\"", na.strings = "", encoding = "UTF-8", quiet = TRUE)
  }
  header <- cells(what = "", nlines = 1)
  types <- lapply(cells(what = "", nlines = 1), function(type) if (type == "text") character() else numeric())
  list2DF(stats::setNames(cells(what = types, multi.line = FALSE), header))
}

read_tables <- function(folder) {
  files <- list.files(folder, "\\.tsv$")
  stats::setNames(lapply(file.path(folder, files), read_typed), sub("\\.tsv$", "", files))
}

# Keeps the numbers of a table, with its first column as their row names.
by_first_column <- function(table) {
  `rownames<-`(list2DF(Filter(is.numeric, as.list(table))), table[[1]])
}

read_biom <- function(path) {
  biom <- jsonlite::read_json(path)
  ids <- function(entries) vapply(entries, function(entry) entry$id, "")
  cells <- matrix(as.numeric(unlist(biom$data)), nrow = 3)
  Matrix::sparseMatrix(cells[1, ], cells[2, ],
    x = cells[3, ], index1 = FALSE, dims = unlist(biom$shape), dimnames = list(ids(biom$rows), ids(biom$columns))
  )
}
