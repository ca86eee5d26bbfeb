# A risk study in base graphics.

#' @rdname summary.risk_study
#' @export
plot.risk_study <- function(x, by = c("density", "n", "method"), baseline = attr(x, "baseline"),
                            loss = NULL, ...) {
  by <- check_choice(by, c("density", "n", "method"), "by")
  view <- study_view(x, by, baseline, loss)
  saved <- graphics::par(mar = c(4, 4.5, 2, 1), mgp = c(2.8, 0.7, 0), las = 1)
  on.exit(graphics::par(saved))
  methods <- levels(view$points$method)
  styles <- method_styles(length(methods))
  if (by != "method") {
    graphics::par(mai = graphics::par("mai") + c(0, 0, 0, label_inches(methods) + 0.3))
  }
  if (by == "n") {
    draw_by_size(view, styles, ...)
  } else {
    draw_by_row(view, view$points[[by]], styles, ...)
  }
  if (by != "method") {
    graphics::legend(
      graphics::grconvertX(1, "npc"), graphics::grconvertY(1, "npc"), methods,
      col = styles$colour, pch = styles$symbol, bty = "n", xpd = NA
    )
  }
  invisible(view$points)
}

loss_titles <- c(hellinger = "Hellinger", l2 = "L2", kl = "Kullback-Leibler", l1 = "L1")

# What a plot shows: its `points` with their intervals, the `title` of their axis, and the
# `reference` value of the baseline.
study_view <- function(study, by, baseline, loss) {
  baseline <- check_baseline(study, baseline)
  points <- summary(study, by = by, baseline = baseline)
  loss <- check_choice(c(loss, points$loss)[1L], unique(points$loss), "loss")
  points <- points[points$loss == loss & is.finite(points$mean) & !points$method %in% baseline, ]
  if (nrow(points) == 0L) {
    abort("argument", "The study has no finite risks to draw, other than any baseline's.")
  }
  # Two standard errors, on the logarithmic scale of the plot.
  reach <- exp(2 * pmax(points$se / points$mean, 0, na.rm = TRUE))
  points$lower <- points$mean / reach
  points$upper <- points$mean * reach
  for (key in intersect(c("method", "density"), names(points))) {
    points[[key]] <- factor(points[[key]], unique(points[[key]]))
  }
  title <- if (loss %in% names(loss_titles)) paste(loss_titles[[loss]], "risk") else "Risk"
  list(
    points = points,
    title = if (is.null(baseline)) title else paste(title, "over that of", baseline),
    reference = if (!is.null(baseline)) 1
  )
}

# Colours that colour-blind readers can tell apart. With seven of them and six symbols, the first
# 42 methods all differ.
method_styles <- function(count) {
  colours <- unname(grDevices::palette.colors(8L, "Okabe-Ito"))[c(6L, 7L, 4L, 2L, 8L, 3L, 1L)]
  list(colour = rep_len(colours, count), symbol = rep_len(c(16L, 17L, 15L, 1L, 2L, 0L), count))
}

label_inches <- function(labels) {
  max(graphics::strwidth(labels, "inches"))
}

# Sets the methods side by side within a slot of width 1.
dodge <- function(method) {
  0.6 * (as.integer(method) - (nlevels(method) + 1) / 2) / nlevels(method)
}

open_plot <- function(defaults, ...) {
  do.call(graphics::plot, utils::modifyList(c(defaults, type = "n"), list(...)))
}

# A row for each level of `rows`.
draw_by_row <- function(view, rows, styles, ...) {
  points <- view$points
  graphics::par(mai = replace(graphics::par("mai"), 2L, label_inches(levels(rows)) + 0.3))
  open_plot(list(
    x = range(points$lower, points$upper, view$reference), y = c(1, 1), log = "x",
    ylim = c(nlevels(rows) + 0.5, 0.5), yaxs = "i", yaxt = "n", xlab = view$title, ylab = ""
  ), ...)
  graphics::axis(2, seq_len(nlevels(rows)), levels(rows), tick = FALSE, gap.axis = -1)
  graphics::abline(h = seq_len(nlevels(rows) - 1L) + 0.5, col = "grey90")
  graphics::abline(v = view$reference, lty = 2)
  height <- as.integer(rows) + if (identical(rows, points$method)) 0 else dodge(points$method)
  colours <- styles$colour[points$method]
  graphics::segments(points$lower, height, points$upper, height, col = colours)
  graphics::points(points$mean, height, col = colours, pch = styles$symbol[points$method])
}

draw_by_size <- function(view, styles, ...) {
  points <- view$points[order(view$points$n), ]
  place <- points$n * 1.1^dodge(points$method)
  open_plot(list(
    x = range(place), y = range(points$lower, points$upper, view$reference), log = "xy",
    xaxt = "n", xlab = "Sample size", ylab = view$title
  ), ...)
  graphics::axis(1, unique(points$n))
  graphics::abline(h = view$reference, lty = 2)
  graphics::segments(place, points$lower, place, points$upper, col = styles$colour[points$method])
  for (method in seq_len(nlevels(points$method))) {
    own <- as.integer(points$method) == method
    graphics::lines(
      place[own], points$mean[own],
      type = "o", col = styles$colour[method], pch = styles$symbol[method]
    )
  }
}
