heaped <- function(z, units, shares) {
  unit <- sample(units, length(z), TRUE, shares)
  unit * round(z / unit)
}

test_that("a few uneven values are a discrete law", {
  x <- seeded(1, sample(c(5, 10, 20, 50, 100), 1e5, TRUE))
  fit <- vfold_density(x)
  expect_equal(proportions(fit$atoms$mass), as.vector(table(x)) / 1e5)
  expect_between(1e5 * (predict(fit, c(5, 15), "mass") - c(mean(x == 5), 0)), -0.02, 0.02)
  expect_lte(expect_silent(bw.vfold(x)), 3.001)
  expect_equal(setdiff(hist(x, vfold_breaks, plot = FALSE)$counts, 0), as.vector(table(x)))
})

test_that("a small group with a chance gap is no discrete law", {
  expect_equal(nrow(vfold_density(rep(c(12, 15:20, 22), c(3, 4, 5, 11, 2, 4, 3, 1)))$atoms), 0)
})

test_that("a stray code changes neither a short scale nor its unit", {
  expect_between(qvfold(c(0.1, 0.9), vfold_density(seeded(1, c(sample(2, 3000, TRUE), 9)))), 0.5, 2.5)
  x <- seeded(1, c(rbinom(60, 1, 0.1), 999))
  expect_equal(vfold_density(x)$resolution, 1)
  expect_lt(bw.vfold(x), 1)
})

test_that("on a short scale the density at each value is near its share", {
  for (counts in list(c(1500, 1500), c(270, 30), c(125, 128, 93, 5, 3, 1, 5))) {
    fit <- vfold_density(seq_along(counts), counts = counts)
    expect_equal(fit$resolution, 1)
    expect_between(dvfold(1:2, fit) / (counts[1:2] / sum(counts)), 0.5, 2)
  }
})

test_that("naive Bayes works on ratings that are mostly ones", {
  skip_if_not_installed("MASS")
  rows <- na.omit(MASS::biopsy)[-1]
  train <- seq_len(nrow(rows)) %% 2 == 0
  log_posterior <- function(class) {
    own <- rows[train & rows$class == class, 1:9]
    log(nrow(own)) + rowSums(mapply(dvfold, rows[!train, 1:9], lapply(own, vfold_density), log = TRUE))
  }
  guesses <- max.col(sapply(levels(rows$class), log_posterior), "first")
  expect_gte(mean(guesses == as.integer(rows$class[!train])), 0.96)
})

test_that("a wild value on a bound is possible", {
  heights <- over_seeds(20, dvfold(999, vfold_density(c(round(rnorm(200, 50, 10)), 999), bounds = c(0, 999))))
  expect_gt(min(heights), 0)
})

test_that("counts keep their zeros, and next to nothing below them", {
  x <- seeded(1, rpois(1000, 4))
  fit <- vfold_density(x)
  expect_gt(min(dvfold(x, fit)), 0)
  expect_between(predict(fit, 0, "mass"), 0.008, 0.028)
  expect_equal(sum(predict(fit, -5:60, "mass")), 1, tolerance = 1e-6)
  expect_equal(predict(fit, 2.5, "mass"), 0)
  expect_lt(pvfold(-0.5, vfold_density(discoveries)), 0.002)
})

test_that("heaps are reported, and leave no comb and no atom", {
  clean <- over_seeds(20, {
    x <- heaped(rnorm(2000, 75, 12), c(1, 5), c(0.6, 0.4))
    fit <- vfold_density(x)
    c(peak_count(fit$y), peak_count(density(x, bw.vfold(x))$y), nrow(fit$atoms) + 1) == 1
  })
  expect_gte(min(rowSums(clean)), 18)
  fit <- vfold_density(seeded(1, heaped(rnorm(5000, 75, 15), c(1, 5, 10), c(5, 3, 2))))
  expect_equal(fit$heaps$unit, c(5, 10))
  expect_equal(fit$heaps$share, c(0.3, 0.2), tolerance = 0.15)
  expect_output(print(fit), "Heaps:.*steps of 5")
})

test_that("even digits give the law before rounding, and the chance of each value", {
  x <- seeded(1, heaped(rnorm(1e5, 125, 15), 1:2, c(0.4, 0.6)))
  fit <- vfold_density(x)
  expect_equal(nrow(fit$atoms), 0)
  expect_equal(sd(qvfold(ppoints(1e4), fit)), 15, tolerance = 0.01)
  expect_equal(predict(fit, 124, "mass") / mean(x == 124), 1, tolerance = 0.05)
})

test_that("heaps among exact values are found too", {
  fit <- vfold_density(seeded(1, c(rnorm(600, 50, 10), 5 * round(rnorm(400, 50, 10) / 5))))
  expect_equal(c(fit$heaps$unit, nrow(fit$atoms), peak_count(fit$y)), c(5, 0, 1))
  flat <- seeded(1, c(runif(700, 0, 30), 5 * round(runif(700, 0, 30) / 5)))
  expect_gt(min(dvfold(flat, vfold_density(flat))), 0)
})

test_that("zeros and a top code among heaps stay atoms", {
  x <- seeded(1, c(pmin(heaped(rgamma(3000, 6, 0.15), c(1, 5), 1:2), 60), numeric(500)))
  fit <- vfold_density(x)
  expect_equal(fit$atoms$value, c(0, 60))
  expect_equal(fit$heaps$unit, 5)
})

test_that("real spikes are not heaps, and uneven counts no second rounding", {
  skip_if_not_installed("ggplot2")
  fit <- vfold_density(ggplot2::diamonds$carat)
  expect_equal(nrow(fit$heaps), 0)
  expect_gt(dvfold(1.01, fit), 10 * dvfold(0.97, fit))
  expect_equal(vfold_density(ggplot2::mpg$displ)$resolution, 0.1)
})

test_that("a resample seldom has an atom", {
  atoms <- over_seeds(100, nrow(vfold_density(sample(faithful$eruptions, replace = TRUE), est_kernel())$atoms))
  expect_lte(sum(atoms > 0), 3)
})

test_that("the density is a likelihood at an atom", {
  x <- seeded(1, c(numeric(300), round(rgamma(200, 4), 1) + 0.1))
  fit <- vfold_density(x)
  expect_equal(dvfold(0, fit) - dvfold(0, fit, atoms = FALSE), 0.6 / 0.1)
  expect_equal(dvfold(c(NA, 2, Inf), fit), dvfold(c(NA, 2, Inf), fit, atoms = FALSE))
  exact <- vfold_density(seeded(1, c(rep(0.3, 100), rgamma(100, 4) + 5)))
  expect_equal(dvfold(0.1 * 3, exact) - dvfold(0.3, exact, atoms = FALSE), 0.5)
})

test_that("atoms can be declared or forbidden", {
  x <- seeded(1, c(numeric(100), 7, 7, rgamma(5000, 4)))
  expect_equal(vfold_density(x)$atoms$value, 0)
  expect_equal(vfold_density(x, atoms = c(7, 0, 99))$atoms$mass, c(100, 2) / 5102)
  expect_equal(nrow(vfold_density(x, atoms = FALSE)$atoms), 0)
  expect_refusal(vfold_density(x, atoms = NA), "argument", "`atoms`")
})

test_that("counts, a table and weights on a table's rows are the same sample", {
  x <- seeded(1, round(c(rnorm(15000, 40, 8), rnorm(5000, 62, 1.5))))
  counts <- c(table(x))
  values <- as.numeric(names(counts))
  fit <- vfold_density(values, counts = counts)
  expect_equal(c(fit$n, fit$y), c(20000, vfold_density(x)$y))
  expect_equal(dvfold(62, fit), 0.067, tolerance = 0.15)
  expect_equal(bw.vfold(values, weights = counts / 7), bw.vfold(x))
  blurred <- counts * seeded(1, runif(length(counts), 0.999, 1.001))
  expect_equal(dvfold(62, vfold_density(values, weights = blurred)), dvfold(62, fit), tolerance = 0.05)
  expect_refusal(vfold_density(values, counts = counts / 7), "counts", "whole")
  expect_refusal(hist(table(x), vfold_breaks, plot = FALSE), "data", "Give it the values")
})

test_that("a large sample keeps a narrow peak, and its fine rounding", {
  expect_between(dvfold(1, vfold_density(seeded(2, c(rnorm(1e6), rnorm(1000, 1, 1e-3))))), 0.51, 0.77)
  fit <- vfold_density(seeded(1, round(rlnorm(3e5, 8, 2))))
  expect_equal(c(fit$resolution, nrow(fit$atoms)), c(1, 0))
})

test_that("hist() does not move the bulk into an outlier's bin", {
  x <- seeded(4, c(-9999999, runif(200)))
  for (type in c("regular", "irregular", "best")) {
    for (right in c(TRUE, FALSE)) {
      expect_equal(hist(x, vfold_breaks(x, type), right = right, plot = FALSE)$counts[1], 1)
    }
  }
})

test_that("what is.na() calls missing is missing", {
  .S3method("is.na", "coded_survey_answer", function(x) unclass(x) == 9999)
  x <- structure(c(precip, 9999, 9999), class = "coded_survey_answer")
  expect_equal(vfold_density(x, na.rm = TRUE)$y, vfold_density(precip)$y)
  expect_refusal(vfold_density(x), "data", "missing")
})

test_that("points in other units are converted, or refused by name", {
  skip_if_not_installed("units")
  fit <- vfold_density(units::set_units(seeded(1, rnorm(300, 1000, 100)), "m"))
  expect_equal(pvfold(units::set_units(1, "km"), fit), pvfold(1000, fit))
  expect_refusal(pvfold(units::set_units(1, "kg"), fit), "data", "in kg, but the data are in m")
  lengths <- units::set_units(as.double(rivers), "km")
  expect_equal(vfold_density(lengths, est_kernel(), resolution = units::set_units(5000, "m"))$resolution, 5)
  expect_refusal(bw.vfold(rivers, V = units::set_units(5, "m")), "argument", "`V`")
})

test_that("integer64 works as numbers do", {
  skip_if_not_installed("bit64")
  wide <- bit64::as.integer64
  expect_equal(
    bw.vfold(wide(rivers), V = wide(4), counts = wide(rep(2, 141)), resolution = wide(5), bw = wide(1:9 * 30)),
    bw.vfold(rivers, V = 4, counts = rep(2, 141), resolution = 5, bw = 1:9 * 30)
  )
})

test_that("a fit agrees with its own data, however they were recorded", {
  checks <- over_seeds(120, {
    n <- sample(c(40, 300, 3000), 1)
    x <- list(rnorm(n, 50, 10), rlnorm(n, 2), runif(n, 0, 30), rpois(n, 2))[[sample(4, 1)]]
    x <- list(x, round(x), round(x, 1), heaped(x, c(1, 5), 2:1))[[sample(4, 1)]]
    copies <- sample(c(1, 1, 3), 1)
    x <- rep(c(x, numeric(n * sample(c(0, 0, 0.3), 1)), rep(999, sample(0:2, 1))), copies)
    fit <- vfold_density(x)
    c(misfit(x, fit, max(fit$resolution, fit$heaps$unit)) / sqrt(copies), min(dvfold(x, fit)))
  })
  expect_lt(max(checks[1, ]), 2.5)
  expect_gt(min(checks[2, ]), 0)
})
