wide <- function(x) dnorm(x, sd = 2)

test_that("both statistics match their formulas", {
  withr::local_seed(1)
  x <- rnorm(50, 0.3)
  t <- dlogis
  u <- function(x) dnorm(x, 1)
  over_line <- function(f) integrate(f, -40, 40, rel.tol = 1e-10)$value
  gap <- function(x) sqrt(t(x)) - sqrt(u(x))
  root_v <- function(x) sqrt((t(x) + u(x)) / 2)
  baraud <- (over_line(function(x) gap(x) * root_v(x)) + mean(gap(x) / root_v(x))) / 2
  expect_equal(robust_test(x, t, u)$statistic, baraud, tolerance = 1e-4)

  omega <- acos(over_line(function(x) sqrt(t(x) * u(x))))
  for (theta in c(0.1, 0.25, 0.4)) {
    near <- function(t, u) sin((1 - theta) * omega) * sqrt(t(x)) + sin(theta * omega) * sqrt(u(x))
    birge <- mean(log(near(t, u) / near(u, t)))
    expect_equal(robust_test(x, t, u, "birge", theta)$statistic, birge, tolerance = 1e-4)
  }
})

test_that("the tests are antisymmetric, and 0 between equal densities", {
  withr::local_seed(2)
  x <- rnorm(40)
  densities <- list("claw", hist(rnorm(99), plot = FALSE), density(rt(99, 3)), wide)
  for (test in c("baraud", "birge")) {
    for (t in densities) {
      expect_equal(robust_test(x, t, t, test)$statistic, 0, tolerance = 1e-6)
      expect_equal(robust_test(x, t, "normal", test)$statistic, -robust_test(x, "normal", t, test)$statistic)
    }
  }
})

test_that("a stray point turns the likelihood ratio, but neither test", {
  withr::local_seed(3)
  x <- rnorm(100)
  expect_gt(sum(log(dnorm(x) / wide(x))), 0)
  x <- c(x, 25)
  expect_lt(sum(log(dnorm(x) / wide(x))), 0)
  expect_equal(robust_test(x, dnorm, wide)$winner, "t")
  expect_equal(robust_test(x, dnorm, wide, "birge")$winner, "t")
})

test_that("Birgé's terms are bounded, and a point outside both supports only counts in p", {
  right <- function(x) dunif(x, 0.5, 1.5)
  statistic <- function(x) robust_test(x, dunif, right, "birge")$statistic
  omega <- acos(1 / 2)
  expect_equal(statistic(0.2), log(sin(3 / 4 * omega) / sin(omega / 4)), tolerance = 1e-6)
  expect_equal(statistic(c(0.2, 9)), statistic(0.2) / 2)
})

test_that("an observation on an atom speaks for the density that has it", {
  withr::local_seed(4)
  spiked <- vfold_density(c(rnorm(100), numeric(100)), est_kernel())
  expect_equal(robust_test(numeric(5), spiked, dnorm)$winner, "t")
  expect_equal(robust_test(rnorm(200), spiked, dnorm)$winner, "u")
})

test_that("the handicap moves the threshold", {
  result <- robust_test(c(-3, 3), dnorm, wide)
  expect_output(print(result), "so u wins")
  expect_equal(robust_test(c(-3, 3), dnorm, wide, z = -result$statistic)$winner, "t")
})

test_that("bad input is refused", {
  for (x in list("1", c(1, NA), Inf, double(), diag(2))) {
    expect_error(robust_test(x, dnorm, wide), class = "vfoldrobust_error_data")
  }
  expect_error(robust_test(1, dnorm, 2), "`u`", class = "vfoldrobust_error_density")
  for (bad in list(list(test = "ls"), list(theta = 0.5), list(z = NA))) {
    expect_error(do.call(robust_test, c(list(1, dnorm, wide), bad)), class = "vfoldrobust_error_argument")
  }
})
