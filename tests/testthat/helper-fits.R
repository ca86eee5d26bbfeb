all_criteria <- c("baraud", "birge", "pooled", "ls", "kl")
robust_criteria <- c("baraud", "birge", "pooled")

built_in_families <- function() {
  list(
    kernel = est_kernel(), histogram = est_histogram(), irregular = est_irregular(),
    projection = est_projection(), wavelet = est_wavelet(), mixture = est_mixture(),
    logspline = est_logspline(), parametric = est_parametric(), auto = est_auto()
  )
}

seeded <- function(seed, code) {
  withr::with_seed(seed, code)
}

two_hills <- function(n, seed = 1) {
  seeded(seed, rnorm(n, sample(c(-1.5, 1.5), n, TRUE, c(0.4, 0.6)), 0.7))
}

# A custom estimator that is quick to evaluate.
normal_fit <- function(x, param) {
  function(points) dnorm(points, mean(x), param * sd(x))
}

expect_refusal <- function(code, kind, pattern) {
  error <- testthat::expect_error(code, pattern, class = paste0("vfoldrobust_error_", kind))
  testthat::expect_s3_class(error, "vfoldrobust_error")
}

expect_between <- function(value, low, high, label = deparse1(substitute(value))) {
  testthat::expect(
    isTRUE(all(value >= low & value <= high)),
    paste0(label, " is ", toString(signif(value, 4)), ", not in [", low, ", ", high, "].")
  )
}

trapezoids <- function(x, y) {
  sum(diff(x) * (y[-1] + y[-length(y)]) / 2)
}

# Integrates predict() by Gauss's two-point rule, which is exact between the fit's knots.
mass_under_predict <- function(fit) {
  knots <- fit$shape$knots
  widths <- diff(knots)
  height <- function(offset) predict(fit, knots[-1] - widths * (0.5 + offset / sqrt(12)))
  sum(widths * (height(-1) + height(1)) / 2)
}

expect_real_density <- function(fit, label = fit$label) {
  atoms <- sum(fit$atoms$mass)
  expect_between(min(fit$y), 0, Inf, paste("the least height of", label))
  expect_between(mass_under_predict(fit) + atoms, 0.999, 1.001, paste("the mass of", label))
  expect_between(trapezoids(fit$x, fit$y) + atoms, 0.98, 1.02, paste("the drawn mass of", label))
}

# Peaks above 1% of the highest.
count_modes <- function(heights) {
  heights <- rle(signif(c(0, heights, 0), 6))$values
  peaks <- heights[which(diff(sign(diff(heights))) < 0) + 1]
  sum(peaks > 0.01 * max(heights))
}

# The ratio of two samples' bandwidths, with the luck of the split taken out.
bandwidth_ratio <- function(x, clean, ...) {
  typical <- function(values) median(sapply(1:20, function(seed) bw.vfold(values, seed = seed, ...)))
  typical(x) / typical(clean)
}

without_call <- function(fit) {
  fit[setdiff(names(fit), c("call", "data.name"))]
}

# The calls by which `code` draws, as a list of their arguments named by the graphics routine.
drawn <- function(code) {
  withr::local_pdf(NULL)
  dev.control("enable")
  force(code)
  calls <- lapply(recordPlot()[[1]], function(entry) as.list(entry[[2]]))
  routine <- function(call) if (is.list(call[[1]])) call[[1]]$name else ""
  setNames(lapply(calls, `[`, -1), vapply(calls, routine, ""))
}

drawn_text <- function(calls) {
  unlist(lapply(calls, Filter, f = is.character), use.names = FALSE)
}
