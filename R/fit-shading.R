# Regions and bands under a plot in base graphics.

# Smaller regions lie on top of larger ones, and are darker.
shade_regions <- function(fit, regions) {
  window <- plot_window()
  # A piece that runs through the ends of a circle is drawn as two.
  round <- which(regions$lower > regions$upper)
  regions <- list(
    prob = c(regions$prob, regions$prob[round]), lower = c(regions$lower, rep(-Inf, length(round))),
    upper = c(replace(regions$upper, round, Inf), regions$upper[round])
  )
  probs <- sort(unique(regions$prob), decreasing = TRUE)
  greys <- grDevices::grey(seq(0.85, by = -0.35 / max(length(probs) - 1, 2), length.out = length(probs)))
  ends <- cbind(pmax(regions$lower, window[1L]), pmin(regions$upper, window[2L]))
  for (piece in intersect(order(-regions$prob), which(ends[, 1L] < ends[, 2L] & has_curve(fit)))) {
    curve <- visible_curve(fit, ends[piece, ])
    graphics::polygon(
      c(curve$x, rev(range(curve$x))), c(curve$y, 0, 0),
      col = greys[match(regions$prob[piece], probs)], border = NA
    )
  }
}

band_points <- function(fit, window, level, simultaneous) {
  x <- unique(visible_curve(fit, window)$x)
  data.frame(x, fit_limits(fit, x, "density", level, simultaneous, atoms = FALSE))
}

shade_band <- function(limits, col) {
  if (!is.null(limits)) {
    graphics::polygon(
      c(limits$x, rev(limits$x)), pmax(c(limits$lwr, rev(limits$upr)), graphics::grconvertY(0, "npc")),
      col = grDevices::adjustcolor(col, 0.2), border = NA
    )
  }
}
