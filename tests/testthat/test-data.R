x <- two_hills(120)

test_that("containers of numbers are read as their numbers", {
  expected <- bw.vfold(x)
  containers <- list(ts(x), matrix(x), array(x), data.frame(x), I(x), setNames(x, seq_along(x)))
  for (container in containers) {
    expect_identical(bw.vfold(container), expected)
  }
  expect_identical(bw.vfold(as.integer(100 * x)), bw.vfold(trunc(100 * x)))
})

test_that("a one-way table is its values, repeated", {
  stations <- quakes$stations
  expect_identical(bw.vfold(table(stations)), bw.vfold(stations))
  expect_identical(vfold_breaks(table(stations)), vfold_breaks(stations))
  with_missing <- table(c(stations, NA), useNA = "ifany")
  expect_identical(vfold_density(with_missing, na.rm = TRUE)$y, vfold_density(stations)$y)
  expect_refusal(bw.vfold(table(mtcars$cyl, mtcars$am)), "data", "one-way")
  expect_refusal(bw.vfold(table(iris$Species)), "data", "not numbers")
  expect_refusal(bw.vfold(proportions(table(stations))), "data", "not of counts")
})

test_that("dates, times and durations keep their class", {
  days <- round(20 * x)
  samples <- list(
    as.Date("2021-03-01") + days,
    as.POSIXct("2021-03-01", tz = "Asia/Tokyo") + 86400 * days,
    as.difftime(days, units = "mins")
  )
  for (values in samples) {
    fit <- vfold_density(values)
    results <- list(
      qvfold(0.5, fit), quantile(fit, names = FALSE), rvfold(2, fit), simulate(fit, seed = 1)$sim_1,
      as.data.frame(fit)$x, vfold_breaks(values)
    )
    for (result in results) {
      expect_mapequal(attributes(result), attributes(values))
    }
    expect_null(attributes(fit$x))
    expect_between(pvfold(median(values), fit), 0.4, 0.6)
  }
  expect_equal(bw.vfold(samples[[2]]), 86400 * bw.vfold(samples[[1]]), tolerance = 1e-6)
  expect_identical(bw.vfold(as.POSIXlt(samples[[2]])), bw.vfold(samples[[2]]))
  expect_equal(unique(diff(as.double(vfold_breaks(samples[[2]]))) %% 86400), 0)
  expect_output(print(vfold_density(samples[[2]])), "Quartiles: 2021-.*JST")
})

test_that("points, bounds and resolutions are converted to the data's unit", {
  minutes <- as.difftime(200 + 20 * x, units = "mins")
  hours <- function(count) as.difftime(count, units = "hours")
  fit <- vfold_density(minutes, bounds = hours(c(0, 6)), resolution = hours(0.1))
  expect_equal(c(fit$bounds, fit$resolution), c(0, 360, 6))
  expect_equal(pvfold(hours(3), fit), pvfold(180, fit))
  expect_refusal(pvfold(Sys.Date(), fit), "data", "class of the data")

  fit <- vfold_density(as.POSIXct("2021-03-01", tz = "UTC") + 1e6 * x)
  expect_equal(pvfold(as.Date("2021-03-05"), fit), pvfold(as.POSIXct("2021-03-05", "UTC"), fit))
})

test_that("other types are refused with a remedy", {
  expect_refusal(bw.vfold(c("1", "2")), "data", "text.*as.numeric")
  expect_refusal(bw.vfold(factor(1:5)), "data", "factor.*as.character")
  expect_refusal(bw.vfold(c(TRUE, FALSE)), "data", "logical")
  expect_refusal(bw.vfold(list(1, 2)), "data", "unlist")
  expect_refusal(bw.vfold(1:3 + 1i), "data", "complex")
  expect_refusal(bw.vfold(NULL), "data", "NULL")
  expect_refusal(bw.vfold(cbind(x, x)), "data", "2 columns")
  expect_refusal(bw.vfold(faithful), "data", "2 columns")
})

test_that("missing values need na.rm, and infinite ones are refused", {
  expect_refusal(bw.vfold(c(x, NA)), "data", "missing.*na.rm")
  expect_refusal(bw.vfold(c(1:5, NA)), "data", "missing.*na.rm")
  expect_identical(bw.vfold(c(NA, x, NaN), na.rm = TRUE), bw.vfold(x))
  expect_equal(vfold_density(c(NA, x), na.rm = TRUE)$n, 120)
  expect_refusal(bw.vfold(c(x, -Inf), na.rm = TRUE), "data", "infinite")
})

test_that("fewer than two values are refused", {
  expect_refusal(bw.vfold(double()), "data", "at least two")
  expect_refusal(vfold_density(3), "data", "at least two")
  expect_refusal(vfold_breaks(c(3, NA), na.rm = TRUE), "data", "at least two")
  expect_refusal(bw.vfold(1:3, weights = c(0, 1, 0)), "data", "at least two")
})

test_that("bad weights are refused", {
  for (weights in list(1:2, c(1, -1, 1), c(1, Inf, 1), c(1, NA, 1), c("1", "1", "1"))) {
    expect_refusal(bw.vfold(c(1, 2, 4), weights = weights), "weights", "`weights`")
  }
  expect_identical(bw.vfold(c(x, 9), weights = c(rep(1, 120), NA), na.rm = TRUE), bw.vfold(x))
})

test_that("the data are neither changed nor copied", {
  values <- x + 0
  vfold_density(values, weights = abs(values))
  expect_identical(values, x)
  skip_if_not(capabilities("profmem"))
  tracemem(values)
  expect_silent(bw.vfold(values))
})
