hours <- seeded(1, rnorm(600, 23, 2.5) %% 24)
rush <- seeded(1, c(rnorm(250, 8), rnorm(250, 17.5, 2), runif(200, 0, 24)) %% 24)
fit <- vfold_density(hours, period = 24)
grid <- seq(0, 24, 0.05)

test_that("the curve and its slope meet at the ends, for any smooth family", {
  for (candidates in list(est_auto(), est_kernel(), est_mixture(), est_logspline())) {
    for (x in list(hours, rush)) {
      wound <- vfold_density(x, candidates, period = 24)
      heights <- dvfold(c(0, 1e-3, 24 - 1e-3, 24 - 1e-12), wound)
      expect_equal(heights[1], heights[4], tolerance = 1e-3)
      expect_lt(abs(diff(heights[1:2]) - diff(heights[3:4])) / 1e-3, 0.01 * max(wound$y))
      expect_real_density(wound)
    }
  }
  expect_equal(nrow(vfold_modes(fit)), 1)
  expect_between(vfold_modes(fit)$location, 22.5, 23.5)
})

test_that("any origin, and any turn, give nearly the same curve", {
  curve <- dvfold(grid, vfold_density(rush, period = 24))
  for (shift in c(3.3, 12, 240)) {
    moved <- vfold_density(rush + shift, period = 24)
    expect_lt(max(abs(dvfold(grid + shift, moved) - curve)), 0.05 * max(curve))
  }
  expect_equal(dvfold(grid, vfold_density(hours, period = c(-12, 12))), dvfold(grid, fit), tolerance = 0.01)
})

test_that("the functions, the mean, modes and regions respect the circle", {
  expect_equal(dvfold(c(-1, 47, 24), fit), dvfold(c(23, 23, 0), fit))
  expect_equal(pvfold(c(0, 24, 25), fit), c(0, 1, pvfold(1, fit)))
  expect_identical(qvfold(0:1, fit), c(0, 24))
  expect_between(seeded(1, rvfold(1000, fit)), 0, 24)
  expect_equal(mean(fit), Arg(mean(exp(1i * pi * hours / 12))) * 12 / pi + 24, tolerance = 2e-3)
  expect_equal(unname(coef(fit)[1]), mean(fit), tolerance = 1e-4)
  expect_equal(c(logLik(fit)), sum(dvfold(hours, fit, log = TRUE)))

  region <- vfold_hdr(fit, 0.8)
  expect_equal(1 - diff(pvfold(c(region$upper, region$lower), fit)), 0.8, tolerance = 1e-6)
  modes <- vfold_modes(vfold_density(rush - 8, period = 24))
  expect_equal(c(sum(modes$mass), sum(modes$p.value < 0.01)), c(1, 2))

  band <- predict(fit, c(0.01, 23.99), interval = "confidence")
  expect_true(all(band[, "lwr"] < dnorm(24, 23, 2.5) & dnorm(24, 23, 2.5) < band[, "upr"]))
  expect_true(is.finite(dvfold(12, vfold_density(hours %% 1e-3, period = 24), log = TRUE)))
})

test_that("whole hours share the cell of midnight", {
  whole <- vfold_density(round(hours), period = 24)
  expect_equal(c(whole$resolution, nrow(whole$atoms), sum(predict(whole, 0:23, "mass"))), c(1, 0, 1))
  expect_equal(predict(whole, 0, "mass"), diff(pnorm(c(23.5, 24.5), 23, 2.5)), tolerance = 0.1)
})

test_that("a circular object is periodic in its own units", {
  skip_if_not_installed("circular")
  angles <- circular::circular(15 * hours, units = "degrees", template = "geographics")
  compass <- vfold_density(angles)
  expect_equal(15 * dvfold(15 * grid, compass), dvfold(grid, fit), tolerance = 1e-3)
  others <- circular::conversion.circular(angles[1:5], "radians", zero = 0, rotation = "counter")
  expect_equal(dvfold(others, compass), dvfold(15 * hours[1:5], compass))
})

test_that("what cannot go with a period is refused", {
  expect_refusal(vfold_density(hours, period = -1), "argument", "`period`")
  expect_refusal(vfold_density(hours, period = 24, bounds = c(0, 24)), "bounds", "circle")
  expect_refusal(vfold_density(hist(hours, plot = FALSE), period = 24), "data", "`period`")
  expect_refusal(vfold_density(c(hours, Inf), period = 24), "data", "infinite")
  expect_refusal(bw.vfold(hours, period = 24), "data", "periodic")
})

test_that("a coarse lattice on a circle gives no comb and no atoms at its ends", {
  compass <- vfold_density(0:3 * 90, counts = c(250, 120, 60, 120), period = 360)
  expect_equal(nrow(vfold_modes(compass)), 1)
  week <- vfold_density(1:7, counts = c(rep(180, 5), 550, 550), period = 7)
  expect_equal(c(nrow(week$atoms), sum(vfold_modes(week)$p.value < 0.05)), c(0, 1))
})

test_that("a mean on an arc does not depend on how the arc is written", {
  means <- sapply(list(c(22, 26), c(-2, 2), c(22, 2)), function(arc) mean(fit, within = arc))
  expect_equal(means, rep(means[1], 3))
  expect_between(means, 23.5, 24)
})
