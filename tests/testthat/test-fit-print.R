test_that("summary() says what was found in the data, and what won", {
  x <- c(round(two_hills(300), 1), rep(-9, 100))
  fit <- vfold_density(x, est_kernel(), criterion = "birge", repeats = 2)
  text <- capture_output(print(summary(fit)))
  expect_match(text, "of x (400 values)", fixed = TRUE)
  expect_match(text, "gaussian kernel, bandwidth", ignore.case = TRUE)
  expect_match(text, "by \"birge\", on 5 folds, 2 times over")
  expect_match(text, "unit of 0.1\n")
  expect_match(text, "25% of the mass at -9")
  expect_no_match(capture_output(print(vfold_density(two_hills(100)))), "Rounding|Atoms|Bounds")
})

test_that("print() leads with the data, and ends with one line on the method", {
  lines <- capture_output_lines(print(vfold_density(faithful$waiting)))
  expect_equal(sub(":.*", "", lines[-1]), c("Mean", "Quartiles", "Modes", "Rounding", "Method"))
  expect_match(lines[2], "70\\.\\d+ \\(sd 13\\.")
  expect_no_match(capture_output(print(vfold_density(round(two_hills(300), 6)))), "Rounding")
})

test_that("values at a large offset are printed apart", {
  expect_equal(format_values(1.7e9 + c(0.25, 30), double(), 4), c("1700000000.2", "1700000030"))
})

test_that("summary() ranks the families", {
  x <- two_hills(200)
  candidates <- c(est_histogram(), est_kernel(), est_parametric())
  scores <- vfold_scores(x, candidates)
  best <- sort(tapply(scores$pooled, scores$family, min))
  families <- summary(vfold_density(x, candidates, criterion = "pooled"))$families
  expect_equal(families$family, names(best))
  expect_equal(families$behind, as.vector(best - best[1]), tolerance = 1e-5)
})

test_that("summary() sets a bandwidth beside R's own", {
  x <- two_hills(200)
  fit <- vfold_density(x, est_kernel())
  expect_equal(summary(fit)$bandwidths, c(chosen = fit$bw, bw.ucv = bw.ucv(x), bw.SJ = bw.SJ(x)))
  expect_output(print(summary(fit)), "bw.ucv +bw.SJ")

  x <- two_hills(most_kept_values + 1)
  fit <- vfold_density(x, est_kernel())
  expect_output(print(summary(fit)), "give the data")
  expect_equal(summary(fit, x)$bandwidths[["bw.SJ"]], bw.SJ(x))
})

test_that("a law of dates says in what its parameters count", {
  fit <- vfold_density(as.Date("2020-01-01") + seeded(1, round(rnorm(100, 0, 20))), est_parametric("normal"))
  expect_output(print(fit), "(counting days from 1970)", fixed = TRUE)
  expect_output(print(fit), "to a unit of 1 day\n", fixed = TRUE)
})
