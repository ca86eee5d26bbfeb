test_that("small groups and rainfall get smooth curves", {
  samples <- c(split(mtcars$mpg, mtcars$cyl), split(chickwts$weight, chickwts$feed), list(precip))
  for (x in samples) {
    expect_false(rough_beside_density(x, vfold_density(x)))
  }
})

test_that("smooth truths seldom get a step, a corner or a false peak", {
  points <- seq(qlogis(0.001), qlogis(0.999), length.out = 1001)
  for (candidates in list(est_auto(), est_logspline(), est_mixture())) {
    faults <- over_seeds(30, {
      fitted <- dvfold(points, vfold_density(rlogis(sample(c(15, 50, 200, 1000), 1)), candidates))
      looks_rough(fitted, dlogis(points)) || peak_count(fitted) > 1
    })
    expect_lte(sum(faults), 3)
  }
})

test_that("a proven end or step stays sharp", {
  fit <- vfold_density(seeded(1, c(runif(1500, 3, 4), runif(500, 4, 5))))
  expect_equal(dvfold(c(2.98, 3.02, 3.97, 4.03, 4.95, 5.05), fit), c(0, 3, 3, 1, 1, 0) / 4, tolerance = 0.12)
})

test_that("an end grows no needle", {
  expect_gte(sum(over_seeds(40, max(vfold_density(runif(500, 3, 9))$y)) < 1.5 / 6), 39)
  expect_lt(max(over_seeds(20, max(vfold_density(rexp(100) + 100)$y))), 2)
  expect_gte(sum(over_seeds(20, max(vfold_density(rnorm(600, 23, 2.5) %% 24)$y)) < 0.24), 19)
})

test_that("a density that is high at its bound stays high there", {
  heights <- over_seeds(20, dvfold(0, vfold_density(abs(rnorm(1000, 0, 2)), bounds = c(0, Inf))))
  expect_gte(sum(abs(heights / dnorm(0) - 1) < 0.3), 19)
})

test_that("two poles are followed", {
  x <- seeded(1, rbeta(1e5, 0.1, 0.1))
  expect_lt(misfit(x, vfold_density(x)), 2)
})

test_that("any share of wild values up to a fifth leaves the bulk alone", {
  for (wild in c(10, 30, 31, 80, 200)) {
    fit <- vfold_density(seeded(1, c(rnorm(1000 - wild), rnorm(wild, 700, 5))), est_parametric("normal"))
    bulk <- qvfold((1 - wild / 1000) * pnorm(c(-1, 1)), fit)
    expect_between(diff(bulk) / 2, 0.9, 1.1)
  }
})

test_that("data with no negative value get next to no mass below zero", {
  samples <- c(
    list(airquality$Ozone[1:30], InsectSprays$count, rivers, mtcars$hp),
    over_seeds(30, list(round(rgamma(sample(c(5, 20, 200), 1), runif(1, 0.5, 4)), sample(0:6, 1))))
  )
  for (x in lapply(samples, na.omit)) {
    fit <- vfold_density(x)
    expect_lt(pvfold(-fit$resolution / 2 - 1e-9, fit), 0.5 / length(x))
  }
})

test_that("a named law is the answer when nothing does better", {
  expect_gte(sum(over_seeds(10, vfold_density(rnorm(1000))$label) == "normal law"), 8)
  expect_gte(sum(over_seeds(10, vfold_density(rexp(1000))$label) == "exponential law"), 8)
})

test_that("the scores list the members, and their weights are those of the fit", {
  scores <- vfold_scores(faithful$eruptions)
  expect_equal(sum(scores$weight), 1)
  expect_gt(sum(scores$weight > 0), 1)
  expect_equal(scores$weight, vfold_density(faithful$eruptions)$leaders$weight)
  expect_output(print(summary(vfold_density(faithful$eruptions))), "Members")
})

test_that("beside a rival the default is one candidate", {
  scores <- vfold_scores(precip, c(est_auto(), est_histogram(5)), "baraud")
  expect_equal(scores$family, c("auto", "histogram"))
  expect_null(scores$weight)
  expect_real_density(vfold_density(precip, c(est_auto(), est_histogram(1))))
})
