# Every option, family and method beside the default call. Usage: Rscript bench/corners.R

source("bench/common.R")
set.seed(21)

sizes <- c(`1e2` = 1e2, `1e3` = 1e3, `1e4` = 1e4, `1e6` = 1e6)
draw <- function(n) {
  x <- stats::rgamma(n, 4)
  list(x = x, weights = stats::rexp(n), rounded = round(x, 1), heavy = stats::rt(n, 1.5))
}

# Calls by sizes, in milliseconds.
timings <- function(calls, sizes, input = draw) {
  sapply(sizes, function(n) race(calls, replicate(if (n > 1e4) 1 else 5, input(n), simplify = FALSE)))
}

options_of <- function(choose) {
  with_options <- function(...) function(data) choose(data$x, ...)
  c(
    default = with_options(),
    sapply(c("birge", "pooled", "ls", "kl"), function(name) with_options(criterion = name)),
    weights = function(data) choose(data$x, weights = data$weights),
    bounds = with_options(bounds = c(0, Inf)),
    rounded = function(data) choose(data$rounded),
    `heavy tails` = function(data) choose(data$heavy),
    `V = 20` = with_options(V = 20)
  )
}

kernels <- c("epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine")
by_kernel <- sapply(kernels, function(kernel) function(data) bw.vfold(data$x, kernel = kernel))
show_table("bw.vfold()", timings(c(options_of(bw.vfold), by_kernel), sizes))
show_table("vfold_breaks()", timings(c(
  options_of(vfold_breaks),
  sapply(c("irregular", "best"), function(type) function(data) vfold_breaks(data$x, type))
), sizes))

families <- c(
  "kernel", "histogram", "irregular", "projection", "wavelet", "mixture", "logspline", "parametric"
)
by_family <- sapply(families, function(family) {
  candidates <- match.fun(paste0("est_", family))()
  function(data) vfold_density(data$x, candidates)
})
show_table("vfold_density()", timings(c(
  options_of(vfold_density), by_family,
  `vfold_scores()` = function(data) vfold_scores(data$x)
), sizes))
show_table("Families alone on ten million values", timings(by_family, c(`1e7` = 1e7)))

leave_one_out <- function(data) bw.vfold(data$x, V = length(data$x), criterion = "ls")
show_table("Leave-one-out", t(timings(c(leave_one_out), sizes[1:3])))

groups <- replicate(1000, stats::rgamma(50, 4), simplify = FALSE)
by_group <- function(rule) function(groups) vapply(groups, rule, 0)
rules <- c(bw.vfold = by_group(bw.vfold), bw.SJ = by_group(stats::bw.SJ))
show_table("1000 groups of 50", t(race(rules, list(groups))))

fit <- vfold_density(stats::rgamma(1000, 4) + stats::rexp(1000)^2)
grDevices::pdf(NULL)
show_table("Using a fit, at n points", timings(input = stats::runif, sizes = sizes[c(1, 4)], c(
  approx = function(u) stats::approx(fit$x, fit$y, 15 * u),
  predict = function(u) stats::predict(fit, 15 * u),
  dvfold = function(u) dvfold(15 * u, fit),
  pvfold = function(u) pvfold(15 * u, fit),
  qvfold = function(u) qvfold(u, fit),
  rvfold = function(u) rvfold(length(u), fit),
  robust_test = function(u) robust_test(15 * u, fit, "lognormal")
)), 3)
show_table("Other calls on a fit", t(race(inputs = list(fit), c(
  print = function(fit) utils::capture.output(print(fit)),
  summary = summary, plot = plot, quantile = stats::quantile, simulate = stats::simulate,
  as.data.frame = as.data.frame,
  density_loss = function(fit) density_loss(fit, "lognormal")
))))
