test_that("plot() draws the summary within its axes, and restores the margins", {
  withr::local_pdf(NULL)
  study <- small_study(baseline = "wide")
  margins <- par("mar")
  for (by in c("density", "n", "method")) {
    drawn <- plot(study, by = by, main = "A title")
    expect_equal(drawn$mean, subset(summary(study, by), loss == "hellinger" & method != "wide")$mean)
    axis <- 10^par("usr")[if (by == "n") 3:4 else 1:2]
    expect_true(all(axis[1L] < drawn$lower & drawn$upper < axis[2L]))
  }
  expect_equal(par("mar"), margins)
})

test_that("plot() leaves out infinite risks, and refuses a loss that was not measured", {
  withr::local_pdf(NULL)
  study <- small_study()
  expect_equal(levels(plot(study, loss = "l2")$density), "normal")
  expect_error(plot(study, loss = "kl"), class = "vfoldrobust_error_argument")
  expect_error(plot(study[is.infinite(study$risk), ]), class = "vfoldrobust_error_argument")
})
