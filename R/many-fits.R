# From a formula, a table of columns or a list to a fit for each sample.

#' Many fits in one call
#'
#' [vfold_density()] fits each group, column or variable of these, sharing the threads between them:
#'
#' | `x` | Gives |
#' |---|---|
#' | `y ~ g` or `y ~ g + h`, with `data` | a fit for each group; `y` may be a `Surv` object |
#' | `~ y` | one fit |
#' | a data frame or matrix of several columns, or a list | a fit for each that holds numbers or dates |
#' | coda's `mcmc` and `mcmc.list`; posterior's `draws` and `rvar` | a fit for each variable, or one fit |
#'
#' Each fit is what a single call would give, with two exceptions for a formula. Rows with a missing value or
#' group are dropped, as in [boxplot()], unless you give `na.rm = FALSE`. And a group too small to show its
#' recording unit takes that of the whole variable.
#'
#' A sample that cannot be fitted is left out, and one warning names them all. Columns of other types are
#' skipped, with a message.
#'
#' @section Chains:
#' Neighbouring draws are dependent, so the folds are runs of successive draws, and both the smoothing and
#' the intervals follow the effective size. A value repeated by rejected proposals is no atom. Importance
#' weights in a `draws` object count. Plain numbers are taken as independent: wrap them in `coda::mcmc()`.
#'
#' @param x,object A list of fits from [vfold_density()].
#' @param newdata,probs,type,interval As in [predict.vfold_density()].
#' @param digits The number of significant digits.
#' @param col The colour of each group's curve.
#' @param ... Passed to the method for each fit.
#' @return The fits are a named list of class `vfold_list`.
#'
#'   `predict()` gives a matrix with a column for each fit, and `quantile()` one with a row for each. With
#'   an interval, and for the quantiles of dates, they give a data frame with the grouping columns instead.
#'   So do `summary()`, with a row for each fit, and `tidy()` and `glance()`.
#'
#'   `plot()` and `autoplot()` lay the groups of one variable over each other, and give columns a panel each.
#' @name vfold_list
#' @inherit density_loss references
#' @examples
#' fits <- vfold_density(Sepal.Length ~ Species, data = iris)
#' fits
#' plot(fits)
#' quantile(fits, c(0.1, 0.9))
#' predict(fits, c(5, 6))
#'
#' plot(vfold_density(faithful))
NULL

holds_samples <- function(x) {
  if (is_chain(x) || inherits(x, "formula")) {
    return(TRUE)
  }
  if (is.data.frame(x) || is.matrix(x) && !inherits(x, c("Surv", "table"))) {
    return(ncol(x) > 1L)
  }
  is.list(x) && (!is.object(x) || inherits(x, c("list", "AsIs", "by")))
}

# The work of vfold_density(), whose arguments are in `frame`, when it was called from `caller`.
fit_samples <- function(frame, call, caller) {
  x <- frame$x
  is_formula <- inherits(x, "formula")
  if (is_formula && is.null(frame$data)) {
    call <- with_data_second(frame, call)
  }
  check_names(names(call)[-1L], names(frame))
  if (!is.null(frame$data) && !(is_formula && is.list(frame$data))) {
    abort("argument", "`data` must be a data frame, and goes with a formula, as in `y ~ group`.")
  }
  given <- setdiff(names(call)[-1L], c("x", "data", "candidates"))
  look_up <- function(name) {
    is_column <- name %in% row_arguments && !is.null(frame$data)
    if (is_column) eval(call[[name]], frame$data, caller) else frame[[name]]
  }
  options <- Filter(Negate(is.null), lapply(stats::setNames(nm = given), look_up))
  call <- without_inline_data(call)
  set <- if (is_formula) formula_samples(x, frame$data, options) else listed_samples(x, call, options)
  fits <- fit_each(set$samples, frame$candidates, call, set$titles, set$whole)
  if (is.null(set$groups)) {
    return(if (inherits(fits[[1L]], "error")) stop(fits[[1L]]) else fits[[1L]])
  }
  is_fit <- !vapply(fits, inherits, NA, "error")
  if (!any(is_fit)) {
    stop(fits[[1L]])
  }
  warn_of_failures(fits[!is_fit], encodeString(names(set$samples)[!is_fit], quote = "\""))
  names(fits) <- names(set$samples)
  new_fit_list(fits[is_fit], set$groups[is_fit, , drop = FALSE], set$variable)
}

# As in lm(), the data may follow a formula without a name. Moves them in the `frame`, and names them.
with_data_second <- function(frame, call) {
  places <- c(which(names(call) == "candidates"), which(names(call) == "")[-1L])
  values <- c(list(frame$candidates), if (length(places) == 2L) list(eval(quote(..1), frame)))
  is_data <- vapply(values, is.data.frame, NA)
  if (sum(is_data) == 1L && length(places) <= 2L) {
    frame$data <- values[is_data][[1L]]
    frame$candidates <- c(values[!is_data], list(est_auto()))[[1L]]
    names(call)[places] <- ifelse(is_data, "data", "candidates")
  }
  call
}

row_arguments <- c("weights", "counts", "folds")

# Each of the `samples` is a list of arguments. `titles` name their data, and `groups` has their keys.
listed_samples <- function(x, call, options) {
  columns <- if (is_chain(x)) chain_variables(x) else if (is.matrix(x)) matrix_columns(x) else as.list(x)
  if (is_chain(x) && length(columns) == 1L) {
    title <- c(setdiff(names(columns), ""), deparse(call$x, 500L, nlines = 1L))[1L]
    return(list(samples = list(c(list(x = columns[[1L]]), options)), titles = title))
  }
  labels <- if (is.null(names(columns))) character(length(columns)) else names(columns)
  is_unnamed <- is.na(labels) | !nzchar(labels)
  labels[is_unnamed] <- which(is_unnamed)
  is_sample <- vapply(columns, function(column) {
    is.numeric(column) || inherits(column, c("Date", "POSIXt", "difftime", "histogram", "rvar"))
  }, NA)
  if (!any(is_sample)) {
    abort("data", "`x` has no column or element of numbers or dates. Give at least one.")
  }
  if (!all(is_sample)) {
    inform("skipped", "Skipped, as not numbers or dates: ", quote_all(labels[!is_sample]), ".")
  }
  labels <- make.unique(labels[is_sample])
  samples <- lapply(columns[is_sample], function(column) c(list(x = column), options))
  list(samples = stats::setNames(samples, labels), titles = labels, groups = list2DF(list(variable = labels)))
}

formula_samples <- function(formula, data, options) {
  columns <- tryCatch(stats::model.frame(formula, data, na.action = stats::na.pass), error = function(error) {
    abort("data", "The formula cannot be evaluated: ", conditionMessage(error), ". Check it and `data`.")
  })
  uses <- attr(attr(columns, "terms"), "factors")
  keys <- as.list(columns)[if (length(uses) > 0L) setdiff(which(rowSums(uses) > 0L), 1L)]
  lacks_variable <- length(columns) == 0L || length(formula) == 2L && length(keys) > 0L
  if (lacks_variable || any(vapply(keys, is.array, NA))) {
    abort("data", "The formula must be `y ~ group`, `y ~ group + other` or `~ y`.")
  }
  variable <- names(columns)[1L]
  whole <- c(list(x = columns[[1L]]), utils::modifyList(list(na.rm = TRUE), options))
  if (length(keys) > 0L && !inherits(whole$x, c("Surv", "factor"))) {
    whole$x <- as_column(whole$x, variable)
  }
  whole$weights <- if (is.null(whole$weights) && inherits(data, "draws")) importance(data) else whole$weights
  marked <- function(sample) {
    replace(sample, "x", list(if (inherits(data, "draws")) new_chain(sample$x) else sample$x))
  }
  if (length(keys) == 0L) {
    return(list(samples = list(marked(whole)), titles = variable))
  }
  by_row <- intersect(c("x", row_arguments), names(whole))
  lapply(setdiff(by_row, "x"), function(name) check_one_per_row(whole[[name]], name, nrow(columns)))
  rows <- group_rows(keys, check_flag(whole$na.rm, "na.rm"))
  groups <- list2DF(lapply(keys, `[`, vapply(rows, `[`, 0L, 1L)))
  labels <- make.unique(do.call(paste, c(unname(lapply(groups, as.character)), sep = ", ")))
  samples <- lapply(rows, function(own) marked(replace(whole, by_row, lapply(whole[by_row], `[`, own))))
  list(
    samples = stats::setNames(samples, labels), titles = paste0(variable, " (", labels, ")"),
    groups = groups, variable = variable, whole = whole
  )
}

# The rows of each group, in the order of the `keys`. Codes stand for them, so no text is parsed.
group_rows <- function(keys, na.rm) {
  codes <- unname(lapply(keys, function(key) match(key, sort(unique(key)))))
  known <- which(!is.na(Reduce(`+`, codes)))
  if (length(codes[[1L]]) == 0L) {
    abort("data", "`data` has no rows. Give at least one.")
  }
  if (length(known) == 0L || !na.rm && length(known) < length(codes[[1L]])) {
    abort("data", "The groups have missing values. Give each row a group, or set `na.rm = TRUE`.")
  }
  rows <- known[do.call(order, lapply(codes, `[`, known))]
  is_first <- Reduce(`|`, lapply(codes, function(code) c(TRUE, diff(code[rows]) != 0L)))
  unname(split(rows, cumsum(is_first)))
}

request_for <- function(sample) {
  frame <- list2env(sample, parent = emptyenv())
  frame$threads <- if (is.null(frame$threads)) eval(shared_arguments$threads) else frame$threads
  check_request(frame, c(list(NULL), sample))
}

or_error <- function(code) {
  tryCatch(code, vfoldrobust_error = identity)
}

# A fit, or the error that prevents it, for each of the `samples`. They are groups of the `whole`, if given.
fit_each <- function(samples, candidates, call, titles, whole = NULL) {
  specs <- flatten_specs(candidates)
  unit <- if (length(samples) > 1L && !is.null(whole)) common_unit(whole)
  prepared <- lapply(samples, function(sample) {
    or_error({
      request <- c(request_for(sample), common_unit = unit)
      list(request = request, specs = prepare_specs(specs, request))
    })
  })
  ready <- which(!vapply(prepared, inherits, NA, "error"))
  requests <- lapply(prepared[ready], `[[`, "request")
  # Rules differ from sample to sample, and R's own code cannot run on other threads.
  is_shared <- length(ready) > 0L && !any(vapply(specs, function(spec) is.list(spec$grid), NA))
  choices <- if (is_shared) from_rust(rust_choose_each(requests, prepared[[ready[1L]]]$specs))
  finish <- function(own, number, title) {
    or_error({
      choice <- if (is_shared) choices[[number]] else rust_choose(own$request, own$specs)
      lapply(own$specs, replay_conditions)
      choice <- c(from_rust(choice), list(specs = own$specs))
      structure(new_fit(choice, own$request, call, title), edge = if (choice$at_edge) choice$winner$spec)
    })
  }
  prepared[ready] <- Map(finish, prepared[ready], seq_along(ready), titles[ready])
  at_edge <- Filter(function(fit) !is.null(attr(fit, "edge")), prepared)
  if (length(at_edge) > 0L && !is.list(specs[[attr(at_edge[[1L]], "edge")]]$grid)) {
    warn_at_edge(list(), paste(at_edge[[1L]]$label, "for", at_edge[[1L]]$data.name))
  }
  lapply(unname(prepared), `attr<-`, "edge", NULL)
}

# NULL unless the values of the `whole` sample lie on one even lattice.
common_unit <- function(whole) {
  if (is.null(whole$resolution) && !inherits(whole$x, c("Surv", "factor"))) {
    unit <- or_error(from_rust(rust_recording(request_for(whole)))$unit)
    if (is.numeric(unit) && unit > 0) unit
  }
}

warn_of_failures <- function(errors, labels, most = 10L) {
  if (length(errors) > 0L) {
    causes <- split(labels, vapply(errors, conditionMessage, ""))
    lines <- paste0("\n", vapply(causes, toString, "", width = 2000L), ": ", names(causes))
    warn("group", "Left out, as they cannot be fitted:", paste(utils::head(lines, most), collapse = ""))
  }
}
