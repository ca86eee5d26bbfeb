test_that("every family gives a real density, however far apart the data lie", {
  samples <- list(
    two_hills(200), seeded(1, rcauchy(300)), c(two_hills(100), 1e9 + two_hills(100, 2)),
    seeded(1, c(rexp(100), numeric(60))), seeded(1, rchisq(300, 1))
  )
  for (x in samples) {
    for (family in built_in_families()) {
      expect_real_density(vfold_density(x, family))
    }
  }
})

test_that("the answer depends on neither the order of the rows nor the threads", {
  for (n in c(150, 30000)) {
    x <- two_hills(n)
    for (weights in list(NULL, seeded(2, rexp(n)))) {
      order <- seeded(3, sample(n))
      expect_identical(
        without_call(vfold_density(x[order], weights = weights[order], threads = 1)),
        without_call(vfold_density(x, weights = weights, threads = 2))
      )
    }
    expect_identical(bw.vfold(sort(x)), bw.vfold(x))
    expect_identical(vfold_breaks(sort(x), "best"), vfold_breaks(x, "best"))
  }
})

test_that("choosing neither changes nor creates the random stream", {
  x <- two_hills(60)
  draws <- est_custom(function(x, param) normal_fit(x + rnorm(length(x), 0, 0.1), param), 1)
  choose <- function() list(bw.vfold(x), vfold_breaks(x), vfold_density(x, draws)$y)
  withr::local_seed(5, .rng_kind = "L'Ecuyer-CMRG")
  before <- .Random.seed
  first <- choose()
  expect_identical(.Random.seed, before)

  rm(".Random.seed", envir = globalenv())
  expect_identical(choose(), first)
  expect_false(exists(".Random.seed", globalenv()))
  expect_equal(RNGkind()[1], "L'Ecuyer-CMRG")
})

test_that("units do not matter", {
  x <- seeded(1, rgamma(200, 3))
  bw <- bw.vfold(x)
  expect_equal(bw.vfold(3.7 * x - 50), 3.7 * bw, tolerance = 1e-6)
  points <- quantile(x, 1:9 / 10, names = FALSE) + 1e-3
  for (family in built_in_families()) {
    heights <- dvfold(points, vfold_density(x, family))
    for (scale in c(1e-300, 0.37, 1e300)) {
      fit <- vfold_density(scale * x, family)
      expect_equal(scale * dvfold(scale * points, fit), heights, tolerance = 1e-6, label = fit$label)
    }
  }
})

test_that("a few wild values hardly move the choice, or the fit on the bulk", {
  x <- two_hills(500)
  wild <- c(x, -3e5, 800, 1e11)
  points <- seq(-4, 4, by = 0.02)
  for (criterion in robust_criteria) {
    expect_between(bandwidth_ratio(wild, x, criterion = criterion), 0.8, 1.25)
  }
  truth <- 0.4 * dnorm(points, -1.5, 0.7) + 0.6 * dnorm(points, 1.5, 0.7)
  error <- function(fit) trapezoids(points, abs(dvfold(points, fit) - truth))
  families <- built_in_families()
  for (name in names(families)) {
    added <- error(vfold_density(wild, families[[name]])) - error(vfold_density(x, families[[name]]))
    expect_between(added, -Inf, 0.08, name)
  }
})

test_that("rounding makes no comb", {
  x <- seeded(1, round(rnorm(5000, 20, 1.5)))
  expect_gte(bw.vfold(x), 0.6)
  for (type in c("regular", "irregular")) {
    expect_equal(unique(vfold_breaks(x, type) %% 1), 0.5)
  }
  for (family in built_in_families()) {
    fit <- vfold_density(x, family)
    expect_equal(fit$resolution, 1)
    expect_equal(count_modes(dvfold(seq(16, 24, by = 0.02), fit)), 1, label = fit$label)
  }
})

test_that("an atom counts in the cdf, the quantiles and the draws", {
  fit <- vfold_density(c(two_hills(300), rep(0.25, 200)))
  expect_equal(fit$atoms, data.frame(value = 0.25, mass = 0.4))
  expect_equal(diff(pvfold(0.25 - c(1e-9, 0), fit)), 0.4, tolerance = 1e-6)
  expect_equal(qvfold(c(0.35, 0.55), fit), c(0.25, 0.25))
  expect_between(mean(seeded(1, rvfold(1e4, fit)) == 0.25), 0.38, 0.42)
})

test_that("ordinary data raise no condition", {
  for (x in list(faithful$waiting, precip, rivers, Nile, islands, mtcars$mpg, quakes$depth)) {
    expect_silent(list(bw.vfold(x), vfold_breaks(x), vfold_density(x), vfold_scores(x)))
  }
})
