# Whole calls with default settings, against the fastest peer. Usage: Rscript bench/speed.R [PART]

source("bench/common.R")
set.seed(20)

shapes <- c(smooth = "normal", multimodal = "claw", `heavy-tailed` = "Cauchy")

# A row for each shape: our milliseconds, and how many times faster we are than the fastest peer.
compare <- function(title, ours, peers, sizes) {
  cell <- function(density, n) {
    times <- race(c(ours, peers), samples_of(density, n))
    if (all(is.na(times[-1]))) {
      return(sprintf("%.3g ms, peer fails", times[1]))
    }
    sprintf("%.3g ms, %.2fx", times[1], min(times[-1], na.rm = TRUE) / times[1])
  }
  table <- outer(shapes, stats::setNames(sizes, size_names(sizes)), Vectorize(cell))
  show_table(title, table)
}

density_sj <- function(x) stats::density(x, "SJ")
five <- c(est_kernel(), est_histogram(), est_irregular(), est_projection(), est_wavelet())
quiet_logspline <- function(x) utils::capture.output(logspline::logspline(x))

parts <- list(
  bandwidth = function() {
    peers <- c(stats::bw.SJ, stats::bw.ucv, KernSmooth::dpik)
    compare("bw.vfold() against the fastest of bw.SJ, bw.ucv and dpik", bw.vfold, peers, 10^(2:7))
  },
  breaks = function() {
    freedman_diaconis <- function(x) graphics::hist(x, "FD", plot = FALSE)
    compare("vfold_breaks() against hist(x, \"FD\")", vfold_breaks, freedman_diaconis, 10^(5:6))
  },
  five = function() {
    together <- function(x) vfold_density(x, five)
    compare("Five families against density(x, \"SJ\")", together, density_sj, 10^c(3, 6))
  },
  auto = function() {
    compare("vfold_density() against logspline", vfold_density, quiet_logspline, 10^(3:5))
    compare("vfold_density() against density(x, \"SJ\")", vfold_density, density_sj, 1e6)
  },
  criteria = function() {
    criteria <- c("ls", "baraud", "birge", "pooled", "kl")
    calls <- sapply(criteria, function(criterion) function(x) bw.vfold(x, criterion = criterion))
    over_ls <- function(n) {
      times <- race(calls, samples_of("claw", n))
      times[-1] / times[1]
    }
    sizes <- 10^(2:6)
    names(sizes) <- size_names(sizes)
    show_table("bw.vfold() over its time under \"ls\"", sapply(sizes, over_ls))
  }
)

wanted <- commandArgs(trailingOnly = TRUE)
for (part in if (length(wanted)) parts[wanted] else parts) part()
