# The Hellinger risk of bw.vfold() beside bw.SJ and bw.ucv. Usage: Rscript bench/bandwidth.R [REPS]

source("bench/common.R")
reps <- argument(1, 40)

with_rule <- function(rule) function(x) gaussian_estimate(x, suppressWarnings(rule(x)))
ours <- function(...) with_rule(function(x) bw.vfold(x, seed = seed_for(x), ...))

methods <- list(
  bw.SJ = with_rule(stats::bw.SJ),
  bw.ucv = with_rule(stats::bw.ucv),
  default = ours(),
  `repeats = 1` = ours(repeats = 1),
  `repeats = 3` = ours(repeats = 3),
  `repeats = 10` = ours(repeats = 10)
)
sizes <- c(10, 20, 50, 100, 500, 2000)
study <- risk_study(methods, reference_names(), sizes, reps, seed = 2)
show_table("Risk over bw.SJ's, geometric mean over densities", relative_risks(study, "bw.SJ"), 3)
show_table("The same over bw.ucv's", relative_risks(study, "bw.ucv")["default", , drop = FALSE], 3)
show_table("Failed fits", tapply(study$failed, study[c("method", "n")], sum))
