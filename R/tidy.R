#' A fit as tidy data
#'
#' Methods for the `tidy()`, `glance()` and `augment()` of the packages generics and broom.
#'
#' @param x A result of [vfold_density()].
#' @param conf.int,band,conf.level Whether to add a pointwise band for the density, by either name, and its
#'   level.
#' @param data,newdata The values to describe: a vector, or a data frame. A fit does not hold its own, so
#'   give one of the two. Of several columns, the one that the fit is named after is taken.
#' @param ... Not used.
#' @returns `tidy()` returns a data frame with a row for each point of the curve and each atom:
#'   `x`, the density `y`, the distribution function `cdf`, and the mass of the `atom` there, or 0.
#'   A band adds `conf.low` and `conf.high`.
#'
#'   `glance()` returns one row: the winner's `family`, `label`, tuning `parameter` and `bw`; the
#'   `criterion` and its `score`; the numbers of `candidates`, `folds` and `repeats`; the
#'   `resolution`; the number of `atoms` and their total `atom_mass`; the sample size `nobs`; the law's
#'   `mean`, `sd`, `q25`, `median` and `q75`; the number of `modes` that `print()` lists, and the highest
#'   `mode`; the share of values on `heaps`; and `logLik`.
#'
#'   `augment()` returns the data, with each value's `.density`, `.log_density` and `.cdf`. For a
#'   censored or binned value it has only `.log_density`, the log-likelihood of what was recorded.
#' @inherit density_loss references
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' fits <- lapply(split(iris$Sepal.Width, iris$Species), vfold_density)
#' head(generics::tidy(fits$setosa))
#' do.call(rbind, lapply(fits, generics::glance))
#' head(generics::augment(vfold_density(faithful$waiting), faithful))
#' @exportS3Method generics::tidy
tidy.vfold_density <- function(x, conf.int = band, conf.level = 0.95, band = FALSE, ...) {
  fit <- check_fit(x)
  points <- sort(union(fit$x, fit$atoms$value))
  rows <- data.frame(
    x = restore_class(points, fit$template),
    y = has_curve(fit) * dvfold(points, fit, atoms = FALSE),
    cdf = pvfold(points, fit),
    atom = atom_masses(points, fit)
  )
  if (check_flag(conf.int, "conf.int")) {
    limits <- has_curve(fit) * fit_limits(fit, points, "density", conf.level, atoms = FALSE)
    rows[c("conf.low", "conf.high")] <- limits[, c("lwr", "upr")]
  }
  rows
}

#' @rdname tidy.vfold_density
#' @exportS3Method generics::glance
glance.vfold_density <- function(x, ...) {
  fit <- check_fit(x)
  fields <- c(
    "family", "label", "parameter", "bw", "criterion", "score", "candidates", "folds", "repeats",
    "resolution"
  )
  facts <- fit_facts(fit)
  position <- function(number) restore_class(number, fit$template)
  row <- c(
    fit[fields],
    list(
      atoms = nrow(fit$atoms), atom_mass = sum(fit$atoms$mass), nobs = fit$n,
      mean = position(facts$mean), sd = facts$sd, q25 = position(facts$quartiles[1L]),
      median = position(facts$quartiles[2L]), q75 = position(facts$quartiles[3L]),
      modes = length(facts$modes$mass),
      mode = position(facts$modes$location[which.max(facts$modes$density)][1L]),
      heaps = sum(fit$heaps$share, 0), logLik = c(fit$log_likelihood, NA_real_)[1L]
    )
  )
  # Format 1 gives a named law its place in a list.
  row$parameter[fit$family %in% "parametric"] <- NA_real_
  list2DF(row)
}

#' @rdname tidy.vfold_density
#' @exportS3Method generics::augment
augment.vfold_density <- function(x, data = NULL, newdata = NULL, ...) {
  fit <- check_fit(x)
  data <- if (is.null(newdata)) data else newdata
  if (is.null(data)) {
    abort("argument", "A fit does not hold its data. Give them as `data`, or others as `newdata`.")
  }
  if (!is.data.frame(data)) {
    data <- data.frame(x = if (inherits(data, c("Surv", "factor"))) data else as_column(data, "data"))
  }
  sets <- as_sets(fitted_column(fit, data), "data")
  if (!is.null(sets)) {
    data$.log_density <- row_likelihoods(fit, sets)
    return(data)
  }
  points <- as_numbers(fitted_column(fit, data), "data", fit$template)
  data$.density <- dvfold(points, fit)
  data$.log_density <- dvfold(points, fit, log = TRUE)
  data$.cdf <- pvfold(points, fit)
  data
}

# The only column, or the one named as `waiting`, `faithful$waiting` or `faithful[["waiting"]]` names it.
fitted_column <- function(fit, data) {
  if (length(data) == 1L) {
    return(data[[1L]])
  }
  name <- gsub("^.*(\\$|\\[\\[|, )|[]\"`]", "", fit$data.name)
  found <- intersect(c(fit$data.name, name), names(data))
  if (length(found) == 0L) {
    abort("data", "`data` has no column named as the fit is, ", fit$data.name, ". Give only that column.")
  }
  data[[found[1L]]]
}
