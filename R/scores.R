# The table of every candidate's scores, and its plot.

new_scores <- function(table, criteria) {
  scores <- entry_table(table$entries, table$specs)
  scores[criteria] <- if (nrow(scores) > 0L) table$scores else list(double())
  scores$weight <- table$weights
  # Kept by label, so that the curves survive any subsetting of the rows.
  series <- stats::setNames(table$entries$spec, scores$label)
  structure(scores, series = series, class = c("vfold_scores", "data.frame"))
}

# A row for each candidate and criterion. `excess` is the score above the criterion's best, in
# units of a near miss, so that all criteria fit one axis.
score_curves <- function(scores) {
  shown <- intersect(criteria, names(scores))
  if (nrow(scores) == 0L || length(shown) == 0L || is.null(scores$label)) {
    abort("argument", "There are no scores to draw. Give a result of `vfold_scores()` with rows.")
  }
  series <- attr(scores, "series")
  series <- if (is.null(series)) scores$family else series[scores$label]
  is_named <- scores$family == "parametric" | is.na(scores$parameter)
  position <- ifelse(is_named, cumsum(is_named), scores$parameter)
  family <- if (is.null(scores$weight)) scores$family else rep("members", nrow(scores))
  curve <- function(criterion) {
    score <- scores[[criterion]]
    excess <- score - min(score)
    misses <- excess[is.finite(excess) & excess > 0]
    near_miss <- if (length(misses) > 0L) stats::quantile(misses, 0.2, names = FALSE) else 1
    data.frame(
      family = factor(family, unique(family)),
      series = unname(series),
      label = scores$label,
      position = position,
      criterion = factor(criterion, shown),
      excess = excess / near_miss,
      wins = seq_along(score) == which.min(score)
    )
  }
  do.call(rbind, lapply(shown, curve))
}

parameter_names <- c(
  kernel = "bandwidth", histogram = "bins", irregular = "bins", projection = "terms",
  wavelet = "threshold", mixture = "components", logspline = "knots", parametric = "",
  custom = "param", auto = "", members = ""
)

#' Plot the score curves
#'
#' Draws a panel for each family, with a curve for each criterion and a symbol at its winner. The
#' members of the default share one panel.
#'
#' The criteria have different units. So each is drawn as its excess over the best score, divided by
#' the excess that a fifth of the other candidates stay within. Infinite scores are left out.
#'
#' @param x A result of [vfold_scores()], or some of its rows.
#' @param ... Passed to [plot()] for each panel.
#' @return `x`, invisibly.
#' @inherit density_loss references
#' @examples
#' plot(vfold_scores(faithful$eruptions, c(est_kernel(), est_histogram(), est_mixture())))
#' @export
plot.vfold_scores <- function(x, ...) {
  curves <- score_curves(x)
  shown <- levels(curves$criterion)
  colours <- grDevices::palette.colors(7L, "Okabe-Ito")[c(6L, 3L, 4L, 2L, 7L)]
  colours <- colours[match(shown, criteria)]
  panels <- split(curves, curves$family)
  saved <- graphics::par(
    mfrow = rev(grDevices::n2mfrow(length(panels))),
    mar = c(if (is.null(x$weight)) 4.5 else 12, 3.5, 2, 1), mgp = c(2.2, 0.7, 0), oma = c(0, 0, 2, 0)
  )
  on.exit(graphics::par(saved))
  top <- min(max(curves$excess[is.finite(curves$excess)], 1), 100)
  for (panel in panels) {
    draw_score_panel(panel, top, colours, ...)
  }
  graphics::legend(
    graphics::grconvertX(0.5, "ndc"), graphics::grconvertY(1, "ndc"), shown,
    col = colours, lty = 1, pch = seq_along(shown), xjust = 0.5, horiz = TRUE, bty = "n", xpd = NA
  )
  invisible(x)
}

draw_score_panel <- function(panel, top, colours, ...) {
  family <- as.character(panel$family[1L])
  is_named <- family %in% c("parametric", "auto", "members")
  span <- range(panel$position)
  is_single <- span[1L] == span[2L]
  settings <- list(
    x = span, y = c(0, log1p(top)), main = family,
    log = if (!is_named && span[1L] > 0 && span[2L] > 20 * span[1L]) "x" else "",
    xlab = unname(parameter_names[family]), ylab = "relative score above the best",
    xaxt = if (is_named || is_single) "n" else "s", yaxt = "n"
  )
  open_plot(settings, ...)
  ticks <- c(0, 1, 3, 10, 30, 100)
  graphics::axis(2, log1p(ticks), ticks, las = 1)
  if (is_named) {
    laws <- panel[!duplicated(panel$position), ]
    names <- abbreviate(shorter_labels(laws$label), if (family == "members") 40L else 11L)
    graphics::axis(1, laws$position, names, las = 2, cex.axis = 0.8)
  } else if (is_single) {
    graphics::axis(1, span[1L], signif(span[1L], 3))
  }
  for (curve in split(panel, list(panel$series, panel$criterion), drop = TRUE)) {
    curve <- curve[order(curve$position), ]
    graphics::lines(
      curve$position, log1p(curve$excess),
      type = if (is_named) "p" else "o", pch = 16, cex = if (is_named || nrow(curve) < 5L) 0.8 else 0.3,
      col = colours[curve$criterion[1L]]
    )
  }
  # Each criterion has its own symbol, since winners often coincide.
  winners <- panel[panel$wins, ]
  symbols <- as.integer(winners$criterion)
  graphics::points(winners$position, double(nrow(winners)),
    pch = symbols, col = colours[symbols], cex = 1.6, lwd = 2, xpd = NA
  )
}

shorter_labels <- function(labels) {
  gsub(" law| scale|on an? |with (an? )?|log-(?=spline)", "", labels, perl = TRUE)
}
