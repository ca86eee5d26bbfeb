# The built-in families of candidates.

kernels <- c(
  "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"
)

transforms <- c("none", "log", "shifted_log", "asinh", "peak", "probit")

#' @export
est_auto <- function() {
  new_family("auto", NULL)
}

#' @export
est_kernel <- function(bw = NULL, kernel = "gaussian", transform = "none", ends = FALSE) {
  bw <- check_bandwidths(bw)
  kernel <- check_choice(kernel, kernels, "kernel", several = TRUE)
  family <- smooth_family("kernel", bw, transform, ends, kernel = kernel)
  if (is.list(bw) && !all(vapply(family, function(spec) spec$transform == "none", NA))) {
    abort(
      "candidates", "A rule in `bw` gives a bandwidth on the scale of the data, so it cannot be ",
      "used with a `transform`. Give numbers, or leave `bw` out."
    )
  }
  family
}

#' @export
est_histogram <- function(bins = NULL) {
  new_family("histogram", check_grid(bins, "bins", 1, limits$bins))
}

#' @export
est_irregular <- function(bins = NULL) {
  new_family("irregular", check_grid(bins, "bins", 1, limits$irregular_bins))
}

#' @export
est_projection <- function(terms = NULL, basis = "cosine", transform = "none", ends = FALSE) {
  smooth_family(
    "projection", check_grid(terms, "terms", 1, limits$terms), transform, ends,
    basis = check_choice(basis, c("cosine", "fourier"), "basis", several = TRUE)
  )
}

#' @export
est_wavelet <- function(threshold = NULL, wavelet = "daubechies", rule = "hard",
                        transform = "none", ends = FALSE) {
  smooth_family(
    "wavelet", check_grid(threshold, "threshold", 0, whole = FALSE), transform, ends,
    wavelet = check_choice(wavelet, c("haar", "daubechies"), "wavelet", several = TRUE),
    rule = check_choice(rule, c("hard", "soft"), "rule", several = TRUE)
  )
}

#' @export
est_mixture <- function(components = NULL, transform = "none", ends = FALSE) {
  grid <- check_grid(components, "components", 1, limits$components)
  smooth_family("mixture", grid, transform, ends)
}

#' @export
est_logspline <- function(knots = NULL, transform = "none", ends = FALSE) {
  smooth_family("logspline", check_grid(knots, "knots", 0, limits$knots), transform, ends)
}

#' @export
est_parametric <- function(laws = NULL) {
  grid <- if (!is.null(laws)) check_choice(laws, rust_law_names(), "laws", several = TRUE)
  new_family("parametric", grid)
}

smooth_family <- function(family, grid, transform, ends, ...) {
  if (!is.logical(ends) || length(ends) == 0L || anyNA(ends)) {
    abort("argument", "`ends` must be TRUE, FALSE or both, not ", describe_value(ends), ".")
  }
  transform <- check_choice(transform, transforms, "transform", several = TRUE)
  new_family(family, grid, ..., transform = transform, ends = unique(ends))
}

# Tuning values from `min` up to a stated `limit`. NULL stands for the default grid.
check_grid <- function(grid, name, min, limit = Inf, whole = TRUE) {
  if (is.null(grid)) {
    return(NULL)
  }
  check_candidate_count(length(grid))
  if (!is.numeric(grid) || length(grid) == 0L) {
    abort("candidates", "`", name, "` must be numbers, or NULL, not ", describe_value(grid), ".")
  }
  valid <- is.finite(grid) & grid >= min & (!whole | grid == trunc(grid))
  if (!all(valid)) {
    abort(
      "candidates", "`", name, "` must be ", if (whole) "whole" else "finite",
      " numbers of at least ", min, ", not ", format(grid[!valid][1L]), "."
    )
  }
  if (max(grid) > limit) {
    abort_limit(paste0("The largest of `", name, "`"), max(grid), limit)
  }
  as.double(grid)
}
