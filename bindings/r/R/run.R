# Runs a command on a study. If out names a file or folder, it is written in the scratch folder and passed to read.
run <- function(command, study, out = NULL, read = NULL) {
  program <- find_program()
  folder <- tempfile("wastenot")
  dir.create(folder, mode = "0700")
  on.exit(unlink(folder, recursive = TRUE))
  input <- write_study(study, folder)
  flags <- c(input$flags, study$flags)
  flags[["quiet"]] <- flags[["quiet"]] %||% TRUE
  if (!is.null(out)) {
    flags <- c(flags, list(out = file.path(folder, out), "typed-tables" = TRUE))
  }
  arguments <- c(command, unlist(Map(as_arguments, names(flags), flags), use.names = FALSE), "--", input$table)
  log <- file.path(folder, "log")
  notes <- file.path(folder, "notes")
  file.create(notes)
  variables <- c("current", WASTENOT_NOTES = notes)
  status <- wait_for(processx::process$new(program, arguments, stderr = log, env = variables))
  lines <- function(path) readLines(path, encoding = "UTF-8", warn = FALSE)
  relay(lapply(lines(notes), jsonlite::fromJSON), lines(log), status, file.path(folder, ""))
  if (!is.null(out)) read(file.path(folder, out))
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
  if (is.logical(value) && length(value) == 1 && !is.na(value)) {
    return(if (value) paste0("--", flag))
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

# Turns the program's notes into conditions, and shows its summary. Files in scratch are named without their folder.
relay <- function(notes, printed, status, scratch) {
  plain <- function(text) gsub(scratch, "", text, fixed = TRUE)
  for (note in notes) {
    left_out <- as.character(note$left_out)
    if (note$kind == "error") {
      fail(plain(note$text))
    } else if (note$kind == "warning" || length(left_out) > 0) {
      warning(warningCondition(plain(note$text), kind = note$kind, left_out = left_out, class = "wastenot_warning"))
    } else {
      inform(plain(note$text), note$kind)
    }
  }
  if (length(printed) > 0) {
    message(plain(paste(printed, collapse = "\n")))
  }
  if (status != 0) {
    fail("wastenot ended with status ", status)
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
