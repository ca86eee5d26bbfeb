x <- two_hills(200)
fit <- vfold_density(x, est_kernel())

test_that("a fit is a plain list with density()'s fields", {
  expect_s3_class(fit, c("vfold_density", "density"), exact = TRUE)
  expect_equal(fit[c("n", "data.name", "has.na", "family", "format")], ignore_attr = TRUE,
    list(200, "x", FALSE, "kernel", 2)
  )
  expect_equal(fit$y, dvfold(fit$x, fit))
  expect_identical(fit$bw, fit$parameter)
  expect_identical(vfold_density(x, est_histogram())$bw, NA_real_)
  expect_identical(unserialize(serialize(fit, NULL)), fit)
})

test_that("a fit does not hold a large sample, even through do.call()", {
  large <- do.call(vfold_density, list(two_hills(2e5), est_kernel()))
  expect_lt(length(serialize(large, NULL)), 1e5)
  expect_equal(large$data.name, "<numeric>")
})

test_that("a fit saved in format 1 opens, and predicts the same", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  expect_equal(saved$fit$format, 1)
  expect_equal(dvfold(saved$points, saved$fit, atoms = FALSE), saved$density, tolerance = 1e-12)
  off_atoms <- !saved$points %in% saved$fit$atoms$value
  expect_equal(predict(saved$fit, saved$points)[off_atoms], saved$density[off_atoms], tolerance = 1e-12)
  expect_equal(predict(saved$fit, saved$points, "cdf"), saved$cdf, tolerance = 1e-12)
  expect_equal(qvfold(1:9 / 10, saved$fit), saved$deciles, tolerance = 1e-9)
  expect_output(print(summary(saved$fit)), "Atoms")
  expect_true("C_plotXY" %in% names(drawn(plot(saved$fit))))

  saved$fit$format <- fit_format + 1L
  expect_refusal(dvfold(0, saved$fit), "fit", "Update")
  expect_refusal(dvfold(fit, 0), "fit", "second argument")
})

test_that("fits saved in format 2 open, and predict the same", {
  for (saved in readRDS(test_path("fixtures", "format-2.rds"))) {
    expect_equal(saved$fit$format, 2)
    expect_equal(dvfold(saved$points, saved$fit, log = TRUE), saved$log_density, tolerance = 1e-12)
    expect_equal(pvfold(saved$points, saved$fit), saved$cdf, tolerance = 1e-12)
    expect_equal(qvfold(1:9 / 10, saved$fit), saved$deciles, tolerance = 1e-9)
    limits <- predict(saved$fit, saved$deciles, interval = "confidence")
    expect_true(all(limits[, "lwr"] < limits[, "upr"]))
    expect_output(print(summary(saved$fit)), saved$fit$label, fixed = TRUE)
  }
})

test_that("the d, p, q and r functions describe one law", {
  expect_equal(integrate(dvfold, -1, 2, fit)$value, diff(pvfold(c(-1, 2), fit)), tolerance = 1e-4)
  levels <- c(1e-9, 1:99 / 100, 1 - 1e-9)
  expect_equal(pvfold(qvfold(levels, fit), fit), levels, tolerance = 1e-10)
  draws <- seeded(1, rvfold(2e5, fit))
  expect_equal(anyDuplicated(draws), 0)
  expect_gt(ks.test(draws, pvfold, fit)$p.value, 0.01)
  expect_identical(seeded(1, rvfold(3, fit)), seeded(1, rvfold(1:3, fit)))
})

test_that("many points at once get the values that few do", {
  spiky <- vfold_density(c(x, rep(0.5, 50), 1000), est_kernel())
  points <- c(NA, NaN, -Inf, Inf, 0.5, 500, -8:8 / 2)
  levels <- c(NA, 0, 1, pvfold(0.5, spiky), 1:18 / 19)
  among_many <- function(f, values) f(rep(values, 2000), spiky)[seq_along(values)]
  expect_equal(among_many(dvfold, points), dvfold(points, spiky), tolerance = 1e-12)
  expect_equal(among_many(pvfold, points), pvfold(points, spiky), tolerance = 1e-12)
  expect_equal(among_many(qvfold, levels), qvfold(levels, spiky), tolerance = 1e-12)
})

test_that("they treat odd points as R's own do", {
  expect_identical(dvfold(c(NA, NaN, -Inf, Inf), fit), c(NA, NaN, 0, 0))
  expect_identical(pvfold(c(a = -Inf, b = Inf, c = NA), fit), c(a = 0, b = 1, c = NA))
  expect_identical(qvfold(NA, fit), NA_real_)
  expect_identical(dim(dvfold(matrix(1:6, 2), fit)), 2:3)
  expect_identical(c(dvfold(double(), fit), qvfold(double(), fit), rvfold(0, fit)), double())
  expect_warning(outside <- qvfold(c(-1, NA, 2), fit), class = "vfoldrobust_warning")
  expect_identical(outside, c(NaN, NA, NaN))
  expect_refusal(dvfold("1", fit), "data", "text")
  expect_refusal(rvfold(-1, fit), "argument", "`n`")
})

test_that("the methods are thin over those functions", {
  expect_identical(predict(fit, data.frame(x = 1:3)), dvfold(1:3, fit))
  expect_identical(predict(fit, 1:3, type = "cdf"), pvfold(1:3, fit))
  expect_identical(quantile(fit, c(0.025, 0.5)), qvfold(c("2.5%" = 0.025, "50%" = 0.5), fit))
  expect_identical(as.data.frame(fit), data.frame(x = fit$x, y = fit$y))
  expect_refusal(predict(fit, 1, tpye = "cdf"), "argument", "`tpye`")
  expect_refusal(quantile(fit, 2), "argument", "`probs`")
})

test_that("simulate() keeps the generic's contract", {
  withr::local_seed(3)
  before <- .Random.seed
  samples <- simulate(fit, 2, seed = 9)
  expect_identical(.Random.seed, before)
  expect_named(samples, c("sim_1", "sim_2"))
  expect_identical(samples$sim_1, seeded(9, rvfold(200, fit)))
  expect_identical(attr(simulate(fit), "seed"), before)
})

test_that("a damaged fit gives a classed error, not a crash", {
  damages <- list(
    list(shape = list(left = double())), list(shape = list(mass = -fit$shape$mass)), list(shape = NULL),
    list(shape = list(knots = rev(fit$shape$knots))), list(shape = list(right = "a")), list(tails = NULL),
    list(tails = list(terms = fit$tails$terms[-1])), list(tails = list(support = c(0, NA)))
  )
  for (damage in damages) {
    expect_refusal(dvfold(0, modifyList(fit, damage)), "fit", "damaged")
  }
  fit$atoms <- data.frame(value = 0, mass = 2)
  expect_refusal(print(fit), "fit", "damaged")
})

test_that("survival and hazard agree with the other functions, far out too", {
  expect_equal(predict(fit, -2:2, "survival"), 1 - pvfold(-2:2, fit))
  expect_equal(predict(fit, -2:2, "hazard"), dvfold(-2:2, fit) / (1 - pvfold(-2:2, fit)))
  waits <- vfold_density(seeded(1, rexp(100)), est_parametric("exponential"))
  expect_equal(predict(waits, c(1, 1e4), "hazard"), rep(coef(waits)[["rate"]], 2), tolerance = 1e-4)
  zeros <- vfold_density(seeded(1, c(numeric(50), rexp(150) + 1)), bounds = c(0, Inf))
  expect_equal(predict(zeros, 0, "hazard"), dvfold(0, zeros))
})

test_that("names, arrays and odd probabilities go as in base R", {
  cube <- array(1:8 / 9, c(2, 2, 2), list(c("a", "b"), NULL, NULL))
  for (result in list(dvfold(cube, fit), pvfold(cube, fit), qvfold(cube, fit), predict(fit, cube, "mass"))) {
    expect_identical(attributes(result), attributes(cube))
  }
  expect_named(predict(fit, c(a = 1, b = 2), "hazard"), c("a", "b"))
  for (probs in list(c(NA, 0.5, 1 + 1e-15, -1e-15), NA, double())) {
    expect_identical(is.na(quantile(fit, probs)), is.na(quantile(x, probs)))
  }
})

test_that("d, p and q take logarithms and upper tails, as R's own do", {
  fit <- vfold_density(precip)
  points <- c(a = 10, b = 35, c = 60)
  upper <- 1 - pvfold(points, fit)
  expect_equal(dvfold(points, fit, log = TRUE), log(dvfold(points, fit)))
  expect_equal(pvfold(points, fit, lower.tail = FALSE, log.p = TRUE), log(upper))
  expect_equal(qvfold(log(upper), fit, lower.tail = FALSE, log.p = TRUE), points)
  expect_error(pvfold(1, fit, lower.tail = NA), class = "vfoldrobust_error_argument")
})
