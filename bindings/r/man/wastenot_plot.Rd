\name{wastenot_plot}
\alias{wastenot_plot_volcano}
\alias{wastenot_plot_feature}
\alias{wastenot_plot_ordination}
\title{Plot a Result, or One Feature's Samples}
\description{
\code{wastenot_plot_volcano} draws each feature's change against its evidence, with a panel for each comparison.
\code{wastenot_plot_feature} draws one feature's share of each sample, and the median wherever there are three samples.
\code{wastenot_plot_ordination} draws the samples on two principal coordinates. All need \pkg{ggplot2}.
}
\usage{
wastenot_plot_volcano(result, comparison = NULL, fdr = NULL, label = 10)

wastenot_plot_feature(x, feature, by, metadata = NULL, \dots, colour = NULL,
  where = NULL, taxonomy = NULL, rank = NULL, assay = NULL)

wastenot_plot_ordination(community, colour = NULL, metadata = NULL, axes = c(1, 2))
}
\arguments{
\item{result}{A result of \code{\link{wastenot_diff}}, or some of its rows.}
\item{comparison}{The comparisons to draw; all by default.}
\item{fdr}{The q-value below which a feature is a hit; by default that of the result.}
\item{label}{How many of the strongest hits to name, where there is room.}
\item{x, \dots, where, taxonomy, rank, assay}{The data, as for \code{\link{wastenot_diff}}.}
\item{feature}{The ID or the name of a feature, as a result has it.}
\item{by}{The column of the metadata to put on the horizontal axis.}
\item{metadata}{As for \code{\link{wastenot_diff}}. For an ordination, a data frame or a \code{phyloseq} object.}
\item{colour}{A column of the metadata to colour the samples by. An ordination shows the tested groups by default.}
\item{community}{A result of \code{\link{wastenot_community}}.}
\item{axes}{The numbers of two axes.}
}
\value{A \code{ggplot}, to print, change or save.}
\examples{
set.seed(1)
samples <- data.frame(group = rep(c("control", "treated"), 10), row.names = paste0("s", 1:20))
counts <- matrix(rnbinom(2000, mu = 50, size = 5), 100, dimnames = list(paste0("f", 1:100), rownames(samples)))
counts["f1", ] <- counts["f1", ] * c(1, 8)
if (nzchar(Sys.which("wastenot")) && requireNamespace("ggplot2", quietly = TRUE)) {
  wastenot_plot_feature(counts, "f1", by = "group", metadata = samples)
}
}
