# Hellinger risk on censored, binned and periodic data, over a peer's, with the rates of rough curves and
# false peaks. Usage: Rscript bench/incomplete.R [REPS]

source("bench/common.R")
source("bench/bed.R")
source("tests/testthat/helper-looks.R")
reps <- argument(1, 30)
options(vfoldrobust.threads = 1)

lifetimes <- list(
  Weibull = law("weibull", 1.7, 3), lognormal = law("lnorm", 1, 0.6), normal = law("norm", 10, 2),
  `skewed mixture` = mix(c(0.7, 0.3), law("gamma", 3), law("gamma", 6, 0.7)),
  `two peaks` = mix(c(0.4, 0.6), law("gamma", 9, 3), law("norm", 9, 1.3)),
  `three peaks` = mix(c(1, 2, 1), law("lnorm", 0.7, 0.25), law("weibull", 7, 6), law("logis", 11, 0.5))
)

quantile_of <- function(truth, levels) {
  sapply(levels, function(p) stats::uniroot(function(q) truth$p(q) - p, c(-50, 1e3), tol = 1e-9)$root)
}

old_logspline <- function(...) {
  utils::capture.output(fit <- suppressWarnings(logspline::oldlogspline(..., lbound = 0)))
  function(q) logspline::poldlogspline(q, fit)
}

interval2 <- function(lower, upper) survival::Surv(lower, upper, type = "interval2")

# Each records the values `x` of a `truth`. It gives our input, the peers, and the levels to compare between.
designs <- list(
  `right-censored` = function(x, truth) {
    mean_life <- mean(quantile_of(truth, 1:19 / 20))
    limits <- stats::runif(length(x), 0, 4 * mean_life)
    dead <- x <= limits
    peer <- function() old_logspline(uncensored = x[dead], right = limits[!dead])
    list(x = survival::Surv(pmin(x, limits), dead), peers = list(peer), range = c(-Inf, max(pmin(x, limits))))
  },
  `left-censored` = function(x, truth) {
    limit <- quantile_of(truth, 0.25)
    peer <- function() old_logspline(uncensored = x[x > limit], left = rep(limit, sum(x <= limit)))
    recorded <- survival::Surv(pmax(x, limit), x > limit, type = "left")
    list(x = recorded, peers = list(peer), range = c(limit, Inf))
  },
  `interval-censored` = function(x, truth) {
    gaps <- diff(quantile_of(truth, c(0.1, 0.9))) / 5 * stats::runif(length(x), 0.5, 1.5)
    starts <- x - gaps * stats::runif(length(x))
    ends <- cbind(pmax(starts, 0), starts + gaps)
    list(x = interval2(ends[, 1], ends[, 2]), peers = list(function() old_logspline(interval = ends)))
  },
  binned = function(x, truth) {
    levels <- cumsum(stats::runif(12, 0.3, 1.7))
    edges <- c(0, signif(quantile_of(truth, 0.98 * levels / levels[12]), 3))
    counts <- tabulate(findInterval(x, edges), 13)
    spline <- function() {
      through <- stats::splinefun(c(edges, 1.5 * edges[13]), c(0, cumsum(counts)) / length(x), "hyman")
      function(q) through(pmin(pmax(q, 0), 1.5 * edges[13]))
    }
    bins <- rep(1:12, counts[1:12])
    top <- rep(edges[13], counts[13])
    peer <- function() old_logspline(interval = cbind(edges[bins], edges[bins + 1]), right = top)
    recorded <- interval2(edges, c(edges[-1], NA))
    list(x = recorded, counts = counts, peers = list(spline, peer), range = edges[c(1, 13)])
  }
)

hellinger <- function(cdf, truth, edges) {
  1 - sum(sqrt(pmax(diff(c(0, cdf(edges), 1)), 0) * diff(c(0, truth$p(edges), 1))))
}

faults <- function(heights, true) {
  100 * c(rough = looks_rough(heights, true), `false peak` = peak_count(heights) > peak_count(true))
}

# From columns of our loss, our faults and the peers' losses: our risk over the best peer's where it ran.
summarised <- function(results) {
  ratio <- function(peer) sum(results[1, !is.na(peer)]) / sum(peer, na.rm = TRUE)
  c(risk = max(apply(results[-(1:3), , drop = FALSE], 1, ratio), na.rm = TRUE), rowMeans(results[2:3, ]))
}

on_line <- function(truth, design, n) {
  grid <- do.call(seq, c(as.list(quantile_of(truth, c(0.001, 0.999))), length.out = 1001))
  summarised(sapply(seq_len(reps), function(rep) {
    set.seed(rep + n)
    case <- design(pmax(truth$r(n), 1e-3), truth)
    edges <- grid[grid >= max(case$range[1], -Inf) & grid <= min(case$range[2], Inf)]
    fit <- vfold_density(case$x, counts = case$counts)
    peer_loss <- function(peer) tryCatch(hellinger(peer(), truth, edges), error = function(error) NA)
    own <- hellinger(function(q) pvfold(q, fit), truth, edges)
    c(own, faults(dvfold(edges, fit), truth$d(edges)), sapply(case$peers, peer_loss))
  }))
}

# Densities on 24 hours, up to a constant.
bump <- function(at, sharpness) {
  function(x) exp(sharpness * (cospi((x - at) / 12) - 1)) / besselI(sharpness, 0, TRUE)
}
circles <- list(
  `von Mises` = bump(23, 2), gentle = bump(6, 0.5), sharp = bump(1, 20),
  skewed = function(x) bump(2, 2)(x) * (1 + 0.9 * sinpi((x - 2) / 12)),
  `rush hours` = function(x) bump(8, 15)(x) + bump(17.5, 6)(x) + 0.5,
  `three winds` = function(x) 2 * bump(0, 8)(x) + bump(7, 5)(x) + bump(15, 12)(x)
)

on_circle <- function(density, n) {
  grid <- seq(0, 24, length.out = 1001)
  masses <- function(heights) proportions(heights[-1] + heights[-1001])
  true <- masses(density(grid))
  summarised(sapply(seq_len(reps), function(rep) {
    set.seed(rep + n)
    x <- grid[sample(1000, n, TRUE, true)] + stats::runif(n, 0, 0.024)
    fit <- vfold_density(x, period = 24)
    angles <- circular::circular(x * pi / 12)
    bw <- suppressWarnings(circular::bw.cv.ml.circular(angles, upper = 300))
    peer <- circular::density.circular(angles, circular::circular(grid * pi / 12), bw)$y
    losses <- sapply(list(diff(pvfold(grid, fit)), masses(peer)), function(mass) 1 - sum(sqrt(mass * true)))
    from_lowest <- function(heights) c(heights, heights)[which.min(heights) + 0:999]
    c(losses[1], faults(from_lowest(dvfold(grid[-1], fit)), from_lowest(true / 0.024)), losses[2])
  }))
}

report <- function(title, truths, measure, ...) {
  table <- simplify2array(parallel::mclapply(truths, measure, ..., mc.cores = 2))
  show_table(title, cbind(table, all = c(geometric_mean(table[1, ]), rowMeans(table[-1, ]))))
}

for (name in names(designs)) {
  for (n in if (name == "binned") 5000 else c(100, 500)) {
    report(paste0(name, ", n = ", n), lifetimes, on_line, designs[[name]], n)
  }
}
for (n in c(100, 500)) {
  report(paste("periodic, n =", n), circles, on_circle, n)
}
