\name{wastenot}
\alias{wastenot}
\alias{wastenot-package}
\alias{wastenot_diff}
\alias{wastenot_community}
\alias{wastenot_transform}
\alias{wastenot_check}
\alias{wastenot_screen}
\alias{wastenot_convert}
\alias{wastenot_report}
\title{Find What Differs in a Table of Sequencing Counts}
\description{
Each function runs the command of its name, and gives that command's results.
The \command{wastenot} program must be on the \env{PATH}, in the same version as this package.
}
\usage{
wastenot_diff(x, design = NULL, metadata = NULL, \dots, subject = NULL, term = NULL,
  at = NULL, reference = NULL, contrast = NULL, all_pairs = FALSE, cohort = NULL,
  method = NULL, baseline = NULL, size_factors = NULL, min_fold = NULL, fdr = NULL,
  where = NULL, taxonomy = NULL, rank = NULL, exclude_taxa = NULL, min_reads = NULL,
  min_prevalence = NULL, blanks = NULL, concentration = NULL, kit = NULL,
  tx2gene = NULL, assay = NULL, seed = NULL, quiet = TRUE)

wastenot_community(x, design = NULL, metadata = NULL, \dots, subject = NULL,
  term = NULL, at = NULL, reference = NULL, contrast = NULL, all_pairs = FALSE,
  cohort = NULL, distance = NULL, distances = NULL, tree = NULL, depth = NULL,
  permutations = NULL, where = NULL, taxonomy = NULL, rank = NULL, exclude_taxa = NULL,
  min_reads = NULL, min_prevalence = NULL, blanks = NULL, concentration = NULL,
  kit = NULL, tx2gene = NULL, assay = NULL, seed = NULL, quiet = TRUE)

wastenot_check(x, design = NULL, metadata = NULL, \dots, subject = NULL, term = NULL,
  at = NULL, reference = NULL, contrast = NULL, all_pairs = FALSE, cohort = NULL,
  method = NULL, baseline = NULL, size_factors = NULL, min_fold = NULL, fdr = NULL,
  runs = NULL, folds = NULL, group_sizes = NULL, depth = NULL, where = NULL,
  taxonomy = NULL, rank = NULL, exclude_taxa = NULL, min_reads = NULL,
  min_prevalence = NULL, blanks = NULL, concentration = NULL, kit = NULL,
  tx2gene = NULL, assay = NULL, seed = NULL, quiet = TRUE)

wastenot_screen(x, design = NULL, metadata = NULL, \dots, subject = NULL, blanks = NULL,
  concentration = NULL, kit = NULL, where = NULL, taxonomy = NULL, assay = NULL,
  quiet = TRUE)

wastenot_transform(x, design = NULL, metadata = NULL, \dots, method = NULL,
  depth = NULL, size_factors = NULL, where = NULL, taxonomy = NULL, rank = NULL,
  exclude_taxa = NULL, min_reads = NULL, min_prevalence = NULL, blanks = NULL,
  concentration = NULL, kit = NULL, tx2gene = NULL, assay = NULL, seed = NULL,
  quiet = TRUE)

wastenot_convert(x, metadata = NULL, \dots, where = NULL, taxonomy = NULL, rank = NULL,
  exclude_taxa = NULL, min_reads = NULL, min_prevalence = NULL, blanks = NULL,
  concentration = NULL, kit = NULL, tx2gene = NULL, assay = NULL, quiet = TRUE)

wastenot_report(x, design = NULL, metadata = NULL, \dots, out, subject = NULL,
  term = NULL, at = NULL, reference = NULL, contrast = NULL, all_pairs = FALSE,
  cohort = NULL, method = NULL, baseline = NULL, size_factors = NULL, min_fold = NULL,
  fdr = NULL, compare = NULL, distance = NULL, tree = NULL, group_sizes = NULL,
  keep_columns = NULL, where = NULL, taxonomy = NULL, rank = NULL, exclude_taxa = NULL,
  min_reads = NULL, min_prevalence = NULL, blanks = NULL, concentration = NULL,
  kit = NULL, tx2gene = NULL, assay = NULL, seed = NULL, quiet = TRUE)
}
\arguments{
\item{x}{A \code{phyloseq} object, with its taxonomy and tree; a \code{SummarizedExperiment} or \code{DESeqDataSet};
  a \code{DGEList}; an \code{otu_table};
  a matrix, dense or sparse, with IDs as its dimnames and the samples on either side; or the path of a file.}
\item{design}{A formula such as \code{~ batch + group}, whose last term is tested. A factor's first level is the
  reference, and a numeric column is a number. A \code{DESeqDataSet} brings its own, except to
  \code{wastenot_transform}.}
\item{metadata}{A data frame or \code{sample_data} with the samples' IDs as its row names or, without those, in its
  first column; or a path.
  Only \code{NA} and empty text are missing values. It replaces the sample data of \code{x}.}
\item{\dots}{The command's other flags, with underscores for dashes; \command{wastenot diff --help} lists them.
  \code{TRUE} gives a flag without a value, a vector repeats a flag, and names stand before \samp{=}.}
\item{subject}{The column that groups samples which are not independent, or nested ones: \code{c("cage", "mouse")}.}
\item{term}{The term to test, in place of the formula's last. \code{wastenot_diff} and \code{wastenot_report} also
  take several, or \code{"all"}.}
\item{at}{Where to measure a term that is in an interaction: \code{list(month = c(3, 12))}.}
\item{reference}{The level that others are compared with: \code{c(group = "control")}.}
\item{contrast}{Comparisons of the tested levels, such as \code{"(A + B)/2 - C"}.}
\item{all_pairs}{Whether to compare every pair of levels, not only each with the reference.}
\item{cohort}{The column that names separate studies. Each is tested alone, and the results are pooled.}
\item{method}{The test, such as \code{"deseq2"} or \code{"prevalence"}. For \code{wastenot_transform}, the values, such
  as \code{"log2"} or \code{"proportion"}.}
\item{baseline}{What counts as unchanged: \code{"auto"}, \code{"typical"}, \code{"proportion"}, \code{"total"},
  \code{c(load = COLUMN)} or \code{list(features = IDS)}.}
\item{size_factors}{Your own size factors, in place of a baseline: a column's name, or numbers. Without this or
  \code{baseline}, a \code{DESeqDataSet} or a \code{DGEList} that was normalised brings its own; \code{FALSE} drops them.}
\item{min_fold}{Test that a change exceeds this fold, up or down.}
\item{fdr}{The q-value below which a feature is a hit; 0.05 by default.}
\item{where}{Use only these samples: \code{list(site = c("gut", "skin"))}, or \code{"age>=18"}.}
\item{taxonomy}{A matrix, data frame or \code{tax_table} with the features' IDs as its row names and a column for each
  rank; or a path.}
\item{rank}{Add up the features at this rank, such as \code{"genus"}. \code{wastenot_diff} and
  \code{wastenot_report} also take several, or \code{"all"}.}
\item{exclude_taxa}{Leave out these taxa, such as \code{c("mitochondria", "chloroplast")}.}
\item{min_reads}{Leave out samples with fewer reads.}
\item{min_prevalence}{Leave out features seen in less than this share of the samples.}
\item{blanks}{The negative controls, by which contaminants are removed: \code{c(type = "blank")}, or \code{"none"}.}
\item{concentration}{The column of DNA concentrations, by which contaminants are removed, with blanks or without.}
\item{kit}{The column of the kits or runs that have their own blanks.}
\item{tx2gene}{Add up transcripts into genes, by a data frame of transcript, gene and perhaps name; a vector of genes
  that is named by transcript; or a path.}
\item{assay}{The assay of a \code{SummarizedExperiment}: by default \code{"counts"}, or else the first.}
\item{distance}{Such as \code{"bray-curtis"} or, with a tree, \code{"weighted-unifrac"}; \code{"expected-vst"} by default.}
\item{distances}{Your own distances: a \code{dist}, a square matrix or a path.}
\item{tree}{The features' phylogeny, with branch lengths: a \code{phylo} object or a path.}
\item{depth}{The common number of reads; by default the smallest that is not an outlier. For \code{wastenot_check},
  also give the power with so many reads.}
\item{permutations}{Random rearrangements for each test; 999 by default.}
\item{runs}{The number of shuffled tables, and of those with planted changes; 100 by default.}
\item{folds}{The fold changes to plant.}
\item{group_sizes}{Also give the power with so many samples, or subjects, in each group. It is the flag \option{--samples}.}
\item{compare}{Other methods, or \code{"all"}, whose hits the report compares.}
\item{keep_columns}{Further columns of the metadata, or \code{"all"}, to put into the report.}
\item{seed}{The seed of all random draws; 1 by default.}
\item{quiet}{\code{FALSE} also shows the program's remarks and summary as messages.}
\item{out}{The folder for the report and its tables.}
}
\value{
\item{wastenot_diff}{A data frame with a row for each comparison and feature, and a column for each rank of the
  taxonomy, spelled as in \code{x}.}
\item{wastenot_community}{A list of data frames, such as \code{permanova}, \code{diversity}, \code{ordination} and
  \code{dbrda}, and
  \code{distances}, a \code{dist}.}
\item{wastenot_transform}{A data frame with features in rows, or a sparse matrix if \code{x} is sparse. With
  \code{method = "size-factors"}, a data frame with a row for each sample.}
\item{wastenot_check}{A data frame of error rates and power.}
\item{wastenot_screen}{A list of data frames: \code{suspects}, the samples that seem swapped, repeated or foreign, and
  with \code{blanks} or \code{concentration}, \code{contaminants} and each sample's \code{contamination}.}
\item{wastenot_convert}{The cleaned or collapsed study that \code{wastenot_diff} would test, with the IDs of that
  result, in the class and layout of \code{x}. Features that were added up have no tree. A file becomes a matrix.}
\item{wastenot_report}{The path of the page, invisibly.}

The results of tests print as their summary, and \code{\link{wastenot_story}} has their methods text and notes.

The program's warnings, and samples that it left out, are warnings of class \code{wastenot_warning}, whose element
\code{left_out} has those samples' IDs. Anything else that changes the meaning of a result is a message of class
\code{wastenot_message}. A refusal is an error of class \code{wastenot_error}.
}
\seealso{\code{\link{wastenot_plot_volcano}} and the other plots.}
\examples{
set.seed(1)
samples <- data.frame(group = rep(c("control", "treated"), 10), row.names = paste0("s", 1:20))
counts <- matrix(rnbinom(2000, mu = 50, size = 5), 100, dimnames = list(paste0("f", 1:100), rownames(samples)))
counts["f1", ] <- counts["f1", ] * c(1, 8)
if (nzchar(Sys.which("wastenot"))) {
  result <- wastenot_diff(counts, ~group, samples)
  print(result)
  subset(result, q_value < 0.05, c(feature, comparison, log2_fold_change, q_value))
}
}
