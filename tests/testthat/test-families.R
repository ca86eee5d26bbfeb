test_that("several options make a spec for each combination", {
  family <- est_kernel(0.5, c("gauss", "epan"), c("none", "log"), ends = c(FALSE, TRUE))
  expect_length(family, 8)
  expect_length(unique(family), 8)
  scores <- vfold_scores(seeded(1, rexp(80)), est_wavelet(2, c("haar", "daub"), c("hard", "soft")))
  expect_length(unique(scores$label), 4)
})

test_that("families join by c() or list(), to any depth", {
  x <- two_hills(80)
  expect_identical(
    vfold_scores(x, list(a = est_kernel(0.3), list(est_histogram(5), NULL, est_mixture(2)))),
    vfold_scores(x, c(est_kernel(0.3), est_histogram(5), est_mixture(2)))
  )
  for (candidates in list("kernel", est_kernel, list(), list(est_kernel(), 3), NULL)) {
    expect_refusal(vfold_density(x, candidates), "candidates", "`candidates`")
  }
})

test_that("candidates print what they are", {
  expect_output(
    print(c(est_kernel(c(0.1, 0.2), transform = "log"), est_histogram())),
    "kernel \\(gaussian, log scale\\): 0.1, 0.2\n  histogram: chosen from the data"
  )
})

test_that("bad grids and options are refused by name", {
  for (bw in list(0, -1, NA, Inf, "best", double(), TRUE, list(1:2))) {
    expect_refusal(est_kernel(bw), "candidates", "`bw`")
  }
  for (bins in list(0, 2.5, NA_real_, "5", integer())) {
    expect_refusal(est_histogram(bins), "candidates", "`bins`")
  }
  expect_refusal(est_wavelet(-1), "candidates", "`threshold`")
  expect_refusal(est_projection(basis = "legendre"), "argument", "`basis`")
  expect_refusal(est_mixture(transform = "sqrt"), "argument", "`transform`")
  expect_refusal(est_logspline(ends = NA), "argument", "`ends`")
  expect_refusal(est_parametric("zipf"), "argument", "`laws`")
  negative <- c(-1, 1:9)
  expect_refusal(vfold_density(negative, est_kernel(transform = "log")), "candidates", "negative")
})

test_that("each kernel's fit is the exact estimate", {
  x <- two_hills(100)
  weights <- seeded(2, runif(100))
  points <- seq(-5, 5, by = 0.01)
  for (kernel in names(slow_kernel_shapes)) {
    fit <- vfold_density(x, est_kernel(0.4, kernel), weights = weights)
    exact <- slow_kernel(0.4, slow_kernel_shapes[[kernel]])(x, weights)(points)
    expect_between(trapezoids(points, abs(dvfold(points, fit) - exact)), 0, 0.01, kernel)
  }
})

test_that("a histogram's fit is hist()'s, closed on the right", {
  x <- c(0.25, 0.5, seeded(1, runif(50)))
  fit <- vfold_density(x, est_histogram(4), bounds = 0:1)
  expect_equal(dvfold(1:4 / 4, fit), hist(x, 0:4 / 4, plot = FALSE)$density)
})

test_that("every transform gives a density near the truth", {
  x <- seeded(1, rgamma(400, 4))
  for (transform in transforms) {
    fit <- vfold_density(x, est_kernel(transform = transform, ends = c(FALSE, TRUE)))
    expect_between(pvfold(2:6, fit) - pgamma(2:6, 4), -0.07, 0.07, transform)
    expect_identical(is.na(fit$bw), transform != "none")
  }
})

test_that("data from a named law are told so", {
  fit <- vfold_density(seeded(1, rnorm(2000, 10, 2)), est_parametric(c("normal", "uniform")))
  expect_match(fit$label, "normal")
  expect_equal(dvfold(6:14, fit), dnorm(6:14, 10, 2), tolerance = 0.05)
})

test_that("laws go by the names of R's density functions too", {
  expect_identical(est_parametric(c("t", "lnorm", "norm")), est_parametric(c("student", "lognormal", "normal")))
})

test_that("default grids of knots and components stop soon after the counts that pay", {
  for (family in list(est_logspline(), est_mixture())) {
    most <- function(x) max(vfold_scores(x, family, "ls")$parameter)
    simple <- most(seeded(1, rnorm(5000)))
    expect_lt(simple, 10)
    expect_gt(most(seeded(1, reference_density("claw")$r(5000))), simple + 2)
  }
})
