skip_if_not_installed("future.apply")
skip_if_not_installed("progressr")

rules <- list(
  narrow = function(x) density(x, bw = 0.1),
  wide = function(x) density(x, bw = 0.5)
)

# A study in which each method's loss is a statistic of the sample, and the samples are known.
recorded_study <- function(statistics, reps, ...) {
  seen <- list()
  truth <- list(d = dexp, p = pexp, r = function(n) {
    seen[[length(seen) + 1L]] <<- rexp(n)
    seen[[length(seen)]]
  })
  study <- risk_study(statistics, truth, 5, reps, loss = function(estimate, truth) estimate, ...)
  list(study = study, samples = seen[lengths(seen) == 5L])
}

test_that("a study has a row for each density, size, method and loss", {
  study <- risk_study(rules, c("claw", "bd11"), c(20, 200), 3, c("l1", "hellinger"))
  expect_named(study, c("density", "n", "method", "loss", "risk", "se", "failed"))
  expect_equal(nrow(unique(study[1:4])), 16L)
  risk <- function(...) merge(study, data.frame(...))$risk
  expect_true(all(risk(n = 200, method = "narrow") < 0.6 * risk(n = 20, method = "narrow")))
  expect_true(all(study$risk[study$loss == "l1"] > 2 * study$risk[study$loss == "hellinger"]))
})

test_that("risks and paired ratios match their formulas, across blocks", {
  run <- recorded_study(list(max = max, mean = mean), reps = 60, baseline = "mean")
  expect_length(unique(run$samples), 60L)
  a <- vapply(run$samples, max, 0)
  b <- vapply(run$samples, mean, 0)
  ratio <- mean(a) / mean(b)
  expect_equal(run$study$risk, c(mean(a), mean(b)))
  expect_equal(run$study$se, c(sd(a), sd(b)) / sqrt(60))
  expect_equal(run$study$ratio, c(ratio, 1))
  expect_equal(run$study$ratio_se, c(sd(a - ratio * b) / sqrt(60) / mean(b), 0))
})

test_that("a failure is counted, and left out of the risk and of its ratio", {
  fussy <- function(x) if (x[1L] > 1) stop("too large, by 100%") else max(x)
  run <- recorded_study(list(fussy = fussy, max = max), reps = 30, baseline = "max")
  works <- vapply(run$samples, function(x) x[1L] <= 1, NA)
  expect_equal(run$study$failed, c(sum(!works), 0))
  expect_equal(run$study$risk[1L], mean(vapply(run$samples[works], max, 0)))
  expect_equal(run$study$ratio, c(1, 1))
  expect_output(print(run$study), "fussy: too large, by 100%", fixed = TRUE)
  })

test_that("a method that always fails is an error that shows why", {
  methods <- c(rules, broken = function(x) stop("no such column"))
  expect_refusal(risk_study(methods, "normal", 10, 2), "method", "broken: no such column")
  expect_refusal(risk_study(list(bw = bw.nrd0), "normal", 10, 2), "method", "bw: ")
})

test_that("the session's normal.kind leaves the samples as they are", {
  usual <- risk_study(rules, list(d = dnorm, p = pnorm, r = rnorm), 20, 3)
  withr::local_seed(1, .rng_normal_kind = "Box-Muller")
  expect_identical(risk_study(rules, list(d = dnorm, p = pnorm, r = rnorm), 20, 3)$risk, usual$risk)
  expect_identical(RNGkind()[2L], "Box-Muller")
})

test_that("an infinite loss gives an infinite risk, not a failure", {
  study <- risk_study(list(hist = function(x) hist(x, plot = FALSE)), "Cauchy", 20, 3, "kl")
  expect_identical(c(study$risk, study$se, study$failed), c(Inf, NA, 0))
})

test_that("the methods' warnings come as one", {
  noisy <- list(noisy = function(x) {
    warning("careful")
    density(x)
  })
  expect_warning(
    study <- risk_study(noisy, "normal", 10, 3), "noisy: careful",
    class = "vfoldrobust_warning_method"
  )
  expect_equal(study$failed, 0)
})

test_that("the seed alone picks the samples, and the user's stream is left alone", {
  withr::local_seed(1)
  before <- .Random.seed
  risk <- function(methods, ...) risk_study(methods, "normal", 20, 4, ...)$risk
  alone <- risk(rules["wide"])
  expect_identical(.Random.seed, before)
  expect_identical(risk(c(jitter = function(x) density(jitter(x)), rules["wide"]))[2L], alone)
  expect_false(identical(risk(rules["wide"], seed = 2), alone))
})

test_that("workers give the same numbers, and find the user's globals", {
  skip_on_cran()
  evalq(envir = globalenv(), {
    study_kernel <- "epanechnikov"
    study_rule <- function(x) bw.nrd0(x) / 2
    study_tools <- list(fit = function(x) density(x, study_rule(x)))
    study_factory <- function(adjust) function(x) density(x, adjust * study_rule(x))
  })
  withr::defer(rm(list = paste0("study_", c("kernel", "rule", "tools", "factory")), envir = globalenv()))
  methods <- evalq(envir = globalenv(), list(
    vfold = function(x) vfold_density(x, est_kernel(kernel = study_kernel)),
    made = study_factory(2),
    listed = function(x) study_tools$fit(x)
  ))
  run <- function() risk_study(methods, c("claw", "Cauchy"), 30, 27)
  sequential <- run()
  withr::defer(future::plan("sequential"))
  future::plan("multisession", workers = 2L)
  expect_identical(run(), sequential)
  expect_equal(sequential$failed, rep(0, 6))
})

test_that("progress is reported", {
  steps <- 0
  count <- function(progression) steps <<- steps + identical(progression$type, "update")
  withr::local_options(progressr.enable = TRUE)
  withCallingHandlers(risk_study(rules, c("normal", "claw"), 10, 2), progression = count)
  expect_equal(steps, 2)
})

test_that("the oracle is the best of its candidates on each sample", {
  fixed <- function(bins) function(x) vfold_density(x, est_histogram(bins))
  methods <- list(few = fixed(4), many = fixed(9))
  oracle <- est_histogram(c(4, 9))
  for (seed in 1:3) {
    risk <- risk_study(methods, "normal", 60, 1, seed = seed, oracle = oracle)$risk
    expect_equal(risk[3L], min(risk[1:2]))
  }
  at_zero <- function(estimate, truth) abs(predict(estimate, 0) - truth$d(0))
  risk <- risk_study(methods, "normal", 60, 1, at_zero, oracle = oracle)$risk
  expect_equal(risk[3L], min(risk[1:2]))
})

test_that("densities are labelled, and may be the user's own", {
  own <- list(d = dnorm, p = pnorm, r = function(n) qnorm(pnorm(rnorm(n))))
  study <- risk_study(rules[1L], list("bd23", "mw10", mine = own, reference_density("bd2")), 20, 2)
  expect_equal(study$density, c("claw (bd23)", "claw (mw10)", "mine", "exponential"))
  expect_equal(risk_study(rules, own, 20, 2)$risk, risk_study(rules, "normal", 20, 2)$risk)
})

test_that("a bad design is refused", {
  good <- list(methods = rules, densities = "normal", n = 10, reps = 2)
  bad <- list(
    list(methods = density), list(methods = unname(rules)), list(methods = list(a = 1)),
    list(densities = "nonesuch"), list(densities = list(dnorm)), list(densities = c("bd1", "bd1")),
    list(densities = list(d = dnorm, p = pnorm, r = function(n) 1)),
    list(n = 1), list(n = "10"), list(reps = 0), list(reps = 1e9), list(loss = "l3"),
    list(seed = NA), list(baseline = "other"), list(oracle = "kernel"), list(oracle = list())
  )
  for (change in bad) {
    expect_error(do.call(risk_study, replace(good, names(change), change)), class = "vfoldrobust_error")
  }
})
