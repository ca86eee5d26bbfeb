# The density, distribution, quantile and random functions of a fit.

#' The fitted distribution
#'
#' The density, distribution function, quantile function and random draws of a fit.
#'
#' A fit is a continuous part and, sometimes, atoms. `dvfold()` is a likelihood: exactly at an atom it
#' adds the atom's mass over the recording unit, or the mass itself if the data are exact. With
#' `atoms = FALSE` it is the density of the continuous part, whose integral is 1 less the mass of the
#' atoms. The other three always count the atoms: `qvfold(p)` is
#' the least \eqn{q} at which `pvfold(q)` reaches \eqn{p}. `rvfold()` draws by inversion from R's
#' random stream, so [set.seed()] governs it.
#'
#' A fit to rounded data is the law of the values before rounding: each is spread over its cell, whose
#' width is `fit$resolution`. So the chance of a recorded value of at most `q` is
#' `pvfold(q + fit$resolution / 2, fit)`, and draws must be rounded to look like the data.
#'
#' The default fit calls nothing within `bounds` impossible, unless the sample is constant. Its tails are
#' no heavier than the data show, and lie on a floor that holds a tenth of one observation's share. Under a
#' named or a discrete law the floor holds a fiftieth. A family that you chose keeps its own support, and
#' Gaussian kernels, mixtures and named laws have their exact tails.
#'
#' Logarithms and upper tails keep their digits however far out, and `qvfold()` inverts them. The
#' quantiles at 0 and 1 are the ends of the support, and often infinite.
#'
#' Load the package before using a fit from [readRDS()], or R will not find its methods.
#'
#' @param x,q Points: plain numbers, or values of the class of the data.
#' @param p Probabilities.
#' @param n The number of draws, or a vector whose length is that number.
#' @param fit A result of [vfold_density()].
#' @param log,log.p Whether densities and probabilities are logarithms.
#' @param atoms Whether the density counts the atoms.
#' @param lower.tail Whether probabilities are \eqn{P(X \le q)}{P(X <= q)}, rather than \eqn{P(X > q)}.
#' @return A vector. Quantiles and draws keep the class, time zone and units of the data. A density
#'   of dates is per day, and one of times is per second.
#' @inherit density_loss references
#' @seealso [predict.vfold_density()] for the same through R's generics.
#' @examples
#' fit <- vfold_density(faithful$waiting)
#' dvfold(c(55, 65, 80), fit)
#' # Waits are in whole minutes, so this is the chance of 91 or more.
#' pvfold(90.5, fit, lower.tail = FALSE)
#' qvfold(c(0.05, 0.95), fit)
#' rvfold(5, fit)
#' @export
dvfold <- function(x, fit, log = FALSE, atoms = TRUE) {
  check_fit(fit)
  points <- as_points(x, "x", fit$template)
  shaped_like(fit_values(fit, points, "density", check_flag(log, "log"), check_flag(atoms, "atoms")), x)
}

#' @rdname dvfold
#' @export
pvfold <- function(q, fit, lower.tail = TRUE, log.p = FALSE) {
  check_fit(fit)
  name <- if (check_flag(lower.tail, "lower.tail")) "cdf" else "survival"
  shaped_like(fit_values(fit, as_points(q, "q", fit$template), name, check_flag(log.p, "log.p")), q)
}

#' @rdname dvfold
#' @export
qvfold <- function(p, fit, lower.tail = TRUE, log.p = FALSE) {
  check_fit(fit)
  levels <- as_points(p, "p")
  ends <- if (check_flag(log.p, "log.p")) c(-Inf, 0) else c(0, 1)
  if (min(levels, 0, na.rm = TRUE) < ends[1L] || max(levels, 0, na.rm = TRUE) > ends[2L]) {
    warn("probability", "`p` has values outside [0, 1], which give NaN. Give probabilities.")
    levels[levels < ends[1L] | levels > ends[2L]] <- NaN
  }
  name <- if (check_flag(lower.tail, "lower.tail")) "quantile" else "upper quantile"
  quantiles <- fit_values(fit, levels, name, log.p)
  check_seen(quantiles[levels > ends[1L] & levels < ends[2L]], fit)
  restore_class(shaped_like(quantiles, p), fit$template)
}

#' @rdname dvfold
#' @export
rvfold <- function(n, fit) {
  check_fit(fit)
  n <- if (length(n) > 1L) length(n) else check_count(n, "n", 0, limits$values)
  # One draw has 32 bits, which would tie in large samples; rnorm() too joins a pair.
  levels <- (floor(stats::runif(n, 0, 2^20)) + stats::runif(n)) / 2^20
  restore_class(fit_values(fit, levels, "quantile"), fit$template)
}

# One of Rust's functions of a fit, at plain numbers.
fit_values <- function(fit, points, name, log = FALSE, atoms = TRUE) {
  points <- on_domain(points, fit, name)
  from_rust(rust_fit_values(fit, points, name, log, recording_units(fit, name, atoms)))
}

# At the upper end of a circle, a level is 1 but all else is as at the lower end.
on_domain <- function(points, fit, name) {
  if (endsWith(name, "quantile")) points else wrapped(points, fit$period, name %in% c("cdf", "survival"))
}

# What an atom's mass is divided by; or for a recorded mass, each lattice's unit, origin and share.
recording_units <- function(fit, name, atoms) {
  if (name != "mass") {
    return(if (!atoms) Inf else if (isTRUE(fit$resolution > 0)) fit$resolution else 1)
  }
  if (isTRUE(fit$resolution_varies)) {
    abort(
      "argument", "The data were rounded to a step that varies, so a value's cell is not known. ",
      "Take differences of `pvfold()` at the borders of your cells."
    )
  }
  # An atom may lie off the lattice.
  origin <- c(setdiff(fit$range, fit$atoms$value), fit$range)[1L]
  heaps <- fit$heaps
  c(fit$resolution, origin, 1 - sum(heaps$share), rbind(heaps$unit, attr(heaps, "origin"), heaps$share))
}

# The mass of the atom at each of the `points`, or 0.
atom_masses <- function(points, fit) {
  fit_values(fit, points, "atom")
}

# Like dnorm(), these functions take an array of points.
as_points <- function(x, name, template = double()) {
  as_numbers(if (is.array(x)) c(x) else x, name, template)
}

shaped_like <- function(values, x) {
  if (is.atomic(x) && !is.null(attributes(x))) {
    kept <- intersect(names(attributes(x)), c("names", "dim", "dimnames"))
    attributes(values) <- attributes(x)[kept]
  }
  values
}
