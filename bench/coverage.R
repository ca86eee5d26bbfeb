# Coverage and width of bands and of intervals for quantiles. Usage: Rscript bench/coverage.R [REPS] [N]

source("bench/common.R")
source("bench/bed.R")
source("bench/columns.R")
reps <- argument(1, 100)
sizes <- argument(2, c(50, 500, 5000))

truths <- list(
  normal = law("norm"),
  claw = reference_density("claw"),
  exponential = law("exp"),
  latency = mix(c(0.7, 0.25, 0.05), law("lnorm", 0, 0.3), law("lnorm", 1.5, 0.4), law("lnorm", 3, 0.8)),
  `peak on a floor` = mix(c(0.8, 0.2), law("unif"), law("norm", 0.4, 0.01)),
  bimodal = mix(c(1, 1), law("norm", -1, 2 / 3), law("norm", 1, 2 / 3)),
  skewed = mix(c(1, 1, 3), law("norm"), law("norm", 1 / 2, 2 / 3), law("norm", 13 / 12, 5 / 9)),
  Student = law("t", 3)
)

quantiles_of <- function(truth, levels) {
  sapply(levels, function(p) stats::uniroot(function(q) truth$p(q) - p, c(-1e3, 1e3), tol = 1e-10)$root)
}

covers <- function(limits, values) limits[, "lwr"] <= values & values <= limits[, "upr"]

# The conservative interval between two order statistics, which may be unbounded.
order_width <- function(x, p) {
  ranks <- stats::qbinom(c(0.025, 0.975), length(x), p) + 0:1
  diff(c(-Inf, sort(x), Inf)[ranks + 1])
}

measure <- function(truth, n) {
  deciles <- quantiles_of(truth, 1:9 / 10)
  central <- quantiles_of(truth, 1:99 / 100)
  probs <- c(0.025, 0.5, 0.975)
  true_quantiles <- quantiles_of(truth, probs)
  one <- function(rep) {
    set.seed(rep + n + round(1e4 * deciles[9]))
    x <- truth$r(n)
    start <- clock()
    fit <- vfold_density(x)
    fitted <- clock()
    band <- predict(fit, deciles, interval = "confidence")
    times <- c(fitted - start, clock() - fitted)
    whole <- predict(fit, central, interval = "confidence", simultaneous = TRUE)
    limits <- quantile(fit, probs, interval = "confidence")
    hazards <- truth$d(deciles) / (9:1 / 10)
    c(
      density = mean(covers(band, truth$d(deciles))),
      width = mean((band[, "upr"] - band[, "lwr"]) / truth$d(deciles)),
      simultaneous = all(covers(whole, truth$d(central))),
      cdf = mean(covers(predict(fit, deciles, "cdf", interval = "confidence"), 1:9 / 10)),
      hazard = mean(covers(predict(fit, deciles, "hazard", interval = "confidence"), hazards)),
      covers(limits, true_quantiles), limits[, "upr"] - limits[, "lwr"], sapply(probs, order_width, x = x),
      times
    )
  }
  means <- rowMeans(sapply(seq_len(reps), one))
  widths <- stats::setNames(means[9:11] / means[12:14], paste("width", probs))
  c(means[1:8], widths, fits = means[[16]] / means[[15]])
}

options(vfoldrobust.threads = 1)
for (n in sizes) {
  table <- do.call(rbind, parallel::mclapply(truths, measure, n, mc.cores = 2))
  show_table(paste("n =", n), rbind(table, mean = colMeans(table)))
}

# On a real column, the truth is the share of all its rows in a cell of 2% around each decile.
on_column <- function(column, n) {
  values <- sort(unique(column))
  ranks <- findInterval(stats::quantile(column, outer(c(-0.01, 0.01), 1:9 / 10, `+`), type = 1), values)
  ranks <- matrix(ranks, 2) - c(1, 0) * rep(diff(matrix(ranks, 2)) == 0, each = 2)
  edges <- matrix((c(2 * values[1] - values[2], values)[ranks + 1] + values[ranks + 1]) / 2, 2)
  heights <- diff(matrix(stats::ecdf(column)(edges), 2)) / diff(edges)
  one <- function(rep) {
    set.seed(rep + n)
    fit <- vfold_density(sample(column, n))
    band <- predict(fit, colMeans(edges), interval = "confidence")
    shares <- predict(fit, edges[2, ], "cdf", interval = "confidence")
    c(density = mean(covers(band, c(heights))), cdf = mean(covers(shares, stats::ecdf(column)(edges[2, ]))))
  }
  rowMeans(sapply(seq_len(reps %/% 5), one))
}
columns <- standard_columns()
on_columns <- function(n) {
  shares <- simplify2array(parallel::mclapply(columns, on_column, n, mc.cores = 2))
  c(rowMeans(shares), `density, worst column` = min(shares[1, ]))
}
show_table("Real columns", sapply(c(`50` = 50, `500` = 500), on_columns))
