# Whole calls with default settings, against the fastest peer. Usage: Rscript bench/speed.R [PART]

source("bench/common.R")
source("bench/columns.R")
set.seed(20)

shapes <- c(smooth = "normal", multimodal = "claw", `heavy-tailed` = "Cauchy", rounded = "", real = "")

# The real samples are drawn from diamond prices, in whole dollars, with replacement past their 53,940.
inputs_of <- function(shape, n) {
  if (shape == "real") {
    prices <- columns_of("ggplot2", "diamonds", "price")[[1]]
    return(lapply(samples_of("normal", n), function(x) sample(prices, n, n > length(prices))))
  }
  if (shape == "rounded") lapply(samples_of("lognormal", n), round, 2) else samples_of(shapes[[shape]], n)
}

# A row for each shape: our milliseconds, and how many times faster we are than the fastest peer.
compare <- function(title, ours, peers, sizes) {
  cell <- function(shape, n) {
    times <- race(c(ours, peers), inputs_of(shape, n))
    if (all(is.na(times[-1]))) {
      return(sprintf("%.3g ms, peer fails", times[1]))
    }
    sprintf("%.3g ms, %.1fx", times[1], min(times[-1], na.rm = TRUE) / times[1])
  }
  table <- outer(stats::setNames(nm = names(shapes)), stats::setNames(sizes, size_names(sizes)), Vectorize(cell))
  show_table(title, table)
}

density_sj <- function(x) stats::density(x, "SJ")
quiet_logspline <- function(x) utils::capture.output(logspline::logspline(x))

parts <- list(
  bandwidth = function() {
    peers <- c(stats::bw.SJ, stats::bw.ucv, KernSmooth::dpik)
    compare("bw.vfold() against the fastest of bw.SJ, bw.ucv and dpik", bw.vfold, peers, 10^(2:6))
  },
  breaks = function() {
    freedman_diaconis <- function(x) graphics::hist(x, "FD", plot = FALSE)
    compare("vfold_breaks() against hist(x, \"FD\")", vfold_breaks, freedman_diaconis, 10^(5:6))
  },
  auto = function() {
    compare("vfold_density() against logspline", vfold_density, quiet_logspline, 10^(2:5))
    compare("vfold_density() against density(x, \"SJ\")", vfold_density, density_sj, 1e6)
  },
  kinds = function() {
    kinds <- function(n) {
      x <- stats::rweibull(n, 1.7, 3)
      limits <- stats::runif(n, 0, 11)
      list(
        exact = x, `right-censored` = survival::Surv(pmin(x, limits), x <= limits),
        `left-censored` = survival::Surv(pmax(x, 1.4), x > 1.4, type = "left"),
        `interval-censored` = survival::Surv(x * stats::runif(n, 0.7), x + limits / 10, type = "interval2"),
        binned = graphics::hist(x, 15, plot = FALSE), chain = coda::mcmc(x), fit = vfold_density(x)
      )
    }
    calls <- c(
      sapply(names(kinds(20))[1:6], function(kind) function(data) vfold_density(data[[kind]])),
      periodic = function(data) vfold_density(data$exact, period = 6),
      band = function(data) stats::predict(data$fit, 1:200 / 30, interval = "confidence"),
      `interval for a quantile` = function(data) stats::quantile(data$fit, 0.9, interval = "confidence"),
      `vfold_modes()` = function(data) vfold_modes(data$fit),
      `print()` = function(data) utils::capture.output(print(data$fit))
    )
    times <- function(n) race(calls, replicate(if (n > 1e4) 2 else 6, kinds(n), simplify = FALSE), 2)
    show_table("Milliseconds", sapply(c(`1e2` = 1e2, `1e4` = 1e4, `1e6` = 1e6), times), 1)
  },
  groups = function() {
    rows <- data.frame(y = stats::rgamma(5e4, 4), g = gl(1000, 50))
    show_table("1000 groups of 50, milliseconds", digits = 0, t(race(inputs = list(rows), c(
      `vfold_density()` = function(rows) vfold_density(y ~ g, rows),
      logspline = function(rows) utils::capture.output(fits <- by(rows$y, rows$g, logspline::logspline))
    ))))
    built <- function(layer) {
      mapping <- ggplot2::aes(.data$y, group = .data$g)
      function(rows) ggplot2::ggplot_build(ggplot2::ggplot(rows, mapping) + layer)
    }
    layers <- list(`geom_vfold()` = geom_vfold(), `geom_density()` = ggplot2::geom_density())
    show_table("100 groups, milliseconds", t(race(lapply(layers, built), list(rows[1:5000, ]), 3)), 0)
  }
)

wanted <- commandArgs(trailingOnly = TRUE)
for (part in if (length(wanted)) parts[wanted] else parts) part()
