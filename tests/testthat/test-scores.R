expect_close_scores <- function(fast, slow, label = "gaussian") {
  errors <- ifelse(fast == slow, 0, as.matrix(abs(fast / slow - 1)))
  expect_between(apply(errors, 2, median), 0, 0.05, label)
  expect_between(errors[, c("ls", "kl")], 0, 0.01, label)
  expect_between(errors[, "pooled"], 0, 0.04, label)
  # A test that is nearly tied in one fold may go either way, and the score jumps with it.
  for (criterion in c("baraud", "birge")) {
    expect_between(abs(fast[[criterion]] - slow[[criterion]]) / max(slow[[criterion]]), 0, 0.1, label)
  }
}

test_that("kernel scores agree with the slow reference, and so do the winners", {
  bandwidths <- 0.1 * 2^(0:8 / 2)
  compare <- function(seed) {
    x <- if (seed %% 2 == 0) two_hills(150, seed) else seeded(seed, rgamma(150, 3, 1.5))
    folds <- rep_len(1:5, 150)
    edges <- seq(min(x) - 9, max(x) + 9, by = 0.04)
    slow <- slow_scores(x, folds, lapply(bandwidths, slow_kernel), edges)
    fast <- vfold_scores(x, est_kernel(bandwidths), folds = folds)[all_criteria]
    expect_close_scores(fast, slow)
    sapply(fast, which.min) == sapply(slow, which.min)
  }
  expect_between(rowSums(sapply(1:10, compare)), 8, 10)
})

test_that("weighted kernel scores agree with the slow reference, for each kernel", {
  x <- two_hills(150)
  weights <- seeded(2, runif(150, 0.3, 2))
  folds <- rep_len(1:3, 150)
  bandwidths <- c(0.15, 0.25, 0.4, 0.7, 1.2)
  for (kernel in names(slow_kernel_shapes)) {
    estimators <- lapply(bandwidths, slow_kernel, slow_kernel_shapes[[kernel]])
    slow <- slow_scores(x, folds, estimators, seq(-10, 10, by = 0.02), weights)
    fast <- vfold_scores(x, est_kernel(bandwidths, kernel), folds = folds, weights = weights)
    expect_close_scores(fast[all_criteria], slow, kernel)
  }
})

test_that("histogram scores equal the slow reference's", {
  bins <- c(1:8, 11, 16, 23)
  bounds <- c(0, 2)
  edges <- sort(unique(round(unlist(lapply(bins, function(count) 2 * 0:count / count)), 12)))
  for (seed in 1:4) {
    x <- seeded(seed, 2 * rbeta(150, 2, 3))
    folds <- rep_len(1:5, 150)
    weights <- if (seed > 2) seeded(seed, rexp(150)) else rep(1, 150)
    slow <- slow_scores(x, folds, lapply(bins, slow_histogram, bounds), edges, weights)
    fast <- vfold_scores(x, est_histogram(bins), folds = folds, bounds = bounds, weights = weights)
    errors <- ifelse(fast[all_criteria] == slow, 0, as.matrix(abs(fast[all_criteria] - slow)))
    expect_between(apply(errors, 2, max), 0, 1e-5)
  }
})

test_that("the search finds the winner of the full tournament", {
  candidates <- c(est_kernel(), est_histogram(), est_irregular(), est_projection())
  for (seed in 1:3) {
    x <- two_hills(200, seed)
    scores <- vfold_scores(x, candidates, seed = seed)
    for (criterion in all_criteria) {
      fit <- vfold_density(x, candidates, criterion = criterion, seed = seed)
      expect_equal(fit$score, min(scores[[criterion]]), tolerance = 1e-6)
      expect_equal(scores[[criterion]][scores$label == fit$label], fit$score, tolerance = 1e-6)
    }
  }
})

test_that("the table has a row per candidate, in the order given", {
  candidates <- list(est_histogram(c(9, 4)), est_kernel(c(0.5, 0.1, 0.3)))
  scores <- vfold_scores(two_hills(100), candidates, criterion = c("kl", "birge"))
  expect_named(scores, c("family", "label", "parameter", "kl", "birge"))
  expect_equal(scores$family, rep(c("histogram", "kernel"), 2:3))
  expect_equal(scores$parameter, c(9, 4, 0.5, 0.1, 0.3))
  expect_equal(nrow(vfold_scores(rep(1, 10))), 0)
})

test_that("the plot has a panel per family, and marks each winner", {
  scores <- vfold_scores(two_hills(100), c(est_kernel(), est_histogram(), est_parametric()))
  calls <- drawn(plot(scores))
  expect_equal(sum(names(calls) == "C_plot_new"), 3)
  expect_true(all(c("bandwidth", "bins", all_criteria) %in% drawn_text(calls)))

  curves <- score_curves(scores[rev(seq_len(nrow(scores))), ])
  expect_equal(curves$excess[curves$wins], rep(0, 5))
  expect_length(unique(curves$series), 3)
  expect_refusal(plot(scores[0, ]), "argument", "no scores")
})
