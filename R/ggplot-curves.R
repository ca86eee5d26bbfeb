# The curves that the ggplot2 layers draw, as plain columns.

# The most points that the groups of a stack add to their common grid, between them.
most_shared_points <- 4096L

# A curve for each of the `groups` that can be fitted, across the `window` of the scale.
group_curves <- function(groups, window, settings) {
  bounds <- settings$bounds
  groups <- lapply(groups, within_bounds, bounds)
  fits <- fit_groups(groups, settings)
  groups <- groups[names(fits)]
  points_for <- function(fits, window) {
    period <- fits[[1L]]$period
    window <- if (is.null(period)) pmin(pmax(window, bounds[1L]), bounds[2L]) else period
    curve_points(fits, window, settings$n, settings$quantiles)
  }
  shared <- if (settings$aligned && !settings$trim && length(fits) > 0L) points_for(fits, window)
  curve <- function(fit, group) {
    own_window <- if (settings$trim) range(group$x) else if (settings$is_violin) bulk_range(fit) else window
    rows <- curve_rows(fit, if (is.null(shared)) points_for(list(fit), own_window) else shared, settings)
    # Where every curve of a stack is zero, position = "fill" would divide by zero.
    density <- if (is.null(shared) || !has_curve(fit)) rows$density else pmax(rows$density, 1e-300)
    scaled <- density / max(density, .Machine$double.xmin)
    total_weight <- if (is.null(group$weight)) fit$n else sum(group$weight, na.rm = TRUE)
    c(replace(rows, "density", list(density)), list(
      count = density * fit$n, wdensity = density * total_weight, scaled = scaled, ndensity = scaled,
      n = rep(fit$n, length(density))
    ))
  }
  curves <- Map(curve, fits, groups)
  if (settings$fills && !is.null(shared)) fillable(curves) else curves
}

# ggplot2 4 leaves a hole where a filled stack totals under 1.5e-8. Only shares show, so it is lifted.
fillable <- function(curves) {
  for (name in c("density", "count", "wdensity", "scaled", "ndensity")) {
    lift <- pmax(1, 1e-7 / pmax(Reduce(`+`, lapply(curves, `[[`, name)), 1e-305))
    curves <- lapply(curves, function(curve) replace(curve, name, list(lift * curve[[name]])))
  }
  curves
}

within_bounds <- function(group, bounds) {
  outside <- group$x < bounds[1L] | group$x > bounds[2L]
  if (any(outside)) {
    warn(
      "bounds", "Dropped ", count_of(sum(outside), "value"), " outside `bounds`. Widen `bounds` to keep ",
      "them. On a log scale, give `bounds` as logarithms."
    )
  }
  group[!outside, , drop = FALSE]
}

fit_groups <- function(groups, settings) {
  sample_of <- function(x, weights) {
    c(list(x = as.double(x), weights = weights, bounds = settings$bounds, na.rm = TRUE), settings$options)
  }
  samples <- lapply(groups, function(group) sample_of(group$x, group$weight))
  whole <- sample_of(unlist(lapply(groups, `[[`, "x"), use.names = FALSE), NULL)
  fit <- function(samples, candidates) {
    fit_each(samples, candidates, quote(vfold_density()), paste("group", names(samples)), whole)
  }
  fits <- stats::setNames(fit(samples, settings$candidates), names(groups))
  is_fit <- !vapply(fits, inherits, NA, "error")
  for (name in names(fits)[is_fit & settings$adjust != 1]) {
    if (!is.na(fits[[name]]$bw)) {
      wider <- est_kernel(settings$adjust * fits[[name]]$bw, settings$candidates[[1L]]$kernel)
      fits[name] <- fit(samples[name], wider)
    }
  }
  warn_of_failures(fits[!is_fit], paste("a group of", vapply(groups[!is_fit], describe_group, "")))
  fits[is_fit]
}

describe_group <- function(group) {
  is_key <- vapply(group, function(column) is.factor(column) || is.character(column), NA)
  keys <- vapply(group[is_key | names(group) == "group"], function(column) as.character(column[1L]), "")
  paste0(count_of(nrow(group), "value"), " (", toString(paste(tolower(names(keys)), keys)), ")")
}

# Distinct points of the `window`: `n` even ones, and those that show the peaks, steps, ends, atoms and
# `quantiles` of the `fits`.
curve_points <- function(fits, window, n, quantiles = NULL) {
  nudge <- 1e-9 * diff(window) * c(-1, 1)
  landmarks <- function(fit) {
    knots <- fit$shape$knots
    ends <- knots[c(1L, length(knots))]
    c(
      thinned(fit$x, most_shared_points %/% length(fits)), ends, ends + nudge,
      outer(fit$atoms$value, c(0, nudge), `+`), fit_values(fit, as.double(quantiles), "quantile")
    )
  }
  even <- seq(window[1L], window[2L], length.out = n)
  points <- c(even, unlist(lapply(fits, landmarks), use.names = FALSE))
  sort(unique(points[which(points >= window[1L] & points <= window[2L])]))
}

curve_rows <- function(fit, points, settings) {
  density <- has_curve(fit) * fit_values(fit, points, "density", atoms = FALSE)
  if (length(points) > 1L) {
    density <- pmin(density, plot_height(fit, range(points)))
  }
  probs <- as.double(settings$quantiles)
  rows <- list(
    x = points, density = density, atom = atom_masses(points, fit), cdf = fit_values(fit, points, "cdf"),
    hdr = from_rust(rust_fit_region_levels(fit, points)),
    quantile = probs[match(points, fit_values(fit, probs, "quantile"))],
    lwr = NA * density, upr = NA * density
  )
  if (settings$se && has_curve(fit)) {
    limits <- fit_limits(fit, points, "density", settings$level, isTRUE(settings$simultaneous), atoms = FALSE)
    # As at a pole, a band must not flatten the curve.
    rows[c("lwr", "upr")] <- list(pmin(limits[, "lwr"], density), pmin(limits[, "upr"], 4 * max(density)))
  }
  rows
}

# The `curves` of some `groups` that each stand at a place on the other axis, as violins or ridges.
placed_curves <- function(curves, groups, settings) {
  tallest <- max(vapply(curves, function(curve) max(curve$density), 0), .Machine$double.xmin)
  most <- max(vapply(curves, function(curve) curve$n[1L], 0))
  place <- function(curve, group) {
    width <- switch(settings$scale,
      area = curve$density / tallest,
      count = curve$density / tallest * curve$n / most,
      width = curve$scaled
    )
    # An atom is a spike in the outline, so that any geom shows it.
    curve$violinwidth <- pmax(width, curve$atom)
    curve$height <- pmax(curve$density, curve$atom * if (tallest > .Machine$double.xmin) tallest else 1)
    curve$y <- rep(mean(range(group$y)), length(width))
    if (!is.null(settings$width) || diff(range(group$y)) > 0) {
      curve$width <- rep(c(settings$width, 0.9 * diff(range(group$y)))[1L], length(width))
    }
    if (!settings$quantile_lines) {
      return(curve)
    }
    # ggridges takes its lines as rows of their own.
    lines <- which(!is.na(curve$quantile))
    kinds <- rep(c("ridgeline", "vline"), c(length(width), length(lines)))
    c(lapply(curve, `[`, c(seq_along(width), lines)), list(datatype = kinds))
  }
  Map(place, curves, groups[names(curves)])
}
