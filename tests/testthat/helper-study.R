# A small study of three bandwidths, for the tests of its summaries and plots.
small_study <- function(...) {
  skip_if_not_installed("future.apply")
  skip_if_not_installed("progressr")
  with_bandwidth <- function(bw) function(x) density(x, bw = bw)
  methods <- lapply(c(narrow = 0.1, middle = 0.3, wide = 0.9), with_bandwidth)
  risk_study(methods, c("normal", "chi-square"), c(20, 50), 4, c("hellinger", "l2"), ...)
}
