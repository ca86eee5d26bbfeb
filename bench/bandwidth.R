# The Hellinger risk of bw.vfold() beside bw.SJ and bw.ucv, and why it is narrower than the folds' choice.
# Usage: Rscript bench/bandwidth.R [REPS]

source("bench/common.R")
source("bench/columns.R")
reps <- argument(1, 20)
options(vfoldrobust.threads = 1)

with_rule <- function(rule) function(x) gaussian_estimate(x, suppressWarnings(rule(x)))
methods <- list(
  bw.SJ = with_rule(stats::bw.SJ),
  bw.ucv = with_rule(stats::bw.ucv),
  `bw.vfold()` = with_rule(function(x) bw.vfold(x, seed = seed_for(x))),
  `the winner of the grid` = with_rule(function(x) vfold_density(x, est_kernel(), seed = seed_for(x))$bw)
)

future::plan("multicore", workers = 2)
study <- risk_study(methods, reference_names(), c(20, 50, 200, 1000), reps, seed = 2)
show_table("Reference densities: risk over bw.SJ's", relative_risks(study, "bw.SJ"))

for (columns in list(standard_columns(), held_out_columns())) {
  at_size <- function(n) {
    ratios <- parallel::mclapply(columns, column_risks, methods, n, reps, mc.cores = 2)
    apply(simplify2array(ratios), 1, geometric_mean)
  }
  sizes <- stats::setNames(nm = c(20, 50, 200, 1000))
  show_table(paste(length(columns), "real columns"), sapply(sizes, at_size))
}

# The best bandwidth for 200 values by the true loss, for 160 by that loss, and for 160 by the mean of Baraud's
# statistic under the true law.
best_bandwidths <- function(draw, density) {
  bandwidths <- exp(seq(log(0.1), log(1.2), length.out = 16))
  points <- seq(-40, 40, length.out = 2048)
  truth <- density(points) * diff(points[1:2])
  estimates <- function(x) {
    heights <- sapply(bandwidths, function(bw) stats::density(x, bw, from = -40, to = 40, n = 2048)$y)
    pmax(heights, 0) * diff(points[1:2])
  }
  losses <- function() {
    x <- draw(200)
    trained <- estimates(x[1:160])
    middle <- sqrt((trained + trained[, 9]) / 2 + 1e-300)
    statistic <- colSums((sqrt(trained) - sqrt(trained[, 9])) * (middle + truth / middle))
    -cbind(whole = colSums(sqrt(estimates(x) * truth)), training = colSums(sqrt(trained * truth)), statistic)
  }
  apply(Reduce(`+`, replicate(5 * reps, losses(), simplify = FALSE)), 2, function(loss) {
    curve <- stats::spline(log(bandwidths), loss, n = 500)
    exp(curve$x[which.min(curve$y)])
  })
}
set.seed(1)
show_table("Best bandwidths", digits = 3, rbind(
  normal = best_bandwidths(stats::rnorm, stats::dnorm),
  Student = best_bandwidths(function(n) stats::rt(n, 3), function(x) stats::dt(x, 3)),
  gamma = best_bandwidths(function(n) stats::rgamma(n, 3), function(x) stats::dgamma(x, 3))
))
