# The curves that the ggplot2 layers draw, as plain data frames.

# The most points that the groups of a stack add to their common grid, between them.
most_shared_points <- 4096L

# A curve for each of the `groups` that can be fitted, across the `window` of the scale.
group_curves <- function(groups, window, settings) {
  bounds <- settings$bounds
  groups <- lapply(groups, within_bounds, bounds)
  fits <- Filter(Negate(is.null), lapply(groups, fit_group, settings))
  groups <- groups[names(fits)]
  points_for <- function(fits, window) {
    curve_points(fits, pmin(pmax(window, bounds[1L]), bounds[2L]), settings$n)
  }
  shared <- if (settings$aligned && !settings$trim) points_for(fits, window)
  curve <- function(fit, group) {
    own_window <- if (settings$trim) range(group$x) else window
    rows <- curve_rows(fit, if (is.null(shared)) points_for(list(fit), own_window) else shared)
    scaled <- rows$density / max(rows$density, .Machine$double.xmin)
    total_weight <- if (is.null(group$weight)) fit$n else sum(group$weight, na.rm = TRUE)
    data.frame(
      rows,
      count = rows$density * fit$n, wdensity = rows$density * total_weight,
      scaled = scaled, ndensity = scaled, n = fit$n
    )
  }
  Map(curve, fits, groups)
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

fit_group <- function(group, settings) {
  rows <- list(x = as.double(group$x), weights = group$weight, bounds = settings$bounds, na.rm = TRUE)
  fit_among <- function(candidates) do.call(vfold_density, c(rows, list(candidates), settings$options))
  adjusted <- function(fit) {
    if (settings$adjust == 1 || is.na(fit$bw)) {
      return(fit)
    }
    fit_among(est_kernel(settings$adjust * fit$bw, settings$candidates[[1L]]$kernel))
  }
  tryCatch(adjusted(fit_among(settings$candidates)), vfoldrobust_error = function(error) {
    warn("group", "A group of ", describe_group(group), " was dropped: ", conditionMessage(error))
    NULL
  })
}

describe_group <- function(group) {
  is_key <- vapply(group, function(column) is.factor(column) || is.character(column), NA)
  keys <- vapply(group[is_key | names(group) == "group"], function(column) as.character(column[1L]), "")
  paste0(count_of(nrow(group), "value"), " (", toString(paste(tolower(names(keys)), keys)), ")")
}

# Distinct points of the `window`: `n` even ones, and those that show the peaks, steps, ends and
# atoms of the `fits`.
curve_points <- function(fits, window, n) {
  nudge <- 1e-9 * diff(window) * c(-1, 1)
  landmarks <- function(fit) {
    knots <- fit$shape$knots
    ends <- knots[c(1L, length(knots))]
    c(thinned(fit$x, most_shared_points %/% length(fits)), ends, ends + nudge, fit$atoms$value)
  }
  even <- seq(window[1L], window[2L], length.out = n)
  points <- c(even, unlist(lapply(fits, landmarks), use.names = FALSE))
  sort(unique(points[which(points >= window[1L] & points <= window[2L])]))
}

curve_rows <- function(fit, points) {
  density <- has_curve(fit) * dvfold(points, fit, atoms = FALSE)
  if (length(points) > 1L) {
    density <- pmin(density, plot_height(fit, range(points)))
  }
  data.frame(x = points, density = density, atom = atom_masses(points, fit))
}

# The limits at the points of a `curve`. As at a pole, they must not flatten it.
band_rows <- function(fit, curve, level, simultaneous = FALSE) {
  limits <- fit_limits(fit, curve$x, "density", level, simultaneous, atoms = FALSE)
  list(lwr = pmin(limits[, "lwr"], curve$density), upr = pmin(limits[, "upr"], 2 * max(curve$density)))
}
