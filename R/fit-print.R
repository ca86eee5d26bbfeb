# A fit in words.

#' @rdname summary.vfold_density
#' @order 2
#' @export
print.vfold_density <- function(x, digits = 4, ...) {
  facts <- fit_facts(check_fit(x))
  cat("Density estimate of ", x$data.name, " (", format_count(x$n), " values)\n", sep = "")
  say("Recorded:", describe_censoring(x))
  guess <- if (any(is.finite(seen_range(x)))) ", resting on the unseen part"
  say("Mean:", paste0(describe_moments(facts, x$template, digits), guess))
  say("Quartiles:", if (is.null(x$period)) toString(format_values(facts$quartiles, x$template, digits)))
  say(if (length(facts$modes$mass) == 1L) "Mode:" else "Modes:", describe_modes(facts, x$template, digits))
  say("Rounding:", describe_rounding(x, diff(facts$quartiles[-2L]), digits))
  say("Heaps:", describe_heaps(x, digits))
  say("Atoms:", describe_atoms(x, digits))
  if (any(is.finite(x$bounds))) {
    say(if (is.null(x$period)) "Bounds:" else "Period:", describe_bounds(x, digits))
  }
  say("Unseen:", describe_unseen(x, digits))
  say("Method:", describe_method(x))
  invisible(x)
}

say <- function(heading, text) {
  if (length(text) > 0L) {
    cat(sprintf("%-11s%s\n", c(heading, character(length(text) - 1L)), text), sep = "")
  }
}

describe_censoring <- function(fit) {
  counts <- fit$censoring[fit$censoring > 0]
  kinds <- paste(vapply(counts, format_count, ""), names(counts))
  kinds <- c(
    kinds, if (isTRUE(fit$has_entries)) "late entry",
    if (isTRUE(fit$is_chain)) paste("a chain, worth", format_count(signif(fit$tally$size, 2)), "draws")
  )
  if (length(kinds) > 0L) toString(kinds)
}

describe_moments <- function(facts, template, digits) {
  if (is.nan(facts$mean)) {
    return("none")
  }
  mean <- format_values(facts$mean, template, digits, facts$quartiles)
  sd <- if (is.finite(facts$sd)) c(format_digits(facts$sd, digits), time_unit(template)) else "infinite"
  paste0(mean, " (sd ", paste(sd, collapse = " "), ")")
}

describe_modes <- function(facts, template, digits, most = 5L) {
  mass <- facts$modes$mass
  shown <- which(rank(-mass, ties.method = "first") <= most)
  text <- format_values(facts$modes$location[shown], template, digits, facts$quartiles)
  if (length(mass) < 2L) {
    return(text)
  }
  more <- if (length(mass) > most) paste("and", length(mass) - most, "more")
  toString(c(sprintf("%s (%.0f%%)", text, 100 * mass[shown]), more))
}

describe_method <- function(fit) {
  if (!fit$family %in% "parametric") {
    return(fit$label)
  }
  is_calendar <- inherits(fit$template, c("Date", "POSIXct"))
  paste0(fit$label, ", ", fit$description, if (is_calendar) describe_origin(fit))
}

describe_origin <- function(fit) {
  paste0(" (counting ", time_unit(fit$template), " from 1970)")
}

# What describe_method() leaves out.
describe_details <- function(fit) {
  if (!is.na(fit$description) && fit$family != "parametric") {
    has_origin <- fit$family == "mixture" && inherits(fit$template, c("Date", "POSIXct"))
    paste0(fit$description, if (has_origin) describe_origin(fit))
  }
}

describe_contest <- function(fit) {
  if (fit$candidates == 0L) {
    return(NULL)
  }
  paste0(
    "among ", count_of(fit$candidates, "candidate"), " by \"", fit$criterion, "\", on ",
    if (fit$folds == 1L) "a hold-out" else count_of(fit$folds, "fold"),
    if (fit$repeats > 1L) paste(",", fit$repeats, "times over")
  )
}

# A unit far under the `spread` is only the last digit that was written down.
describe_rounding <- function(fit, spread, digits) {
  if (fit$resolution <= 1e-3 * spread && length(fit$heaps$unit) == 0L) {
    return(NULL)
  }
  step <- format_digits(fit$resolution, digits)
  unit <- paste(c(step, sub(if (step == "1") "s$" else "$", "", time_unit(fit$template))), collapse = " ")
  paste0(if (fit$resolution_varies) "to a step that varies, up to about " else "to a unit of ", unit)
}

describe_heaps <- function(fit, digits) {
  units <- format_digits(fit$heaps$unit, digits)
  sprintf("%s of the values were rounded to steps of %s", format_share(fit$heaps$share), units)
}

describe_atoms <- function(fit, digits, most = 5L) {
  atoms <- fit$atoms
  if (length(atoms$mass) == 0L) {
    return(NULL)
  }
  shown <- which(rank(-atoms$mass, ties.method = "first") <= most)
  c(
    sprintf(
      "%s of the mass at %s",
      format_share(atoms$mass[shown]), format_values(atoms$value[shown], fit$template, digits)
    ),
    if (nrow(atoms) > most) paste("and", nrow(atoms) - most, "more, in `$atoms`")
  )
}

describe_bounds <- function(fit, digits) {
  paste(format_values(fit$bounds, fit$template, digits), collapse = " to ")
}

count_of <- function(count, noun) {
  paste0(format_count(count), " ", noun, if (count != 1L) "s")
}

format_share <- function(share) {
  sprintf("%.3g%%", 100 * share)
}

format_digits <- function(numbers, digits) {
  vapply(numbers, format.default, "", digits = min(digits, 17))
}

# Numbers in the class of the data, with enough digits to tell those `beside` them apart at any offset.
format_values <- function(numbers, template, digits, beside = numbers) {
  numbers <- as.double(numbers)
  if (inherits(template, "Date")) {
    return(format(restore_class(round(numbers), template)))
  }
  if (inherits(template, "POSIXct")) {
    return(format(restore_class(round(numbers), template), usetz = TRUE))
  }
  finite <- unique(beside[is.finite(beside)])
  if (length(finite) > 1L) {
    digits <- digits + max(0, floor(log10(max(abs(finite)) / diff(range(finite)))))
  }
  text <- format_digits(numbers, digits)
  if (is.object(template)) sprintf("%s %s", text, time_unit(template)) else text
}

#' Print or summarise a fit
#'
#' `print()` gives the fitted law's mean, standard deviation and quartiles, its modes that hold 2% or more,
#' any rounding, heaps and atoms, and the method. `summary()` adds which modes the data support at the 5%
#' level, and how the method was chosen: each family's
#' best candidate and how near it came, or the default's members and their weights. For a kernel fit,
#' it sets the bandwidth beside those of [bw.ucv()] and [bw.SJ()], which ignore weights and bounds.
#'
#' @param object A result of [vfold_density()].
#' @param x For `print()`, the fit or its summary. For `summary()`, the data, which are needed only to
#'   compare bandwidths on more than 20,000 values.
#' @param digits The number of significant digits.
#' @param ... Must be empty for `summary()`; `print()` ignores it.
#' @return `summary()` gives a list of the `fit`, data frames of its `modes` and the `families`, and the
#'   `bandwidths` if a kernel won. The column `behind` is a family's best score less the winner's.
#'   For the default fit, the rows are its members, each with its `weight`.
#' @inherit density_loss references
#' @examples
#' summary(vfold_density(quakes$depth, c(est_kernel(), est_histogram())))
#' @order 1
#' @export
summary.vfold_density <- function(object, x = NULL, ...) {
  check_no_dots(..., .known = "x")
  families <- object$leaders[order(object$leaders$score), ]
  families$behind <- ifelse(families$score == object$score, 0, families$score - object$score)
  if (!is.null(families$weight)) {
    families <- families[order(-families$weight), ]
  }
  rownames(families) <- NULL
  values <- if (is.null(x)) object$values else all_values(check_rows(x, na.rm = TRUE))
  bandwidths <- if (!is.na(object$bw)) c(chosen = object$bw, peer_bandwidths(values))
  structure(
    list(fit = object, modes = vfold_modes(object), families = families, bandwidths = bandwidths),
    class = "summary.vfold_density"
  )
}

# What R's own selectors make of the same values: NA where they fail.
peer_bandwidths <- function(values) {
  if (is.null(values)) {
    return(NULL)
  }
  or_na <- function(rule) {
    tryCatch(apply_rule(rule, values), vfoldrobust_error = function(error) NA_real_)
  }
  c(bw.ucv = or_na("ucv"), bw.SJ = or_na("SJ"))
}

print_modes <- function(modes, fit, digits, most = 10L) {
  if (nrow(modes) < 2L || anyNA(modes$p.value)) {
    return(invisible())
  }
  cat("\nThe data support", sum(modes$p.value < 0.05), "of the curve's", nrow(modes), "modes:\n")
  modes <- modes[rank(modes$p.value, ties.method = "first") <= most, ]
  shown <- data.frame(
    location = format_values(modes$location, fit$template, digits), mass = format_share(modes$mass),
    p.value = format.pval(modes$p.value, digits = 2, eps = 1e-4),
    supported = ifelse(modes$p.value < 0.05, "yes", "no")
  )
  print(shown, row.names = FALSE)
}

#' @export
print.summary.vfold_density <- function(x, digits = 4, ...) {
  print(x$fit, digits = digits)
  say("", describe_details(x$fit))
  say("Chosen:", describe_contest(x$fit))
  print_modes(x$modes, x$fit, digits)
  if (!is.null(x$families$weight)) {
    cat("\nMembers (a lower score earns more weight; a step or corner must also be proven):\n")
    shown <- data.frame(weight = round(x$families$weight, 2), x$families[c("score", "label")])
    shown$label <- strtrim(shown$label, getOption("width") - 20L)
    print(shown, digits = digits, right = FALSE, row.names = FALSE)
  } else if (nrow(x$families) > 0L) {
    cat("\nThe best of each family (the lowest score wins):\n")
    shown <- x$families[c("family", "score", "behind", "label")]
    print(shown, digits = digits, right = FALSE, row.names = FALSE)
  }
  if (!is.null(x$bandwidths)) {
    cat("\nBandwidths:\n")
    print(x$bandwidths, digits = digits)
  }
  if (length(x$bandwidths) == 1L && x$fit$n > most_kept_values) {
    cat("To see bw.ucv and bw.SJ for so many values, give the data: summary(fit, x).\n")
  }
  invisible(x)
}
