utils::globalVariables(".data")

#' Draw fits, scores and studies with ggplot2
#'
#' The ggplot2 counterparts of [plot.vfold_density()], [plot.vfold_scores()] and
#' [plot.risk_study()]. They show the same things, and return a plot to which you can add.
#'
#' @param object A result of [vfold_density()], [vfold_scores()] or [risk_study()].
#' @param ... For a fit, fixed aesthetics such as `fill`. Otherwise not used.
#' @inheritParams summary.risk_study
#' @inheritParams plot.vfold_density
#' @returns A ggplot.
#' @inherit density_loss references
#' @seealso [geom_vfold()] fits and draws by group.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' library(ggplot2)
#' autoplot(vfold_density(faithful$eruptions), fill = "grey80")
#' autoplot(vfold_scores(faithful$eruptions, c(est_kernel(), est_histogram())))
#' @exportS3Method ggplot2::autoplot
autoplot.vfold_density <- function(object, ..., band = FALSE, level = 0.95, simultaneous = FALSE) {
  window <- bulk_range(check_fit(object))
  settings <- list(se = check_flag(band, "band"), level = level, simultaneous = simultaneous)
  curve <- curve_rows(object, curve_points(list(object), window, 512L), settings)
  off_plot <- describe_off_plot(object, window + c(-0.05, 0.05) * diff(window), "Shaded")
  curve_plot(list2DF(curve), list(...), object$template) +
    unseen_layer(object, window) +
    ggplot2::ggtitle(plot_title(object), if (nzchar(off_plot)) off_plot) +
    ggplot2::xlab(axis_title(object))
}

curve_plot <- function(rows, params, template = double()) {
  # ggplot2 has no scale of its own for durations.
  if (!inherits(template, "difftime")) {
    rows$x <- restore_class(rows$x, template)
  }
  mapping <- ggplot2::aes(atom = .data$atom, density = .data$density, lwr = .data$lwr, upr = .data$upr)
  ggplot2::ggplot(rows, ggplot2::aes(.data$x, .data$density)) +
    ggplot2::layer(
      geom = vfold_geom(), stat = "identity", position = "identity", mapping = mapping,
      params = c(list(orientation = "x", na.rm = FALSE), params)
    ) +
    ggplot2::ylab("Density")
}

unseen_layer <- function(fit, window) {
  seen <- seen_range(fit)
  sides <- which(c(seen[1L] > window[1L], seen[2L] < window[2L]))
  if (length(sides) > 0L) {
    ggplot2::annotate(
      "rect", xmin = c(-Inf, seen[2L])[sides], xmax = c(seen[1L], Inf)[sides], ymin = -Inf, ymax = Inf,
      alpha = 0.12
    )
  }
}

#' @rdname autoplot.vfold_density
#' @exportS3Method ggplot2::autoplot
autoplot.vfold_scores <- function(object, ...) {
  check_no_dots(...)
  curves <- score_curves(object)
  curves <- curves[is.finite(curves$excess), ]
  curves$height <- log1p(curves$excess)
  curves$line <- interaction(curves$family, curves$series, curves$criterion)
  is_law <- curves$family == "parametric"
  is_joined <- !is_law & curves$line %in% curves$line[duplicated(curves$line)]
  laws <- curves[is_law, ][!duplicated(curves$label[is_law]), ]
  ticks <- c(0, 1, 3, 10, 30, 100)
  colours <- method_styles(nlevels(curves$criterion))$colour
  name_panel <- function(family) sub(": (NA)?$", "", paste0(family, ": ", parameter_names[family]))

  ggplot2::ggplot(curves, ggplot2::aes(.data$position, .data$height, colour = .data$criterion)) +
    ggplot2::geom_line(ggplot2::aes(group = .data$line), curves[is_joined, ]) +
    ggplot2::geom_point(data = curves[!is_joined, ], size = 1, show.legend = FALSE) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$criterion), curves[curves$wins, ], size = 3) +
    ggplot2::geom_text(
      ggplot2::aes(y = 0, label = .data$label), laws,
      colour = "grey40", size = 2.5, angle = 90, hjust = -0.1, check_overlap = TRUE
    ) +
    ggplot2::facet_wrap("family", scales = "free_x", labeller = ggplot2::as_labeller(name_panel)) +
    (if (all(curves$position > 0)) ggplot2::scale_x_log10()) +
    ggplot2::scale_y_continuous(breaks = log1p(ticks), labels = ticks) +
    ggplot2::coord_cartesian(ylim = c(0, min(max(curves$height), log1p(max(ticks))))) +
    ggplot2::scale_colour_manual(values = colours, drop = FALSE) +
    ggplot2::scale_shape_manual(values = seq_along(criteria), drop = FALSE) +
    ggplot2::labs(x = "Tuning value", y = "Score above the best")
}

#' @rdname autoplot.vfold_density
#' @exportS3Method ggplot2::autoplot
autoplot.risk_study <- function(object, by = c("density", "n", "method"),
                                baseline = attr(object, "baseline"), loss = NULL, ...) {
  check_no_dots(..., .known = c("by", "baseline", "loss"))
  by <- check_choice(by, c("density", "n", "method"), "by")
  view <- study_view(object, by, baseline, loss)
  styles <- method_styles(nlevels(view$points$method))
  mapping <- ggplot2::aes(
    .data[[by]], .data$mean,
    ymin = .data$lower, ymax = .data$upper, colour = .data$method, shape = .data$method
  )
  apart <- ggplot2::position_dodge(if (by == "n") 0.03 else 0.6)
  layout <- if (by == "n") {
    list(
      if (length(unique(view$points$n)) > 1L) ggplot2::geom_line(position = apart),
      ggplot2::scale_x_log10("Sample size", breaks = unique(view$points$n))
    )
  } else {
    list(ggplot2::scale_x_discrete(NULL, limits = rev), ggplot2::coord_flip())
  }
  ggplot2::ggplot(view$points, mapping) +
    (if (!is.null(view$reference)) ggplot2::geom_hline(yintercept = view$reference, linetype = 2)) +
    ggplot2::geom_pointrange(position = apart, show.legend = by != "method") +
    layout +
    ggplot2::scale_y_log10(view$title) +
    ggplot2::scale_colour_manual(values = styles$colour) +
    ggplot2::scale_shape_manual(values = styles$symbol)
}
