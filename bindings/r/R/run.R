# Runs a command on a study. If out names a file or folder, it is written in the scratch folder and passed to read,
# with the story.
run <- function(command, study, out = NULL, read = NULL) {
  program <- find_program()
  folder <- tempfile("wastenot")
  dir.create(folder, mode = "0700")
  on.exit(unlink(folder, recursive = TRUE))
  input <- write_study(study, folder)
  flags <- input$flags[names(input$flags) != "quiet"]
  if (!is.null(out)) {
    flags <- c(flags, list(out = file.path(folder, out), "typed-tables" = TRUE))
  }
  words <- c(command, unlist(Map(as_arguments, names(flags), flags), use.names = FALSE), "--", input$table)
  log <- file.path(folder, "log")
  notes <- file.path(folder, "notes")
  file.create(notes)
  variables <- c("current", WASTENOT_NOTES = notes, WASTENOT_CALLER = "r")
  status <- wait_for(processx::process$new(program, words, stderr = log, env = variables))
  lines <- function(path) readLines(path, encoding = "UTF-8", warn = FALSE)
  story <- read_story(lapply(lines(notes), jsonlite::parse_json), file.path(folder, "attached"))
  relay(story, quiet = !isFALSE(study$flags[["quiet"]]))
  if (status != 0) {
    fail(paste(c(paste("wastenot ended with status", status), lines(log)), collapse = "\n"))
  }
  if (!is.null(out)) read(file.path(folder, out), story)
}

# An interrupt in R is passed on, so that the program removes its unfinished files.
wait_for <- function(process) {
  on.exit(if (process$is_alive()) {
    process$interrupt()
    process$wait(2000)
    process$kill()
  })
  process$wait()
  process$get_exit_status()
}

# TRUE is the flag alone, a vector repeats it, and an element with a name is NAME=A,B.
as_arguments <- function(flag, value) {
  if (isTRUE(value) || isFALSE(value)) {
    return(if (value) paste0("--", flag))
  }
  if (!is_values(value)) {
    fail("`", chartr("-", "_", flag), "` cannot be a ", class(value)[1])
  }
  vapply(seq_along(value), function(k) {
    name <- names(value)[k] %||% ""
    items <- as_text(value[[k]])
    if (nzchar(name)) {
      items <- paste0(name, "=", paste(if (flag %in% c("levels", "at")) quoted(items) else items, collapse = ","))
    }
    paste0("--", flag, "=", paste(items, collapse = ","))
  }, "")
}

is_values <- function(x) length(dim(x)) < 2 && (is.atomic(x) || is.vector(x, "list"))

# Turns the program's notes into conditions.
relay <- function(story, quiet) {
  notes <- story$notes[story$notes$kind != "remark" | lengths(story$notes$left_out) > 0 | !quiet, ]
  Map(signal, notes$kind, notes$text, notes$left_out)
  if (!quiet && nzchar(story$summary)) {
    message(story$summary)
  }
}

signal <- function(kind, text, left_out) {
  if (kind == "error") {
    fail(text)
  } else if (kind == "warning" || length(left_out) > 0) {
    warning(warningCondition(text, kind = kind, left_out = left_out, class = "wastenot_warning"))
  } else {
    inform(text, kind)
  }
}

find_program <- function() {
  wanted <- as.character(utils::packageVersion("wastenot"))
  cure <- paste0(
    ". Put the wastenot of release ", wanted, " on the PATH: unpack that release's archive for your system, ",
    "or run \"go install ./cmd/wastenot\" in its source, which puts it in ~/go/bin"
  )
  program <- unname(Sys.which("wastenot"))
  if (!nzchar(program)) {
    fail("the wastenot program is not on the PATH", cure)
  }
  found <- trimws(processx::run(program, "--version", error_on_status = FALSE)$stdout)
  if (sub("\\+.*", "", found) != paste0("wastenot v", wanted)) {
    fail(program, " is \"", found, "\", but this package has version ", wanted, cure)
  }
  program
}

inform <- function(text, kind) {
  message(structure(
    list(message = paste0(text, "\n"), kind = kind),
    class = c("wastenot_message", "message", "condition")
  ))
}

fail <- function(...) stop(errorCondition(paste0(...), class = "wastenot_error"))
