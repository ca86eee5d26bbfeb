# The part of a fit about which censored or binned data say nothing.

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
