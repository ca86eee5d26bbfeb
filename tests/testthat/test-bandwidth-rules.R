x <- two_hills(200)

test_that("a rule's name stands for its number", {
  rules <- c("nrd0", "nrd", "ucv", "bcv", "SJ", "sj-ste", "SJ-dpi")
  expected <- sapply(rules, function(rule) suppressWarnings(density(x, rule)$bw), USE.NAMES = FALSE)
  expect_equal(vfold_scores(x, est_kernel(rules))$parameter, expected)
  expect_equal(vfold_scores(x, est_kernel(c("SJ", 0.3)))$parameter, c(bw.SJ(x), 0.3))
  expect_silent(bw <- bw.vfold(x, c("SJ", "ucv", "nrd0")))
  expect_lt(min(abs(bw - expected)), 1e-12)
})

test_that("rules see the sample without its atoms and idle rows", {
  padded <- c(x, rep(0.3, 300), rep(0.1 * 3, 200), 50, NA)
  weights <- c(rep(1, 700), 0, 1)
  expect_equal(bw.vfold(padded, "SJ", weights = weights, na.rm = TRUE), bw.SJ(x))
})

test_that("a rule that fails is named", {
  expect_refusal(bw.vfold(c(1:2, rep(3, 30)), "SJ", resolution = 0), "candidates", "\"SJ\".*sparse")
  expect_refusal(bw.vfold(c(1:2, rep(3, 30)), "nrd", resolution = 0), "candidates", "gives 0")
  expect_refusal(est_kernel("SJ", transform = "log"), "candidates", "`transform`")
})
