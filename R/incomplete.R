# Censored, truncated and binned data, as a set for each row: from `x` to `uppers`, seen after `entries`.

#' Censored, binned and periodic data
#'
#' Beside plain values, [vfold_density()] and [vfold_scores()] take data that were recorded only in part,
#' and data on a circle. Summaries, intervals and plots work on all of them.
#'
#' | `x` | Read as |
#' |---|---|
#' | `Surv(time, event)`; types `"left"`, `"interval"` and `"interval2"` | censored values |
#' | `Surv(entry, exit, event)` | right-censored, and seen only because it outlived `entry` |
#' | a result of [hist()] or [cut()], or a table of the latter | counts in bins |
#' | an `"interval2"` `Surv`, with `counts` | counts in bins, which may be unequal or open-ended |
#' | any values, with `period`; a `circular` object | points on a circle |
#'
#' @section Censored and binned data:
#' Censoring and entry must not depend on the value. With late entry, the fit is the law among those who
#' outlive the first entry. If no number is negative, a value below a limit is taken to be positive.
#'
#' Past the last follow-up, under a detection limit and in an open-ended bin, the data say only how much
#' mass there is. `print()` reports that part, plots mark it, and bands widen there. A mean or quantile that
#' rests on it comes with a warning of class `vfoldrobust_warning_unseen`. `fit$seen` holds its limits.
#'
#' The labels of `cut()` are rounded to three digits, and are all that is known of its edges. Give it a
#' larger `dig.lab` unless your edges are that short.
#'
#' @section Periodic data:
#' Values outside the period wrap round, in the data and in questions to the fit. The curve and its slope
#' meet at the ends. The distribution function and quantiles count from the lower end. The mean is the mean
#' direction, on any arc given as `within`, and the standard deviation is the circular one. A piece of a
#' highest-density region that runs through the ends has a `lower` above its `upper`.
#' Results are plain numbers, in the units of the data.
#'
#' @section What is refused:
#' None of these data can go to [bw.vfold()], [vfold_breaks()] or [est_custom()], nor with `folds` or a rule
#' in `bw`. Histogram families take neither intervals nor a period. `period` goes with neither `bounds` nor
#' censoring.
#'
#' @name vfold_data
#' @inherit density_loss references
#' @seealso `vignette("incomplete")`
#' @examples
#' plot(vfold_density(hist(precip, plot = FALSE)))
#'
#' set.seed(1)
#' hours <- rnorm(300, 23, 2.5)
#' vfold_density(hours, period = 24)
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' lifetimes <- vfold_density(with(survival::lung, survival::Surv(time, status)))
#' plot(lifetimes, band = TRUE)
#' quantile(lifetimes, 0.5, interval = "confidence")
NULL

# The rows of `x` with their sets, or NULL if it holds plain values.
as_sets <- function(x, name = "x") {
  if (is.data.frame(x) && length(x) == 1L) {
    as_sets(x[[1L]], name)
  } else if (inherits(x, "Surv")) {
    survival_sets(x, name)
  } else if (inherits(x, "histogram")) {
    histogram_sets(x, name)
  } else if (is.table(x) && length(dim(x)) == 1L && any(grepl(bin_label, names(x)))) {
    c(cut_sets(names(x), name), list(counts = table_counts(x)))
  } else if (is.factor(x) && any(grepl(bin_label, levels(x)))) {
    lapply(cut_sets(levels(x), name), `[`, as.integer(x))
  }
}

survival_sets <- function(x, name) {
  type <- attr(x, "type")
  if (!isTRUE(type %in% c("right", "left", "interval", "counting"))) {
    abort(
      "data", "`", name, "` is a Surv object of type ", quote_all(type), ", with several kinds of event. ",
      "Give one kind, as in `Surv(time, event == \"death\")`."
    )
  }
  column <- function(number) as.double(.subset(x, seq_len(nrow(x)), number))
  status <- column(ncol(x))
  lowers <- uppers <- column(if (type == "counting") 2L else 1L)
  if (type == "left") {
    lowers[status == 0] <- -Inf
  } else {
    uppers[status == 0] <- Inf
  }
  if (type == "interval") {
    lowers[status == 2] <- -Inf
    between <- which(status == 3)
    uppers[between] <- column(2L)[between]
  }
  entries <- if (type == "counting") column(1L)
  # Surv() itself turns a reversed interval into a missing status.
  if (anyNA(status) || anyNA(uppers) || anyNA(entries)) {
    lowers[is.na(status + uppers + if (is.null(entries)) 0 else entries)] <- NA
  }
  c(list(x = lowers, uppers = uppers), if (!is.null(entries)) list(entries = entries))
}

histogram_sets <- function(x, name) {
  breaks <- as.double(x$breaks)
  if (length(breaks) != length(x$counts) + 1L || anyNA(breaks) || is.unsorted(breaks, strictly = TRUE)) {
    abort("data", "`", name, "` is a histogram whose breaks do not go with its counts. Make it again.")
  }
  list(x = breaks[-length(breaks)], uppers = breaks[-1L], counts = table_counts(x$counts))
}

bin_label <- "^[[(] *([^,]+), *([^,]+)[])]$"

# The bins that cut() names by these `labels`. A missing label stands for missing values.
cut_sets <- function(labels, name) {
  texts <- cbind(sub(bin_label, "\\1", labels), sub(bin_label, "\\2", labels))
  ends <- suppressWarnings(array(as.double(texts), dim(texts)))
  refuse <- function(bad, reason, remedy) {
    if (any(bad)) {
      abort("data", "`", name, "` has the label ", quote_all(labels[which(bad)[1L]]), ", ", reason, remedy)
    }
  }
  known <- !is.na(labels)
  refuse(known & rowSums(is.na(ends)) > 0L, "which is no bin. ", "Remove it.")
  # cut() writes three digits or more, and turns to powers of ten when it has dropped whole ones.
  digits <- max(3, nchar(gsub("e.*|^-?[0.]*|[.]", "", texts[is.finite(ends)])))
  step <- grepl("e+", texts, fixed = TRUE) * 10^(floor(log10(abs(ends))) + 1 - digits)
  step[!is.finite(step)] <- 0
  refuse(
    known & ends[, 2L] - ends[, 1L] <= 1.5 * pmax(step[, 1L], step[, 2L]),
    "whose rounded digits do not tell its edges apart. ", "Give `cut()` a larger `dig.lab`, or use `hist()`."
  )
  list(x = ends[, 1L], uppers = ends[, 2L])
}

# Sets that are all single values need no special care.
without_idle_sets <- function(rows) {
  if (is.null(rows$entries) && identical(rows$x, rows$uppers)) {
    rows$uppers <- NULL
  }
  rows
}

# How many observations are of each kind but the exact one.
count_sets <- function(rows) {
  if (is.null(rows$uppers)) {
    return(NULL)
  }
  total <- function(is) if (is.null(rows$counts)) sum(is) else sum(rows$counts[is])
  open <- c(`right-censored` = total(rows$uppers == Inf), `left-censored` = total(rows$x == -Inf))
  c(open, `in intervals` = max(total(rows$x < rows$uppers) - sum(open), 0))
}

# Refuses what cannot go with incomplete or periodic data. `what` names it in the message.
refuse_unless_plain <- function(request, what, remedy = "Use `vfold_density()`.") {
  if (!is.null(request$uppers) || !is.null(request$period)) {
    kind <- if (is.null(request$period)) "censored, truncated or binned" else "periodic"
    abort("data", what, " cannot take ", kind, " data. ", remedy)
  }
}

check_families <- function(specs, request) {
  if (is.null(request$uppers) && is.null(request$period)) {
    return(invisible())
  }
  for (spec in specs) {
    if (spec$family == "custom" || has_rules(spec)) {
      what <- if (spec$family == "custom") "`est_custom()`" else "A rule in `bw`"
      refuse_unless_plain(request, what, "Leave it out.")
    }
    # Their steps would show the pilot's guess inside a bin, or the seam of the circle.
    has_steps <- spec$family %in% c("histogram", "irregular")
    if (has_steps && (!is.null(request$period) || count_sets(request)[["in intervals"]] > 0)) {
      refuse_unless_plain(request, paste0("`est_", spec$family, "()`"), "Choose a smooth family.")
    }
  }
}
