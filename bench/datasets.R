# Runs every numeric column of six packages through the three entry points,
# lists broken promises, and draws contact sheets.
# Usage: Rscript bench/datasets.R [DIRECTORY FOR THE SHEETS]

source("bench/common.R")
source("tests/testthat/helper-looks.R")

numeric_columns <- function(object, name) {
  if (is.table(object) || inherits(object, "dist")) {
    list()
  } else if (is.list(object) || is.matrix(object) && ncol(object) <= 12) {
    parts <- if (is.list(object)) as.list(object) else as.data.frame(unclass(object))
    do.call(c, unname(Map(numeric_columns, parts, paste0(name, "$", names(parts)))))
  } else if (is.numeric(object) && sum(is.finite(object)) >= 2) {
    stats::setNames(list(as.numeric(object)[is.finite(object)]), name)
  }
}

columns_of <- function(package) {
  objects <- as.list(getNamespaceInfo(package, "lazydata"), sorted = TRUE)
  do.call(c, unname(Map(numeric_columns, objects, names(objects))))
}

# Warnings are kept with the result, since ordinary data should give none.
run_column <- function(x) {
  warned <- FALSE
  result <- withCallingHandlers(
    list(x = x, bw = bw.vfold(x), breaks = vfold_breaks(x), fit = vfold_density(x)),
    warning = function(warning) {
      warned <<- TRUE
      invokeRestart("muffleWarning")
    }
  )
  c(result, warned = warned)
}

broken_promises <- function(run) {
  x <- run$x
  fit <- run$fit
  unit <- if (is.na(fit$resolution)) 0 else fit$resolution
  area <- sum(diff(fit$x) * (fit$y[-1] + fit$y[-length(fit$y)]) / 2)
  same <- function(a, b) isTRUE(all.equal(a, b, tolerance = 1e-6))
  kept <- c(
    silent = !run$warned,
    possible = all(dvfold(x, fit) > 0),
    agrees = misfit(x, fit, max(unit, fit$heaps$unit)) < 2.5,
    mass = abs(area + sum(fit$atoms$mass) - 1) < 0.02 && all(fit$y >= 0),
    floor = run$bw > 0 && run$bw >= 0.6 * unit * (1 - 1e-9),
    cover = min(run$breaks) <= min(x) && max(x) <= max(run$breaks),
    bins = length(run$breaks) - 1 <= length(x),
    order = identical(bw.vfold(rev(x)), run$bw) && identical(vfold_density(rev(x))$y, fit$y),
    bandwidth_units = same(bw.vfold(2.54 * x + 32), 2.54 * run$bw),
    breaks_units = same(vfold_breaks(2.54 * x), 2.54 * run$breaks),
    fit_units = same(qvfold(1:9 / 10.1, vfold_density(2.54 * x)), 2.54 * qvfold(1:9 / 10.1, fit))
  )
  names(kept)[!kept]
}

draw_panel <- function(run, name) {
  histogram <- graphics::hist(run$x, run$breaks, plot = FALSE)
  kernel <- stats::density(run$x, run$bw, n = 2048)
  top <- min(max(histogram$density, run$fit$y), 2 * max(histogram$density))
  plot(histogram, freq = FALSE, ylim = c(0, top), main = "", yaxt = "n", border = "grey70", col = "grey90")
  graphics::lines(kernel, col = "steelblue")
  graphics::lines(run$fit$x, run$fit$y, col = "firebrick")
  graphics::rug(run$x, quiet = TRUE)
  graphics::abline(v = run$fit$atoms$value, col = "darkgreen", lwd = 2)
  facts <- sprintf("n %d, unit %.3g, %s", length(run$x), run$fit$resolution, run$fit$family)
  graphics::title(paste0(name, "\n", facts), cex.main = 1, font.main = 1)
}

columns <- do.call(c, lapply(c("datasets", "MASS", "survival", "boot", "nlme", "ggplot2"), columns_of))
columns <- Filter(function(x) length(unique(x)) > 1, columns[!duplicated(columns)])
runs <- lapply(columns, run_column)
broken <- Filter(length, lapply(runs, broken_promises))
cat(length(runs), "columns,", length(broken), "with a broken promise\n")
cat(sprintf("%s: %s\n", names(broken), vapply(broken, toString, "")), sep = "")

directory <- commandArgs(trailingOnly = TRUE)[1]
if (!is.na(directory)) {
  dir.create(directory, showWarnings = FALSE, recursive = TRUE)
  grDevices::png(file.path(directory, "datasets-%d.png"), 2000, 1500)
  graphics::par(mfrow = c(10, 12), mar = c(2, 0.5, 2.5, 0.5), cex = 0.85)
  invisible(Map(draw_panel, runs, names(runs)))
  invisible(grDevices::dev.off())
}
