# Kinds of data on which other tools go wrong, under default arguments.

test_that("a wild value wrecks neither the bandwidth, the breaks nor the fit", {
  clean <- seeded(21, rnorm(500, 100, 10))
  x <- c(clean, -4e13)
  expect_between(bandwidth_ratio(x, clean), 0.8, 1.25)
  breaks <- vfold_breaks(x)
  expect_equal(sum(hist(x, breaks, plot = FALSE)$counts), 501)
  expect_between(sum(breaks > 70 & breaks < 130), 5, 50)
  expect_between(dvfold(100, vfold_density(x)), 0.03, 0.05)
})

test_that("a missing-value code stays off the curve's points and off the plot", {
  clean <- seeded(22, rgamma(400, 9, 0.3))
  x <- c(clean, rep(99999, 4))
  expect_between(bandwidth_ratio(x, clean), 0.8, 1.25)
  fit <- vfold_density(x)
  expect_gte(sum(fit$x > 5 & fit$x < 70), 100)
  expect_between(bulk_range(fit), -20, 120)
  expect_match(drawn_text(drawn(plot(fit))), "Off the plot: .*% to the right", all = FALSE)
})

test_that("far-apart clusters are each resolved", {
  centres <- c(-3000, 0, 40)
  x <- seeded(23, rnorm(600, centres, 2))
  expect_between(bw.vfold(x), 0.5, 1.6)
  fit <- vfold_density(x)
  expect_between(dvfold(centres, fit), 0.045, 0.09)
  expect_lt(dvfold(20, fit), 5e-4)
})

test_that("very heavy tails leave the bulk resolved", {
  fit <- vfold_density(seeded(24, 1 / runif(2000)^2))
  expect_between(pvfold(c(16 / 9, 4, 16), fit) - 1:3 / 4, -0.04, 0.04)
  expect_real_density(fit)
})

test_that("skewed positive data keep their quartiles, and their sign", {
  x <- seeded(25, rlnorm(800, 9, 2))
  fit <- vfold_density(x)
  expect_between(pvfold(quantile(x, 1:3 / 4), fit) - 1:3 / 4, -0.04, 0.04)
  expect_lt(pvfold(0, fit), 0.01)
})

test_that("extreme numbers are as good as ordinary ones", {
  z <- seeded(26, rnorm(250, 0, 5))
  expect_equal(bw.vfold(4e10 + z), bw.vfold(z), tolerance = 0.01)
  integers <- as.integer(z * 1e8)
  expect_equal(bw.vfold(integers), 1e8 * bw.vfold(z), tolerance = 0.01)
  ulps <- 1 + .Machine$double.eps * seeded(26, rbinom(200, 6, 0.5))
  expect_between(bw.vfold(ulps), 1e-17, 1e-15)
  expect_between(qvfold(0.5, vfold_density(ulps)), min(ulps), max(ulps))
})

test_that("the recording unit is found, whatever has happened to it since", {
  tenths <- seeded(27, round(rgamma(3000, 6, 4), 1))
  single <- readBin(writeBin(tenths, raw(), size = 4), "double", 3000, size = 4)
  cases <- list(
    list(x = tenths, unit = 0.1),
    list(x = single, unit = 0.1),
    list(x = 32 + 1.8 * tenths, unit = 0.18),
    list(x = round(2.54 * tenths, 2), unit = 0.254),
    list(x = 5 * round(10 * tenths), unit = 5)
  )
  for (case in cases) {
    fit <- vfold_density(case$x)
    expect_equal(fit$resolution, case$unit, tolerance = 0.02)
    expect_equal(nrow(fit$atoms), 0)
    expect_lte(count_modes(fit$y), 2)
    expect_gte(bw.vfold(case$x), 0.59 * case$unit)
  }
})

test_that("no fit to rounded data has a needle finer than the unit", {
  for (x in list(quakes$stations, as.double(lynx), airquality$Temp, chickwts$weight)) {
    fit <- vfold_density(x)
    expect_between(max(fit$y) * fit$resolution, 0, 2 * max(table(x)) / length(x), fit$label)
    expect_lte(count_modes(fit$y), 4)
  }
})

test_that("a step that varies makes no comb either", {
  for (x in seeded(28, list(signif(rlnorm(3000, 4.5, 0.5), 2), log(rpois(3000, 12))))) {
    expect_lte(count_modes(density(x, bw.vfold(x))$y), 3)
    expect_lte(count_modes(vfold_density(x)$y), 3)
  }
})

test_that("counts get whole bins with no gaps, and their commonest value is no atom", {
  x <- seeded(29, rpois(30000, 25))
  bins <- hist(x, vfold_breaks, plot = FALSE)
  expect_equal(diff(bins$breaks), round(diff(bins$breaks)))
  expect_true(all(bins$counts[bins$mids > 14 & bins$mids < 38] > 0))
  expect_equal(bw.vfold(x / 100), bw.vfold(x) / 100, tolerance = 1e-6)
  expect_equal(count_modes(vfold_density(x)$y), 1)
  expect_equal(nrow(vfold_density(seeded(29, rgeom(2000, 0.5)))$atoms), 0)
})

test_that("excess zeros, detection limits and top-coding are atoms", {
  clean <- seeded(30, rlnorm(200, 1, 0.5))
  zeros <- c(clean, numeric(800))
  expect_equal(vfold_density(zeros)$atoms, data.frame(value = 0, mass = 0.8))
  expect_between(bandwidth_ratio(zeros, clean), 0.8, 1.25)
  expect_equal(vfold_density(pmax(clean, 1.5))$atoms$value, 1.5)
  top_coded <- vfold_density(pmin(round(clean, 1), 4.5))
  expect_equal(top_coded$atoms$value, 4.5)
  expect_lte(count_modes(top_coded$y), 3)
})

test_that("values that differ by the noise of arithmetic are one value", {
  x <- c(rep(0.8, 30), rep(0.1 + 0.7, 50), seeded(31, runif(30, 0, 2)))
  expect_equal(vfold_density(x)$atoms, data.frame(value = 0.8, mass = 8 / 11))
  expect_equal(bw.vfold(x), bw.vfold(round(x, 12)), tolerance = 0.1)
  expect_lte(length(vfold_breaks(x)), 31)
})

test_that("copies of rows get the smoothing of the distinct values", {
  clean <- two_hills(300, 32)
  expect_between(bandwidth_ratio(rep(clean, 3), clean), 0.8, 1.25)
  resample <- seeded(32, sample(clean, replace = TRUE))
  expect_between(bandwidth_ratio(resample, unique(resample)), 0.75, 1.33)
})

test_that("tiny samples all get an answer", {
  pool <- seeded(33, round(rnorm(6, 20, 5), 1))
  samples <- seeded(33, c(lapply(2:12, rnorm), replicate(40, sample(pool, 6, TRUE), FALSE)))
  for (x in samples) {
    expect_between(bw.vfold(x), 1e-3, 1e3)
    expect_equal(sum(hist(x, vfold_breaks, plot = FALSE)$counts), length(x))
    expect_real_density(vfold_density(x))
  }
})

test_that("two values each keep their share", {
  x <- rep(c(10, 20), c(9, 27))
  expect_gt(bw.vfold(x), 0)
  counts <- hist(x, vfold_breaks, plot = FALSE)$counts
  expect_equal(counts[counts > 0], c(9, 27))
  expect_between(pvfold(15, vfold_density(x)), 0.15, 0.35)
})

test_that("a constant is one atom", {
  x <- rep(7.25, 40)
  expect_warning(bw <- bw.vfold(x), class = "vfoldrobust_warning_constant")
  expect_gt(bw, 0)
  expect_equal(hist(x, vfold_breaks, plot = FALSE)$counts, 40)
  fit <- vfold_density(x)
  expect_equal(fit$atoms, data.frame(value = 7.25, mass = 1))
  expect_equal(rvfold(2, fit), c(7.25, 7.25))
})

test_that("bounds hold all the mass, with no dip beside them", {
  fit <- vfold_density(seeded(34, 5 - rexp(1000)), bounds = c(-Inf, 5))
  expect_equal(c(dvfold(5.001, fit), pvfold(5, fit)), c(0, 1))
  expect_between(dvfold(4.98, fit), 0.7, 1.3)

  fit <- vfold_density(c(0, 0, 1, seeded(34, rbeta(80, 1, 9))), bounds = 0:1)
  expect_true(all(is.finite(dvfold(0:100 / 100, fit))))
  expect_equal(pvfold(1, fit), 1)
})

test_that("weights steer the choice and the fit, on any scale", {
  narrow <- seeded(35, rnorm(300))
  x <- c(narrow, seeded(36, rnorm(300, 0, 30)))
  for (size in c(1e-300, 1, 1e300)) {
    expect_identical(bw.vfold(x, weights = rep(c(size, 0), each = 300)), bw.vfold(narrow))
  }
  expect_identical(bw.vfold(x, weights = rep(0.3, 600)), bw.vfold(x))
  towards_wide <- rep(c(1e-4, 1), each = 300)
  expect_gt(bw.vfold(x, weights = towards_wide), 5 * bw.vfold(x, weights = rev(towards_wide)))
  expect_between(pvfold(30, vfold_density(x, weights = towards_wide)), 0.78, 0.9)
})

test_that("a handful of values at a bound keep the law that won", {
  fit <- vfold_density(c(0, 0, 0, 22, 102), est_parametric(), bounds = c(0, Inf))
  expect_between(pvfold(1, fit), 0.4, 0.7)
  coded <- vfold_density(c(0, 68, 76, 76, 9999), bounds = c(0, Inf))
  expect_between(qvfold(0.5, coded), 50, 120)
})

test_that("a rounding cell next to the median is no wild value", {
  fit <- vfold_density(iris$Petal.Width[1:50], est_mixture(1))
  heights <- dvfold(0.15 + c(-1e-4, 1e-4), fit)
  expect_equal(heights[1L], heights[2L], tolerance = 0.01)
})

test_that("prices that repeat in clumps, on any scale, are smoothed like weighted ones", {
  withr::local_seed(1)
  listed <- round(rlnorm(6000, 7.3, 0.8))
  copies <- 1 + rgeom(6000, pmin(0.9, listed / 6000))
  unrounded <- listed + runif(6000, -0.5, 0.5)
  for (on_scale in list(identity, log)) {
    weighted <- bw.vfold(on_scale(unrounded), weights = copies)
    expect_between(bw.vfold(on_scale(rep(listed, copies))) / weighted, 0.5, 2.5)
  }
})

test_that("narrow peaks on a lattice are not taken for clumps", {
  peaks <- seeded(1, round(rnorm(1e4, sample(seq(100, 900, 20), 1e4, TRUE), 0.6)))
  expect_lt(bw.vfold(peaks), 1.5)
  on_background <- seeded(1, c(runif(900, 0, 1000), rnorm(2100, sample(seq(400, 520, 6), 2100, TRUE), 0.8)))
  expect_lt(bw.vfold(round(on_background)), 1.5)
})

test_that("a cluster 1e15 bandwidths away keeps its mass", {
  fit <- vfold_density(seeded(1, c(rnorm(100), 1e13 + rnorm(10))), est_kernel(0.01))
  expect_equal(pvfold(100, fit), 10 / 11, tolerance = 1e-6)
})

test_that("uneven weights on a few counts put little mass below them", {
  counts <- c(0, 0, 0, 0, 0, 2, 3, 8, 10, 14, 29, 40)
  weights <- c(0.4, 0.6, 0.2, 1.7, 0.4, 15, 1.1, 16, 0.1, 0.5, 0.04, 1.8)
  expect_lt(pvfold(-1, vfold_density(counts, weights = weights)), 0.05)
})

test_that("a few wild counts do not widen a named law", {
  counts <- seeded(1, rpois(3000, 3))
  quartiles <- function(x) qvfold(c(0.25, 0.75), vfold_density(x, est_parametric("normal")))
  expect_equal(quartiles(c(counts, 20, 30, 45, 80)), quartiles(counts), tolerance = 0.02)
})
