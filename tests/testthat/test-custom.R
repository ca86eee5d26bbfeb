x <- two_hills(60)

test_that("a custom estimator scores as the same built-in one does", {
  bandwidths <- c(0.2, 0.5, 1.2)
  custom <- est_custom(function(x, bw) slow_kernel(bw)(x, rep(1, length(x))), bandwidths)
  scores <- vfold_scores(x, c(est_kernel(bandwidths), custom), c("ls", "kl"), V = 3, repeats = 1)
  expect_equal(scores[4:6, 3:5], scores[1:3, 3:5], tolerance = 0.01, ignore_attr = TRUE)
})

test_that("a custom winner is refitted on the whole sample, and outlives its function", {
  fit <- vfold_density(1e6 + x, est_custom(normal_fit, c(narrow = 0.1, right = 1, wide = 10)))
  expect_equal(fit[c("family", "label", "parameter")], list("custom", "right", 1), ignore_attr = TRUE)
  expect_equal(dvfold(1e6 + -3:3, fit), dnorm(-3:3, mean(x), sd(x)), tolerance = 1e-3)
  expect_false(any(rapply(fit[names(fit) != "call"], is.function)))
})

test_that("params may be a list of anything", {
  shifted <- function(x, param) function(points) dnorm(points, param$mean, param$sd)
  params <- list(list(mean = 9, sd = 1), list(mean = 0, sd = 2))
  expect_equal(vfold_density(x, est_custom(shifted, params))$parameter, 2)
  expect_refusal(est_custom("dnorm", 1), "candidates", "`fit`")
  expect_refusal(est_custom(normal_fit, NULL), "candidates", "`params`")
})

test_that("weights reach a fit as an argument, or else as a resample", {
  weights <- ifelse(x > 0, 1, 0.1)
  weighted <- function(x, param, weights) function(points) dnorm(points, sum(weights * x))
  unweighted <- function(x, param) function(points) dnorm(points, mean(x))
  centre <- function(fit) qvfold(0.5, vfold_density(x, est_custom(fit), weights = weights))
  expect_equal(centre(weighted), weighted.mean(x, weights), tolerance = 1e-4)
  expect_equal(centre(unweighted), weighted.mean(x, weights), tolerance = 0.05)
})

test_that("bounds cut a custom density", {
  fit <- vfold_density(abs(x), est_custom(function(x, param) dnorm), bounds = c(0, Inf))
  expect_equal(dvfold(c(-1, 1), fit), c(0, 2 * dnorm(1)), tolerance = 1e-3)
  outside <- est_custom(function(x, param) dunif)
  expect_refusal(vfold_density(9 + x, outside, bounds = c(2, 20)), "custom", "within `bounds`")
})

test_that("an error names the candidate and the fold, and keeps its text and cause", {
  text <- "100%s of \"d\u00e9j\u00e0\" %n vu"
  calls <- 0
  fails_later <- function(x, param) {
    calls <<- calls + 1
    if (calls == 3) stop(errorCondition(text, class = "users_own"))
    dnorm
  }
  custom <- est_custom(fails_later, setNames(1, "5% \u00fc'"))
  error <- expect_error(vfold_scores(x, custom, "ls"), class = "vfoldrobust_error_custom")
  expect_identical(
    conditionMessage(error),
    paste("The candidate \"5% \u00fc'\", in fold 3, failed:", text)
  )
  expect_s3_class(error$parent, "users_own")
  expect_identical(vfold_density(x, custom)$label, "5% \u00fc'")
})

test_that("a warning reaches the caller once", {
  warns <- function(x, param) {
    warning("mind the gap")
    dnorm
  }
  warnings <- capture_warnings(vfold_scores(x, est_custom(warns), "ls"))
  expect_length(warnings, 1)
  expect_match(warnings, "in fold 1, warned: mind the gap")
})

test_that("what is not a density is refused", {
  refused <- function(density, pattern) {
    expect_refusal(vfold_density(x, est_custom(function(x, param) density)), "custom", pattern)
  }
  refused(3, "must be a density")
  refused(function(points) 1.02 * dnorm(points), "integrates to 1.02")
  refused(function(points) 0.5, "Vectorize")
  refused(function(points) 2 * dnorm(points) - dnorm(points, 0, 3), "negative")
  refused(function(points) stop("not here"), "failed: not here")
})

test_that("a custom fit may itself choose, beside threaded families", {
  nested <- function(x, param) vfold_density(x, est_histogram())
  candidates <- c(est_kernel(), est_mixture(), est_custom(nested))
  scores <- vfold_scores(two_hills(2000), candidates, "ls", threads = 2)
  expect_between(scores$ls[scores$family == "custom"] / min(scores$ls), 0.95, 1)
})

test_that("a custom fit's messages come once, and can be suppressed", {
  chatty <- est_custom(function(x, param) {
    message("fitting")
    normal_fit(x, 1)
  })
  expect_equal(capture_messages(vfold_density(precip, chatty)), "fitting\n")
  expect_silent(suppressMessages(vfold_density(precip, chatty)))
})
