skip_if_not_installed("generics")

test_that("tidy() lists the curve and the atoms", {
  withr::local_seed(1)
  fit <- vfold_density(c(rnorm(100, 9), numeric(300)), est_kernel())
  rows <- generics::tidy(fit)
  expect_equal(as.list(rows[1L, ]), list(x = 0, y = 0, cdf = 0.75, atom = 0.75), tolerance = 0.01)
  expect_equal(rows$y[-1L], fit$y)
  expect_s3_class(generics::tidy(vfold_density(.Date(rnorm(30))))$x, "Date")
})

test_that("glance() gives one row of the same columns for any fit", {
  fits <- list(vfold_density(precip, est_kernel()), vfold_density(rep(1, 5)))
  rows <- do.call(rbind, lapply(fits, generics::glance))
  expect_equal(rows$bw, c(fits[[1L]]$bw, NA))
  expect_equal(rows$atom_mass, c(0, 1))
  expect_equal(rows$nobs, c(70, 5))
})

test_that("glance() has the facts that print() gives", {
  fit <- vfold_density(seeded(1, rt(500, 4)), est_parametric("student"))
  row <- generics::glance(fit)
  expect_identical(row$parameter, NA_real_)
  expect_equal(
    unlist(row[c("mean", "q25", "modes", "logLik")]), c(mean(fit), qvfold(0.25, fit), 1, logLik(fit)),
    ignore_attr = TRUE
  )
})

test_that("augment() scores the rows that it is given", {
  fit <- vfold_density(faithful$waiting)
  rows <- generics::augment(fit, faithful)
  expect_equal(rows$.log_density, dvfold(faithful$waiting, fit, log = TRUE))
  expect_equal(generics::augment(fit, newdata = 60:61)$.cdf, pvfold(60:61, fit))
  expect_refusal(generics::augment(fit), "argument", "`data`")
  expect_refusal(generics::augment(fit, iris), "data", "no column")
})
