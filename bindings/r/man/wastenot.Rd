\name{wastenot}
\alias{wastenot}
\alias{wastenot-package}
\alias{wastenot_diff}
\alias{wastenot_community}
\alias{wastenot_transform}
\alias{wastenot_check}
\alias{wastenot_report}
\title{Find What Differs in a Table of Sequencing Counts}
\description{
Each function runs the command of its name, and gives that command's results.
The \command{wastenot} program must be on the \env{PATH}, in the same version as this package.
}
\usage{
wastenot_diff(x, design = NULL, metadata = NULL, ...)
wastenot_community(x, design = NULL, metadata = NULL, ...)
wastenot_transform(x, design = NULL, metadata = NULL, ...)
wastenot_check(x, design = NULL, metadata = NULL, ...)
wastenot_report(x, design = NULL, metadata = NULL, ..., out)
}
\arguments{
\item{x}{A \code{phyloseq} object, with its taxonomy and tree; a \code{SummarizedExperiment} or \code{DESeqDataSet};
  a matrix, dense or sparse, with IDs as its dimnames and the samples on either side; or the path of a file.}
\item{design}{A formula such as \code{~ batch + group}, whose last term is tested. A factor's first level is the
  reference, and a numeric column is a number. A \code{DESeqDataSet} brings its own, except to
  \code{wastenot_transform}.}
\item{metadata}{A data frame with the samples' IDs as its row names or, without those, in its first column; or a path.
  Only \code{NA} and empty text are missing values. It replaces the sample data of \code{x}.}
\item{\dots}{The command's flags, with underscores for dashes; \command{wastenot diff --help} lists them.
  \code{TRUE} gives a flag without a value, a vector repeats a flag, and names stand before \samp{=}:
  \code{all_pairs = TRUE}, \code{subject = c("cage", "mouse")}, \code{reference = c(group = "control")},
  \code{where = list(site = c("gut", "skin"))}, \code{term = "all"}, \code{at = list(month = c(3, 12))}.

  A \code{DESeqDataSet} brings its size factors or normalisation factors, unless \code{baseline} or
  \code{size_factors} is given: a column's name, numbers, or \code{FALSE} for none.
  \code{taxonomy} may also be a matrix or data frame, and \code{tree} a \code{phylo} object. \code{assay} chooses a
  \code{SummarizedExperiment}'s assay: by default \code{"counts"}, or else the first. \code{quiet = FALSE} also shows the
  program's remarks and summary as messages.}
\item{out}{The folder for the report and its tables.}
}
\value{
\item{wastenot_diff}{A data frame with a row for each comparison and feature.}
\item{wastenot_community}{A list of data frames, such as \code{permanova}, \code{diversity}, \code{ordination} and \code{dbrda}, and
  \code{distances}, a \code{dist}.}
\item{wastenot_transform}{A data frame with features in rows, or a sparse matrix if \code{x} is sparse. With
  \code{method = "size-factors"}, a data frame with a row for each sample.}
\item{wastenot_check}{A data frame of error rates and power.}
\item{wastenot_report}{The path of the page, invisibly.}

The program's warnings, and samples that it left out, are warnings of class \code{wastenot_warning}, whose element
\code{left_out} has those samples' IDs. Anything else that changes the meaning of a result is a message of class
\code{wastenot_message}. A refusal is an error of class \code{wastenot_error}.
}
\examples{
set.seed(1)
samples <- data.frame(group = rep(c("control", "treated"), 10), row.names = paste0("s", 1:20))
counts <- matrix(rnbinom(2000, mu = 50, size = 5), 100, dimnames = list(paste0("f", 1:100), rownames(samples)))
counts["f1", ] <- counts["f1", ] * c(1, 8)
if (nzchar(Sys.which("wastenot"))) {
  result <- wastenot_diff(counts, ~group, samples)
  subset(result, q_value < 0.05, c(feature, comparison, log2_fold_change, q_value))
}
}
