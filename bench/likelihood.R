# Held-out log-likelihood on real data, in ten folds. Usage: Rscript bench/likelihood.R

source("bench/common.R")
source("bench/peers.R")
set.seed(8)

data_sets <- list(
  eruptions = datasets::faithful$eruptions, galaxies = MASS::galaxies, rivers = datasets::rivers,
  `quake depths` = datasets::quakes$depth, ozone = stats::na.omit(datasets::airquality$Ozone),
  `crime rates` = MASS::Boston$crim, `S&P 500 returns` = MASS::SP500, `tree rings` = datasets::treering,
  `lynx trapped` = datasets::lynx, `birth weights` = MASS::birthwt$bwt
)

# Recorded values are scored by the probability of their rounding cell, so that a spike on a
# repeated value gains nothing that it should not.
held_out <- function(x) {
  x <- as.double(x)
  half <- max(vfold_density(x)$resolution, 1e-6 * stats::IQR(x)) / 2
  folds <- sample(rep_len(1:10, length(x)))
  methods <- c(list(vfold = vfold_density), peers)
  logs <- sapply(methods, function(method) {
    unsplit(lapply(1:10, function(fold) {
      y <- x[folds == fold]
      tryCatch(log(cell_mass(method(x[folds != fold]), y, half) / (2 * half)), error = function(error) y * NA)
    }), folds)
  })
  # One value at which a fit has no mass would hide all else, so those are counted instead.
  seen <- rowSums(is.infinite(logs)) == 0
  stats::setNames(sprintf("%.3f (%d)", colMeans(logs[seen, ]), colSums(is.infinite(logs))), names(methods))
}

cell_mass <- function(fit, y, half) {
  cdf <- if (inherits(fit, "vfold_density")) function(q) pvfold(q, fit) else fit$p
  pmax(cdf(y + half) - cdf(y - half), 0)
}

show_table("Mean held-out log-density (values given no mass)", t(sapply(data_sets, held_out)))
