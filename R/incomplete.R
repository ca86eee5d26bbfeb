# Censored, truncated and binned data, as a set for each row: from `x` to `uppers`, seen after `entries`.

# The rows of `x` with their sets, or NULL if it holds plain values.
as_sets <- function(x, name = "x") {
  if (inherits(x, "Surv")) {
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
    if (spec$family == "custom" || spec$family == "kernel" && is.list(spec$grid)) {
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

# The share of a fit below and above what the data show.
unseen_masses <- function(fit) {
  seen <- seen_range(fit)
  if (all(is.infinite(seen))) c(0, 0) else c(pvfold(seen[1L], fit), pvfold(seen[2L], fit, lower.tail = FALSE))
}

seen_range <- function(fit) {
  if (is.null(fit$seen)) c(-Inf, Inf) else fit$seen
}

describe_unseen <- function(fit, digits = 4) {
  sides <- which(is.finite(seen_range(fit)))
  sprintf(
    "%s of the mass lies %s %s, where the curve is a guess", format_share(unseen_masses(fit)[sides]),
    c("below", "above")[sides], format_values(seen_range(fit)[sides], fit$template, digits)
  )
}

warn_unseen <- function(fit, what, remedy) {
  warn("unseen", what, " rests on what the data do not show: ", toString(describe_unseen(fit)), ". ", remedy)
}

# The `quantiles` are not even computed unless the fit has an unseen part.
check_seen <- function(quantiles, fit) {
  seen <- seen_range(fit)
  if (any(is.finite(seen)) && any(quantiles < seen[1L] | quantiles > seen[2L], na.rm = TRUE)) {
    warn_unseen(fit, "A quantile", "`quantile(interval = \"confidence\")` gives what the data allow.")
  }
}
