x <- two_hills(300)
fit <- vfold_density(x)
band <- function(fit, points, ...) predict(fit, points, interval = "confidence", ...)
covers <- function(limits, truth) limits[, "lwr"] <= truth & truth <= limits[, "upr"]
widths <- function(limits) limits[, "upr"] - limits[, "lwr"]

test_that("an interval is a matrix round the fit, wider at a higher level and when simultaneous", {
  points <- c(a = -2, b = 0, c = 2)
  rounded <- vfold_density(round(x, 1))
  for (type in c("density", "cdf", "mass", "survival", "hazard")) {
    limits <- band(rounded, points, type = type)
    expect_identical(dimnames(limits), list(names(points), c("fit", "lwr", "upr")))
    expect_identical(limits[, "fit"], predict(rounded, points, type))
    expect_true(all(limits[, "lwr"] < limits[, "fit"] & limits[, "fit"] < limits[, "upr"]))
    expect_true(all(widths(band(rounded, points, type = type, level = 0.5)) < widths(limits)))
    expect_true(all(widths(band(rounded, points, type = type, simultaneous = TRUE)) > widths(limits)))
  }
  expect_identical(unname(band(fit, c(NA, Inf))), rbind(rep(NA, 3), 0))
  expect_identical(dim(band(fit, double())), c(0L, 3L))
  expect_refusal(band(fit, 0, level = 95), "argument", "`level`")
})

test_that("bands and tests are the same every time, and leave the random stream alone", {
  withr::local_seed(1)
  before <- .Random.seed
  answers <- function() list(band(fit, -1:1, simultaneous = TRUE), vfold_modes(fit))
  expect_identical(withr::with_options(list(vfoldrobust.threads = 1), answers()), answers())
  expect_identical(.Random.seed, before)
  expect_equal(band(fit, 0:1)[1, ], band(fit, 0)[1, ])
  expect_equal(1e200 * band(vfold_density(1e200 * x), 1e200), band(fit, 1), tolerance = 1e-4)
})

test_that("a fit does not give its values back", {
  numbers <- rapply(unclass(fit)[names(fit) != "call"], c, "numeric", how = "unlist")
  expect_setequal(intersect(numbers, x), range(x))
  expect_gte(min(table(cut(x, fit$tally$edges, include.lowest = TRUE))), 5)
})

test_that("bands cover the truth, and allow for a wrong law", {
  points <- quantile(two_hills(1e5), 1:9 / 10)
  truth <- 0.4 * dnorm(points, -1.5, 0.7) + 0.6 * dnorm(points, 1.5, 0.7)
  for (candidates in list(est_auto(), est_parametric("normal"))) {
    covered <- function(seed) covers(band(vfold_density(two_hills(300, seed), candidates), points), truth)
    expect_gte(mean(sapply(1:90, covered)), 0.9)
  }
  expect_lt(mean(widths(band(fit, points)) / truth), 0.7)
})

test_that("limits follow the effective size, the atoms and the bounds", {
  size_of <- function(...) widths(band(vfold_density(...), 0, type = "cdf"))
  expect_between(10 * size_of(x, counts = rep(100, 300), resolution = 0) / size_of(x), 0.9, 1.1)
  weights <- rep(c(1, 1, 1, 1, 30), 60)
  expect_between(size_of(x, weights = weights) / size_of(x) * mean(weights) / sqrt(mean(weights^2)), 0.9, 1.1)

  waits <- vfold_density(seeded(1, c(numeric(60), rexp(140))), bounds = c(0, Inf))
  binomial <- unname(suppressMessages(plogis(confint(glm(cbind(60, 140) ~ 1, binomial)))))
  expect_equal(unname(band(waits, 0, type = "cdf")[, -1]), binomial, tolerance = 1e-3)
  expect_equal(unname(band(waits, 0, type = "mass")[, -1]), binomial, tolerance = 0.05)
  expect_identical(c(band(waits, -1), band(waits, -1, type = "cdf")), numeric(6))
  expect_identical(c(quantile(waits, 0.1, interval = "confidence")), numeric(3))

  prices <- vfold_density(rep(c(5, 10, 50, 100), 50))
  expect_between(band(prices, 15, type = "mass")[, "upr"], 1 / 200, 4 / 200)
})

test_that("intervals for quantiles cover, and are no wider than those of order statistics", {
  probs <- c(0.025, 0.5, 0.975)
  results <- over_seeds(150, {
    x <- sort(rgamma(400, 3))
    limits <- quantile(vfold_density(x), probs, interval = "confidence")
    between_rows <- x[qbinom(0.975, 400, probs) + 1] - x[qbinom(0.025, 400, probs)]
    c(covers(limits, qgamma(probs, 3)), widths(limits), between_rows)
  })
  expect_between(mean(results[1:3, ]), 0.93, 0.98)
  expect_between(rowMeans(results[4:6, ]) / rowMeans(results[7:9, ]), 0.7, 1)
  expect_s3_class(quantile(vfold_density(.Date(20 * x)), 0.5, interval = "confidence")$lwr, "Date")
})

test_that("the smallest and oddest samples get limits", {
  for (x in list(1:2, c(1, 2, 9), rep(3, 4), rep(1:3, c(50, 30, 1)), c(1e-300, 2e-300, 1, 1e300))) {
    odd <- vfold_density(x)
    limits <- rbind(band(odd, x, simultaneous = TRUE), quantile(odd, interval = "confidence"))
    expect_true(all(covers(limits, limits[, "fit"])))
  }
})

test_that("true modes are supported, and bumps of noise are not", {
  expect_identical(sum(vfold_modes(fit)$p.value < 1e-6), 2L)
  expect_identical(min(vfold_modes(fit)$p.value), 0)
  expect_identical(vfold_modes(fit, test = FALSE)$p.value, c(NA_real_, NA))
  expect_output(print(summary(fit)), "support 2 of the curve's 2 modes")
  supported <- function(x, ...) sum(vfold_modes(vfold_density(x, ...))$p.value < 0.05)
  expect_lte(mean(over_seeds(60, supported(runif(200))) > 1), 0.1)
  expect_lte(mean(over_seeds(60, supported(rnorm(200), est_kernel(0.1))) > 1), 0.1)
  expect_gte(mean(over_seeds(40, supported(rnorm(1000, sample(c(-1, 1), 1000, TRUE), 2 / 3))) == 2), 0.9)
})

test_that("a fit in format 1 has no intervals, and says so", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))$fit
  expect_refusal(band(saved, 1), "fit", "again")
  expect_refusal(quantile(saved, interval = "confidence"), "fit", "again")
  expect_true(all(is.na(vfold_modes(saved)$p.value)))
  fit$tally$shares[1] <- -1
  expect_refusal(band(fit, 1), "fit", "damaged")
})

test_that("plots and tidy tables take the band", {
  expect_true("C_polygon" %in% names(drawn(plot(fit, band = TRUE))))
  skip_if_not_installed("ggplot2")
  rows <- generics::tidy(fit, conf.int = TRUE)
  expect_equal(rows$conf.high, band(fit, rows$x)[, "upr"])
  ribbon <- ggplot2::layer_data(ggplot2::autoplot(fit, band = TRUE))
  expect_equal(ribbon$upper, band(fit, ribbon$x)[, "upr"])
})

test_that("limits beyond the sample are open for a hazard, and sensible for a quantile", {
  expect_identical(unname(band(fit, 20, type = "hazard")[, "upr"]), Inf)
  expect_between(quantile(vfold_density(women$height), c(0.025, 0.975), interval = "confidence"), 40, 90)
  expect_gte(quantile(vfold_density(rivers), 0.001, interval = "confidence")[, "lwr"], 0)
})

test_that("a band on a handful of values stays within reason", {
  for (n in c(10, 20)) {
    expect_between(over_seeds(5, band(vfold_density(rnorm(n)), 0)[, "upr"]), dnorm(0), 8 * dnorm(0))
  }
})
