# ggplot2 is only suggested, so its classes are extended on first use, not at install.

#' Density layers for ggplot2
#'
#' Stand-ins for [ggplot2::geom_density()], [ggplot2::geom_violin()] and [ggplot2::stat_density()] that draw
#' a [vfold_density()] fit for each group and panel.
#'
#' The layers take the `weight` aesthetic and either orientation. As in ggplot2, the fit is made
#' after any transformation of the scale, so with `scale_x_log10()` it is the density of the
#' logarithm, and `bounds` are logarithms too.
#'
#' Other geoms take the stat by name, as in `geom_line(stat = "vfold")`, `geom_violin(stat = "vfold")` and
#' `ggridges::geom_density_ridges(stat = "vfold", quantile_lines = TRUE)`.
#'
#' An atom is drawn as a spike, labelled if its mass is 1% or more. A mass is no density, so the spike takes
#' that share of the panel's height, whatever the axis says, or of a violin's full width.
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
#' * `cdf`: the distribution function; `hdr`: the probability of the smallest highest-density region that
#'   holds the point. A `fill` may vary with either.
#' * `lwr`, `upr`: the limits of the band, with `se = TRUE`.
#' * `quantile`: the one of `quantiles` that lies at this point, or `NA`.
#'
#' @param mapping,data,position,na.rm,orientation,show.legend,inherit.aes As in
#'   [ggplot2::geom_density()].
#' @param geom Another geom, such as `"line"`. By default, that of `geom_vfold()`.
#' @param ... Fixed aesthetics such as `alpha`; a violin's `width`; any of `criterion`, `V`, `theta`,
#'   `holdout`, `repeats`, `seed`, `resolution`, `atoms` and `threads` for [vfold_density()]; or `bw`,
#'   `kernel` and `adjust`, as under Smoother curves.
#' @param candidates The estimators to choose among. `est_kernel()` keeps to kernel estimates.
#' @param bounds The known support.
#' @param period The circle that the values lie on, as in [vfold_density()]. The curve then spans it, and
#'   closes under [ggplot2::coord_polar()].
#' @param se,level Whether to draw a pointwise confidence band, and its level.
#' @param quantiles Probabilities at whose quantiles to draw lines.
#' @param scale Whether violins have equal `"area"`, areas in step with their `"count"`, or equal `"width"`.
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
#' ggplot(faithful, aes(eruptions, fill = after_stat(hdr < 0.8))) +
#'   geom_vfold(se = TRUE)
#'
#' ggplot(iris, aes(Species, Sepal.Width)) +
#'   geom_vfold_violin(quantiles = 0.5)
#' @export
geom_vfold <- function(mapping = NULL, data = NULL, position = "identity", ...,
                       candidates = est_auto(), bounds = c(-Inf, Inf), period = NULL, se = FALSE,
                       level = 0.95, quantiles = NULL, n = 512, trim = FALSE, na.rm = FALSE,
                       orientation = NA, show.legend = NA, inherit.aes = TRUE) {
  vfold_layer(environment(), vfold_geom(), list(..., one_axis = TRUE))
}

#' @rdname geom_vfold
#' @export
geom_vfold_violin <- function(mapping = NULL, data = NULL, position = "dodge", ...,
                              candidates = est_auto(), bounds = c(-Inf, Inf), quantiles = NULL,
                              scale = "area", n = 512, trim = TRUE, na.rm = FALSE, orientation = NA,
                              show.legend = NA, inherit.aes = TRUE) {
  scale <- check_choice(scale, violin_scales, "scale")
  vfold_layer(environment(), violin_geom(), list(..., two_axes = TRUE))
}

#' @rdname geom_vfold
#' @export
stat_vfold <- function(mapping = NULL, data = NULL, geom = NULL, position = "stack", ...,
                       candidates = est_auto(), bounds = c(-Inf, Inf), n = 512, trim = FALSE,
                       na.rm = FALSE, orientation = NA, show.legend = NA, inherit.aes = TRUE) {
  vfold_layer(environment(), if (is.null(geom)) vfold_geom() else geom, list(..., one_axis = is.null(geom)))
}

# A layer from the arguments in a constructor's `frame`, and any `others`.
vfold_layer <- function(frame, geom, others) {
  check_installed("ggplot2", "A ggplot2 layer")
  position <- frame$position
  params <- c(
    others, mget(intersect(ls(frame), c(names(layer_defaults), "period", "na.rm", "orientation")), frame),
    aligned = !identical(position, "identity") && !inherits(position, "PositionIdentity"),
    fills = identical(position, "fill") || inherits(position, "PositionFill")
  )
  # A bad option is refused now, since ggplot2 would hold the error until the plot is drawn.
  layer_settings(params)
  ggplot2::layer(
    geom = geom, stat = StatVfold, data = frame$data, mapping = frame$mapping, position = position,
    params = params, show.legend = frame$show.legend, inherit.aes = frame$inherit.aes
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
      params$is_placed <- !is.null(data[["x"]]) && !is.null(data[["y"]])
      if (!params$is_placed && isTRUE(params$two_axes)) {
        abort("argument", "`geom_vfold_violin()` needs both `x` and `y`. For one violin, give `x = \"\"`.")
      }
      if (!params$is_placed) {
        return(ggplot2::ggproto_parent(ggplot2::StatDensity, self)$setup_params(data, params))
      }
      if (isTRUE(params$one_axis)) {
        abort(
          "argument", "`geom_vfold()` takes `x` or `y`, but has both. For a density at each level of the ",
          "other, use `geom_vfold_violin()` or `ggridges::geom_density_ridges(stat = \"vfold\")`."
        )
      }
      params$settings$aligned <- FALSE
      # A violin counts as flipped when its values run along x, and a density when they run along y.
      params$flipped_aes <- ggplot2::has_flipped_aes(
        data, params, main_is_orthogonal = TRUE, group_has_equal = TRUE
      )
      params
    },
    # Stacked groups must share their points, and violins their scale, so a panel is computed at once.
    compute_panel = function(self, data, scales, settings, is_placed, flipped_aes = FALSE) {
      curves <- panel_curves(data, scales, settings, is_placed, flipped_aes)
      kept <- data[data$group %in% names(curves), , drop = FALSE]
      ggplot2::ggproto_parent(ggplot2::Stat, self)$compute_panel(kept, scales, curves = curves)
    },
    compute_group = function(data, scales, curves) curves[[as.character(data$group[1L])]]
  )
}

panel_curves <- function(data, scales, settings, is_placed, flipped_aes) {
  is_along_y <- flipped_aes != is_placed
  scale <- scales[[ggplot2::flipped_names(is_along_y)$x]]
  # A column that is all NA has no scale.
  if (is.null(scale) || nrow(data) == 0L) {
    return(list())
  }
  groups <- split(ggplot2::flip_data(data, is_along_y), data$group)
  # Ridges look best when they come down to their base.
  window <- if (is_placed) grDevices::extendrange(scale$dimension(), f = 0.1) else scale$dimension()
  is_reversed <- isTRUE(diff(as.double(scale$trans$inverse(scale$dimension()))) < 0)
  probs <- settings$quantiles
  settings$quantiles <- if (is_reversed) 1 - probs else probs
  curves <- group_curves(groups, if (is.null(scale$limits)) window else scale$dimension(), settings)
  if (is_reversed) {
    curves <- lapply(curves, function(curve) {
      quantile <- as.double(probs)[match(curve$quantile, 1 - probs)]
      replace(curve, c("cdf", "quantile"), list(1 - curve$cdf, quantile))
    })
  }
  if (is_placed && length(curves) > 0L) {
    curves <- placed_curves(curves, groups, settings)
  }
  lapply(curves, function(curve) {
    ggplot2::flip_data(list2DF(c(curve, list(flipped_aes = rep(flipped_aes, length(curve$x))))), is_along_y)
  })
}
