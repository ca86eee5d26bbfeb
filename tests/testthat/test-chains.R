skip_if_not_installed("coda")

wander <- function(n, rho) c(arima.sim(list(ar = rho), n, sd = sqrt(1 - rho^2)))

metropolis <- function(n, step) {
  move <- function(x, jump) if (runif(1) < dnorm(x + jump) / dnorm(x)) x + jump else x
  Reduce(move, rnorm(n - 1, 0, step), 0, accumulate = TRUE)
}

test_that("a chain is worth its effective size, and beats density()", {
  results <- over_seeds(12, {
    x <- wander(8000, 0.95)
    fit <- vfold_density(coda::mcmc(x))
    band <- predict(fit, -2:2 / 2, interval = "confidence")
    c(
      sapply(list(fit, density(x)), density_loss, "normal", "hellinger"), nrow(vfold_modes(fit)),
      fit$tally$size / coda::effectiveSize(as.double(x < 0)),
      mean(band[, "lwr"] < dnorm(-2:2 / 2) & dnorm(-2:2 / 2) < band[, "upr"])
    )
  })
  expect_lt(sum(results[1, ]) / sum(results[2, ]), 0.7)
  expect_true(all(results[3, ] == 1))
  expect_between(mean(results[4, ]), 0.6, 1.4)
  expect_gte(mean(results[5, ]), 0.9)
})

test_that("rejected proposals are no atoms, but a value that is visited again and again is", {
  x <- seeded(1, metropolis(4000, 40))
  fit <- vfold_density(coda::mcmc(x))
  expect_equal(c(nrow(fit$atoms), nobs(fit), nrow(vfold_modes(fit))), c(0, 4000, 1))
  expect_output(print(fit), "a chain, worth")
  expect_gt(bw.vfold(coda::mcmc(x)), 0.2)
  spiked <- vfold_density(coda::mcmc(seeded(1, wander(4000, 0.5) * rbinom(4000, 1, 0.7))))
  expect_equal(unlist(spiked$atoms), c(value = 0, mass = 0.3), tolerance = 0.1)
})

test_that("every form of the same draws gives the same fits", {
  skip_if_not_installed("posterior")
  chain <- function() coda::mcmc(cbind(a = wander(500, 0.8), `b[1]` = wander(500, 0.2), `b[2]` = rexp(500)))
  chains <- seeded(1, coda::mcmc.list(chain(), chain()))
  curves <- function(x) lapply(vfold_density(x), `[[`, "y")
  expected <- curves(chains)
  expect_named(expected, c("a", "b[1]", "b[2]"))
  for (form in c("array", "matrix", "df", "list", "rvars")) {
    expect_identical(curves(getExportedValue("posterior", paste0("as_draws_", form))(chains)), expected)
  }
  expect_identical(vfold_density(posterior::as_draws_rvars(chains)$a)$y, expected$a)
  expect_identical(vfold_density(chains[, "a"])$y, expected$a)
  tilted <- posterior::weight_draws(posterior::as_draws_df(chains), unlist(chains[, "a"]), log = TRUE)
  expect_gt(mean(vfold_density(tilted)$a), 0.6)
  expect_refusal(bw.vfold(chains), "data", "3 variables")
})

test_that("draws stay a chain through a formula", {
  skip_if_not_installed("posterior")
  draws <- posterior::as_draws_df(posterior::example_draws())
  chain <- vfold_density(posterior::subset_draws(draws, "tau"))
  expect_equal(vfold_density(~tau, draws)$y, chain$y)
  first <- vfold_density(posterior::subset_draws(draws, "tau", chain = 1))
  expect_equal(vfold_density(tau ~ .chain, draws)[[1]]$y, first$y)
})
