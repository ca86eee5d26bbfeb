# The estimators that R users have today, as functions from a sample to a density.

# Mclust() looks its helpers up on the search path.
suppressPackageStartupMessages(library(mclust))

peers <- list(
  logspline = function(x) {
    utils::capture.output(fit <- suppressWarnings(logspline::logspline(x)))
    list(d = function(q) logspline::dlogspline(q, fit), p = function(q) logspline::plogspline(q, fit))
  },
  mclust = function(x) {
    fit <- mclust::densityMclust(x, plot = FALSE, verbose = FALSE)$parameters
    sds <- rep_len(sqrt(fit$variance$sigmasq), length(fit$pro))
    mixed <- function(f) {
      function(q) Reduce(`+`, Map(function(w, m, s) w * f(q, m, s), fit$pro, fit$mean, sds))
    }
    list(d = mixed(stats::dnorm), p = mixed(stats::pnorm), breaks = unname(fit$mean))
  },
  bw.SJ = function(x) gaussian_estimate(x, stats::bw.SJ(x))
)
