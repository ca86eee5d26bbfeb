# The built-in families of candidates.

kernels <- c(
  "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"
)

transforms <- c("none", "log", "shifted_log", "asinh", "probit")

#' The default estimator
#'
#' A weighted average of log-splines, normal mixtures and named laws, on several scales. It serves
#' best when nothing is known about the data.
#'
#' Each member tunes itself on each training set, and is scored on the fold left out. Its weight falls
#' exponentially with its score under the `criterion`. [vfold_scores()] and [summary()] list the
#' members, with their scores and weights. Those that fit far worse than the best are not scored.
#'
#' The curve is smooth unless the folds clearly show a step, a corner, a pole or a hard end, which
#' then stays sharp. A sample with no negative value gets less than half an observation's mass below
#' zero, allowing for rounding; where its values crowd against zero, the curve stops there.
#'
#' About one observation's share of the mass lies beyond each extreme of the sample. Further out, the
#' tails are no heavier than the data show, and a thin floor keeps every value within `bounds` possible.
#'
#' A named law is the answer by itself when the average does no better. That takes about a hundred
#' values. Otherwise the fit's `family` is `"auto"`, and its `parameter` is the effective number of
#' members.
#'
#' Beside other candidates, as in `c(est_auto(), est_kernel())`, the whole average is one candidate.
#' It then learns its weights inside each training set, which takes about five times as long.
#'
#' The members may improve from release to release. To keep a result fixed, name the families and
#' their grids, or save the fit.
#'
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @inherit vfold_density references
#' @examples
#' summary(vfold_density(rivers, est_auto()))
#' @export
est_auto <- function() {
  new_family("auto", NULL)
}

#' Kernel estimators
#'
#' Candidates that differ by their bandwidth, on the scale of [density()]:
#' \deqn{\hat f_h(t) = \frac{1}{h} \sum_i w_i K\left(\frac{t - x_i}{h}\right),}{
#'   f(t) = sum w_i K((t - x_i) / h) / h,}
#' where \eqn{K} has standard deviation 1 and the weights \eqn{w_i} sum to 1. The estimate is
#' reflected at finite `bounds`.
#'
#' @section Transforms and ends:
#' With a `transform` \eqn{g}, the family estimates the density \eqn{f_g} of \eqn{g(x)}, and the
#' candidate is \eqn{f_g(g(t)) g'(t)}. The amount of smoothing then varies along the line. Tuning
#' values, such as bandwidths, are on the new scale.
#'
#' | `transform` | Scale | Suits |
#' |---|---|---|
#' | `"none"` | the data's own | |
#' | `"log"` | logarithmic from zero, or from a lower bound | skewed, positive data |
#' | `"shifted_log"` | logarithmic from just below the least value | skewed data that start anywhere |
#' | `"asinh"` | linear around the median, logarithmic in both tails | heavy tails |
#' | `"probit"` | normal quantiles, between the bounds or from just outside the data | proportions |
#'
#' With `ends = TRUE`, a side on which the data stop abruptly is treated as a bound, so that a jump
#' there is not smoothed away. Each fold learns its own transform and ends.
#'
#' @param bw Bandwidths, or names of the rules that [density()] knows, such as `"SJ"`. A rule is
#'   evaluated once, on the sample less its atoms, and ignores weights. `NULL` picks a grid from the
#'   data.
#' @param kernel One or more of `"gaussian"`, `"epanechnikov"`, `"rectangular"`, `"triangular"`,
#'   `"biweight"`, `"cosine"` and `"optcosine"`.
#' @param transform One or more scales on which to estimate. See Transforms and ends in
#'   [est_kernel()].
#' @param ends Whether to estimate where the support stops. `c(FALSE, TRUE)` tries both. Every
#'   combination of the options competes.
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @references Silverman, B. W. (1986). *Density Estimation for Statistics and Data Analysis*.
#'   Chapman and Hall.
#' @examples
#' set.seed(1)
#' x <- rlnorm(500)
#' plot(vfold_density(x, est_kernel(transform = c("none", "log"), ends = c(FALSE, TRUE))))
#' curve(dlnorm, add = TRUE, n = 500, lty = 2)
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

#' Regular and irregular histograms
#'
#' Candidates that differ by their number of bins. A bin \eqn{I} that holds a share \eqn{p_I} of the
#' weight has height \eqn{p_I / |I|}. Bins are closed on the right, as in [hist()].
#'
#' `est_histogram()` has bins of equal width. They span the `bounds` where both are finite, and the
#' bulk of the data otherwise. Wild values get wide outer bins, which `bins` does not count.
#'
#' `est_irregular()` takes the partition that maximises the likelihood
#' \eqn{\sum_I p_I \log(p_I / |I|)}{sum p_I log(p_I / |I|)}, found by dynamic programming in each
#' fold. It may cut at quantiles, and at corners of the empirical distribution function. Each cut
#' needs several values around it, so no bin is a needle round a close pair.
#'
#' @param bins Numbers of bins. `NULL` picks a grid from the data.
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @references Birgé, L., Magalhães, N. and Massart, P. (2015). A new V-fold type procedure based on
#'   robust tests. \doi{10.48550/arXiv.1506.04692}
#' @seealso [vfold_breaks()], which gives the breaks to [hist()].
#' @examples
#' set.seed(1)
#' x <- c(runif(700), runif(300, 0.3, 0.4))
#' plot(vfold_density(x, c(est_histogram(), est_irregular()), bounds = c(0, 1)))
#' curve(0.7 + 0.3 * dunif(x, 0.3, 0.4), add = TRUE, n = 500, lty = 2)
#' @export
est_histogram <- function(bins = NULL) {
  new_family("histogram", check_grid(bins, "bins", 1, limits$bins))
}

#' @rdname est_histogram
#' @export
est_irregular <- function(bins = NULL) {
  new_family("irregular", check_grid(bins, "bins", 1, limits$irregular_bins))
}

#' Projection estimators
#'
#' Candidates that differ by the number \eqn{D} of terms in a trigonometric series:
#' \deqn{\hat f_D = \sum_{k=0}^{D-1} \hat a_k \phi_k, \quad \hat a_k = \sum_i w_i \phi_k(x_i).}{
#'   f = sum over k < D of a_k phi_k, where a_k = sum w_i phi_k(x_i).}
#' The series lives on the `bounds`, or on the bulk of the data. Its negative parts are cut off and
#' it is scaled back to mass 1, before it is scored.
#'
#' @inheritParams est_kernel
#' @param terms Numbers of terms, the constant included. `NULL` picks a grid from the data.
#' @param basis `"cosine"`, `"fourier"` or both. On \eqn{[0, 1]} the first is 1 and
#'   \eqn{\sqrt{2} \cos(\pi k t)}{sqrt(2) cos(pi k t)}. The second has the cosines and sines of
#'   \eqn{2 \pi k t}, and suits periodic data such as times of day.
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @references Efromovich, S. (1999). *Nonparametric Curve Estimation*. Springer.
#' @examples
#' set.seed(1)
#' hours <- rnorm(500, 22, 3) %% 24
#' plot(vfold_density(hours, est_projection(basis = "fourier"), bounds = c(0, 24)))
#' curve(dnorm(x, 22, 3) + dnorm(x, -2, 3), 0, 24, add = TRUE, lty = 2)
#' @export
est_projection <- function(terms = NULL, basis = "cosine", transform = "none", ends = FALSE) {
  smooth_family(
    "projection", check_grid(terms, "terms", 1, limits$terms), transform, ends,
    basis = check_choice(basis, c("cosine", "fourier"), "basis", several = TRUE)
  )
}

#' Wavelet estimators
#'
#' Candidates that differ by their threshold \eqn{\lambda}. A wavelet coefficient \eqn{d} with
#' standard error \eqn{\sigma} is dropped if \eqn{|d| \le \lambda \sigma}{|d| <= lambda sigma}. The
#' hard rule keeps the others whole, and the soft rule brings them nearer to zero by
#' \eqn{\lambda \sigma}. Negative parts of the sum are cut off and it is scaled back to mass 1, before
#' it is scored.
#'
#' @inheritParams est_kernel
#' @param threshold Thresholds, in standard errors. `NULL` takes a grid that suits the rule.
#' @param wavelet `"daubechies"` (with four vanishing moments), `"haar"` (steps) or both.
#' @param rule `"hard"`, `"soft"` or both.
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @references Donoho, D. L., Johnstone, I. M., Kerkyacharian, G. and Picard, D. (1996). Density
#'   estimation by wavelet thresholding. *Annals of Statistics*, 24, 508-539.
#' @examples
#' set.seed(1)
#' x <- c(rnorm(1800), rnorm(200, 1, 0.05))
#' plot(vfold_density(x, est_wavelet(rule = c("hard", "soft"))))
#' curve(0.9 * dnorm(x) + 0.1 * dnorm(x, 1, 0.05), add = TRUE, n = 500, lty = 2)
#' @export
est_wavelet <- function(threshold = NULL, wavelet = "daubechies", rule = "hard",
                        transform = "none", ends = FALSE) {
  smooth_family(
    "wavelet", check_grid(threshold, "threshold", 0, whole = FALSE), transform, ends,
    wavelet = check_choice(wavelet, c("haar", "daubechies"), "wavelet", several = TRUE),
    rule = check_choice(rule, c("hard", "soft"), "rule", several = TRUE)
  )
}

#' Gaussian mixtures
#'
#' Candidates that differ by the number \eqn{k} of normal components:
#' \deqn{\hat f_k(t) = \sum_{j=1}^k \frac{p_j}{s_j} \phi\left(\frac{t - m_j}{s_j}\right).}{
#'   f(t) = sum p_j phi((t - m_j) / s_j) / s_j.}
#'
#' They are fitted by the EM algorithm. No start is random: each mixture grows from the one with a
#' component fewer. No component can collapse onto a few values, or be narrower than 0.6 recording
#' units. Wild values get small bumps of their own, outside the mixture.
#'
#' @inheritParams est_kernel
#' @param components Numbers of components. `NULL` runs from 1 to the best number by a penalised
#'   likelihood on the whole sample. A narrow component has a greater penalty.
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @references Dempster, A. P., Laird, N. M. and Rubin, D. B. (1977). Maximum likelihood from
#'   incomplete data via the EM algorithm. *Journal of the Royal Statistical Society B*, 39, 1-38.
#' @examples
#' fit <- vfold_density(faithful$waiting, est_mixture())
#' fit
#' plot(fit)
#' @export
est_mixture <- function(components = NULL, transform = "none", ends = FALSE) {
  grid <- check_grid(components, "components", 1, limits$components)
  smooth_family("mixture", grid, transform, ends)
}

#' Log-splines
#'
#' Candidates that differ by the number of knots \eqn{t_j} in a spline for the log-density:
#' \deqn{\log \hat f = a + b u + c u^2 + \sum_j d_j (u - t_j)_+^{p_j}.}{
#'   log f = a + b u + c u^2 + sum d_j max(u - t_j, 0)^p_j.}
#'
#' A knot is a bend (\eqn{p = 2}), a corner (\eqn{p = 1}) or a jump (\eqn{p = 0}), so the family
#' covers smooth bumps, sharp peaks, steps and gaps. The knots, their kinds and the coefficients are
#' chosen by likelihood, again in each fold. The axis \eqn{u} is the data's own in the bulk. In a
#' heavy tail it is logarithmic, so that the density can fall as a power. Wild values get small bumps
#' of their own, outside the spline.
#'
#' On the default grid the winner is averaged over its knots: its bends are drawn again a hundred
#' times, with odds that follow the likelihood, and the fit is the mean of those splines. It has corners
#' or jumps only if they clearly fit better. A number of `knots` that you give yields one spline.
#'
#' @inheritParams est_kernel
#' @param knots Numbers of knots. `NULL` runs from 0 to the best number by a penalised likelihood on
#'   the whole sample.
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @references Kooperberg, C. and Stone, C. J. (1991). A study of logspline density estimation.
#'   *Computational Statistics & Data Analysis*, 12, 327-347.
#' @examples
#' set.seed(1)
#' x <- c(rexp(700), rnorm(300, 3, 0.3))
#' plot(vfold_density(x, est_logspline()))
#' curve(0.7 * dexp(x) + 0.3 * dnorm(x, 3, 0.3), add = TRUE, n = 500, lty = 2)
#' @export
est_logspline <- function(knots = NULL, transform = "none", ends = FALSE) {
  smooth_family("logspline", check_grid(knots, "knots", 0, limits$knots), transform, ends)
}

#' Named laws
#'
#' Candidates that are the usual laws, fitted by maximum likelihood and cut to the `bounds`. If one
#' wins, `print()` gives its parameters.
#'
#' | Law | Parameters | Applies to |
#' |---|---|---|
#' | `"normal"`, `"logistic"`, `"laplace"`, `"cauchy"`, `"gumbel"` | location, scale | any data |
#' | `"student"` | location, scale, degrees of freedom | any data |
#' | `"lognormal"`, `"gamma"`, `"weibull"`, `"loglogistic"`, `"frechet"` | shape, scale | positive data |
#' | `"exponential"` | rate | data that are not negative |
#' | `"shifted_exponential"` | lower end, rate | any data |
#' | `"pareto"` | lower end, shape | positive data |
#' | `"uniform"` | two ends | any data |
#' | `"triangular"` | two ends, mode | any data |
#' | `"beta"` | two ends, two shapes | any data |
#'
#' A law that cannot apply to the data is left out. An estimated end is pushed past the outermost
#' value by the expected gap, so that new values do not fall beyond it. A rounded value counts by the
#' probability of its cell. Wild values get small bumps of their own, outside the law.
#'
#' @param laws Names from the table below; `"t"` and `"lnorm"` work too. `NULL` takes them all.
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @references Johnson, N. L., Kotz, S. and Balakrishnan, N. (1994, 1995). *Continuous Univariate
#'   Distributions*, volumes 1 and 2, second edition. Wiley.
#' @examples
#' set.seed(1)
#' x <- rgamma(1000, shape = 2)
#' fit <- vfold_density(x, c(est_parametric(), est_kernel()))
#' fit
#' plot(fit)
#' curve(dgamma(x, 2), add = TRUE, lty = 2)
#' @export
est_parametric <- function(laws = NULL) {
  if (is.character(laws)) {
    # As in dt() and dlnorm(). Otherwise "t" would abbreviate "triangular".
    laws <- ifelse(laws %in% "t", "student", ifelse(laws %in% "lnorm", "lognormal", laws))
  }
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
  grid <- without_wide_integers(grid)
  if (!is.numeric(grid) || inherits(grid, "units") || length(grid) == 0L) {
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
