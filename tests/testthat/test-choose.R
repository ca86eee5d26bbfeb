test_that("bw.vfold() gives density() a bare number", {
  bw <- bw.vfold(faithful$eruptions)
  expect_null(attributes(bw))
  expect_between(bw, 0.07, 0.25)
  expect_equal(density(faithful$eruptions, bw = bw)$bw, bw)
})

test_that("the three entry points agree on a kernel", {
  x <- two_hills(300)
  for (kernel in c("gaussian", "epanechnikov")) {
    scores <- vfold_scores(x, est_kernel(kernel = kernel))
    bw <- bw.vfold(x, scores$parameter, kernel = kernel, criterion = "baraud")
    expect_between(bw.vfold(x, kernel = kernel) / bw, 0.6, 1.3)
    expect_equal(vfold_density(x, est_kernel(kernel = kernel), criterion = "baraud")$bw, bw)
    expect_equal(scores$parameter[which.min(scores$baraud)], bw)
  }
})

test_that("one more value, or another seed, seldom moves the bandwidth", {
  for (n in c(100, 1000)) {
    moves <- over_seeds(100, {
      x <- rnorm(n + 1)
      c(bw.vfold(x), bw.vfold(x[-1], seed = sample(99, 1))) / bw.vfold(x[-1])
    })
    expect_lte(max(rowSums(abs(log(moves)) > log(1.15))), 3)
  }
})

test_that("the bandwidth suits normal data, and gives way to fine structure", {
  expect_between(median(over_seeds(20, bw.vfold(rnorm(500)))) / (1.06 * 500^-0.2), 0.75, 1.1)
  expect_between(median(over_seeds(20, bw.vfold(reference_density("claw")$r(1000)))), 0.04, 0.08)
})

test_that("every way of splitting gives a sensible bandwidth", {
  x <- two_hills(400)
  expect_between(bw.vfold(x, V = 20), 0.15, 0.6)
  expect_between(bw.vfold(x, V = 400, criterion = "ls"), 0.15, 0.6)
  expect_between(bw.vfold(x, folds = rep(c("a", "b", "c", "d"), 100)), 0.15, 0.6)
  expect_between(bw.vfold(x, holdout = 0.3, repeats = 10), 0.15, 0.6)
})

test_that("a winner at the end of the user's grid is flagged", {
  x <- two_hills(300)
  expect_warning(bw <- bw.vfold(x, c(0.01, 0.02, 0.04)), class = "vfoldrobust_warning_edge")
  expect_equal(bw, 0.04)
  expect_warning(vfold_density(x, est_kernel(2:4)), class = "vfoldrobust_warning_edge")
  expect_silent(bw.vfold(x, c(0.03, 0.3, 3)))
})

test_that("hist() counts every value under each type of breaks", {
  x <- c(two_hills(300), 40)
  expect_equal(sum(hist(x, breaks = vfold_breaks, plot = FALSE)$counts), 301)
  for (type in c("irregular", "best")) {
    expect_equal(sum(hist(x, breaks = vfold_breaks(x, type), plot = FALSE)$counts), 301)
  }
  widths <- diff(vfold_breaks(two_hills(300)))
  expect_equal(widths, rep(widths[1], length(widths)))
})

test_that("one stray point sways the likelihood, and not the robust criteria", {
  x <- seeded(4, rnorm(300))
  with_stray <- c(x, 25)
  bandwidths <- 0.1 * 2^(0:12 / 2)
  shift <- function(criterion) {
    winner <- function(values) {
      folds <- rep_len(1:5, length(values))
      scores <- vfold_scores(values, est_kernel(bandwidths), criterion, folds = folds)
      scores$parameter[which.min(scores[[criterion]])]
    }
    winner(with_stray) / winner(x)
  }
  expect_equal(sapply(robust_criteria, shift, USE.NAMES = FALSE), c(1, 1, 1))
  expect_gte(shift("kl"), 2)

  wide <- function(points) dnorm(points, 0, 1.5)
  log_ratio <- function(values) sum(dnorm(values, log = TRUE) - log(wide(values)))
  expect_gt(log_ratio(x), 0)
  expect_lt(log_ratio(with_stray), 0)
  for (test in c("baraud", "birge")) {
    expect_equal(robust_test(x, dnorm, wide, test)$winner, "t")
    expect_equal(robust_test(with_stray, dnorm, wide, test)$winner, "t")
  }
})

test_that("the choice of family follows the truth", {
  candidates <- built_in_families()[c("kernel", "histogram", "irregular", "projection", "wavelet")]
  steps <- seeded(1, runif(5000) + sample(0:3, 5000, TRUE, c(5, 1, 3, 0.5)))
  expect_match(vfold_density(steps, candidates)$label, "bins|Haar")
  smooth <- vfold_density(two_hills(5000), candidates)
  expect_no_match(smooth$label, "bins|Haar")
})

test_that("each family works under each criterion, with weights and bounds", {
  x <- seeded(1, rbeta(120, 2, 4))
  weights <- seeded(2, runif(120))
  for (family in built_in_families()) {
    for (criterion in all_criteria) {
      fit <- vfold_density(x, family, criterion = criterion, weights = weights, bounds = 0:1)
      expect_equal(pvfold(0:1, fit), 0:1)
      expect_between(pvfold(0.3, fit) - pbeta(0.3, 2, 4), -0.15, 0.15, fit$label)
    }
  }
})

test_that("far-apart clusters of one size do not widen the bandwidth", {
  for (clusters in c(4, 8, 12)) {
    expect_between(bw.vfold(seeded(1, rnorm(400)) + 1e4 * rep_len(seq_len(clusters), 400)), 0.15, 0.9)
  }
})

test_that("bounds far from the data do not empty the histogram", {
  shares <- seeded(1, rbeta(500, 5, 5000))
  counts <- hist(shares, vfold_breaks(shares, bounds = 0:1), plot = FALSE)$counts
  expect_between(length(counts), 6, 25)
  expect_lt(max(counts), 200)
})
