# How often one more value, or another seed, moves an answer by over 15%.
# Usage: Rscript bench/steadiness.R [REPS]

source("bench/common.R")
reps <- argument(1, 300)
options(vfoldrobust.threads = 1)

ratio <- function(a, b) max(a / b, b / a)
answers <- list(
  bw.SJ = list(of = function(x, seed) stats::bw.SJ(x), change = ratio),
  `bw.vfold()` = list(of = function(x, seed) bw.vfold(x, seed = seed), change = ratio),
  `number of bins` = list(of = function(x, seed) length(vfold_breaks(x, seed = seed)) - 1, change = ratio),
  # The greatest change in height, as a share of the top.
  `default curve` = list(
    of = function(x, seed) dvfold(seq(-3, 6, 0.02), vfold_density(x, seed = seed)),
    change = function(a, b) 1 + max(abs(a - b)) / max(a)
  )
)
draws <- list(
  normal = stats::rnorm, lognormal = stats::rlnorm,
  `two peaks` = function(n) stats::rnorm(n, 3 * (stats::runif(n) < 0.3))
)

moves <- function(answer, draw, n) {
  set.seed(n)
  changes <- replicate(reps, {
    x <- draw(n + 1)
    first <- answer$of(x[-1], 1)
    others <- list(answer$of(x, 1), answer$of(x[-1], 1 + sample(999, 1)))
    vapply(others, answer$change, 0, a = first)
  })
  paste(sprintf("%.0f", 100 * rowMeans(changes > 1.15)), collapse = " / ")
}

for (name in names(draws)) {
  at_size <- function(n) unlist(parallel::mclapply(answers, moves, draws[[name]], n, mc.cores = 2))
  sizes <- stats::setNames(nm = c(20, 50, 100, 500, 1000, 5000))
  show_table(paste(name, "(per cent, after one more value / another seed)"), sapply(sizes, at_size))
}
