\name{wastenot_story}
\alias{wastenot_story}
\alias{print.wastenot_result}
\title{The Summary, Methods and Notes of a Result}
\description{
A result keeps what the program said about it. It prints as its summary until its rows or columns are changed;
\code{as.data.frame} gives the plain table.
}
\usage{
wastenot_story(result)
}
\arguments{
\item{result}{A result of \code{\link{wastenot_diff}}, \code{wastenot_community} or \code{wastenot_check}.}
}
\value{
A list, in which a part that does not apply is empty.
\item{summary}{What the command line prints.}
\item{methods}{Paragraphs for a paper, and their references. Show them with \code{cat}.}
\item{baseline}{What the fold changes are measured against.}
\item{distance}{The distance between samples.}
\item{fdr}{The q-value below which the summary calls a hit.}
\item{ranks}{The ranks of the taxonomy, from the highest down.}
\item{labels}{What the summary calls each hit, by its ID.}
\item{notes}{A data frame of every note: its \code{kind} (\code{"remark"}, \code{"caveat"} or \code{"warning"}), its
  \code{text}, and the IDs of any samples \code{left_out}.}
\item{tables}{Further results by name, such as the evidence on \code{contaminants}.}
}
