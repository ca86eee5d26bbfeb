# How often a fit draws what is not there. Usage: Rscript bench/looks.R [REPS]
# Also writes contact sheets of real data, beside density(), to out/.

source("bench/common.R")
source("bench/bed.R")
source("bench/columns.R")
source("tests/testthat/helper-looks.R")
reps <- argument(1, 40)

methods <- list(
  `vfold_density()` = function(x) vfold_density(x, seed = seed_for(x)),
  `est_logspline()` = function(x) vfold_density(x, est_logspline(), seed = seed_for(x)),
  `est_mixture()` = function(x) vfold_density(x, est_mixture(), seed = seed_for(x)),
  bw.SJ = function(x) gaussian_estimate(x, stats::bw.SJ(x))
)
sizes <- c(`15` = 15, `50` = 50, `200` = 200, `1000` = 1000)

faults <- function(truth, n, method) {
  quantile_at <- function(p) stats::uniroot(function(q) truth$p(q) - p, c(-60, 60))$root
  points <- seq(quantile_at(0.001), quantile_at(0.999), length.out = 1001)
  true <- truth$d(points)
  set.seed(n + 1)
  rowMeans(replicate(reps, {
    fitted <- dvfold(points, method(truth$r(n)))
    surplus <- peak_count(fitted) - peak_count(true)
    c(
      rough = looks_rough(fitted, true), `a peak too many` = surplus > 0,
      `a peak lost` = if (peak_count(true) > 1) surplus < 0 else NA
    )
  }))
}

for (name in names(methods)) {
  shares <- function(n) rowMeans(sapply(smooth_bed, faults, n, methods[[name]]), na.rm = TRUE)
  show_table(paste0(name, ": per cent of curves"), 100 * sapply(sizes, shares), 1)
}

groups <- small_groups()
rough <- vapply(groups, function(x) rough_beside_density(x, vfold_density(x)), NA)
cat("\nRough small groups:", sum(rough), "of", length(rough), names(which(rough)), "\n")

contact_sheet <- function(samples, file) {
  dir.create("out", showWarnings = FALSE)
  grDevices::png(file.path("out", file), 2000, 1500, res = 100)
  on.exit(grDevices::dev.off())
  graphics::par(mfrow = grDevices::n2mfrow(length(samples)), mar = c(1.5, 0.5, 1.5, 0.5), mgp = c(1, 0.3, 0))
  for (name in names(samples)) {
    peer <- stats::density(samples[[name]])
    fitted <- dvfold(peer$x, vfold_density(samples[[name]]))
    graphics::matplot(peer$x, cbind(peer$y, fitted), "l", 1, col = 8:9, main = name, yaxt = "n", xlab = "")
    graphics::rug(samples[[name]])
  }
}
contact_sheet(groups, "groups.png")
set.seed(1)
contact_sheet(lapply(c(standard_columns(), held_out_columns()), sample, 300), "columns.png")
