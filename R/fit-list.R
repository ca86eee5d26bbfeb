# The methods of a list of fits.

# `groups` has a row of keys for each fit. `variable` names what was split, if they share one.
new_fit_list <- function(fits, groups, variable) {
  rownames(groups) <- NULL
  structure(fits, groups = groups, labels = names(fits), variable = variable, class = c("vfold_list", "list"))
}

# The keys follow the names, as the user may drop, add or rename fits. New names are keys themselves.
groups_of <- function(fits) {
  rows <- match(names(fits), attr(fits, "labels"))
  if (anyNA(rows)) list2DF(list(group = names(fits))) else attr(fits, "groups")[rows, , drop = FALSE]
}

#' @export
`[.vfold_list` <- function(x, i) {
  kept <- stats::setNames(seq_along(x), names(x))[i]
  if (anyNA(kept)) {
    abort("argument", "There is no such fit. Choose among `names(x)`.")
  }
  new_fit_list(unclass(x)[kept], groups_of(x)[kept, , drop = FALSE], attr(x, "variable"))
}

# The data frames from `rows_of(fit)`, one under another, after their keys.
stacked <- function(fits, rows_of) {
  parts <- lapply(unname(fits), rows_of)
  classes <- lapply(parts, function(part) lapply(part, function(column) attributes(column[0L])))
  # Dates and numbers cannot share a column.
  plain <- function(column) if (is.object(column)) as.double(column) else column
  parts <- lapply(parts, if (length(unique(classes)) > 1L) function(part) lapply(part, plain) else as.list)
  columns <- do.call(Map, c(c, parts))
  sizes <- vapply(parts, function(part) length(part[[1L]]), 0L)
  keys <- lapply(groups_of(fits), rep, sizes)
  names(keys) <- utils::tail(make.unique(c(names(columns), names(keys))), length(keys))
  list2DF(c(keys, lapply(columns, unname)))
}

#' @rdname vfold_list
#' @export
print.vfold_list <- function(x, digits = 4, ...) {
  most <- 20L
  variable <- attr(x, "variable")
  by <- if (!is.null(variable)) paste(" of", variable, "by", toString(names(groups_of(x))))
  cat(count_of(length(x), "density estimate"), by, "\n", sep = "")
  row <- function(fit) {
    facts <- fit_facts(fit)
    values <- format_values(c(facts$mean, facts$quartiles), fit$template, digits)
    c(format_count(fit$n), values, length(facts$modes$mass), nrow(fit$atoms))
  }
  shown <- t(vapply(utils::head(unclass(x), most), row, character(7L)))
  colnames(shown) <- c("n", "mean", "25%", "50%", "75%", "modes", "atoms")
  print(shown, quote = FALSE, right = TRUE)
  if (length(x) > most) {
    cat("and", format_count(length(x) - most), "more, in summary()\n")
  }
  if (any(vapply(x, function(fit) any(is.finite(seen_range(fit))), NA))) {
    cat("Means, and some quartiles, rest on parts that the data do not show. Print a fit to see which.\n")
  }
  invisible(x)
}

#' @rdname vfold_list
#' @export
summary.vfold_list <- function(object, ...) {
  check_no_dots(...)
  stacked(object, function(fit) {
    facts <- glance.vfold_density(fit)[c("nobs", "mean", "sd", "q25", "median", "q75", "modes")]
    supported <- min(sum(vfold_modes(fit)$p.value < 0.05), facts$modes)
    c(facts, list(supported = supported, atoms = nrow(fit$atoms), method = fit$label))
  })
}

#' @rdname vfold_list
#' @export
predict.vfold_list <- function(object, newdata, type = "density", interval = "none", ...) {
  if (missing(newdata)) {
    abort("argument", "`newdata` is missing. Give the points, or use `tidy()` for each fit's own curve.")
  }
  points <- if (is.data.frame(newdata)) as_column(newdata, "newdata") else c(newdata)
  predicted <- function(fit) predict(fit, points, type, interval, ...)
  if (wants_interval(interval)) {
    return(stacked(object, function(fit) c(list(x = points), as.data.frame(predicted(fit)))))
  }
  values <- vapply(object, predicted, double(length(points)))
  matrix(values, ncol = length(object), dimnames = list(names(points), names(object)))
}

#' @rdname vfold_list
#' @export
quantile.vfold_list <- function(x, probs = seq(0, 1, 0.25), interval = "none", ...) {
  quantiles <- function(fit) quantile(fit, probs, interval = interval, ...)
  if (wants_interval(interval)) {
    return(stacked(x, function(fit) c(list(prob = probs), as.data.frame(quantiles(fit)))))
  }
  if (any(vapply(x, function(fit) is.object(fit$template), NA))) {
    return(stacked(x, function(fit) list(prob = probs, fit = quantiles(fit))))
  }
  do.call(rbind, lapply(x, quantiles))
}

#' @rdname vfold_list
#' @exportS3Method generics::tidy
tidy.vfold_list <- function(x, ...) {
  stacked(x, function(fit) tidy.vfold_density(fit, ...))
}

#' @rdname vfold_list
#' @exportS3Method generics::glance
glance.vfold_list <- function(x, ...) {
  stacked(x, glance.vfold_density)
}

#' @rdname vfold_list
#' @export
plot.vfold_list <- function(x, col = grDevices::hcl.colors(length(x), "Dark 3"), ...) {
  variable <- attr(x, "variable")
  if (is.null(variable)) {
    settings <- graphics::par(mfrow = grDevices::n2mfrow(min(length(x), 12L)), mar = c(2.5, 4, 3, 1))
    on.exit(graphics::par(settings))
    for (fit in x) {
      do.call(plot, utils::modifyList(list(quote(fit), main = fit$data.name, xlab = ""), list(...)))
    }
    return(invisible(x))
  }
  given <- list(...)
  xlim <- if (is.null(given$xlim)) common_range(x) else as_numbers(given$xlim, "xlim", x[[1L]]$template)
  top <- max(vapply(x, plot_height, 0, xlim)) * if (isTRUE(given$band)) 1.4 else 1
  ylim <- top * c(if (isTRUE(grepl("y", given$log))) 1e-4 else 0, 1)
  frame <- list(main = paste("Density of", variable), xlab = variable, xlim = xlim, ylim = ylim)
  for_curves <- names(given) %in% c("band", "level", "simultaneous", "hdr", "type", "lty", "lwd")
  # What lies off the plot differs from group to group, so no one fit's note is shown.
  first <- replace(x[[1L]], c("range", "seen"), list(xlim, NULL))
  do.call(plot, c(list(first, type = "n"), utils::modifyList(frame, given[!for_curves])))
  col <- rep_len(col, length(x))
  for (number in seq_along(x)) {
    do.call(plot, c(list(x[[number]], add = TRUE, col = col[number]), given[for_curves]))
  }
  if (length(x) <= 12L) {
    graphics::legend("topright", legend = names(x), col = col, lwd = 1, bty = "n")
  }
  invisible(x)
}

common_range <- function(fits) {
  range(vapply(fits, bulk_range, double(2L)))
}

#' @rdname vfold_list
#' @inheritParams plot.vfold_density
#' @exportS3Method ggplot2::autoplot
autoplot.vfold_list <- function(object, ..., band = FALSE, level = 0.95, simultaneous = FALSE) {
  variable <- attr(object, "variable")
  window <- if (!is.null(variable)) common_range(object)
  settings <- list(se = check_flag(band, "band"), level = level, simultaneous = simultaneous)
  curves <- lapply(unname(object), function(fit) {
    curve_rows(fit, curve_points(list(fit), if (is.null(window)) bulk_range(fit) else window, 512L), settings)
  })
  rows <- list2DF(do.call(Map, c(c, curves)))
  rows$fit <- factor(rep(names(object), lengths(lapply(curves, `[[`, "x"))), names(object))
  if (is.null(variable)) {
    return(curve_plot(rows, list(...)) + ggplot2::facet_wrap("fit", scales = "free") + ggplot2::xlab(NULL))
  }
  title <- toString(names(groups_of(object)))
  curve_plot(rows, utils::modifyList(list(alpha = 0.3), list(...)), object[[1L]]$template) +
    ggplot2::aes(colour = .data$fit, fill = .data$fit) +
    ggplot2::labs(x = variable, colour = title, fill = title)
}
