# From the user's column to plain numbers, and back.

# One column of any supported type, as a vector that keeps its class.
as_column <- function(x, name) {
  if (inherits(x, "Surv")) {
    abort("data", "`", name, "` is a Surv object. Give plain times here.")
  }
  if (is.data.frame(x) || (is.array(x) && !is.table(x))) {
    columns <- prod(dim(x)[-1L])
    if (columns != 1L) {
      abort("data", "`", name, "` has ", columns, " columns. Give one column at a time.")
    }
  }
  if (is.data.frame(x)) {
    return(as_column(x[[1L]], name))
  }
  if (inherits(x, "POSIXlt")) {
    return(as.POSIXct(x))
  }
  if (isS4(x) && inherits(x, c("Duration", "Period", "Interval"))) {
    return(.difftime(as.double(x), "secs"))
  }
  if (!is.numeric(x) && !inherits(x, c("Date", "POSIXct", "difftime"))) {
    abort("data", "`", name, "` ", explain_type(x))
  }
  x
}

# A class may keep its numbers in its own way, as integer64 does, or declare some of them missing.
plain_numbers <- function(x) {
  numbers <- as.double(x)
  if (is.object(x)) replace(numbers, is.na(x), NA) else numbers
}

explain_type <- function(x) {
  if (is.factor(x)) {
    "is a factor. If its levels are numbers, convert it with `as.numeric(as.character(x))`."
  } else if (is.character(x)) {
    "is text. Convert it with `as.numeric()`, `as.Date()` or `as.POSIXct()`."
  } else if (is.logical(x)) {
    "is logical. Convert it with `as.numeric()`, or count it with `table()`."
  } else if (is.list(x)) {
    "is a list. Give one numeric vector, for instance with `unlist()`."
  } else {
    paste0("is ", describe_value(x), ". Give real numbers, dates, times or durations.")
  }
}

# The values of a one-way table.
table_values <- function(x) {
  if (length(dim(x)) != 1L) {
    abort("data", "`x` is a table of ", length(dim(x)), " factors. Give a one-way table.")
  }
  labels <- names(x)
  values <- suppressWarnings(as.double(labels))
  if (length(values) != length(x) || any(is.na(values) & !labels %in% c(NA, "NaN"))) {
    abort("data", "`x` is a table whose names are not numbers. Give the values themselves.")
  }
  values
}

table_counts <- function(x) {
  counts <- as.double(x)
  if (!all(is.finite(counts) & counts >= 0 & counts == trunc(counts))) {
    abort("data", "`x` is a table, but not of counts. Give the counts, or values with `weights`.")
  }
  counts
}

# An empty vector that remembers the class of `x`, with its time zone or units.
template_of <- function(x) {
  if (inherits(x, "Date")) {
    .Date(double())
  } else if (inherits(x, "POSIXct")) {
    .POSIXct(double(), attr(x, "tzone"))
  } else if (inherits(x, "difftime")) {
    .difftime(double(), units(x))
  } else if (inherits(x, "units")) {
    structure(double(), measure = attr(x, "units"))
  } else if (inherits(x, "circular")) {
    structure(double(), circularp = attr(x, "circularp"))
  } else {
    double()
  }
}

restore_class <- function(numbers, template) {
  if (is.object(template)) {
    attributes(numbers) <- c(attributes(numbers), attributes(template))
  }
  numbers
}

# The unit in which data like `template` count, as difftime() names it. NULL for plain numbers.
time_unit <- function(template) {
  switch(class(template)[1L], Date = "days", POSIXct = "secs", difftime = units(template))
}

# `x` as doubles, on the scale of data like `template`. Plain numbers are on it already.
as_numbers <- function(x, name, template = double()) {
  if (is.logical(x) && all(is.na(x))) {
    return(as.double(x))
  }
  x <- as_column(x, name)
  if (inherits(x, "circular")) {
    return(converted_angles(x, template))
  }
  to <- time_unit(template)
  if (inherits(x, "units") || !is.null(attr(template, "measure")) && inherits(x, "difftime")) {
    return(converted(x, name, template))
  }
  from <- time_unit(template_of(x))
  if (is.null(from) || is.null(to)) {
    return(plain_numbers(x))
  }
  if (inherits(x, "difftime") != inherits(template, "difftime")) {
    abort(
      "data", "`", name, "` is a ", class(x)[1L], ", but the data are of class ",
      class(template)[1L], ". Give it the class of the data."
    )
  }
  as.double(.difftime(as.double(x), from), units = to)
}

# Quantities of the units package, in the unit of the data. Its methods do the work.
converted <- function(x, name, template) {
  measure <- attr(template, "measure")
  if (is.null(measure) && !is.object(template)) {
    return(as.double(x))
  }
  refuse <- function(...) {
    wanted <- if (is.null(measure)) time_unit(template) else as.character(measure)
    abort(
      "data", "`", name, "` is in ", as.character(units(x)), ", but the data are in ", wanted,
      ". Convert it, or give plain numbers in that unit."
    )
  }
  if (is.null(measure) || !inherits(x, "units")) {
    refuse()
  }
  as.double(tryCatch(`units<-`(x, measure), error = refuse))
}

# The rows that count, as list(x, weights, counts, folds, template), with any sets. Rust finds NA and Inf in
# its first pass, so plain doubles are neither read nor copied here.
check_rows <- function(x, na.rm, weights = NULL, counts = NULL, folds = NULL) {
  rows <- rows_of_x(x, weights, counts, folds)
  n <- length(rows$x)
  if (n > limits$values) {
    abort_limit("The length of `x`", n, limits$values)
  }
  if (!is.null(weights)) {
    rows$weights <- check_weights(weights, "weights", n, na.rm)
  }
  if (!is.null(counts)) {
    rows$counts <- check_counts(counts, n, na.rm)
  }
  if (!is.null(folds)) {
    check_one_per_row(folds, "folds", n)
    rows$folds <- folds
  }
  if (na.rm || length(rows) > 2L) {
    rows <- drop_idle_rows(rows, na.rm)
  }
  if (!is.null(rows$uppers) && anyNA(rows$x)) {
    abort("data", "`x` has missing values, or intervals that end before they start. Set `na.rm = TRUE`.")
  }
  if (observations(rows) > limits$values) {
    abort_limit("The total of `counts`, or of the table `x`,", observations(rows), limits$values)
  }
  rows
}

rows_of_x <- function(x, weights, counts, folds) {
  sets <- if (is.object(x)) as_sets(x)
  if (!is.null(sets$counts) && !(is.null(counts) && is.null(weights))) {
    abort("counts", "`x` has its own counts. Leave `counts` and `weights` out.")
  }
  if (!is.null(sets)) {
    c(without_idle_sets(sets), list(template = double()))
  } else if (is.table(x)) {
    table_rows(x, weights, counts, folds)
  } else if (is.double(x) && is.null(attributes(x))) {
    list(x = x, template = double())
  } else {
    x <- as_column(x, "x")
    list(x = plain_numbers(x), template = template_of(x))
  }
}

observations <- function(rows) {
  if (is.null(rows$counts)) length(rows$x) else sum(rows$counts)
}

# Each value as often as it was seen.
all_values <- function(rows) {
  if (is.null(rows$counts)) {
    return(rows$x)
  }
  check_listable(rows)
  rep(rows$x, rows$counts)
}

check_listable <- function(rows) {
  if (sum(rows$counts) > limits$table_total) {
    abort_limit("The total of the counts, for a step that lists them,", sum(rows$counts), limits$table_total)
  }
}

# Weights and folds go with a table's observations, not with its cells.
table_rows <- function(x, weights, counts, folds) {
  if (!is.null(counts)) {
    abort("counts", "`x` is a table, which has its own counts. Leave `counts` out.")
  }
  rows <- list(x = table_values(x), template = double(), counts = table_counts(x))
  if (is.null(weights) && is.null(folds)) rows else list(x = all_values(rows), template = double())
}

check_counts <- function(counts, n, na.rm) {
  counts <- check_weights(counts, "counts", n, na.rm)
  if (any(abs(counts - round(counts)) > 1e-6, na.rm = TRUE)) {
    abort("counts", "`counts` has fractions. Give whole numbers, or use `weights`.")
  }
  round(counts)
}

check_one_per_row <- function(values, name, n) {
  if (!is.atomic(values) || is.raw(values) || length(values) != n) {
    abort(
      name, "`", name, "` must be a vector with one entry for each of the ", format_count(n),
      " values of `x`, not ", describe_value(values), "."
    )
  }
}

check_weights <- function(weights, name, n, na.rm) {
  check_one_per_row(weights, name, n)
  if (!is.numeric(weights)) {
    abort(name, "`", name, "` must be numbers, not ", describe_value(weights), ".")
  }
  weights <- plain_numbers(weights)
  if (!na.rm && anyNA(weights)) {
    abort(name, "`", name, "` has missing values. Remove those rows, or set `na.rm = TRUE`.")
  }
  if (min(weights, 0, na.rm = TRUE) < 0 || max(weights, 0, na.rm = TRUE) == Inf) {
    abort(name, "`", name, "` has negative or infinite values. Give finite ", name, " from 0 up.")
  }
  weights
}

drop_idle_rows <- function(rows, na.rm) {
  keep <- if (na.rm && anyNA(rows$x)) !is.na(rows$x) else TRUE
  for (amounts in list(rows$weights, rows$counts)) {
    if (!isTRUE(min(amounts, 1) > 0)) {
      keep <- keep & !is.na(amounts) & amounts > 0
    }
  }
  if (!all(keep)) {
    columns <- setdiff(names(rows), "template")
    rows[columns] <- lapply(rows[columns], `[`, keep)
  }
  rows
}
