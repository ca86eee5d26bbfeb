#' A robust test between two densities
#'
#' Decides which of two densities is closer to the law of the data, in Hellinger distance. Each
#' observation has a bounded say, so no stray point can decide the test, as one can the likelihood
#' ratio. The robust criteria of [vfold_density()] are built on these tests.
#'
#' With \eqn{v = (t + u) / 2} and observations \eqn{Y_1, \ldots, Y_p}, Baraud's statistic is
#' \deqn{T = \frac{1}{2} \int (\sqrt{t} - \sqrt{u}) \sqrt{v} +
#'   \frac{1}{2p} \sum_i \frac{\sqrt{t} - \sqrt{u}}{\sqrt{v}}(Y_i).}
#'
#' With \eqn{\omega = \arccos \int \sqrt{t u}}, \eqn{a = \sin((1 - \theta) \omega)} and
#' \eqn{b = \sin(\theta \omega)}, Birgé's is
#' \deqn{B = \frac{1}{p} \sum_i \log \frac{a \sqrt{t} + b \sqrt{u}}{a \sqrt{u} + b \sqrt{t}}(Y_i),}
#' the likelihood ratio between the closest points of two Hellinger balls around \eqn{t} and
#' \eqn{u}.
#'
#' Both change sign when \eqn{t} and \eqn{u} are exchanged. A point where both densities are 0 adds
#' nothing to the sum. At an atom of either, masses take the place of heights.
#'
#' @param x The observations. They should not be those from which `t` or `u` was estimated.
#' @param t,u Densities, in any of the forms below.
#' @param test Which test.
#' @param theta The radius of Birgé's balls, as a share of the distance between `t` and `u`,
#'   strictly between 0 and 1/2.
#' @param z A handicap that favours `t`, which wins if the statistic is at least `-z`.
#' @inheritSection density_loss What counts as a density
#' @returns A list of class `robust_test`: the `statistic`, the `winner` (`"t"` or `"u"`), the
#'   squared Hellinger `distance` between the two, the `test`, `z`, and the sample size `n`.
#' @references
#' Baraud, Y. (2011). Estimator selection with respect to Hellinger-type risks. *Probability Theory
#' and Related Fields*, 151, 353-401.
#'
#' Birgé, L. (2006). Model selection via testing: an alternative to (penalized) maximum likelihood
#' estimators. *Annales de l'Institut Henri Poincaré, Probabilités et Statistiques*, 42, 273-325.
#' @family comparisons
#' @examples
#' set.seed(1)
#' x <- c(rnorm(100), 25)
#' wide <- function(x) dnorm(x, sd = 2)
#'
#' # The one stray point turns the likelihood ratio against the standard normal...
#' sum(log(dnorm(x) / wide(x)))
#' # ...but neither robust test.
#' robust_test(x, dnorm, wide)
#' robust_test(x, dnorm, wide, test = "birge")$winner
#' @export
robust_test <- function(x, t, u, test = c("baraud", "birge"), theta = 1 / 4, z = 0) {
  if (missing(x) || missing(t) || missing(u)) {
    abort("argument", "`x`, `t` or `u` is missing. Give the data and both densities.")
  }
  rows <- check_rows(x, na.rm = FALSE)
  refuse_unless_plain(rows, "`robust_test()`", "Give exact values.")
  x <- all_values(rows)
  if (length(x) == 0L || !all(is.finite(x))) {
    abort("data", "`x` is empty, or has missing or infinite values. Give finite values.")
  }
  test <- check_choice(test, c("baraud", "birge"), "test")
  theta <- check_number(theta, "theta", 0, 0.5, open = TRUE)
  z <- check_number(z, "z")

  with_heights <- function(table, name) {
    log_density <- log_density_of(table, name)
    table$log_heights <- if (!is.null(log_density)) log_density(x)
    table
  }
  tables <- Map(with_heights, as_tables(t, u, c("t", "u"), thinned(sort(x))), c("t", "u"))
  result <- from_rust(rust_robust_test(x, tables[[1L]], tables[[2L]], test, theta))
  winner <- if (result$statistic >= -z) "t" else "u"
  structure(c(result, list(winner = winner, test = test, z = z, n = length(x))), class = "robust_test")
}

#' @export
print.robust_test <- function(x, ...) {
  cat(
    c(baraud = "Baraud's test", birge = "Birg\u00e9's ball test")[[x$test]],
    " on ", format_count(x$n), " observation(s)\n",
    "Squared Hellinger distance between t and u: ", format(x$distance, digits = 3), "\n",
    "Statistic: ", format(x$statistic, digits = 3), if (x$winner == "t") " >= " else " < ", -x$z,
    ", so ", x$winner, " wins\n",
    sep = ""
  )
  invisible(x)
}
