# A result is a data frame, or a list of them, with what the program said about it as an attribute.

wastenot_story <- function(result) {
  attr(result, "story") %||% fail("this is no result of wastenot, or it lost its story when columns were chosen")
}

as_result <- function(table, story) {
  structure(table, story = story, described = outline(table), class = c("wastenot_result", "data.frame"))
}

as_tables <- function(tables, story) structure(tables, story = story, class = c("wastenot_tables", "list"))

# R's functions hand a data frame's class on to any choice or order of its rows, which the summary does not describe.
outline <- function(table) list(names(table), if (length(table) > 0) table[[1]])

print.wastenot_result <- function(x, ...) {
  if (!identical(attr(x, "described"), outline(x))) {
    return(NextMethod())
  }
  print(wastenot_story(x))
  cat(sprintf("\nA data frame of %d rows and %d columns: see head().", nrow(x), ncol(x)), more)
  invisible(x)
}

print.wastenot_tables <- function(x, ...) {
  print(wastenot_story(x))
  cat(paste0("\nA list of the tables ", toString(names(x)), "."), more)
  invisible(x)
}

more <- "wastenot_story() has the methods and notes.\n"

print.wastenot_story <- function(x, ...) {
  writeLines(c(sprintf("Warning: %s\n", x$notes$text[x$notes$kind == "warning"]), x$summary))
  invisible(x)
}

as.data.frame.wastenot_result <- function(x, ...) {
  as.data.frame(structure(x, story = NULL, described = NULL, class = "data.frame"), ...)
}

# Gathers the story from the program's messages. A part that does not apply is empty.
read_story <- function(messages, attached) {
  story <- list(
    summary = "", methods = "", baseline = "", distance = "", fdr = 0.05, ranks = character(), labels = character()
  )
  for (message in messages) {
    story[names(message$story)] <- lapply(message$story, unlist)
  }
  notes <- Filter(function(message) message$kind != "story", messages)
  story$notes <- list2DF(list(
    kind = vapply(notes, `[[`, "", "kind"), text = vapply(notes, `[[`, "", "text"),
    left_out = lapply(notes, function(note) as.character(note$left_out))
  ))
  story$tables <- read_tables(attached)
  structure(story, class = "wastenot_story")
}
