library(wastenot)

failure <- function(call) tryCatch(call, wastenot_error = conditionMessage)
plain <- function(x) if (is.data.frame(x)) as.data.frame(x) else x
same <- function(got, want) stopifnot(all.equal(plain(got), plain(want)))

set.seed(1)
features <- c("007", "1e5", "NA", "a \"b\", c", "it's (x):y", "\u03b2", "#7", paste0("f", 1:73))
ids <- c("001", "NA", "1e3", "TRUE", "s 5", "\u00e9", paste0("s", 7:24))
counts <- matrix(rnbinom(80 * 24, mu = exp(runif(80, 0, 5)), size = 4), 80, dimnames = list(features, ids))
samples <- data.frame(
  group = factor(rep(c("z, $(control)", "NA"), 12), c("z, $(control)", "unused", "NA")),
  dose = rep(1:3, each = 8), site = factor(rep(c("b", "a"), each = 12), c("b", "a")), row.names = ids
)
counts["007", ] <- rpois(24, c(50, 500))
ranks <- cbind(Phylum = rep(c("P", "Q"), 40), Genus = c(NA, paste0("G", 1:79 %% 20)))
rownames(ranks) <- features

# A missing program, and one of another version, are named with the cure.
path <- Sys.getenv("PATH")
if (.Platform$OS.type == "unix") {
  elsewhere <- tempfile()
  dir.create(elsewhere)
  fake <- function(...) {
    writeLines(c("#!/bin/sh", ...), file.path(elsewhere, "wastenot"))
    Sys.chmod(file.path(elsewhere, "wastenot"), "755")
  }
  Sys.setenv(PATH = elsewhere)
  stopifnot(grepl("not on the PATH.*go install", failure(wastenot_diff(counts, ~group, samples))))
  Sys.setenv(PATH = paste(elsewhere, path, sep = ":"))
  fake("echo wastenot v0.0.1")
  stopifnot(grepl("v0.0.1.*go install", failure(wastenot_diff(counts, ~group, samples))))

  # An interrupt of R ends the program.
  fake(
    sprintf("[ $1 = --version ] && echo wastenot v%s && exit", packageVersion("wastenot")),
    sprintf("echo $$ >'%s/pid'; sleep 1; kill -INT %d; exec sleep 60", elsewhere, Sys.getpid())
  )
  same(tryCatch(wastenot_diff(counts, ~group, samples), interrupt = function(e) "interrupted"), "interrupted")
  stopifnot(!tools::pskill(as.integer(readLines(file.path(elsewhere, "pid"))), 0))
  Sys.setenv(PATH = path)
}
if (!nzchar(Sys.which("wastenot"))) {
  message("The other tests need the wastenot program.")
  quit()
}

# IDs come back unchanged, and the first level is the reference.
result <- wastenot_diff(counts, ~ dose + group, samples)
stopifnot(identical(result$feature, features), result$comparison == "NA vs z, $(control)")
stopifnot(result$q_value[1] < 0.01, abs(result$log2_fold_change[1] - log2(10)) < 0.5)
stopifnot(wastenot_diff(counts, ~SITE, samples)$comparison == "a vs b")
stopifnot(grepl("per unit", wastenot_diff(counts, ~dose, samples)$comparison))
stopifnot(wastenot_diff(counts, "site", samples, reference = c(site = "a"))$comparison == "b vs a")
stopifnot(wastenot_diff(counts, ~site, samples, levels = list(site = c("a", "b")))$comparison == "b vs a")

# Dates and durations are numbers, and a date that only chooses samples stays a date.
timed <- transform(samples, taken = as.Date("2024-01-01") + dose, wait = as.difftime(dose, units = "days"))
for (formula in c(~taken, ~wait)) {
  same(wastenot_diff(counts, formula, timed)$p_value, wastenot_diff(counts, ~dose, samples)$p_value)
}
stopifnot(nrow(wastenot_diff(counts, ~group, timed, where = "taken>2024-01-02")) == 80)

# Every form of the input gives that result.
sparse <- Matrix::Matrix(counts, sparse = TRUE)
same(wastenot_diff(Matrix::t(sparse), ~ dose + group, samples[24:1, ]), result)
same(wastenot_diff(as.data.frame(counts), ~ dose + group, data.frame(id = ids, samples, row.names = NULL)), result)
if (requireNamespace("DESeq2", quietly = TRUE)) {
  experiment <- SummarizedExperiment::SummarizedExperiment(list(other = counts + 1, counts = sparse), colData = samples)
  same(wastenot_diff(experiment, ~ dose + group), result)
  dataset <- suppressMessages(DESeq2::DESeqDataSetFromMatrix(counts, samples, ~site))
  same(wastenot_diff(dataset), wastenot_diff(counts, ~site, samples))
  # Here a longer transcript explains the change, and rowData names the genes.
  lengths <- 0 * counts + 1000
  lengths["007", ] <- c(1000, 10000)
  SummarizedExperiment::assays(dataset)[["avgTxLength"]] <- lengths
  SummarizedExperiment::rowData(dataset)$gene_name <- paste0("gene", 1:80)
  scaled <- wastenot_diff(dataset, ~group)
  stopifnot(abs(scaled$log2_fold_change[1]) < 0.5, identical(scaled$name, paste0("gene", 1:80)))

  # So does tximeta's assay, unless the counts were scaled already.
  imported <- SummarizedExperiment::SummarizedExperiment(list(counts = counts, length = lengths), colData = samples)
  same(wastenot_diff(imported, ~group)$p_value, scaled$p_value)
  imported@metadata$countsFromAbundance <- "lengthScaledTPM"
  same(wastenot_diff(imported, ~group), wastenot_diff(counts, ~group, samples))

  # Size factors and normalisation factors give DESeq2's own changes.
  sized <- suppressMessages(DESeq2::DESeqDataSetFromMatrix(counts, samples, ~site))
  DESeq2::sizeFactors(sized) <- rep(c(0.5, 2), each = 12)
  gap <- function(dataset) {
    theirs <- DESeq2::results(suppressMessages(DESeq2::DESeq(dataset, quiet = TRUE)))
    abs(wastenot_diff(dataset, method = "deseq2")$log2_fold_change - theirs$log2FoldChange)
  }
  stopifnot(max(gap(sized)) < 0.01, abs(median(wastenot_diff(sized)$log2_fold_change) + 2) < 0.2)
  same(wastenot_diff(sized, size_factors = FALSE), wastenot_diff(counts, ~site, samples))
  same(wastenot_transform(sized, method = "size-factors")$size_factor, unname(DESeq2::sizeFactors(sized)))
  stopifnot(nrow(wastenot_diff(sized, method = "rarefy")) == 80, ncol(wastenot_transform(sized)) == 24)
  DESeq2::normalizationFactors(sized) <- outer(seq(0.5, 2, length.out = 80), rep(c(-0.5, 0.5), each = 12), `^`) *
    rep(DESeq2::sizeFactors(sized), each = 80)
  stopifnot(median(gap(sized)) < 0.02)
}
if (requireNamespace("phyloseq", quietly = TRUE)) {
  tree <- ape::rtree(80, tip.label = features)
  object <- phyloseq::phyloseq(
    phyloseq::otu_table(t(counts), taxa_are_rows = FALSE), phyloseq::sample_data(samples),
    phyloseq::tax_table(ranks), tree
  )
  genera <- wastenot_diff(object, ~group, rank = "genus")
  same(sort(genera$p_value), sort(wastenot_diff(counts, ~group, samples, taxonomy = ranks, rank = "genus")$p_value))
  stopifnot(nrow(genera) == 21)
  # phyloseq's own UniFrac shows that the tree and its labels arrive.
  unifrac <- wastenot_community(object, distance = "weighted-unifrac")$distances
  stopifnot(cor(unifrac, phyloseq::UniFrac(object, weighted = TRUE, normalized = FALSE)) > 0.95)
}

# Results equal the command line's.
demo <- tempfile()
invisible(processx::run("wastenot", c("demo", "--out", demo, "--quiet")))
flags <- c("--metadata=samples.tsv", "--taxonomy=taxonomy.tsv", "--rank=genus", "--design=diet", "--subject=mouse")
want <- read.delim(text = processx::run("wastenot", c("diff", "counts.tsv", flags), wd = demo)$stdout)
read <- function(name) read.delim(file.path(demo, name), row.names = 1, check.names = FALSE)
got <- wastenot_diff(
  read("counts.tsv"), ~diet, read("samples.tsv"),
  taxonomy = read("taxonomy.tsv"), rank = "genus", subject = "mouse"
)
same(got[seq_along(want)], want)

# The other commands.
community <- wastenot_community(counts, ~group, samples, permutations = 99)
stopifnot(inherits(community$distances, "dist"), identical(labels(community$distances), ids))
stopifnot(identical(community$ordination$sample, ids), community$permanova$p_value[1] == 0.01)
shares <- prop.table(counts, 2)
same(as.matrix(wastenot_transform(counts, method = "proportion", taxonomy = ranks)), shares)
same(wastenot_transform(sparse, method = "proportion"), Matrix::Matrix(shares, sparse = TRUE))
stopifnot(identical(wastenot_transform(sparse, method = "size-factors")$sample, ids))
stopifnot("fdr" %in% wastenot_check(counts, ~group, samples, runs = 2, folds = c(2, 4))$measure)
stopifnot(file.exists(wastenot_report(counts, ~group, samples, check_runs = 0, out = tempfile())))

# A result prints as its summary, until its rows are chosen or sorted.
shown <- function(x) paste(capture.output(print(x)), collapse = "\n")
strict <- wastenot_diff(counts, ~group, samples, fdr = 0.01, baseline = "proportion")
story <- wastenot_story(strict)
stopifnot(grepl(paste("Used 24 samples.*", sum(strict$q_value < 0.01, na.rm = TRUE), "hit"), shown(strict)))
stopifnot(grepl("share of a sample", story$baseline), grepl("wastenot", story$methods), story$fdr == 0.01)
stopifnot("remark" %in% story$notes$kind, grepl("PERMANOVA", shown(community)))
for (rows in list(head(strict), strict[80:1, ], strict[c("feature", "q_value")])) {
  stopifnot(grepl("q_value", shown(rows)), !grepl("Used 24 samples", shown(rows)))
}

# Each named argument is a flag of its command.
for (command in c("diff", "check", "community", "screen", "transform", "convert", "report")) {
  usage <- processx::run("wastenot", c(command, "--help"))$stdout
  named <- setdiff(names(formals(paste0("wastenot_", command))), c("x", "...", "assay"))
  stopifnot(vapply(paste0("--", chartr("_", "-", sub("group_sizes", "samples", named))), grepl, NA, usage))
}

stopifnot(setequal(wastenot_diff(counts, ~ site + group, samples, term = "all")$term, c("site", "group")))
times <- wastenot_diff(counts, ~ group * dose, samples, at = list(dose = c(1, 2.5)))
stopifnot(sum(endsWith(times$comparison, "at dose=2.5")) == 80)
clades <- wastenot_diff(counts, ~group, samples, taxonomy = ranks, rank = c("phylum", "genus"))
stopifnot(identical(sort(clades$Phylum[clades$rank == "phylum"]), c("P", "Q")), "G3" %in% clades$Genus)
stopifnot(wastenot_diff(counts, ~group, samples, cohort = "site")$q_replicated[1] < 0.05)
stopifnot(30 %in% wastenot_check(counts, ~group, samples, runs = 2, folds = 4, group_sizes = c(10, 30))$samples)
soiled <- rbind(cbind(counts, b1 = 0, b2 = 0), reagent = rep(c(40, 2000), c(24, 2)))
types <- data.frame(type = rep(c("mouse", "blank"), c(24, 2)), row.names = colnames(soiled))
cleaned <- suppressWarnings(wastenot_convert(soiled, types, blanks = c(type = "blank")))
stopifnot(!"reagent" %in% rownames(cleaned), identical(cleaned[1:7, ], counts[1:7, ]))
evidence <- suppressWarnings(wastenot_screen(soiled, metadata = types, blanks = "type=blank"))
stopifnot("reagent" %in% evidence$contaminants$feature)

# Objects go in where the program takes files, and come back as what they were.
same(wastenot_diff(counts, ~ splines::ns(dose, 2), samples), wastenot_diff(counts, ~ ns(dose, 2), samples))
same(
  wastenot_community(counts, ~group, samples, permutations = 99, distances = community$distances)$permanova,
  community$permanova
)
transcripts <- counts[features != "NA", ] # in a gene map, NA is no ID
genes <- stats::setNames(paste0("g", 0:78 %/% 2), rownames(transcripts))
for (map in list(genes, data.frame(gene = genes), data.frame(TXNAME = names(genes), GENEID = genes))) {
  same(wastenot_convert(transcripts, samples, tx2gene = map), rowsum(transcripts, genes, reorder = FALSE))
}
odd <- seq(1, 80, by = 2)
same(wastenot_convert(Matrix::t(sparse), samples, taxonomy = ranks, exclude_taxa = "Q"), Matrix::t(sparse[odd, ]))
if (requireNamespace("phyloseq", quietly = TRUE)) {
  same(wastenot_diff(phyloseq::otu_table(t(counts), FALSE), ~ dose + group, phyloseq::sample_data(samples)), result)
  in_p <- c(methods::as(phyloseq::tax_table(object), "matrix")[, "Phylum"] == "P")
  stopifnot(identical(wastenot_convert(object, exclude_taxa = "Q"), phyloseq::prune_taxa(in_p, object)))
  prefixed <- sub("^G", "g__G", methods::as(phyloseq::tax_table(object), "matrix"))
  phyloseq::tax_table(object) <- prefixed
  genera <- wastenot_diff(object, ~group, rank = "genus")
  collapsed <- wastenot_convert(object, rank = "genus", where = "dose<3")
  stopifnot(setequal(genera$Genus, prefixed[, "Genus"]))
  same(phyloseq::taxa_names(collapsed), genera$feature)
  same(c(phyloseq::otu_table(collapsed)[, "G3"]), unname(colSums(counts[ranks[, "Genus"] %in% "G3", 1:16])))
  same(phyloseq::sample_data(collapsed)$dose, samples$dose[1:16])
  object@phy_tree$edge.length <- NULL
  stopifnot(grepl("no branch lengths", failure(wastenot_community(object, distance = "weighted-unifrac"))))
  stopifnot(inherits(wastenot_community(object)$distances, "dist"))
}
if (requireNamespace("DESeq2", quietly = TRUE)) {
  dataset <- suppressMessages(DESeq2::DESeqDataSetFromMatrix(counts, samples, ~site, rowData = ranks))
  same(DESeq2::counts(wastenot_convert(dataset, exclude_taxa = "Q")), counts[odd, ])
  phyla <- wastenot_convert(dataset, rank = "phylum")
  same(DESeq2::counts(phyla), rowsum(counts, ranks[, "Phylum"]))
  same(DESeq2::design(phyla), ~site)
}
if (requireNamespace("edgeR", quietly = TRUE)) {
  dge <- edgeR::DGEList(counts, samples = samples[-1], group = samples$group)
  same(wastenot_diff(dge, ~ dose + group), result)
  same(wastenot_convert(dge, where = "dose<3"), dge[, 1:16])
  dge$samples$norm.factors <- c(0.5, 2) * 1000 / dge$samples$lib.size # the second group is declared four times as deep
  stopifnot(abs(median(wastenot_diff(dge, ~group)$log2_fold_change, na.rm = TRUE) + 2) < 0.3)
}

# The plots show the result's and the table's own numbers.
if (requireNamespace("ggplot2", quietly = TRUE)) {
  volcano <- wastenot_plot_volcano(strict)
  same(max(ggplot2::layer_data(volcano, 2)$y), -log10(strict$p_value[1]))
  same(trimws(ggplot2::layer_data(volcano, 3)$label[1]), "007")
  for (by in c("site", "dose")) {
    one <- wastenot_plot_feature(counts, "G3", by, samples, colour = "group", taxonomy = ranks, rank = "genus")
    stopifnot(all.equal(one$data$y, 100 * unname(colSums(shares[ranks[, "Genus"] %in% "G3", ])), tolerance = 1e-6))
    stopifnot(nrow(ggplot2::layer_data(one, 2)) == 2 * length(unique(samples[[by]])))
  }
  same(ggplot2::layer_data(wastenot_plot_ordination(community))$x, community$ordination$PCo1)
  same(wastenot_plot_ordination(community, "dose", samples[24:1, ])$data$colour, samples$dose)
}

# A sparse table is never made dense, which here would take 3,000 MB.
n <- 20000
huge <- Matrix::sparseMatrix(1:n, 1:n, x = 5, dimnames = list(paste0("f", 1:n), paste0("s", 1:n)))
peak_megabytes <- function(usage) sum(usage[, ncol(usage)])
before <- peak_megabytes(gc(reset = TRUE))
stopifnot(Matrix::nnzero(wastenot_transform(huge, method = "rarefy")) == n, peak_megabytes(gc()) - before < 1000)

# Several terms come back as one table, and a gap is measured where it is asked for.
every <- wastenot_diff(counts, ~ dose + group, samples, term = "all")
same(every[every$term == "group", names(result)], result)
gaps <- wastenot_diff(counts, ~ group * dose, samples, term = "group", at = list(dose = median(samples$dose)))
stopifnot(any(grepl(" at dose=", gaps$comparison)))
stopifnot("dbRDA1" %in% names(wastenot_community(counts, ~site, samples)$dbrda))

# Warnings and errors are conditions.
samples$group[3] <- NA
stopifnot(grepl("1e3", tryCatch(wastenot_diff(counts, ~group, samples), wastenot_warning = conditionMessage)))
same(tryCatch(wastenot_diff(counts, ~group, samples), wastenot_warning = function(w) w$left_out), "1e3")
stopifnot(grepl("grupo", failure(wastenot_diff(counts, ~grupo, samples))))
stopifnot(grepl("no argument `colour`", failure(wastenot_diff(counts, ~site, samples, colour = "red"))))
stopifnot(grepl("give one with `taxonomy`", failure(wastenot_diff(counts, ~site, samples, rank = "genus"))))
stopifnot(grepl("`subject` cannot be a data.frame", failure(wastenot_diff(counts, ~site, samples, subject = samples))))
numbered <- `colnames<-`(counts, 1:24)
stopifnot(grepl("unclear where", failure(wastenot_diff(numbered, ~site, data.frame(id = 24:1, site = samples$site)))))
counts[2, 3] <- NA
stopifnot(grepl("1e5 is NA in sample 1e3", failure(wastenot_diff(counts, ~site, samples))))
stopifnot(length(list.files(tempdir(), "^wastenot")) == 0)
