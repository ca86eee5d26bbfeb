# From a study's losses to its risks, their ratios, and their averages.

risk_table <- function(cells, baseline) {
  table <- do.call(rbind, lapply(cells, cell_rows, baseline))
  row.names(table) <- NULL
  table
}

cell_rows <- function(cell, baseline) {
  labels <- dimnames(cell$losses)
  rows <- expand.grid(method = labels$method, loss = labels$loss, stringsAsFactors = FALSE)
  figures <- function(method, loss) {
    losses <- cell$losses[loss, method, ]
    c(
      risk = mean_or_na(losses[!is.na(losses)]),
      se = standard_error(losses[!is.na(losses)]),
      failed = sum(is.na(losses)),
      if (!is.null(baseline)) paired_ratio(losses, cell$losses[loss, baseline, ])
    )
  }
  figures <- do.call(rbind, Map(figures, rows$method, rows$loss, USE.NAMES = FALSE))
  data.frame(density = cell$density, n = cell$n, rows, figures)
}

mean_or_na <- function(x) {
  if (length(x) > 0L) mean(x) else NA_real_
}

standard_error <- function(x) {
  if (all(is.finite(x))) stats::sd(x) / sqrt(length(x)) else NA_real_
}

# The ratio of two means, with its standard error by the delta method.
paired_ratio <- function(losses, baseline) {
  paired <- !is.na(losses) & !is.na(baseline)
  scale <- mean_or_na(baseline[paired])
  ratio <- mean_or_na(losses[paired]) / scale
  c(
    ratio = if (is.nan(ratio)) NA_real_ else ratio,
    ratio_se = standard_error((losses[paired] - ratio * baseline[paired]) / scale)
  )
}

#' Summarise and plot a risk study
#'
#' `summary()` averages each method's risk ratios over densities and sample sizes. `plot()` draws
#' those averages, with bars of two standard errors either side.
#'
#' The average is the geometric mean, \eqn{\exp(\frac{1}{k} \sum \log r_i)}, so that no one density
#' dominates. Its standard error is that of the simulation, for these densities; it says nothing of
#' others. A density and size where the baseline's risk is infinite, or where either method always
#' failed, is left out.
#'
#' @param object,x A result of [risk_study()], or some of its rows.
#' @param by What to keep apart: `"density"`, `"n"`, or only the `"method"`.
#' @param baseline The method to compare with, which may differ from the study's. If there is none,
#'   the risks themselves are averaged.
#' @param loss Which of the study's losses to draw. By default, the first.
#' @param ... For `plot()`, arguments of [plot.default()] such as `main`.
#' @returns `summary()` returns a data frame with a row for each `loss`, `method` and value of `by`.
#'   It holds the geometric `mean`, its `se`, and the number of `cells` (densities times sizes)
#'   behind it. `plot()` returns the rows that it drew, invisibly.
#' @inherit reference_density references
#' @examplesIf requireNamespace("future.apply", quietly = TRUE) && requireNamespace("progressr", quietly = TRUE)
#' rules <- list(nrd0 = density, SJ = function(x) density(x, bw = "SJ"))
#' study <- risk_study(rules, c("normal", "claw"), n = c(100, 400), reps = 10)
#' summary(study, baseline = "nrd0")
#' plot(study, by = "n", baseline = "nrd0")
#' @export
summary.risk_study <- function(object, by = c("method", "density", "n"),
                               baseline = attr(object, "baseline"), ...) {
  check_no_dots(..., .known = c("by", "baseline"))
  by <- check_choice(by, c("method", "density", "n"), "by")
  rows <- compared_rows(object, baseline)
  keys <- unique(c("loss", by, "method"))
  groups <- lapply(rev(rows[keys]), function(key) factor(key, unique(key)))
  average <- function(rows) {
    kept <- rows[!is.na(rows$value) & rows$value > 0, ]
    mean <- exp(mean_or_na(log(kept$value)))
    se <- mean * sqrt(sum((kept$value_se / kept$value)^2)) / nrow(kept)
    data.frame(rows[1L, keys], mean = mean, se = se, cells = nrow(kept))
  }
  averages <- do.call(rbind, lapply(split(rows, groups, drop = TRUE), average))
  row.names(averages) <- NULL
  averages
}

study_keys <- c("density", "n", "method", "loss")

is_whole_study <- function(study) {
  nrow(study) > 0L && all(c(study_keys, "risk", "se", "failed") %in% names(study))
}

# The study's rows with a `value` and a `value_se`: the ratio to the `baseline`, or else the risk.
compared_rows <- function(study, baseline) {
  if (!is_whole_study(study)) {
    abort("argument", "The study has lost its rows or some columns. Give it with all its columns.")
  }
  rows <- as.data.frame(study)
  if (is.null(baseline)) {
    return(data.frame(rows[study_keys], value = rows$risk, value_se = rows$se))
  }
  cells <- attr(study, "cells")
  baseline <- check_choice(baseline, dimnames(cells[[1L]]$losses)$method, "baseline")
  ratios <- risk_table(cells, baseline)
  key <- function(rows) do.call(paste, c(rows[study_keys], sep = "\r"))
  found <- match(key(rows), key(ratios))
  if (anyNA(found)) {
    abort("argument", "The study has rows that were renamed or come from another. Give one study.")
  }
  data.frame(rows[study_keys], value = ratios$ratio[found], value_se = ratios$ratio_se[found])
}

# subset() and the like would drop the losses behind the rows.
#' @export
`[.risk_study` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) {
    attr(part, "cells") <- attr(x, "cells")
    attr(part, "baseline") <- attr(x, "baseline")
  }
  part
}

#' @export
print.risk_study <- function(x, digits = 3, ...) {
  if (!is_whole_study(x)) {
    return(NextMethod())
  }
  with_error <- function(value, se) {
    brief <- function(x, digits) formatC(x, digits, format = "g", flag = "#", width = 1L)
    paste0(brief(value, digits), ifelse(is.na(se) | se == 0, "", paste0(" (", brief(se, 2L), ")")))
  }
  shown <- data.frame(as.data.frame(x)[study_keys], "risk (se)" = with_error(x$risk, x$se), check.names = FALSE)
  if (!is.null(x$ratio_se)) {
    shown[["ratio (se)"]] <- with_error(x$ratio, x$ratio_se)
  }
  if (any(x$failed > 0)) {
    shown$failed <- x$failed
  }
  cells <- attr(x, "cells")
  cat(
    "Risk over ", dim(cells[[1L]]$losses)[3L], " samples",
    if (!is.null(x$ratio_se)) paste0(", and its ratio to that of ", attr(x, "baseline")), "\n\n",
    sep = ""
  )
  print(shown, row.names = FALSE, right = FALSE, ...)
  errors <- first_messages(cells, "errors")
  errors <- errors[names(errors) %in% x$method[x$failed > 0]]
  if (length(errors) > 0L) {
    cat("\nThe first failure of each method:\n", list_messages(errors), "\n", sep = "")
  }
  invisible(x)
}
