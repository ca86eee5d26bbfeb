# Risks of vfold_breaks() against the published risks of three histogram rules.
# Usage: Rscript bench/histograms.R CSV [SAMPLES] [N]
#
# CSV has the columns density, n, birge_rozenholc, rmg_b and taut_string: the mean of sqrt(2 h^2)
# over 500 samples, from the simulation data of Simensen, Christensen and Hjort, arXiv:2505.22034.

source("bench/common.R")

path <- commandArgs(trailingOnly = TRUE)[1]
if (is.na(path)) stop("Give the path of the published risks.")
size <- argument(3, 1000)
published <- subset(utils::read.csv(path), n == size)

our_names <- c(
  `chi-square(1)` = "chi-square (1)", Laplace = "double exponential", triangle = "isosceles triangle"
)
densities <- ifelse(published$density %in% names(our_names), our_names[published$density], published$density)

types <- c("regular", "irregular", "best")
methods <- sapply(types, function(type) {
  function(x) graphics::hist(x, vfold_breaks(x, type), plot = FALSE)
})
distance <- function(estimate, truth) sqrt(2 * density_loss(estimate, truth))
study <- risk_study(methods, densities, size, reps = argument(2, 500), loss = distance)

ours <- sapply(types, function(type) study$risk[study$method == type])
risks <- cbind(ours, as.matrix(published[c("birge_rozenholc", "rmg_b", "taut_string")]))
rownames(risks) <- published$density
means <- apply(risks, 2, geometric_mean)
show_table(paste("Mean of sqrt(2 h^2) at n =", size), rbind(risks, `geometric mean` = means), digits = 4)
cat(sprintf(
  "\nregular / Birge-Rozenholc: %.3f\nbest / taut string: %.3f\nLargest relative standard error: %.3f\n",
  means[["regular"]] / means[["birge_rozenholc"]], means[["best"]] / means[["taut_string"]],
  max(study$se / study$risk)
))
