gamma_fit <- vfold_density(seeded(1, rgamma(400, 4, 2)), est_parametric("gamma"))
shape <- coef(gamma_fit)[["shape"]]
rate <- coef(gamma_fit)[["rate"]]
saved <- readRDS(test_path("fixtures", "format-1.rds"))$fit

# The mean of the quantiles at fine, even levels.
mean_of_quantiles <- function(fit, from = 0, to = 1) {
  mean(qvfold(from + (to - from) * (1:2e5 - 0.5) / 2e5, fit))
}

test_that("moments agree with closed forms, deep in a tail too", {
  expect_equal(mean(gamma_fit), shape / rate, tolerance = 1e-5)
  expect_equal(fit_facts(gamma_fit)$sd, sqrt(shape) / rate, tolerance = 1e-5)
  expect_equal(median(gamma_fit), qgamma(0.5, shape, rate), tolerance = 1e-5)
  for (from in c(3, 9, 500)) {
    tails <- pgamma(from, shape + 1:0, rate, lower.tail = FALSE, log.p = TRUE)
    excess <- shape / rate * exp(-diff(tails)) - from
    expect_equal(mean(gamma_fit, c(from, Inf)) - from, excess, tolerance = 1e-4)
  }
  pareto <- vfold_density(seeded(1, runif(2000)^-0.8), est_parametric("pareto"))
  expect_equal(mean(pareto), with(as.list(coef(pareto)), min * shape / (shape - 1)), tolerance = 1e-4)
  expect_identical(fit_facts(pareto)$sd, Inf)
})

test_that("every named law's moments agree with quadrature", {
  x <- seeded(1, rgamma(400, 30))
  for (name in setdiff(rust_law_names(), c("cauchy", "pareto"))) {
    fit <- vfold_density(x, est_parametric(name))
    quantiles <- qvfold(ppoints(2e5), fit)
    expect_between(unlist(fit_facts(fit)[1:2]) / c(mean(quantiles), sd(quantiles)), 0.99, 1.01, name)
  }
})

test_that("means agree with quadrature, with atoms, bounds, dates and format 1", {
  waits <- vfold_density(seeded(1, rbinom(300, 1, 0.7) * rexp(300)), bounds = c(0, Inf))
  for (fit in list(waits, saved, vfold_density(precip))) {
    expect_equal(mean(fit), mean_of_quantiles(fit), tolerance = 1e-3)
    middle <- qvfold(c(0.6, 0.9), fit)
    expect_equal(mean(fit, middle), mean_of_quantiles(fit, 0.6, 0.9), tolerance = 1e-6)
  }
  days <- .Date(18000 + round(20 * two_hills(300)))
  fit <- vfold_density(days)
  expect_s3_class(c(mean(fit), median(fit), vfold_modes(fit)$location, vfold_hdr(fit)$lower), "Date")
  expect_between(as.double(mean(fit) - mean(days)), -1, 1)
  expect_gt(mean(fit, within = .Date(c(18000, Inf))), mean(fit))
})

test_that("a mean is NaN only if the data show so heavy a tail", {
  expect_warning(none <- mean(vfold_density(seeded(1, rt(1000, 0.7)))), class = "vfoldrobust_warning_mean")
  expect_identical(none, NaN)
  expect_warning(mean(gamma_fit, c(-2, -1)), "no mass", class = "vfoldrobust_warning_mean")
  expect_refusal(mean(gamma_fit, 2:1), "argument", "`within`")
  for (draw in list(rnorm, rexp, rlnorm, function(n) rt(n, 3))) {
    shifts <- over_seeds(25, {
      x <- draw(30)
      (mean(vfold_density(x)) - mean(x)) / sd(x)
    })
    expect_between(shifts, -0.3, 0.3)
  }
})

test_that("coef(), nobs() and logLik() follow R's models", {
  x <- two_hills(300)
  fit <- vfold_density(c(round(x, 1), rep(9, 60)))
  expect_null(coef(fit))
  expect_identical(nobs(fit), 360L)
  expect_equal(logLik(fit), logLik(fit, c(round(x, 1), rep(9, 60))))
  expect_equal(logLik(fit, table(c(1, 1, 9))), logLik(fit, c(1, 1, 9)))
  expect_equal(AIC(vfold_density(x, est_parametric("normal"))), AIC(lm(x ~ 1)), tolerance = 1e-5)

  weighted <- vfold_density(x, weights = abs(x))
  expect_equal(c(logLik(weighted)), 300 * weighted.mean(dvfold(x, weighted, log = TRUE), abs(x)))
  large <- vfold_density(two_hills(1e5))
  expect_equal(logLik(large), logLik(large, two_hills(1e5)), tolerance = 1e-4)

  expect_refusal(logLik(saved), "fit", "`newdata`")
  gamma_fit[c("format", "coefficients")] <- list(1L, NULL)
  expect_equal(coef(gamma_fit), c(shape = shape, rate = rate), tolerance = 1e-3)
})

test_that("modes agree with a closed form and with a search on a grid", {
  expect_equal(vfold_modes(gamma_fit)$location, (shape - 1) / rate, tolerance = 2e-3)
  fit <- vfold_density(c(two_hills(600), rep(0, 200)))
  modes <- vfold_modes(fit)
  grid <- seq(-4, 4, 1e-3)
  heights <- dvfold(grid, fit, atoms = FALSE)
  turns <- diff(sign(diff(heights)))
  expect_equal(modes$location, grid[which(turns < 0) + 1], tolerance = 2e-3)
  expect_equal(modes$density, heights[which(turns < 0) + 1], tolerance = 1e-5)
  expect_equal(modes$mass[1], pvfold(grid[which(turns > 0) + 1], fit), tolerance = 1e-3)
  expect_equal(sum(modes$mass), 0.75)
  expect_gt(nrow(vfold_modes(saved)), 0)
  expect_equal(nrow(vfold_modes(vfold_density(rep(c(1, 5, 6, 20), 30)))), 0)
})

test_that("a ripple or a flat top is not many modes", {
  counts <- over_seeds(10, sapply(list(runif(3000), rexp(3000), rnorm(3000)), function(x) {
    length(fit_modes(vfold_density(x))$mass)
  }))
  expect_true(all(counts == 1))
  flat <- vfold_density(seeded(1, runif(100)), est_parametric("uniform"))
  expect_equal(vfold_modes(flat)$location, mean(coef(flat)))
})

test_that("a region holds its mass, and is higher than all outside it", {
  normal <- vfold_density(two_hills(100), est_parametric("normal"))
  ends <- qnorm(c(0.05, 0.95), coef(normal)[1], coef(normal)[2])
  expect_equal(unlist(vfold_hdr(normal, 0.9)), c(0.9, ends, 0.9), tolerance = 1e-4, ignore_attr = TRUE)
  expect_equal(unlist(vfold_hdr(normal, 1)), c(1, -Inf, Inf, 1), ignore_attr = TRUE)

  fit <- vfold_density(faithful$eruptions)
  region <- vfold_hdr(fit, 0.8)
  expect_equal(nrow(region), 2)
  expect_equal(region$mass, pvfold(region$upper, fit) - pvfold(region$lower, fit))
  expect_equal(sum(region$mass), 0.8)
  level <- dvfold(c(region$lower, region$upper), fit)
  expect_equal(level, rep(level[1], 4))
  expect_identical(findInterval(fit$x, sort(c(region$lower, region$upper))) %% 2 == 1, fit$y > level[1])
  expect_refusal(vfold_hdr(fit, 95), "argument", "`prob`")
})

test_that("a region takes in atoms first", {
  fit <- vfold_density(c(two_hills(300), rep(9, 100)))
  expect_equal(unlist(vfold_hdr(fit, 0.1)), c(0.1, 9, 9, 0.25), ignore_attr = TRUE)
  expect_equal(sum(vfold_hdr(fit, 0.9)$mass), 0.9)
  expect_equal(sum(vfold_hdr(saved, 0.99)$mass), 0.99, tolerance = 1e-2)
})
