x <- two_hills(300)

test_that("a histogram is drawn as bars, and a smooth fit as a line", {
  fit <- vfold_density(x, est_histogram(8), bounds = c(-4, 4))
  bars <- drawn(plot(fit))$C_rect
  expect_equal(bars[[1]], -4:3)
  expect_equal(bars[[4]], hist(x, -4:4, plot = FALSE)$density)
  expect_null(drawn(plot(vfold_density(x, est_kernel())))$C_rect)
})

test_that("an atom is a labelled spike", {
  calls <- drawn(plot(vfold_density(c(x, rep(5, 100)))))
  expect_equal(calls$C_segments[[1]], 5)
  expect_true("25%" %in% drawn_text(calls))
  expect_true("100%" %in% drawn_text(drawn(plot(vfold_density(rep(5, 10))))))
})

test_that("a slight atom has no label", {
  calls <- drawn(plot(vfold_density(c(two_hills(3000), rep(2, 15)))))
  expect_equal(calls$C_segments[[1]], 2)
  expect_no_match(drawn_text(calls), "^0.498%$")
})

test_that("add = TRUE draws what lines() does", {
  fit <- vfold_density(x, est_kernel())
  over_histogram <- function(draw) {
    drawn({
      hist(x, freq = FALSE)
      draw(fit, col = "red", lty = 2, lwd = 3)
    })
  }
  expect_equal(over_histogram(function(...) plot(..., add = TRUE)), over_histogram(lines))
})

test_that("the plot shows all of ordinary data, and the bulk of the rest", {
  fit <- vfold_density(x)
  expect_between(x, bulk_range(fit)[1], bulk_range(fit)[2])
  expect_no_match(drawn_text(drawn(plot(fit))), "Off the plot")

  coded <- vfold_density(c(x, rep(-999, 100)))
  expect_between(bulk_range(coded), -8, 8)
  expect_true("Off the plot: 25% to the left, with data to -999" %in% drawn_text(drawn(plot(coded))))
  expect_between(bulk_range(vfold_density(seeded(1, rcauchy(2000)))), -30, 30)
})

test_that("a pole does not flatten the rest", {
  fit <- vfold_density(seeded(1, rchisq(2000, 1)))
  expect_between(plot_height(fit, bulk_range(fit)), 1, 10)
})

test_that("an axis of dates is labelled with dates", {
  calls <- drawn(plot(vfold_density(as.Date("2000-01-01") + round(1000 * x))))
  expect_true("2000" %in% drawn_text(calls))
})

test_that("lines() draws the fit across another plot", {
  fit <- vfold_density(x, est_kernel())
  calls <- drawn({
    plot(0:1, 0:1, type = "n")
    lines(fit, col = "red")
  })
  curve <- calls[[max(which(names(calls) == "C_plotXY"))]][[1]]
  expect_equal(range(curve$x), c(-0.04, 1.04))
  expect_equal(curve$y, dvfold(curve$x, fit))
})

test_that("plot() has a plain title, and shades each piece of a region", {
  calls <- drawn(plot(vfold_density(faithful$eruptions), hdr = 0.8))
  expect_true("Density of faithful$eruptions" %in% drawn_text(calls))
  expect_equal(sum(names(calls) == "C_polygon"), 2)
})
