# Checks risk_study() against published risks of Birgé and Rozenholc's rule for regular histograms.
# Usage: Rscript bench/published.R RISKS.csv
# The file has columns density, n and birge_rozenholc: the mean of sqrt(2 h^2) over 500 samples.

source("bench/common.R")

birge_rozenholc <- function(x, most_bins) {
  n <- length(x)
  x <- sort(x)
  breaks_of <- function(bins) seq(x[1], x[n], length.out = bins + 1)
  score <- function(bins) {
    counts <- diff(c(0, findInterval(breaks_of(bins)[-1], x)))
    counts <- counts[counts > 0]
    sum(counts * log(bins * counts / n)) - (bins - 1 + log(bins)^2.5)
  }
  hist(x, breaks_of(which.max(vapply(seq_len(most_bins), score, 0))), plot = FALSE)
}

n <- 1000
published <- read.csv(commandArgs(trailingOnly = TRUE)[1])
published <- published[published$n == n, ]
aliases <- c(Laplace = "double exponential", triangle = "isosceles triangle")
densities <- ifelse(published$density %in% names(aliases), aliases[published$density], published$density)

rules <- list(
  "n / log(n)" = function(x) birge_rozenholc(x, n / log(n)),
  "4n / log(n)^2" = function(x) birge_rozenholc(x, ceiling(4 * n / log(n)^2))
)
distance <- function(estimate, truth) sqrt(2 * density_loss(estimate, truth))
study <- risk_study(rules, densities, n, reps = 500, loss = distance)

with_gap <- function(risk) sprintf("%.4f (%+.1f%%)", risk, 100 * (risk / published$birge_rozenholc - 1))
comparison <- data.frame(
  density = unique(study$density), published = published$birge_rozenholc,
  lapply(split(study$risk, study$method)[names(rules)], with_gap),
  check.names = FALSE
)
show_table("Mean of sqrt(2 h^2) at n = 1000, by the most bins tried", comparison, digits = 4)
cat("\nLargest standard error:", signif(max(study$se), 1), "\n")
