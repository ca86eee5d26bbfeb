# Relative, however small the exact value is.
expect_loss <- function(estimate, truth, loss, exact) {
  expect_equal(density_loss(estimate, truth, loss) / exact, 1, tolerance = 0.01, info = loss)
}

test_that("shifted normals match closed forms, as functions and as references", {
  for (truth in list(dnorm, "normal", reference_density("mw1"), list(d = dnorm, p = pnorm))) {
    for (shift in c(0.02, 1, 6)) {
      shifted <- function(x) dnorm(x, shift)
      expect_loss(shifted, truth, "hellinger", 1 - exp(-shift^2 / 8))
      expect_loss(shifted, truth, "l2", (1 - exp(-shift^2 / 4)) / sqrt(pi))
      expect_loss(shifted, truth, "kl", shift^2 / 2)
      expect_loss(shifted, truth, "l1", 4 * pnorm(shift / 2) - 2)
    }
  }
})

test_that("heavy tails and poles match closed forms", {
  expect_loss(function(x) dcauchy(x, 1), "Cauchy", "kl", log(5 / 4))
  expect_loss(function(x) (x > 1) / x^2, "Pareto", "hellinger", 1 - sqrt(1 / 2) / (3 / 4))
  expect_loss(dunif, "infinite peak", "hellinger", 1 - sqrt(8) / 3)
  expect_loss(dunif, "infinite peak", "kl", 1 - log(2))
  expect_loss(dunif, "infinite peak", "l1", 1 / 2)
  expect_loss(dunif, "logarithmic peak", "hellinger", 1 - sqrt(pi) / 2)
  expect_loss(dunif, "logarithmic peak", "l2", 1)
  expect_loss(dunif, "bilogarithmic peak", "l2", 0.177533)
  expect_loss(function(x) dunif(x, -1, 1), "isosceles triangle", "hellinger", 1 - sqrt(8) / 3)
  # With x = exp(-y), the affinity is the integral of exp(-y / 2) / y.
  affinity <- sqrt(2) * exp(1) * integrate(function(y) exp(-y / 2) / y, 2, Inf)$value
  expect_loss(function(x) dunif(x, -exp(-2), exp(-2)), "Matterhorn", "hellinger", 1 - affinity)
})

test_that("an infinite loss is Inf, and a finite one is not", {
  expect_identical(density_loss(dunif, "infinite peak", "l2"), Inf)
  expect_identical(density_loss(dunif, function(x) dbeta(x, 1, 1 / 2), "l2"), Inf)
  expect_identical(density_loss(dunif, "normal", "kl"), Inf)
  expect_identical(density_loss(dnorm, "Cauchy", "kl"), Inf)
  expect_identical(density_loss(dlogis, "Cauchy", "kl"), Inf)
  expect_identical(density_loss(dnorm, "Matterhorn", "kl"), Inf)
  # dnorm() underflows where the lognormal still has mass.
  expect_loss(dnorm, "lognormal", "kl", (exp(2) - 1) / 2)
})

test_that("each reference density is close to its own d function", {
  for (id in setdiff(reference_density()$id, "bd14")) {
    expect_lt(density_loss(reference_density(id)$d, id), 1e-7, label = id)
  }
})

test_that("fits, histograms and density() results match plain sums", {
  withr::local_seed(1)
  x <- rnorm(300)
  grid <- seq(-9, 9, by = 2e-4)
  bars <- hist(x, plot = FALSE)
  curve <- density(x, n = 16, from = -2, to = 2)
  fit <- vfold_density(x, est_kernel())
  cases <- list(
    list(bars, c(0, bars$density, 0)[findInterval(grid, bars$breaks) + 1L]),
    list(curve, approx(curve$x, curve$y, grid, yleft = 0, yright = 0)$y),
    list(fit, dvfold(grid, fit))
  )
  for (case in cases) {
    t <- case[[2L]] / sum(case[[2L]]) / 2e-4
    s <- dnorm(grid)
    expect_loss(case[[1L]], "normal", "hellinger", 2e-4 * sum((sqrt(t) - sqrt(s))^2) / 2)
    expect_loss(case[[1L]], dnorm, "l2", 2e-4 * sum((t - s)^2))
    expect_loss(dnorm, case[[1L]], "l1", 2e-4 * sum(abs(t - s)))
  }
})

test_that("a function is found wherever the other density lies", {
  withr::local_seed(1)
  x <- rnorm(200, 1.7e9, 60)
  expect_equal(
    density_loss(density(x), function(x) dnorm(x, 1.7e9, 60)),
    density_loss(density((x - 1.7e9) / 60), dnorm),
    tolerance = 1e-3
  )
})

test_that("what is not a density is refused", {
  broken <- structure(list(x = c(1, NA), y = c(1, 1)), class = "density")
  wrong <- list(
    1:3, NULL, "nonesuch", broken, list(d = dnorm), function(x) 2 * dnorm(x), function(x) 1,
    function(x) stop("no"), function(x) dnorm(x) * (1 + x), list(d = dnorm, p = dnorm)
  )
  for (estimate in wrong) {
    expect_error(density_loss(estimate, "normal"), "`estimate`", class = "vfoldrobust_error_density")
  }
  expect_error(density_loss(dnorm), class = "vfoldrobust_error_density")
  expect_error(density_loss(dnorm, dnorm, "l3"), class = "vfoldrobust_error_argument")
})

test_that("any list of points and heights is read like a result of density()", {
  curve <- density(precip)
  expect_equal(density_loss(list(x = curve$x, y = 3 * curve$y), curve), 0)
})
