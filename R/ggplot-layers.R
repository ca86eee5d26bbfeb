# ggplot2 is only suggested, so its classes are extended on first use, not at install.

#' Density layers for ggplot2
#'
#' Stand-ins for [ggplot2::geom_density()] and [ggplot2::stat_density()] that draw a
#' [vfold_density()] fit for each group and panel.
#'
#' The layers take the `weight` aesthetic and either orientation. As in ggplot2, the fit is made
#' after any transformation of the scale, so with `scale_x_log10()` it is the density of the
#' logarithm, and `bounds` are logarithms too.
#'
#' Other geoms take the stat by name, as in `geom_line(stat = "vfold")`.
#'
#' An atom is drawn as a spike, labelled if its mass is 1% or more. A mass is no density, so the spike takes
#' that share of the panel's height, whatever the axis says. Only the default `geom` draws atoms.
#' A pole is cut off, as in [plot.vfold_density()], so that it does not flatten the rest.
#'
#' A group that cannot be fitted, such as one with a single value, is dropped with a warning. So
#' are values outside `bounds`.
#'
#' # Smoother curves
#'
#' The default fit is smooth unless the data prove a jump or an abrupt end, and smooths less where
#' they are dense. For curves like those of `geom_density()`, give any of its `bw`,
#' `kernel` and `adjust`. The layer then draws a kernel estimate, at `adjust` times the bandwidth that
#' it chooses among `bw`. They take the place of `candidates`.
#'
#' # Computed variables
#'
#' Use these through [ggplot2::after_stat()].
#'
#' * `density`: the estimate, whose integral is 1 less the mass of the atoms.
#' * `count`: `density` times the number of values; `wdensity`: times the sum of their weights.
#' * `scaled`, `ndensity`: `density` over its maximum.
#' * `n`: the number of values.
#' * `atom`: the mass of the atom at this point, or 0.
#'
#' @param mapping,data,position,na.rm,orientation,show.legend,inherit.aes As in
#'   [ggplot2::geom_density()].
#' @param geom Another geom, such as `"line"`. By default, that of `geom_vfold()`.
#' @param ... Fixed aesthetics such as `alpha`; any of `criterion`, `V`, `theta`, `holdout`,
#'   `repeats`, `seed`, `resolution` and `threads` for [vfold_density()]; or `bw`, `kernel` and
#'   `adjust`, as under Smoother curves.
#' @param candidates The estimators to choose among. `est_kernel()` keeps to kernel estimates.
#' @param bounds The known support.
#' @param n The number of evenly spaced points on each curve. Others are added where it needs them.
#' @param trim Whether each curve stops at the range of its own group, rather than that of the
#'   scale. Trimmed curves do not stack.
#' @returns A ggplot2 layer.
#' @inherit density_loss references
#' @seealso [autoplot.vfold_density()] draws a fit that is already made.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' library(ggplot2)
#' ggplot(iris, aes(Petal.Length, fill = Species)) +
#'   geom_vfold(alpha = 0.5)
#'
#' ggplot(iris, aes(Sepal.Length, after_stat(count), fill = Species)) +
#'   geom_vfold(position = "stack", adjust = 1.5)
#'
#' ggplot(faithful, aes(eruptions)) +
#'   geom_line(stat = "vfold")
#' @export
geom_vfold <- function(mapping = NULL, data = NULL, position = "identity", ...,
                       candidates = est_auto(), bounds = c(-Inf, Inf), n = 512, trim = FALSE,
                       na.rm = FALSE, orientation = NA, show.legend = NA, inherit.aes = TRUE) {
  stat_vfold(
    mapping, data,
    position = position, ..., candidates = candidates, bounds = bounds, n = n, trim = trim,
    na.rm = na.rm, orientation = orientation, show.legend = show.legend, inherit.aes = inherit.aes
  )
}

#' @rdname geom_vfold
#' @export
stat_vfold <- function(mapping = NULL, data = NULL, geom = NULL, position = "stack", ...,
                       candidates = est_auto(), bounds = c(-Inf, Inf), n = 512, trim = FALSE,
                       na.rm = FALSE, orientation = NA, show.legend = NA, inherit.aes = TRUE) {
  check_installed("ggplot2", "A ggplot2 layer")
  params <- list(
    ...,
    candidates = candidates, bounds = bounds, n = n, trim = trim, na.rm = na.rm, orientation = orientation,
    aligned = !identical(position, "identity") && !inherits(position, "PositionIdentity")
  )
  # A bad option is refused now, since ggplot2 would hold the error until the plot is drawn.
  layer_settings(params)
  ggplot2::layer(
    geom = if (is.null(geom)) vfold_geom() else geom, stat = StatVfold,
    data = data, mapping = mapping, position = position, params = params,
    show.legend = show.legend, inherit.aes = inherit.aes
  )
}

#' @rdname geom_vfold
#' @name StatVfold
#' @usage NULL
#' @export StatVfold
NULL

delayedAssign("StatVfold", if (requireNamespace("ggplot2", quietly = TRUE)) vfold_stat())

vfold_stat <- function() {
  ggplot2::ggproto("StatVfold", ggplot2::StatDensity,
    extra_params = c("na.rm", "orientation", names(layer_defaults), kernel_params, fit_params),
    setup_params = function(self, data, params) {
      params$settings <- layer_settings(params)
      ggplot2::ggproto_parent(ggplot2::StatDensity, self)$setup_params(data, params)
    },
    # Stacked groups must share their points, so a whole panel is computed at once.
    compute_panel = function(self, data, scales, settings, flipped_aes = FALSE) {
      window <- scales[[ggplot2::flipped_names(flipped_aes)$x]]$dimension()
      groups <- split(ggplot2::flip_data(data, flipped_aes), data$group)
      curves <- lapply(group_curves(groups, window, settings), function(curve) {
        ggplot2::flip_data(cbind(curve, flipped_aes = flipped_aes), flipped_aes)
      })
      kept <- data[data$group %in% names(curves), , drop = FALSE]
      ggplot2::ggproto_parent(ggplot2::Stat, self)$compute_panel(kept, scales, curves = curves)
    },
    compute_group = function(data, scales, curves) curves[[as.character(data$group[1L])]]
  )
}

vfold_geom <- function() {
  ggplot2::ggproto("GeomVfold", ggplot2::GeomDensity,
    optional_aes = "atom",
    draw_group = function(self, data, panel_params, coord, lineend = "butt", linejoin = "round",
                          linemitre = 10, na.rm = FALSE, flipped_aes = FALSE,
                          outline.type = "upper") {
      curve <- ggplot2::ggproto_parent(ggplot2::GeomDensity, self)$draw_group(
        data, panel_params, coord,
        lineend = lineend, linejoin = linejoin, linemitre = linemitre, na.rm = na.rm,
        flipped_aes = flipped_aes, outline.type = outline.type
      )
      atoms <- data[which(data$atom > 0), , drop = FALSE]
      grid::grobTree(curve, if (nrow(atoms) > 0L) atom_grob(atoms, panel_params, coord, flipped_aes))
    }
  )
}

atom_grob <- function(atoms, panel_params, coord, flipped_aes) {
  axes <- ggplot2::flipped_names(flipped_aes)
  # ggplot2 leaves a twentieth of the axis free above the data.
  top <- max(coord$backtransform_range(panel_params)[[axes$y]]) / 1.05
  at_height <- function(height) {
    points <- data.frame(x = atoms[[axes$x]], y = height)
    coord$transform(ggplot2::flip_data(points, flipped_aes), panel_params)
  }
  foot <- at_height(0)
  head <- at_height(atoms$atom * top)
  colour <- ifelse(is.na(atoms$colour), atoms$fill, atoms$colour)
  style <- grid::gpar(col = colour, fill = ifelse(is.na(atoms$fill), colour, atoms$fill), fontsize = 9)
  grid::grobTree(
    grid::segmentsGrob(foot$x, foot$y, head$x, head$y, gp = grid::gpar(lwd = 2)),
    grid::circleGrob(head$x, head$y, grid::unit(1, "mm")),
    # Each label leans towards the middle of the panel.
    grid::textGrob(
      atom_labels(atoms$atom), head$x, head$y,
      hjust = ifelse(head$x < 0.5, -0.3, 1.3), vjust = -0.3, check.overlap = TRUE
    ),
    gp = style, name = "atoms"
  )
}
