# How often a second mode has p < 0.05. Usage: Rscript bench/modes.R [REPS]

source("bench/common.R")
reps <- argument(1, 200)
options(vfoldrobust.threads = 1)

two_normals <- function(apart, sd) function(n) stats::rnorm(n, sample(c(-apart, apart), n, TRUE), sd)
truths <- list(
  normal = stats::rnorm, uniform = stats::runif, exponential = stats::rexp, lognormal = stats::rlnorm,
  Cauchy = stats::rcauchy, `flat top` = two_normals(1, 1), rounded = function(n) round(stats::rgamma(n, 9)),
  bimodal = two_normals(1, 2 / 3), `well parted` = two_normals(1.5, 1 / 2)
)

for (candidates in list(est_auto(), est_kernel())) {
  rate <- function(draw, n) {
    set.seed(n)
    100 * mean(replicate(reps, sum(vfold_modes(vfold_density(draw(n), candidates))$p.value < 0.05) > 1))
  }
  rates <- function(n) unlist(parallel::mclapply(truths, rate, n, mc.cores = 2))
  show_table(candidates[[1]]$family, sapply(c(`50` = 50, `200` = 200, `1000` = 1000), rates), digits = 1)
}
