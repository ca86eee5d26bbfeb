# From the user's column to plain numbers, and back.

# One column of any supported type, as a vector that keeps its class.
as_column <- function(x, name) {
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
  if (!is.numeric(x) && !inherits(x, c("Date", "POSIXct", "difftime"))) {
    abort("data", "`", name, "` ", explain_type(x))
  }
  x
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

# The values of a one-way table, each repeated by its count.
expand_table <- function(x) {
  if (length(dim(x)) != 1L) {
    abort("data", "`x` is a table of ", length(dim(x)), " factors. Give a one-way table.")
  }
  labels <- names(x)
  values <- suppressWarnings(as.double(labels))
  if (length(values) != length(x) || any(is.na(values) & !labels %in% c(NA, "NaN"))) {
    abort("data", "`x` is a table whose names are not numbers. Give the values themselves.")
  }
  counts <- as.double(x)
  if (!all(is.finite(counts) & counts >= 0 & counts == trunc(counts))) {
    abort("data", "`x` is a table, but not of counts. Give its values as `x`, with `weights`.")
  }
  if (sum(counts) > limits$table_total) {
    abort_limit("The total of the table `x`", sum(counts), limits$table_total)
  }
  rep(values, counts)
}

# An empty vector that remembers the class of `x`, with its time zone or units.
template_of <- function(x) {
  if (inherits(x, "Date")) {
    .Date(double())
  } else if (inherits(x, "POSIXct")) {
    .POSIXct(double(), attr(x, "tzone"))
  } else if (inherits(x, "difftime")) {
    .difftime(double(), units(x))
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
  from <- time_unit(template_of(x))
  to <- time_unit(template)
  if (is.null(from) || is.null(to)) {
    return(as.double(x))
  }
  if (inherits(x, "difftime") != inherits(template, "difftime")) {
    abort(
      "data", "`", name, "` is a ", class(x)[1L], ", but the data are of class ",
      class(template)[1L], ". Give it the class of the data."
    )
  }
  as.double(.difftime(as.double(x), from), units = to)
}

# The rows that count, as list(x, weights, folds, template). Rust finds NA and Inf in its first
# pass, so plain doubles are neither read nor copied here.
check_rows <- function(x, weights, folds, na.rm) {
  template <- double()
  if (!is.double(x) || !is.null(attributes(x))) {
    x <- if (is.table(x)) expand_table(x) else as_column(x, "x")
    template <- template_of(x)
  }
  if (length(x) > limits$values) {
    abort_limit("The length of `x`", length(x), limits$values)
  }
  rows <- list(x = as.double(x), template = template)
  if (!is.null(weights)) {
    rows$weights <- check_weights(weights, length(x), na.rm)
  }
  if (!is.null(folds)) {
    check_one_per_row(folds, "folds", length(x))
    rows$folds <- folds
  }
  if (na.rm || !is.null(weights)) drop_idle_rows(rows, na.rm) else rows
}

check_one_per_row <- function(values, name, n) {
  if (!is.atomic(values) || is.raw(values) || length(values) != n) {
    abort(
      name, "`", name, "` must be a vector with one entry for each of the ", format_count(n),
      " values of `x`, not ", describe_value(values), "."
    )
  }
}

check_weights <- function(weights, n, na.rm) {
  check_one_per_row(weights, "weights", n)
  if (!is.numeric(weights)) {
    abort("weights", "`weights` must be numbers, not ", describe_value(weights), ".")
  }
  if (!na.rm && anyNA(weights)) {
    abort("weights", "`weights` has missing values. Remove those rows, or set `na.rm = TRUE`.")
  }
  if (min(weights, 0, na.rm = TRUE) < 0 || max(weights, 0, na.rm = TRUE) == Inf) {
    abort("weights", "`weights` has negative or infinite values. Give finite weights from 0 up.")
  }
  as.double(weights)
}

drop_idle_rows <- function(rows, na.rm) {
  keep <- if (na.rm && anyNA(rows$x)) !is.na(rows$x) else TRUE
  if (!is.null(rows$weights) && !isTRUE(min(rows$weights, 1) > 0)) {
    keep <- keep & !is.na(rows$weights) & rows$weights > 0
  }
  if (!all(keep)) {
    columns <- c("x", "weights", "folds")
    rows[columns] <- lapply(rows[columns], `[`, keep)
  }
  rows
}
