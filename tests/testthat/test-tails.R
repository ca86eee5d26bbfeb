far <- c(4, 6, 10, 20, 1e6, 1e300)

test_that("the default's log-density is finite, and falls away from the data", {
  samples <- seeded(1, list(rnorm(500), rnorm(30), runif(400, -1, 1), two_hills(100), rt(8, 5) / 3))
  for (x in samples) {
    fit <- vfold_density(x)
    for (side in c(-1, 1)) {
      logs <- dvfold(side * far, fit, log = TRUE)
      expect_true(all(is.finite(logs)) && all(diff(logs) < 0))
    }
    expect_identical(qvfold(0:1, fit), c(-Inf, Inf))
  }
})

test_that("gaps, edges, light rows and unseen values are possible, within the bounds", {
  is_possible <- function(fit, points) expect_true(all(is.finite(dvfold(points, fit, log = TRUE))))
  is_possible(vfold_density(seeded(1, c(rnorm(200), rnorm(200, 1e9)))), 10^(1:10))
  is_possible(vfold_density(seeded(1, rexp(2000))), -far)
  is_possible(vfold_density(c(two_hills(100), 1e4), weights = c(rep(1, 100), 1e-30)), 1e4)
  is_possible(vfold_density(1e-300 * two_hills(100)), c(-1e300, 1))

  bounded <- vfold_density(seeded(1, rbeta(300, 20, 20)), bounds = 0:1)
  is_possible(bounded, 0:1)
  expect_identical(c(dvfold(c(-1e-9, 1.1), bounded), qvfold(0:1, bounded)), c(0, 0, 0, 1))

  prices <- vfold_density(seeded(1, sample(c(5, 10, 20, 50, 100), 1000, TRUE)))
  is_possible(prices, c(7, 15, -1e6))
  expect_between(predict(prices, c(15, 500), "mass"), 1e-300, 1e-5)
  expect_equal(sum(predict(prices, seq(-2000, 2000, 5), "mass")), 1, tolerance = 1e-6)
  expect_identical(dvfold(2, vfold_density(rep(1, 5))), 0)
})

test_that("a named law keeps its name and its density over the floor", {
  fit <- vfold_density(seeded(1, rnorm(500)))
  expect_equal(fit$label, "normal law")
  expect_equal(dvfold(-3:3, fit), dnorm(-3:3, coef(fit)[["mean"]], coef(fit)[["sd"]]), tolerance = 2e-4)
})

test_that("a chosen law has its exact tails, in logarithms and from either end", {
  x <- seeded(1, rgamma(300, 5, 2))
  student <- function(f) function(q, location, scale, df, ...) f((q - location) / scale, df, ...)
  laws <- list(
    normal = c(dnorm, pnorm), lognormal = c(dlnorm, plnorm), gamma = c(dgamma, pgamma),
    weibull = c(dweibull, pweibull), logistic = c(dlogis, plogis), cauchy = c(dcauchy, pcauchy),
    exponential = c(dexp, pexp), student = c(NA, student(pt))
  )
  for (name in names(laws)) {
    fit <- vfold_density(x, est_parametric(name))
    exact <- function(which, q, ...) do.call(laws[[name]][[which]], c(list(q), coef(fit), ...))
    upper <- c(1e9, 1e12, 1e40)
    lower <- if (qvfold(0, fit) == 0) c(1e-12, 1e-100)[name != "exponential"] else -upper
    if (name != "student") {
      logs <- dvfold(c(lower, upper), fit, log = TRUE)
      expect_between(logs / exact(1, c(lower, upper), log = TRUE), 1 - 1e-9, 1 + 1e-9, name)
    }
    for (is_lower in c(TRUE, FALSE)) {
      q <- if (is_lower) lower else upper
      logs <- pvfold(q, fit, is_lower, log.p = TRUE)
      expect_between(logs / exact(2, q, lower.tail = is_lower, log.p = TRUE), 1 - 1e-9, 1 + 1e-9, name)
      expect_between(qvfold(logs, fit, is_lower, log.p = TRUE) / q, 1 - 1e-9, 1 + 1e-9, name)
    }
  }
})

test_that("a kernel estimate has its exact tails and gaps", {
  x <- seeded(1, c(rnorm(100), rnorm(50, 100)))
  fit <- vfold_density(x, est_kernel(0.4))
  log_mean <- function(logs) max(logs) + log(mean(exp(logs - max(logs))))
  points <- c(-1000, -10, 10, 50, 90, 110, 1e6)
  exact <- sapply(points, function(q) log_mean(dnorm(q, x, 0.4, log = TRUE)))
  expect_between(dvfold(points, fit, log = TRUE) / exact, 1 - 1e-9, 1 + 1e-9)
  expect_equal(pvfold(120, fit, FALSE, TRUE), log_mean(pnorm(120, x, 0.4, FALSE, TRUE)), tolerance = 1e-9)
})

test_that("a chosen family keeps its own support", {
  x <- two_hills(200)
  for (family in list(est_histogram(), est_kernel(kernel = "epanechnikov"), est_parametric("uniform"))) {
    fit <- vfold_density(x, family)
    expect_between(qvfold(0:1, fit), -8, 8)
    expect_identical(dvfold(c(-8, 8), fit), c(0, 0))
  }
})

test_that("the default's far probabilities keep their digits, and are inverted", {
  fit <- vfold_density(c(two_hills(60), rep(0, 30)))
  points <- c(5, 9, 30, 1e3, 1e30)
  upper <- pvfold(points, fit, lower.tail = FALSE)
  beyond <- function(q) integrate(function(u) dvfold(q / u, fit) * q / u^2, 0, 1, abs.tol = 0)$value
  by_quadrature <- sapply(points, beyond)
  expect_between(upper / by_quadrature, 1 - 1e-4, 1 + 1e-4)
  expect_between(pvfold(points, fit, log.p = TRUE) / log1p(-upper), 1 - 1e-12, 1 + 1e-12)
  expect_between(qvfold(upper, fit, lower.tail = FALSE) / points, 1 - 1e-9, 1 + 1e-9)
  expect_between(qvfold(log1p(-upper), fit, log.p = TRUE) / points, 1 - 1e-9, 1 + 1e-9)
  expect_identical(qvfold(pvfold(0, fit, FALSE, TRUE), fit, FALSE, TRUE), 0)
})

test_that("about 1 / (n + 1) of the mass lies beyond each extreme", {
  for (draw in list(rnorm, rlnorm, rcauchy)) {
    for (n in c(10, 60)) {
      beyond <- over_seeds(60, {
        x <- draw(n)
        fit <- vfold_density(x)
        c(pvfold(min(x), fit), pvfold(max(x), fit, lower.tail = FALSE))
      })
      expect_between((n + 1) * rowMeans(beyond), 1 / 1.5, 1.5)
    }
  }
})

test_that("far densities and quantiles are about right", {
  ratios <- over_seeds(20, dvfold(0, vfold_density(rnorm(4000, 5))) / dnorm(5))
  expect_gte(sum(ratios > 0.1 & ratios < 10), 19)
  expect_lte(mean(over_seeds(200, qvfold(0.999, vfold_density(rlnorm(30)))) > 5 * qlnorm(0.999)), 0.03)
})
