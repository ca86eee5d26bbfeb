x <- two_hills(100)

test_that("all four entry points share their arguments, and refuse misspelt ones", {
  for (choose in list(bw.vfold, vfold_breaks, vfold_density, vfold_scores)) {
    expect_true(all(names(shared_arguments) %in% names(formals(choose))))
    expect_refusal(choose(x, wieghts = 1), "argument", "`wieghts`.*Did you mean `weights`")
    expect_refusal(choose(x, crit = "ls", V = 1), "argument", "`crit`|`V`")
    expect_refusal(choose(), "data", "`x` is missing")
  }
  expect_refusal(vfold_breaks(x, "best", 3), "argument", "no name")
})

test_that("a bad value is refused by the name of its argument", {
  bad <- list(
    criterion = "ucv", criterion = c("ls", "kl"), criterion = 1, V = 1, V = 2.5, V = NA, V = "5",
    theta = 0, theta = 0.5, holdout = 1, holdout = 0, repeats = 0, seed = NULL, seed = 0.5,
    resolution = -1, resolution = Inf, na.rm = NA, threads = 0, kernel = "box"
  )
  for (i in seq_along(bad)) {
    expect_refusal(do.call(bw.vfold, c(list(x), bad[i])), "argument", names(bad)[i])
  }
})

test_that("only one way of splitting may be given", {
  folds <- rep(1:2, 50)
  expect_refusal(bw.vfold(x, V = 5, folds = folds), "argument", "`V` and `folds`")
  expect_refusal(bw.vfold(x, V = 5, holdout = 0.2), "argument", "`V` and `holdout`")
  expect_refusal(bw.vfold(x, folds = folds, holdout = 0.2), "argument", "`folds` and `holdout`")
  expect_refusal(bw.vfold(x, folds = folds, repeats = 2), "argument", "`repeats`")
})

test_that("a small sample gets as many folds as values", {
  expect_equal(vfold_density(x[1:4], est_kernel())$folds, 4)
  expect_equal(vfold_density(x[1:15], est_kernel(), V = 50, criterion = "baraud")$folds, 15)
})

test_that("the fold-by-fold tests refuse folds too small for them", {
  expect_refusal(bw.vfold(x, V = 21, criterion = "baraud"), "folds", "at most 20.*pooled")
  expect_refusal(bw.vfold(x, folds = 1:100, criterion = "birge"), "folds", "at most 20")
  expect_gt(bw.vfold(two_hills(1000), V = 40, criterion = "birge"), 0)
  expect_gt(bw.vfold(x, V = 100, criterion = "pooled"), 0)
})

test_that("folds are labels of any type, one for each row that counts", {
  numbers <- rep(1:4, 25)
  expected <- bw.vfold(x, folds = numbers)
  expect_identical(bw.vfold(x, folds = factor(letters[numbers], letters)), expected)
  expect_identical(bw.vfold(c(x, NA), folds = c(numbers, NA), na.rm = TRUE), expected)
  expect_refusal(bw.vfold(x, folds = 1:3), "folds", "100 values")
  expect_refusal(bw.vfold(x, folds = c(NA, numbers[-1])), "folds", "missing")
  expect_refusal(bw.vfold(x, folds = numbers, weights = 1 * (numbers == 1)), "folds", "one label")
})

test_that("bounds are ordered, and hold the data", {
  for (bounds in list(0, c(1, 0), c(0, NA), c("0", "1"), NULL)) {
    expect_refusal(bw.vfold(x, bounds = bounds), "bounds", "`bounds`")
  }
  expect_refusal(vfold_density(x, bounds = c(0, Inf)), "bounds", "outside `bounds`")
})

test_that("the seed picks the split", {
  scores <- function(seed) vfold_scores(x, est_kernel(c(0.2, 0.4)), "ls", seed = seed)$ls
  expect_identical(scores(-7), scores(-7))
  expect_false(identical(scores(1), scores(2)))
})

test_that("a resolution overrides what is detected", {
  expect_gte(bw.vfold(x, resolution = 2), 1.2)
  exact <- vfold_density(c(round(x), numeric(100)), est_kernel(), resolution = 0)
  expect_equal(c(exact$resolution, nrow(exact$atoms)), c(0, 0))
})

test_that("past a limit the refusal is immediate", {
  seconds <- system.time({
    expect_refusal(bw.vfold(x, V = 1e9, criterion = "ls"), "limit", "`V`")
    expect_refusal(bw.vfold(x, repeats = 1e9), "limit", "`repeats`")
    expect_refusal(bw.vfold(1:1000, V = 1000, repeats = 1000, criterion = "ls"), "limit", "folds")
    expect_refusal(bw.vfold(x, threads = 1e6), "limit", "`threads`")
    expect_refusal(bw.vfold(x, bw = 1:1e9), "limit", "candidates")
    expect_refusal(bw.vfold(1:3e9), "limit", "length of `x`")
    expect_refusal(bw.vfold(as.table(c("1" = 1e12, "2" = 1))), "limit", "table")
    expect_refusal(vfold_density(x, rep(est_kernel(1:1000), 3)), "limit", "candidates")
    expect_refusal(est_histogram(1e9), "limit", "`bins`")
    expect_refusal(est_irregular(1e4), "limit", "`bins`")
    expect_refusal(est_projection(1e9), "limit", "`terms`")
    expect_refusal(est_mixture(1e4), "limit", "`components`")
    expect_refusal(est_logspline(1e4), "limit", "`knots`")
  })
  expect_lt(seconds[["user.self"]], 1)
})

test_that("an argument of density() is refused with what to do instead", {
  expect_error(vfold_density(precip, bw = "SJ"), "est_kernel", class = "vfoldrobust_error_argument")
  expect_error(vfold_density(precip, n = 1024), "dvfold", class = "vfoldrobust_error_argument")
})
