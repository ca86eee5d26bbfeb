# A fit in base graphics.

#' Plot a fit
#'
#' `plot()` draws the fit: as bars if a histogram won, and as a curve otherwise. `lines()` adds it to
#' another plot.
#'
#' The plot shows the bulk of the data. A line above it says how much lies off each side, and how far.
#' A pole is cut off at the top. An atom is a spike that takes its mass as a share of the plot's height,
#' and is labelled if that is 1% or more.
#'
#' @param x A result of [vfold_density()].
#' @param main,xlab,ylab,xlim,ylim,type,axes,xaxt,log As in [plot.default()]. `xlim` may have the class
#'   of the data.
#' @param col,lty,lwd The colour, type and width of the lines.
#' @param fill The colour of a histogram's bars.
#' @param hdr Probabilities whose highest-density regions are shaded, as from [vfold_hdr()].
#' @param band,level,simultaneous Whether to shade a confidence band, and which, as in
#'   [predict.vfold_density()].
#' @param zero.line Whether to draw a base line.
#' @param add Whether to draw on the current plot, as `lines()` does.
#' @param ... Other graphical parameters.
#' @return `x`, invisibly.
#' @seealso [geom_vfold()] for ggplot2.
#' @inherit density_loss references
#' @examples
#' ozone <- c(na.omit(airquality$Ozone), 9999)
#' plot(vfold_density(ozone, est_histogram()))
#' lines(vfold_density(ozone), col = "firebrick", lwd = 2)
#' @export
plot.vfold_density <- function(x, main = NULL, xlab = NULL, ylab = "Density", xlim = NULL,
                               ylim = NULL, type = "l", col = "black", fill = "grey85", lty = 1,
                               lwd = 1, zero.line = TRUE, axes = TRUE, xaxt = "s", log = "",
                               add = FALSE, hdr = NULL, band = FALSE, level = 0.95,
                               simultaneous = FALSE, ...) {
  regions <- fit_regions(check_fit(x), if (is.null(hdr)) double() else hdr, "hdr")
  band_on <- function(window) {
    if (check_flag(band, "band") && has_curve(x)) band_points(x, window, level, simultaneous)
  }
  if (check_flag(add, "add")) {
    shade_regions(x, regions)
    shade_band(band_on(plot_window()), col)
    return(lines.vfold_density(x, type, col, if (missing(fill)) NA else fill, lty = lty, lwd = lwd, ...))
  }
  xlim <- plot_width(x, xlim, log)
  limits <- band_on(grDevices::extendrange(xlim))
  if (is.null(ylim)) {
    ylim <- height_range(x, xlim, log)
    # As at a pole, a band must not flatten the curve.
    ylim[2L] <- max(ylim[2L], pmin(limits$upr, 2 * ylim[2L]))
  }
  if (is.null(xlab)) {
    xlab <- axis_title(x)
  }
  plot_frame(
    x$template, xlim, ylim = ylim, log = log, main = if (is.null(main)) wrap_title(plot_title(x)) else main,
    xlab = xlab, ylab = ylab, axes = axes, xaxt = xaxt, ...
  )
  if (zero.line) {
    graphics::abline(h = 0, col = "grey")
  }
  if (type != "n") {
    shade_regions(x, regions)
    shade_band(limits, if (is.null(hdr)) col else "steelblue")
    lines.vfold_density(x, type, col, if (is.null(hdr) && !band) fill else NA, lty = lty, lwd = lwd)
  }
  graphics::mtext(describe_off_plot(x, plot_window()), line = 0.2, cex = 0.8 * graphics::par("cex"))
  invisible(x)
}

#' @rdname plot.vfold_density
#' @export
lines.vfold_density <- function(x, type = "l", col = "black", fill = NA, ...) {
  window <- plot_window()
  if (x$family %in% c("histogram", "irregular")) {
    draw_bars(x, window, border = col, col = fill, ...)
  } else if (has_curve(x)) {
    draw_curve(x, window, type = type, col = col, ...)
  }
  draw_atoms(x$atoms, col)
  invisible(x)
}

# The curve is dotted where the data say nothing.
draw_curve <- function(fit, window, lty = graphics::par("lty"), ...) {
  ends <- c(window[1L], pmin(pmax(seen_range(fit), window[1L]), window[2L]), window[2L])
  for (part in which(diff(ends) > 0)) {
    graphics::lines(visible_curve(fit, ends[part + 0:1]), lty = if (part == 2L) lty else 3, ...)
  }
}

height_range <- function(fit, xlim, log) {
  # A logarithmic axis spreads a peak out, so it needs no cutting off.
  top <- if (grepl("x", log)) max(visible_curve(fit, range(xlim))$y) else plot_height(fit, xlim)
  top * c(if (grepl("y", log)) 1e-4 else 0, 1)
}

plot_title <- function(fit) {
  paste("Density of", fit$data.name)
}

axis_title <- function(fit) {
  paste0(fit$data.name, if (inherits(fit$template, "difftime")) paste0(" (", time_unit(fit$template), ")"))
}

plot_window <- function() {
  range(graphics::grconvertX(0:1, "npc"))
}

wrap_title <- function(label) {
  characters <- graphics::par("pin")[1L] / graphics::par("cin")[1L] / graphics::par("cex")
  paste(strwrap(label, max(1.3 * characters, 20)), collapse = "\n")
}

# The fit without its atoms.
continuous_part <- function(fit) {
  fit$atoms <- fit$atoms[0L, ]
  fit$template <- double()
  fit$seen <- NULL
  fit
}

# The range that a plot should show: all of the curve and the atoms, less what lies so far out
# that it would squash the rest.
bulk_range <- function(fit) {
  if (!is.null(fit$period)) {
    return(fit$period)
  }
  if (!has_curve(fit)) {
    return(range(fit$x))
  }
  smooth <- continuous_part(fit)
  widened <- function(tail, times) {
    ends <- qvfold(c(tail, 1 - tail), smooth)
    ends + c(-times, times) * diff(ends)
  }
  # The first fence stops at a few wild values, the second at a heavy tail.
  fences <- rbind(widened(0.025, 0.5), widened(0.1, 2))
  fence <- c(max(fences[, 1L]), min(fences[, 2L]))
  # Stop where the mass does, rather than in a gap before the fence.
  shown <- qvfold(pvfold(fence, smooth) + c(2e-4, -2e-4), smooth)
  shown <- range(shown, fit$range[fit$range >= fence[1L] & fit$range <= fence[2L]])
  # A guess needs only a little room.
  room <- 0.3 * diff(fit$range)
  shown <- c(max(shown[1L], seen_range(fit)[1L] - room), min(shown[2L], seen_range(fit)[2L] + room))
  near <- abs(fit$atoms$value - mean(shown)) <= 3 * diff(shown)
  range(shown, fit$atoms$value[near])
}

# The height of the curve's top, unless that is a pole, which would flatten the rest.
plot_height <- function(fit, xlim) {
  if (!has_curve(fit)) {
    return(1)
  }
  smooth <- continuous_part(fit)
  edges <- seq(max(min(xlim), fit$period[1L]), min(max(xlim), fit$period[2L]), length.out = 201L)
  share <- 1 - sum(fit$atoms$mass)
  averages <- share * diff(pvfold(edges, smooth)) / diff(edges)
  typical <- stats::median(dvfold(qvfold(stats::ppoints(100L), smooth), fit, atoms = FALSE))
  top <- max(visible_curve(fit, range(xlim))$y)
  min(top, max(2 * averages, 4 * typical, na.rm = TRUE))
}

# The fit's own points within the `window`, filled in for a plot that zooms or reaches further.
visible_curve <- function(fit, window) {
  support <- range(fit$shape$knots, fit$period)
  ends <- pmin(pmax(support, window[1L]), window[2L])
  own <- fit$x[fit$x > ends[1L] & fit$x < ends[2L]]
  x <- sort(c(own, seq(ends[1L], ends[2L], length.out = 512L)))
  y <- dvfold(x, fit, atoms = FALSE)
  # The density drops to zero where the support ends.
  drops <- ends == support & is.null(fit$period)
  list(
    x = c(ends[1L][drops[1L]], x, ends[2L][drops[2L]]),
    y = c(0[drops[1L]], y, 0[drops[2L]])
  )
}

draw_bars <- function(fit, window, ...) {
  knots <- fit$shape$knots
  heights <- dvfold(knots[-1L] - diff(knots) / 2, fit, atoms = FALSE)
  # Devices cannot draw a bar that reaches millions of widths off the page.
  knots <- pmin(pmax(knots, window[1L]), window[2L])
  visible <- diff(knots) > 0
  if (any(visible)) {
    graphics::rect(knots[-length(knots)][visible], 0, knots[-1L][visible], heights[visible], ...)
  }
}

# A mass is no density, so a spike takes its share of the plot's height, and a label.
draw_atoms <- function(atoms, col) {
  window <- plot_window()
  atoms <- atoms[atoms$value >= window[1L] & atoms$value <= window[2L], ]
  if (nrow(atoms) == 0L) {
    return(invisible())
  }
  top <- graphics::grconvertY(1, "npc") / 1.04
  heights <- atoms$mass * top
  graphics::segments(atoms$value, 0, atoms$value, heights, col = col, lwd = 2)
  graphics::points(atoms$value, heights, col = col, pch = 16)
  labelled <- utils::head(order(-atoms$mass), 10L)
  graphics::text(
    atoms$value[labelled], heights[labelled], atom_labels(atoms$mass[labelled]),
    pos = ifelse(atoms$mass[labelled] < 0.9, 3L, 4L), col = col, cex = 0.8, xpd = TRUE
  )
}

# The labels of many slight atoms would only smudge the axis.
atom_labels <- function(masses) {
  ifelse(masses >= 0.01, format_share(masses), "")
}

# The share of the fit on each side where data lie outside the `window`, or "" if none do.
describe_off_plot <- function(fit, window, mark = "Dotted") {
  is_off <- c(fit$range[1L] < window[1L], fit$range[2L] > window[2L])
  if (!any(is_off)) {
    return(if (any(is.finite(seen_range(fit)))) paste(mark, "where the data say nothing") else "")
  }
  masses <- c(pvfold(window[1L], fit), pvfold(window[2L], fit, lower.tail = FALSE))
  parts <- sprintf(
    "%s to the %s, with data to %s",
    format_share(signif(masses, 2)), c("left", "right"), format_values(fit$range, fit$template, 4)
  )
  paste("Off the plot:", paste(parts[is_off], collapse = "; "))
}

plot_width <- function(fit, xlim, log) {
  if (is.null(xlim)) {
    xlim <- if (grepl("x", log) && fit$range[1L] > 0) fit$range else bulk_range(fit)
  }
  as_numbers(xlim, "xlim", fit$template)
}

# An empty plot, whose axis shows dates if the `template` is one.
plot_frame <- function(template, xlim, axes, xaxt, ...) {
  is_calendar <- inherits(template, c("Date", "POSIXct"))
  graphics::plot(
    xlim, c(NA_real_, NA_real_),
    type = "n", xlim = xlim, axes = axes, xaxt = if (is_calendar) "n" else xaxt, ...
  )
  if (is_calendar && axes && xaxt != "n") {
    ticks <- pretty(restore_class(range(xlim), template))
    graphics::axis(1, as.double(ticks), attr(ticks, "labels"))
  }
}
