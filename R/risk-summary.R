# From a study's losses to its risks, their ratios, and their averages.

study_keys <- c("density", "n", "method", "loss")

# `losses` has a row for each row of the study, a column for each sample, and NA for a failure.
risks <- function(losses) {
  data.frame(risk = row_means(losses), se = row_errors(losses), failed = rowSums(is.na(losses)))
}

# Each row's risk over the baseline's, with its standard error by the delta method.
ratios <- function(run, baseline) {
  partners <- match_rows(replace(run$rows, "method", baseline), run$rows)
  own <- run$losses
  other <- run$losses[partners, , drop = FALSE]
  unpaired <- is.na(own) | is.na(other)
  own[unpaired] <- other[unpaired] <- NA
  scale <- row_means(other)
  ratio <- nan_to_na(row_means(own) / scale)
  errors <- row_errors((own - ratio * other) / scale)
  data.frame(ratio = ratio, ratio_se = ifelse(is.finite(ratio) & is.finite(scale), errors, NA_real_))
}

row_means <- function(values) {
  nan_to_na(rowMeans(values, na.rm = TRUE))
}

# The standard error of each row's mean.
row_errors <- function(values) {
  means <- row_means(values)
  count <- rowSums(!is.na(values))
  variances <- rowSums((values - means)^2, na.rm = TRUE) / (count - 1)
  ifelse(is.finite(means) & count > 1, sqrt(variances / count), NA_real_)
}

nan_to_na <- function(x) {
  replace(x, is.nan(x), NA)
}

match_rows <- function(rows, table) {
  key <- function(rows) do.call(paste, c(rows[study_keys], sep = "\r"))
  match(key(rows), key(table))
}

#' Summarise and plot a risk study
#'
#' `summary()` averages each method's risk ratios over densities and sample sizes. `plot()` draws
#' those averages, with bars of two standard errors either side.
#'
#' The average is the geometric mean, \eqn{\exp(\frac{1}{k} \sum \log r_i)}, so that no one density
#' dominates. Its standard error is that of the simulation, for these densities; it says nothing of
#' others. A density and size where the baseline's risk is infinite, or where either method always
#' failed, is left out; the latter gives a warning.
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
#' @examplesIf requireNamespace("future.apply") && requireNamespace("progressr")
#' rules <- list(nrd0 = density, SJ = function(x) density(x, bw = "SJ"))
#' study <- risk_study(rules, c("normal", "claw"), n = c(100, 400), reps = 10)
#' summary(study, baseline = "nrd0")
#' plot(study, by = "n", baseline = "nrd0")
#' @export
summary.risk_study <- function(object, by = c("method", "density", "n"),
                               baseline = attr(object, "baseline"), ...) {
  check_no_dots(..., .known = c("by", "baseline"))
  by <- check_choice(by, c("method", "density", "n"), "by")
  baseline <- check_baseline(object, baseline)
  rows <- compared_rows(object, baseline)
  always_failed <- unique(object$method[is.na(object$risk)])
  if (by != "density" && length(always_failed) > 0L) {
    warn(
      "method", quote_all(always_failed), " failed on every sample of some densities or sizes, so the ",
      "means cover different `cells`. Compare the methods with `by = \"density\"`."
    )
  }
  keys <- unique(c("loss", by, "method"))
  in_order <- lapply(rev(rows[keys]), function(key) factor(key, unique(key)))
  group <- as.integer(interaction(in_order, drop = TRUE))
  counts <- !is.na(rows$value) & rows$value > 0
  total <- function(terms) as.vector(rowsum(replace(terms, !counts, 0), group))
  cells <- total(as.double(counts))
  mean <- nan_to_na(exp(total(log(abs(rows$value))) / cells))
  se <- nan_to_na(mean * sqrt(total((rows$value_se / rows$value)^2)) / cells)
  data.frame(rows[match(seq_along(cells), group), keys], mean, se, cells, row.names = NULL)
}

# The full name of the `baseline`, if there is one.
check_baseline <- function(study, baseline) {
  if (!is_whole_study(study)) {
    abort("argument", "The study has lost its rows or some columns. Give it with all its columns.")
  }
  if (!is.null(baseline)) {
    check_choice(baseline, unique(attr(study, "run")$rows$method), "baseline")
  }
}

is_whole_study <- function(study) {
  columns <- c(study_keys, "risk", "se", "failed")
  nrow(study) > 0L && all(columns %in% names(study)) && !is.null(attr(study, "run"))
}

# The study's rows with a `value` and a `value_se`: the ratio to the `baseline`, or else the risk.
compared_rows <- function(study, baseline) {
  rows <- as.data.frame(study)[study_keys]
  if (is.null(baseline)) {
    return(data.frame(rows, value = study$risk, value_se = study$se))
  }
  run <- attr(study, "run")
  found <- match_rows(rows, run$rows)
  if (anyNA(found)) {
    abort("argument", "The study has rows that were renamed or come from another. Give one study.")
  }
  compared <- ratios(run, baseline)[found, ]
  data.frame(rows, value = compared$ratio, value_se = compared$ratio_se)
}

# subset() and the like would drop the losses behind the rows.
#' @export
`[.risk_study` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) {
    attr(part, "run") <- attr(x, "run")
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
  shown <- as.data.frame(x)[study_keys]
  shown[["risk (se)"]] <- with_error(x$risk, x$se)
  if (!is.null(x$ratio_se)) {
    shown[["ratio (se)"]] <- with_error(x$ratio, x$ratio_se)
  }
  if (any(x$failed > 0)) {
    shown$failed <- x$failed
  }
  run <- attr(x, "run")
  cat(
    "Risk over ", ncol(run$losses), " samples",
    if (!is.null(x$ratio_se)) paste0(", and its ratio to that of ", attr(x, "baseline")), "\n\n",
    sep = ""
  )
  print(shown, row.names = FALSE, right = FALSE, ...)
  errors <- run$errors[names(run$errors) %in% x$method[x$failed > 0]]
  if (length(errors) > 0L) {
    cat("\nThe first failure of each method:\n", list_messages(errors), "\n", sep = "")
  }
  invisible(x)
}
