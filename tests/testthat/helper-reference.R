# The slow, obvious version of each formula. Nothing here is binned or shared with the package.
# An estimator is a function of training values and their weights that returns a density function.
# Integrals use the midpoint rule between `edges`, which is exact for steps that lie on them.

slow_kernel <- function(bw, shape = dnorm) {
  function(x, weights) {
    function(points) drop(shape(outer(points, x, "-") / bw) %*% weights) / (bw * sum(weights))
  }
}

slow_histogram <- function(bins, bounds) {
  breaks <- seq(bounds[1], bounds[2], length.out = bins + 1)
  bin_of <- function(points) cut(points, breaks, include.lowest = TRUE)
  function(x, weights) {
    heights <- tapply(weights, bin_of(x), sum, default = 0) / sum(weights) / diff(breaks)
    function(points) as.vector(heights[bin_of(points)])
  }
}

# density()'s kernels, each with standard deviation 1.
slow_kernel_shapes <- local({
  within <- function(reach, shape) function(z) ifelse(abs(z) < reach, shape(z / reach) / reach, 0)
  list(
    gaussian = dnorm,
    epanechnikov = within(sqrt(5), function(u) 3 / 4 * (1 - u^2)),
    rectangular = within(sqrt(3), function(u) 1 / 2),
    triangular = within(sqrt(6), function(u) 1 - abs(u)),
    biweight = within(sqrt(7), function(u) 15 / 16 * (1 - u^2)^2),
    cosine = within(1 / sqrt(1 / 3 - 2 / pi^2), function(u) (1 + cos(pi * u)) / 2),
    optcosine = within(1 / sqrt(1 - 8 / pi^2), function(u) pi / 4 * cos(pi * u / 2))
  )
})

# In what follows, `t` and `u` hold a density's `mass` in each cell, and its height `at` each
# validation point. The points' `shares` of weight sum to 1.

slow_hellinger <- function(t, u) {
  sum((sqrt(t$mass) - sqrt(u$mass))^2) / 2
}

slow_baraud <- function(t, u, shares) {
  integral <- sum((sqrt(t$mass) - sqrt(u$mass)) * sqrt((t$mass + u$mass) / 2))
  terms <- (sqrt(t$at) - sqrt(u$at)) / sqrt((t$at + u$at) / 2)
  integral / 2 + sum((shares * terms)[t$at + u$at > 0]) / 2
}

slow_birge <- function(t, u, shares, theta = 1 / 4) {
  omega <- acos(1 - slow_hellinger(t, u))
  if (omega == 0) {
    return(0)
  }
  a <- sin((1 - theta) * omega)
  b <- sin(theta * omega)
  terms <- log((a * sqrt(t$at) + b * sqrt(u$at)) / (a * sqrt(u$at) + b * sqrt(t$at)))
  sum((shares * terms)[t$at + u$at > 0])
}

# The matrix of f(row, column) over all pairs of `fits`.
slow_pairs <- function(fits, f, ...) {
  sapply(fits, function(u) sapply(fits, f, u, ...))
}

# Each candidate's distance to the farthest one that beats it.
slow_charges <- function(statistics, distances) {
  apply(distances * (statistics >= 0), 2, max)
}

slow_scores <- function(x, folds, estimators, edges, weights = rep(1, length(x))) {
  widths <- diff(edges)
  fit_on <- function(rows) {
    lapply(estimators, function(estimator) {
      density <- estimator(x[rows], weights[rows])
      list(mass = density(edges[-1] - widths / 2) * widths, at = if (!all(rows)) density(x[!rows]))
    })
  }
  score_fold <- function(fold) {
    fits <- fit_on(folds != fold)
    shares <- weights[folds == fold] / sum(weights[folds == fold])
    distances <- slow_pairs(fits, slow_hellinger)
    baraud <- slow_pairs(fits, slow_baraud, shares)
    list(
      statistics = baraud,
      baraud = slow_charges(baraud, distances),
      birge = slow_charges(slow_pairs(fits, slow_birge, shares), distances),
      ls = sapply(fits, function(fit) sum(fit$mass^2 / widths) - 2 * sum(shares * fit$at)),
      kl = sapply(fits, function(fit) -sum(shares * log(fit$at)))
    )
  }
  scored <- lapply(unique(folds), score_fold)
  average <- function(name) Reduce(`+`, lapply(scored, `[[`, name)) / length(scored)
  whole <- slow_pairs(fit_on(rep(TRUE, length(x))), slow_hellinger)
  data.frame(
    baraud = average("baraud"),
    birge = average("birge"),
    pooled = slow_charges(average("statistics"), whole),
    ls = average("ls"),
    kl = average("kl")
  )
}
