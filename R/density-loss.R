loss_names <- c("hellinger", "l2", "kl", "l1")

#' Loss of a density estimate
#'
#' How far an estimate \eqn{t} is from the true density \eqn{s}.
#'
#' * `"hellinger"`, from 0 to 1: \eqn{h^2 = \frac{1}{2} \int (\sqrt{t} - \sqrt{s})^2}.
#' * `"l2"`: \eqn{\int (t - s)^2}.
#' * `"kl"`: \eqn{\int s \log(s / t)}.
#' * `"l1"`, from 0 to 2: \eqn{\int |t - s|}.
#'
#' Both densities are tabulated adaptively, so heavy tails, poles and jumps need no care. A fit's
#' atoms count as masses.
#'
#' The L2 loss is `Inf` at an atom, and at a pole whose square has no integral. The
#' Kullback-Leibler loss is `Inf` if its integral diverges, or if the truth has a mass above
#' \eqn{10^{-6}} where the estimate is 0, if only by underflow. That is usual for a histogram. It is
#' common for a kernel fit too, since a fit is 0 some bandwidths away from the data; give the exact
#' estimate as a function instead. Divergence is judged numerically, so an integral that
#' only just converges may be reported as `Inf`.
#'
#' # What counts as a density
#'
#' * A fit from [vfold_density()].
#' * A result of [hist()].
#' * A result of [density()], or any list of points `x` and heights `y`. It is read as linear between
#'   its points, zero outside them, and scaled to mass 1.
#' * A [reference_density()], or its name.
#' * A vectorised function, whose mass must be within 1% of 1. `NA` counts as 0. If it has a `log`
#'   argument, as [dnorm()] has, that is used in the far tails.
#' * A list with a density function `d` and a distribution function `p`. Prefer this to a bare
#'   function if the mass lies in spikes that are narrow and far from zero.
#'
#' @param estimate,truth Densities, in any of the forms below.
#' @param loss Which loss. `"hellinger"` is the *squared* Hellinger distance.
#' @returns One number.
#' @references Birgé, L., Magalhães, N. and Massart, P. (2015). A new V-fold type procedure based
#'   on robust tests. \doi{10.48550/arXiv.1506.04692}
#' @family comparisons
#' @examples
#' set.seed(1)
#' x <- reference_density("claw")$r(500)
#' density_loss(density(x), "claw")
#' density_loss(density(x, bw = bw.vfold(x)), "claw")
#' density_loss(hist(x, plot = FALSE), "claw", loss = "l1")
#'
#' # The exact value is 1 / 2.
#' density_loss(function(x) dnorm(x, mean = 1), dnorm, loss = "kl")
#' @export
density_loss <- function(estimate, truth, loss = c("hellinger", "l2", "kl", "l1")) {
  if (missing(estimate) || missing(truth)) {
    abort("density", "`estimate` or `truth` is missing. Give both densities.")
  }
  named_losses(estimate, truth, check_choice(loss, loss_names, "loss"))
}

# Several losses cost little more than one.
named_losses <- function(estimate, truth, kinds) {
  tables <- as_tables(estimate, truth, c("estimate", "truth"))
  estimate <- tables[[1L]]
  log_density <- if ("kl" %in% kinds) log_density_of(estimate, "estimate")
  if (!is.null(log_density)) {
    estimate$log_density <- for_rust(log_density)
  }
  from_rust(rust_losses(estimate, tables[[2L]], kinds))
}
