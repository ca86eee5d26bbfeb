# R's generics over those functions.

#' Predict, summarise by quantiles, or simulate from a fit
#'
#' R's generics for a fit. They call [dvfold()], [pvfold()], [qvfold()] and [rvfold()].
#'
#' @param object,x A result of [vfold_density()].
#' @param newdata Points: plain numbers, or values of the class of the data. If it is left out, the
#'   density is the curve that the fit draws, without its atoms.
#' @param type The `"density"`; the `"cdf"`; the `"survival"` function, which is its complement; the
#'   `"hazard"`, which is the density over the chance of that value or more; or the `"mass"`, which is the
#'   chance that a value is recorded as `newdata`, with rounding, heaps and atoms. For counts, that is the
#'   probability mass function.
#' @param probs Probabilities.
#' @param names Whether to name the quantiles by their percentages.
#' @param nsim The number of samples.
#' @param seed `NULL` to go on with R's random stream, or a seed to use and then discard, as in
#'   [simulate()].
#' @param n The size of each sample.
#' @param row.names,optional As in [as.data.frame()].
#' @param ... Must be empty, except that `as.data.frame()` ignores it.
#' @return `predict()` gives numbers with the names and dimensions of `newdata`, and `quantile()` a vector.
#'   `simulate()` gives a data frame with a column for each sample.
#'   `as.data.frame()` gives the `x` and `y` that draw the curve.
#' @inherit density_loss references
#' @examples
#' fit <- vfold_density(precip)
#' predict(fit, c(20, 40), type = "cdf")
#' quantile(fit, c(0.1, 0.9))
#' simulate(fit, nsim = 2, seed = 1, n = 3)
#' head(as.data.frame(fit))
#' @export
predict.vfold_density <- function(object, newdata = object$x,
                                  type = c("density", "cdf", "mass", "survival", "hazard"), ...) {
  check_no_dots(..., .known = c("newdata", "type"))
  type <- check_choice(type, c("density", "cdf", "mass", "survival", "hazard"), "type")
  points <- as_points(newdata, "newdata", check_fit(object)$template)
  if (type == "mass") {
    return(shaped_like(recorded_masses(points, object), newdata))
  }
  shaped_like(fit_values(object, points, type, atoms = !missing(newdata)), newdata)
}

#' @rdname predict.vfold_density
#' @export
quantile.vfold_density <- function(x, probs = seq(0, 1, 0.25), names = TRUE, ...) {
  check_no_dots(..., .known = c("probs", "names"))
  probs <- check_probabilities(probs, "probs")
  quantiles <- qvfold(probs, x)
  if (check_flag(names, "names") && length(probs) > 0L) {
    names(quantiles) <- ifelse(is.na(probs), "", sprintf("%.7g%%", 100 * probs))
  }
  quantiles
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
