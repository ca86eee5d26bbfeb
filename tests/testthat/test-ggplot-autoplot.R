skip_if_not_installed("ggplot2")

expect_draws <- function(plot) {
  withr::local_pdf(NULL)
  expect_silent(print(plot))
  plot
}

test_that("a fit is drawn on its bulk, with the class of its data", {
  withr::local_seed(1)
  fit <- vfold_density(c(rnorm(100), 1e6), est_kernel())
  plot <- expect_draws(ggplot2::autoplot(fit, fill = "grey"))
  curve <- ggplot2::layer_data(plot)
  expect_equal(curve$y, dvfold(curve$x, fit), tolerance = 1e-4)
  expect_lt(max(curve$x), 10)
  expect_match(plot$labels$subtitle, "Off the plot")
  expect_s3_class(expect_draws(ggplot2::autoplot(vfold_density(.Date(rnorm(50)))))$data$x, "Date")
  expect_equal(sum(expect_draws(ggplot2::autoplot(vfold_density(rep(2, 9))))$data$atom), 1)
})

test_that("scores are drawn with each criterion's winner marked", {
  scores <- vfold_scores(precip, c(est_kernel(), est_histogram()), criterion = c("baraud", "ls"))
  winners <- ggplot2::layer_data(expect_draws(ggplot2::autoplot(scores)), 3L)
  best <- c(which.min(scores$baraud), which.min(scores$ls))
  expect_equal(sort(10^winners$x), sort(scores$parameter[best]))
})

test_that("a study is drawn as its summary", {
  study <- small_study(baseline = "wide")
  for (by in c("density", "n", "method")) {
    plot <- expect_draws(ggplot2::autoplot(study, by = by))
    expected <- subset(summary(study, by), loss == "hellinger" & method != "wide")
    expect_equal(sort(10^ggplot2::layer_data(plot, 2L)$y), sort(expected$mean))
  }
})
