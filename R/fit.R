# The fit, and its density, distribution, quantile and random functions.

# The number of the fit's layout. Raise it when a field changes meaning, and keep reading the old.
fit_format <- 1L

# A kernel fit keeps up to this many values, from which summary() computes other bandwidths.
most_kept_values <- 20000

new_fit <- function(choice, request, call) {
  call <- without_inline_data(call)
  winner <- if (length(choice$winner$family) > 0L) {
    entry_columns(choice$winner, choice$specs)
  } else {
    list(family = NA_character_, label = "atoms only", parameter = NA_real_)
  }
  leaders <- entry_table(choice$leaders$entries, choice$specs)
  leaders$score <- as.double(unlist(choice$leaders$scores))
  leaders$weight <- choice$leaders$weights
  n <- as.integer(observations(request))
  keeps_values <- !is.na(choice$bw) && n <= most_kept_values
  fit <- list(
    x = choice$x,
    y = choice$y,
    bw = choice$bw,
    n = n,
    call = call,
    data.name = deparse(call$x, width.cutoff = 500L, nlines = 1L),
    has.na = FALSE,
    family = winner$family,
    label = winner$label,
    parameter = winner$parameter,
    description = choice$description,
    score = choice$score,
    criterion = request$criterion,
    candidates = choice$candidates,
    folds = choice$folds,
    repeats = choice$repeats,
    leaders = leaders,
    resolution = choice$resolution,
    resolution_varies = choice$resolution_varies,
    heaps = structure(list2DF(choice$heaps[c("unit", "share")]), origin = choice$heaps$origin),
    range = choice$range,
    bounds = request$bounds,
    atoms = list2DF(choice$law$atoms),
    shape = choice$law$shape,
    template = request$template,
    values = if (keeps_values) sort(all_values(request)),
    format = fit_format
  )
  structure(fit, class = c("vfold_density", "density"))
}

# do.call() puts whole vectors and functions in the call, which would print for pages.
without_inline_data <- function(call) {
  if (is.function(call[[1L]])) {
    call[[1L]] <- quote(vfold_density)
  }
  abridge <- function(argument) {
    is_short <- is.language(argument) || (!is.recursive(argument) && length(argument) <= 5L)
    if (is_short) argument else as.name(paste0("<", class(argument)[1L], ">"))
  }
  as.call(lapply(call, abridge))
}

check_fit <- function(fit) {
  if (missing(fit) || !inherits(fit, "vfold_density")) {
    abort("fit", "`fit` must be a result of `vfold_density()`. Give it as the second argument.")
  }
  if (!isTRUE(fit$format <= fit_format)) {
    abort("fit", "`fit` was not made by this or an earlier version of vfoldrobust. Update it.")
  }
  fit
}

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
#' A fit ends where its mass becomes negligible, which on a heavy tail is very far out. Those ends are
#' its quantiles at 0 and 1, and say nothing of the data.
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
  heights <- from_rust(rust_fit_density(fit, points))
  if (check_flag(atoms, "atoms") && length(fit$atoms$value) > 0L) {
    heights <- heights + atom_masses(points, fit) / if (isTRUE(fit$resolution > 0)) fit$resolution else 1
  }
  shaped_like(if (check_flag(log, "log")) base::log(heights) else heights, x)
}

#' @rdname dvfold
#' @export
pvfold <- function(q, fit, lower.tail = TRUE, log.p = FALSE) {
  check_fit(fit)
  levels <- in_tail(from_rust(rust_fit_cdf(fit, as_points(q, "q", fit$template))), lower.tail)
  shaped_like(if (check_flag(log.p, "log.p")) log(levels) else levels, q)
}

#' @rdname dvfold
#' @export
qvfold <- function(p, fit, lower.tail = TRUE, log.p = FALSE) {
  check_fit(fit)
  levels <- as_points(p, "p")
  levels <- in_tail(if (check_flag(log.p, "log.p")) exp(levels) else levels, lower.tail)
  if (min(levels, 0, na.rm = TRUE) < 0 || max(levels, 1, na.rm = TRUE) > 1) {
    warn("probability", "`p` has values outside [0, 1], which give NaN. Give probabilities.")
    levels[levels < 0 | levels > 1] <- NaN
  }
  restore_class(shaped_like(from_rust(rust_fit_quantile(fit, levels)), p), fit$template)
}

#' @rdname dvfold
#' @export
rvfold <- function(n, fit) {
  check_fit(fit)
  n <- if (length(n) > 1L) length(n) else check_count(n, "n", 0, limits$values)
  # One draw has 32 bits, which would tie in large samples; rnorm() too joins a pair.
  levels <- (floor(stats::runif(n, 0, 2^20)) + stats::runif(n)) / 2^20
  restore_class(from_rust(rust_fit_quantile(fit, levels)), fit$template)
}

in_tail <- function(levels, lower.tail) {
  if (check_flag(lower.tail, "lower.tail")) levels else 1 - levels
}

# Like dnorm(), these functions take a matrix of points.
as_points <- function(x, name, template = double()) {
  as_numbers(if (is.matrix(x)) c(x) else x, name, template)
}

shaped_like <- function(values, x) {
  if (is.atomic(x) && !is.null(attributes(x))) {
    kept <- intersect(names(attributes(x)), c("names", "dim", "dimnames"))
    attributes(values) <- attributes(x)[kept]
  }
  values
}

#' Predict, summarise by quantiles, or simulate from a fit
#'
#' R's generics for a fit. They call [dvfold()], [pvfold()], [qvfold()] and [rvfold()].
#'
#' @param object,x A result of [vfold_density()].
#' @param newdata Points: plain numbers, or values of the class of the data. If it is left out, the
#'   density is the curve that the fit draws, without its atoms.
#' @param type The `"density"`, the `"cdf"`, or the `"mass"`: the chance that a value is recorded as
#'   `newdata`, with rounding, heaps and atoms. For counts, that is the probability mass function.
#' @param probs Probabilities.
#' @param names Whether to name the quantiles by their percentages.
#' @param nsim The number of samples.
#' @param seed `NULL` to go on with R's random stream, or a seed to use and then discard, as in
#'   [simulate()].
#' @param n The size of each sample.
#' @param row.names,optional As in [as.data.frame()].
#' @param ... Must be empty, except that `as.data.frame()` ignores it.
#' @return `predict()` and `quantile()` give vectors. `simulate()` gives a data frame with a column
#'   for each sample. `as.data.frame()` gives the `x` and `y` that draw the curve.
#' @inherit density_loss references
#' @examples
#' fit <- vfold_density(precip)
#' predict(fit, c(20, 40), type = "cdf")
#' quantile(fit, c(0.1, 0.9))
#' simulate(fit, nsim = 2, seed = 1, n = 3)
#' head(as.data.frame(fit))
#' @export
predict.vfold_density <- function(object, newdata = object$x, type = c("density", "cdf", "mass"), ...) {
  check_no_dots(..., .known = c("newdata", "type"))
  points <- as_points(newdata, "newdata", object$template)
  switch(check_choice(type, c("density", "cdf", "mass"), "type"),
    density = dvfold(points, object, atoms = !missing(newdata)),
    cdf = pvfold(points, object),
    mass = recorded_masses(points, check_fit(object))
  )
}

#' @rdname predict.vfold_density
#' @export
quantile.vfold_density <- function(x, probs = seq(0, 1, 0.25), names = TRUE, ...) {
  check_no_dots(..., .known = c("probs", "names"))
  probs <- without_wide_integers(probs)
  if (!is.numeric(probs) || is.object(probs) || any(probs < 0 | probs > 1, na.rm = TRUE)) {
    abort("argument", "`probs` must be numbers from 0 to 1.")
  }
  quantiles <- qvfold(as.double(probs), x)
  if (check_flag(names, "names")) {
    names(quantiles) <- sprintf("%.7g%%", 100 * probs)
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
