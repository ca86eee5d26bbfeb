test_that("all 43 densities are listed, and found by name or id", {
  listed <- reference_density()
  expect_equal(nrow(listed), 43L)
  expect_equal(sum(listed$bounded & listed$tails %in% c("none", "light")), 17L + 15L)
  for (row in seq_len(nrow(listed))) {
    expect_equal(reference_density(listed$id[row])$name, listed$name[row])
    expect_equal(reference_density(toupper(listed$name[row]))$name, listed$name[row])
  }
  expect_equal(reference_density("chi-square")$id, "bd18")
  expect_output(print(reference_density("MW10")), "mw10: claw")
  for (name in list("clow", "", NA_character_, 3, c("claw", "normal"))) {
    expect_error(reference_density(name), class = "vfoldrobust_error_density")
  }
})

test_that("the d, p, q and r functions of each density agree", {
  withr::local_seed(1)
  levels <- c(0.013, 0.11, 0.27, 0.42, 0.61, 0.83, 0.97)
  for (id in reference_density()$id) {
    law <- reference_density(id)
    x <- law$q(levels)
    expect_equal(law$p(x), levels, tolerance = 1e-9, info = id)
    step <- 1e-6 * abs(x)
    slopes <- (law$p(x + step) - law$p(x - step)) / (2 * step)
    expect_equal(slopes / law$d(x), rep(1, 7), tolerance = 1e-4, info = id)
    expect_lt(max(abs(ecdf(law$r(4000))(x) - levels)), 0.03, label = id)
  }
})

test_that("the functions hold at the ends and pass NA on", {
  for (id in reference_density()$id) {
    law <- reference_density(id)
    expect_identical(law$d(c(-Inf, Inf, NA)), c(0, 0, NA), info = id)
    expect_identical(law$p(c(-Inf, Inf, NA)), c(0, 1, NA), info = id)
    expect_identical(law$q(c(0, 1, NA)), c(law$support, NA), info = id)
    expect_false(anyNA(law$d(c(law$breaks, -1e300, 0, 1e300))), info = id)
    expect_identical(law$r(0), double(), info = id)
  }
})

test_that("the list says which densities are square integrable", {
  listed <- reference_density()
  finite <- vapply(listed$id, function(id) is.finite(density_loss("normal", id, "l2")), NA)
  expect_equal(unname(finite), listed$square_integrable)
})
