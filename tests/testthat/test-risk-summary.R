test_that("summary() takes geometric means of the ratios, with their errors", {
  study <- small_study(baseline = "wide")
  rows <- study[study$loss == "hellinger" & study$method == "narrow" & study$n == 50, ]
  found <- subset(summary(study, by = "n"), loss == "hellinger" & method == "narrow" & n == 50)
  expect_equal(found$mean, sqrt(prod(rows$ratio)))
  expect_equal(found$se, found$mean * sqrt(sum((rows$ratio_se / rows$ratio)^2)) / 2)
  expect_equal(summary(rows)$mean, found$mean)
})

test_that("summary() can change the baseline, or do without one", {
  plain <- small_study()
  expect_equal(summary(plain, baseline = "wide"), summary(small_study(baseline = "wide")))
  expect_equal(summary(plain, by = "density")$mean[1L], sqrt(prod(plain$risk[c(1L, 7L)])))
  expect_error(summary(plain, baseline = "other"), class = "vfoldrobust_error_argument")
  expect_error(summary(plain[1:3]), class = "vfoldrobust_error_argument")
})

test_that("summary() leaves out the cells where the baseline's risk is infinite", {
  averages <- summary(small_study(baseline = "wide"))
  expect_equal(averages$cells, rep(c(4, 2), each = 3))
  expect_true(all(is.finite(averages$mean)))
})

test_that("summary() warns when failures leave methods with different cells", {
  skip_if_not_installed("future.apply")
  skip_if_not_installed("progressr")
  positive <- function(x) if (min(x) < 0) stop("negative") else density(x)
  study <- risk_study(list(any = density, positive = positive), c("normal", "exponential"), 50, 2)
  expect_warning(summary(study), "\"positive\" failed", class = "vfoldrobust_warning_method")
  expect_silent(summary(study, by = "density"))
})

test_that("print() shows risks and ratios with their errors, even of a subset", {
  study <- small_study(baseline = "wide")
  expect_output(print(subset(study, n == 50)), "Risk over 4 samples, and its ratio to that of wide")
  expect_output(print(study), sprintf("%#.3g (%#.2g)", study$risk[1L], study$se[1L]), fixed = TRUE)
  expect_output(print(study[c("method", "risk")]), "narrow")
})
