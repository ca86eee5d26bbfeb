# Checks risk_study() against published risks of Birgé and Rozenholc's rule for regular histograms.
# Usage: Rscript bench/published.R RISKS.csv
# The file has columns density, n and birge_rozenholc: the mean of sqrt(2 h^2) over 500 samples.

source("bench/common.R")

birge_rozenholc <- function(x) {
  n <- length(x)
  x <- sort(x)
  breaks_of <- function(bins) seq(x[1], x[n], length.out = bins + 1)
  score <- function(bins) {
    counts <- diff(c(0, findInterval(breaks_of(bins)[-1], x)))
    counts <- counts[counts > 0]
    sum(counts * log(bins * counts / n)) - (bins - 1 + log(bins)^2.5)
  }
  hist(x, breaks_of(which.max(vapply(seq_len(n / log(n)), score, 0))), plot = FALSE)
}

published <- subset(read.csv(commandArgs(trailingOnly = TRUE)[1]), n == 1000)
aliases <- c(Laplace = "double exponential", triangle = "isosceles triangle")
densities <- ifelse(published$density %in% names(aliases), aliases[published$density], published$density)

study <- risk_study(
  list(rule = birge_rozenholc), densities,
  n = 1000, reps = 500, loss = function(estimate, truth) sqrt(2 * density_loss(estimate, truth))
)
comparison <- data.frame(
  density = study$density, published = published$birge_rozenholc, risk = study$risk, se = study$se,
  difference = sprintf("%+.1f%%", 100 * (study$risk / published$birge_rozenholc - 1))
)
show_table("Mean Hellinger distance at n = 1000", comparison, digits = 4)
