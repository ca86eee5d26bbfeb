# What a fit says of the law: its moments, parameters, likelihood, modes and regions.

#' Means, parameters and likelihood of a fit
#'
#' R's usual questions, put to the fitted law with its atoms.
#'
#' The mean is `NaN`, with a warning, if the fitted law has none. For the default fit that happens only
#' when the data show a tail about as heavy as Cauchy's.
#'
#' `logLik()` sums `dvfold(log = TRUE)` over the data, with any weights scaled to a mean of 1. It is
#' computed at fitting, and from narrow bins if there are over 20,000 rows. Only a named law has degrees
#' of freedom, so compare other fits on `newdata` and not by [AIC()].
#'
#' @param x,object A result of [vfold_density()].
#' @param within Two limits. The mean is then that of the values from one to the other, such as an
#'   expected shortfall.
#' @param newdata Values to score in place of the data.
#' @param na.rm Ignored, since a fit has no missing values.
#' @param ... Must be empty, except that `nobs()` ignores it.
#' @return `mean()` and `median()` give one value of the class of the data, and `nobs()` the number of
#'   observations. `coef()` gives the parameters of a named law, named and ordered as in R's density
#'   function for it, and is `NULL` for any other fit. `logLik()` gives an object of that class.
#' @inherit density_loss references
#' @seealso [vfold_modes()] for modes and highest-density regions.
#' @examples
#' fit <- vfold_density(100 * diff(log(EuStockMarkets[, "DAX"])))
#' c(mean(fit), median(fit))
#' # The expected return on the worst 1% of days.
#' mean(fit, within = c(-Inf, quantile(fit, 0.01)))
#'
#' law <- vfold_density(rivers, est_parametric("lognormal"))
#' coef(law)
#' AIC(law)
#' @export
mean.vfold_density <- function(x, within = c(-Inf, Inf), na.rm = FALSE, ...) {
  check_no_dots(..., .known = "within")
  within <- as_numbers(within, "within", check_fit(x)$template)
  if (length(within) != 2L || anyNA(within) || within[1L] > within[2L] && is.null(x$period)) {
    abort("argument", "`within` must be two limits, the lower one first. Use -Inf or Inf for none.")
  }
  moments <- from_rust(rust_fit_moments(x, within))
  is_unseen <- c(within[1L] < seen_range(x)[1L], within[2L] > seen_range(x)[2L])
  if (any(is_unseen)) {
    warn_unseen(x, "The mean", "Use `median()`, or keep `within` the data.")
  }
  if (!moments$has_mass) {
    warn("mean", "The fit has no mass `within` those limits, so the mean is NaN. Widen them.")
  } else if (is.nan(moments$mean) && !is.null(x$period)) {
    warn("mean", "The fit is balanced round its circle, so it has no mean direction.")
  } else if (is.nan(moments$mean)) {
    warn("mean", "The fitted tail is too heavy to have a mean. Use `median()`, or give limits in `within`.")
  }
  restore_class(moments$mean, x$template)
}

#' @rdname mean.vfold_density
#' @export
median.vfold_density <- function(x, na.rm = FALSE, ...) {
  check_no_dots(...)
  qvfold(0.5, x)
}

#' @rdname mean.vfold_density
#' @export
coef.vfold_density <- function(object, ...) {
  check_no_dots(...)
  if (check_fit(object)$format > 1L || !object$family %in% "parametric") {
    return(object$coefficients)
  }
  # Format 1 has them only in words, to four digits.
  words <- matrix(strsplit(sub(";.*", "", object$description), ",? ")[[1L]], 2L)
  stats::setNames(as.double(words[2L, ]), words[1L, ])
}

#' @rdname mean.vfold_density
#' @export
nobs.vfold_density <- function(object, ...) {
  check_fit(object)$n
}

#' @rdname mean.vfold_density
#' @export
logLik.vfold_density <- function(object, newdata, ...) {
  check_no_dots(..., .known = "newdata")
  value <- check_fit(object)$log_likelihood
  n <- object$n
  if (!missing(newdata)) {
    rows <- rows_like(newdata, "newdata", object$template)
    logs <- row_likelihoods(object, rows)
    value <- sum(if (is.null(rows$counts)) logs else (rows$counts * logs)[rows$counts > 0])
    n <- observations(rows)
  } else if (is.null(value)) {
    abort("fit", "This fit was saved without its likelihood. Give the data as `newdata`, or fit them again.")
  }
  parameters <- length(coef(object))
  df <- if (parameters > 0L) parameters + nrow(object$atoms) else NA_integer_
  structure(value, nobs = n, df = df, class = "logLik")
}

# New data, which may be a table, on the scale of a fit.
rows_like <- function(x, name, template) {
  sets <- as_sets(x, name)
  if (!is.null(sets)) {
    return(sets)
  }
  if (is.table(x)) check_rows(x, FALSE) else list(x = as_points(x, name, template))
}

row_likelihoods <- function(fit, rows) {
  if (is.null(rows$uppers)) {
    return(fit_values(fit, rows$x, "density", log = TRUE))
  }
  logs <- from_rust(rust_fit_log_chances(fit, rows$x, rows$uppers, recording_units(fit, "density", TRUE)))
  if (is.null(rows$entries)) logs else logs - fit_values(fit, rows$entries, "survival", log = TRUE)
}

#' Modes and highest-density regions
#'
#' `vfold_modes()` lists the peaks of a fit. `vfold_hdr()` gives the smallest set that holds a given
#' probability, which is in several pieces if the peaks are well apart.
#'
#' A peak must stand 0.5% above the dip beside it. One with a flat top lies at the middle of it. Atoms are
#' not modes, and are in `fit$atoms`.
#'
#' The `p.value` of the k-th most prominent mode tests whether the law has fewer than k modes, so the first
#' is 0. It comes from the likelihood that is lost when the mode is levelled into a neighbour. A large one
#' does not show that a mode is false. It is `NA` for a fit that was saved by version 0.2.0 or earlier.
#'
#' A region takes in the atoms first, from the heaviest down, since they need no room. It holds more than
#' `prob` if an atom or a flat stretch carries it past that.
#'
#' @param fit A result of [vfold_density()].
#' @param test Whether to test the modes.
#' @param prob One or more probabilities.
#' @return Data frames, in which positions have the class of the data.
#'
#'   `vfold_modes()` has a row for each mode, from left to right: its `location`, its `density`, the
#'   `mass` of the curve between the dips on either side, and its `p.value`.
#'
#'   `vfold_hdr()` has a row for each piece of each region: `prob`, its `lower` and `upper` ends, and its
#'   `mass`.
#' @references Hyndman, R. J. (1996). Computing and graphing highest density regions. *The American
#'   Statistician*, 50, 120-126.
#' @examples
#' fit <- vfold_density(faithful$eruptions)
#' vfold_modes(fit)
#' vfold_hdr(fit, c(0.5, 0.95))
#' plot(fit, hdr = c(0.5, 0.95))
#' @export
vfold_modes <- function(fit, test = TRUE) {
  modes <- fit_modes(check_fit(fit), test = check_flag(test, "test") && !is.null(fit$tally))
  list2DF(list(
    location = restore_class(modes$location, fit$template), density = modes$density, mass = modes$mass,
    p.value = modes$p_values[seq_along(modes$mass)]
  ))
}

# A bump with under a twentieth of one observation's share is the floor's, or a minor member's.
fit_modes <- function(fit, least = 0.05 / fit$n, test = FALSE) {
  modes <- from_rust(rust_fit_modes(fit, least, test))
  if (is.null(fit$period)) modes else lapply(modes, `[`, order(modes$location))
}

#' @rdname vfold_modes
#' @export
vfold_hdr <- function(fit, prob = 0.95) {
  pieces <- fit_regions(check_fit(fit), prob, "prob")
  pieces[c("lower", "upper")] <- lapply(pieces[c("lower", "upper")], restore_class, fit$template)
  list2DF(pieces)
}

fit_regions <- function(fit, prob, name) {
  prob <- check_probabilities(prob, name)
  if (anyNA(prob) || any(prob == 0)) {
    abort("argument", "`", name, "` has missing values or zeros. Give probabilities above 0.")
  }
  from_rust(rust_fit_regions(fit, prob))
}

# The figures that print() and glance() lead with, as plain numbers. Their modes leave out stray values.
fit_facts <- function(fit) {
  modes <- fit_modes(fit, 0.02)
  is_seen <- modes$location <= seen_range(fit)[2L] | modes$density == max(modes$density, 0)
  c(
    from_rust(rust_fit_moments(fit, c(-Inf, Inf)))[c("mean", "sd")],
    list(quartiles = fit_values(fit, c(0.25, 0.5, 0.75), "quantile"), modes = lapply(modes, `[`, is_seen))
  )
}
