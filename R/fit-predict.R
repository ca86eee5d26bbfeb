# R's generics over those functions.

#' Predict, summarise by quantiles, or simulate from a fit
#'
#' R's generics for a fit. They call [dvfold()], [pvfold()], [qvfold()] and [rvfold()].
#'
#' @section Intervals:
#' A band for the density, mass or hazard allows for chance, for the choice of the estimator, and for what
#' the fit may have smoothed away. It takes about as long as a dozen default fits. Whatever the family,
#' it is laid around the default fit and then widened to hold yours, so a band round a named law does not
#' assume that law.
#'
#' Limits for the cdf, the survival function and quantiles rest on the binomial law of counts, and are quick.
#' Where the sample is too small to have a value beyond a quantile's limit, the fit's tail supplies it.
#'
#' The results are the same every time, and leave R's random stream alone. Bands cover less than they claim
#' at a narrow feature that the sample is too small to show.
#'
#' @param object,x A result of [vfold_density()].
#' @param newdata Points: plain numbers, or values of the class of the data. If it is left out, the
#'   density is the curve that the fit draws, without its atoms.
#' @param type The `"density"`; the `"cdf"`; the `"survival"` function, which is its complement; the
#'   `"hazard"`, which is the density over the chance of that value or more; or the `"mass"`, which is the
#'   chance that a value is recorded as `newdata`, with rounding, heaps and atoms. For counts, that is the
#'   probability mass function.
#' @param interval `"confidence"` adds limits. See Intervals.
#' @param level Their confidence level.
#' @param simultaneous Whether they hold at once on the central 98% of the law, and not point by point.
#' @param probs Probabilities.
#' @param names Whether to name the quantiles by their percentages.
#' @param nsim The number of samples.
#' @param seed `NULL` to go on with R's random stream, or a seed to use and then discard, as in
#'   [simulate()].
#' @param n The size of each sample.
#' @param row.names,optional As in [as.data.frame()].
#' @param ... Must be empty, except that `as.data.frame()` ignores it.
#' @return `predict()` gives numbers with the names and dimensions of `newdata`, and `quantile()` a vector.
#'   With an interval, each gives a matrix of `fit`, `lwr` and `upr`, or a data frame for quantiles of
#'   dates, times and durations.
#'   `simulate()` gives a data frame with a column for each sample.
#'   `as.data.frame()` gives the `x` and `y` that draw the curve.
#' @inherit density_loss references
#' @examples
#' fit <- vfold_density(precip)
#' predict(fit, c(20, 40), type = "cdf")
#' predict(fit, c(20, 40), interval = "confidence")
#' quantile(fit, c(0.1, 0.9), interval = "confidence")
#' simulate(fit, nsim = 2, seed = 1, n = 3)
#' head(as.data.frame(fit))
#' @export
predict.vfold_density <- function(object, newdata = object$x,
                                  type = c("density", "cdf", "mass", "survival", "hazard"),
                                  interval = c("none", "confidence"), level = 0.95, simultaneous = FALSE,
                                  ...) {
  check_no_dots(..., .known = c("newdata", "type", "interval", "level", "simultaneous"))
  type <- check_choice(type, c("density", "cdf", "mass", "survival", "hazard"), "type")
  points <- as_points(newdata, "newdata", check_fit(object)$template)
  if (!wants_interval(interval)) {
    return(shaped_like(fit_values(object, points, type, atoms = !missing(newdata)), newdata))
  }
  limits <- fit_limits(object, points, type, level, simultaneous, atoms = !missing(newdata))
  rownames(limits) <- if (is.atomic(newdata)) names(newdata)
  limits
}

wants_interval <- function(interval) {
  check_choice(interval, c("none", "confidence"), "interval") == "confidence"
}

# As fit_values(), in a matrix with the confidence limits.
fit_limits <- function(fit, points, name, level, simultaneous = FALSE, atoms = TRUE) {
  if (is.null(fit$tally)) {
    abort("fit", "This fit was saved without the counts that intervals need. Fit the data again.")
  }
  options <- list(
    level = check_number(level, "level", 0, 1, open = TRUE),
    simultaneous = check_flag(simultaneous, "simultaneous"),
    threads = check_count(getOption("vfoldrobust.threads", 2), "threads", 1, limits$threads),
    lower = fit$bounds[1L], upper = fit$bounds[2L], unit = fit$resolution,
    first_seen = seen_range(fit)[1L], last_seen = seen_range(fit)[2L],
    is_default = !is.null(fit$leaders$weight)
  )
  points <- on_domain(points, fit, name)
  values <- from_rust(rust_fit_limits(fit, points, name, recording_units(fit, name, atoms), options))
  matrix(values, ncol = 3L, dimnames = list(NULL, c("fit", "lwr", "upr")))
}

#' @rdname predict.vfold_density
#' @export
quantile.vfold_density <- function(x, probs = seq(0, 1, 0.25), names = TRUE,
                                   interval = c("none", "confidence"), level = 0.95, ...) {
  check_no_dots(..., .known = c("probs", "names", "interval", "level"))
  probs <- check_probabilities(probs, "probs")
  labels <- if (check_flag(names, "names") && length(probs) > 0L) {
    ifelse(is.na(probs), "", sprintf("%.7g%%", 100 * probs))
  }
  if (!wants_interval(interval)) {
    return(stats::setNames(qvfold(probs, x), labels))
  }
  limits <- fit_limits(check_fit(x), probs, "quantile", level)
  rownames(limits) <- labels
  if (!is.object(x$template)) {
    return(limits)
  }
  # A matrix of dates would print as one long vector.
  limits <- as.data.frame(limits)
  limits[] <- lapply(limits, restore_class, x$template)
  limits
}

#' @rdname predict.vfold_density
#' @export
simulate.vfold_density <- function(object, nsim = 1, seed = NULL, n = object$n, ...) {
  check_no_dots(..., .known = c("nsim", "seed", "n"))
  n <- check_count(n, "n", 1, limits$values)
  nsim <- check_count(nsim, "nsim", 1, limits$values %/% n)
  draw <- function(state) {
    force(state)
    samples <- lapply(seq_len(nsim), function(sample) rvfold(n, object))
    structure(list2DF(stats::setNames(samples, paste0("sim_", seq_len(nsim)))), seed = state)
  }
  # The generic's contract: record the stream's state, and leave it alone if given a seed.
  if (is.null(seed)) {
    if (is.null(globalenv()[[".Random.seed"]])) {
      stats::runif(1)
    }
    return(draw(globalenv()[[".Random.seed"]]))
  }
  check_seed(seed)
  keep_seed({
    set.seed(seed)
    draw(structure(seed, kind = as.list(RNGkind())))
  })
}

#' @rdname predict.vfold_density
#' @export
as.data.frame.vfold_density <- function(x, row.names = NULL, optional = FALSE, ...) {
  data.frame(x = restore_class(x$x, x$template), y = x$y, row.names = row.names)
}
