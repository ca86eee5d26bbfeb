# Whether a curve shows features that a smooth truth lacks. Both are heights at even steps.

looks_rough <- function(fitted, true) {
  sharpest <- function(heights) max(abs(diff(diff(heights))))
  sharpest(fitted) > 25 * sharpest(true)
}

# Peaks that rise a twentieth of the greatest height over the pass to any higher ground.
peak_count <- function(heights) {
  heights <- c(0, rle(heights)$values, 0)
  pass <- function(way) min(way[cummax(way) <= way[1]])
  prominence <- function(top) heights[top] - max(pass(heights[top:1]), pass(heights[top:length(heights)]))
  tops <- which(diff(sign(diff(heights))) < 0) + 1
  sum(vapply(tops, prominence, 0) >= max(heights) / 20)
}

rough_beside_density <- function(x, fit) {
  points <- seq(min(x) - sd(x), max(x) + sd(x), length.out = 1001)
  looks_rough(dvfold(points, fit), rowMeans(outer(points, x, dnorm, bw.nrd0(x))))
}

# The Kolmogorov distance of a fit from its own data, beyond half a rounding cell, times sqrt(n).
misfit <- function(x, fit, cell = fit$resolution) {
  x <- sort(x)
  slack <- cell / 2 + 1e-12 * (abs(x) + IQR(x)) + 1e-300
  levels <- seq_along(x) / length(x)
  sqrt(length(x)) * max(levels - pvfold(x + slack, fit), pvfold(x - slack, fit) - levels + 1 / length(x))
}

# `code`, evaluated under each of the seeds from 1 to `count`.
over_seeds <- function(count, code) {
  code <- substitute(code)
  frame <- parent.frame()
  sapply(seq_len(count), function(seed) withr::with_seed(seed, eval(code, new.env(parent = frame))))
}
