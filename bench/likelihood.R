# Held-out log-density on real columns. Usage: Rscript bench/likelihood.R [REPS]
# A fit to a random part of a column is scored on up to 5000 of the other rows.

source("bench/common.R")
source("bench/columns.R")
source("bench/peers.R")
reps <- argument(1, 10)

student_kernel <- function(x) {
  bw <- stats::bw.SJ(x)
  function(y) log(rowMeans(stats::dt(outer(y, x, `-`) / bw, df = 3)) / bw)
}

log_density_of <- function(peer) {
  function(x) {
    density <- peer(x)$d
    function(y) log(density(y))
  }
}

methods <- list(
  `vfold_density()` = function(x) {
    fit <- vfold_density(x)
    function(y) dvfold(y, fit, log = TRUE)
  },
  logspline = log_density_of(peers$logspline),
  mclust = log_density_of(peers$mclust),
  `Student kernel` = student_kernel
)

scores <- function(column, n) {
  column <- column / stats::IQR(column)
  one <- function(rep) {
    set.seed(1000 * rep + n)
    part <- sample(length(column), n)
    rest <- utils::head(sample(column[-part]), 5000)
    score <- function(method) tryCatch(method(column[part])(rest), error = function(error) NA * rest)
    logs <- sapply(methods, score)
    colMeans(logs)
  }
  rowMeans(sapply(seq_len(reps), one), na.rm = TRUE)
}

columns <- standard_columns()
sizes <- c(`30` = 30, `100` = 100, `1000` = 1000)
means <- lapply(sizes, function(n) simplify2array(parallel::mclapply(columns, scores, n, mc.cores = 2)))
show_table("Mean held-out log-density", sapply(means, rowMeans), digits = 3)
show_table("Columns on which the default is better", sapply(means, function(x) colSums(t(x) < x[1, ])))

laws <- list(
  normal = stats::rnorm, uniform = stats::runif, exponential = stats::rexp, lognormal = stats::rlnorm,
  `Student, 3` = function(n) stats::rt(n, 3), Cauchy = stats::rcauchy,
  `Pareto, 1.5` = function(n) stats::runif(n)^(-1 / 1.5)
)
beyond_extremes <- function(draw, n) {
  set.seed(n)
  masses <- replicate(20 * reps, {
    x <- draw(n)
    fit <- vfold_density(x)
    c(pvfold(min(x), fit), pvfold(max(x), fit, lower.tail = FALSE))
  })
  toString(sprintf("%.2f", (n + 1) * rowMeans(masses)))
}
show_table(
  "Mass below and above the sample, times n + 1",
  sapply(c(`10` = 10, sizes), function(n) sapply(laws, beyond_extremes, n))
)
