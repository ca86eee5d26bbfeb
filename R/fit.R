# The fit as a list.

# The number of the fit's layout. Raise it when a field changes meaning, and keep reading the old.
fit_format <- 2L

# A kernel fit keeps up to this many values, from which summary() computes other bandwidths.
most_kept_values <- 20000

new_fit <- function(choice, request, call, name = deparse(call$x, width.cutoff = 500L, nlines = 1L)) {
  winner <- if (length(choice$winner$family) > 0L) {
    entry_columns(choice$winner, choice$specs)
  } else {
    list(family = NA_character_, label = "atoms only", parameter = NA_real_)
  }
  leaders <- entry_table(choice$leaders$entries, choice$specs)
  leaders$score <- as.double(unlist(choice$leaders$scores))
  leaders$weight <- choice$leaders$weights
  n <- as.integer(if (is.null(request$draws)) observations(request) else request$draws)
  is_plain <- is.null(request$uppers) && is.null(request$period) && is.null(request$draws)
  keeps_values <- !is.na(choice$bw) && n <= most_kept_values && is_plain
  fit <- list(
    x = choice$x,
    y = choice$y,
    bw = choice$bw,
    n = n,
    call = call,
    data.name = name,
    has.na = FALSE,
    family = winner$family,
    label = paste0(winner$label, if (!is.null(request$period) && choice$candidates > 0L) ", wrapped"),
    # A named law has no tuning value, only a place in a list.
    parameter = if (winner$family %in% "parametric") NA_real_ else winner$parameter,
    description = choice$description,
    coefficients = unlist(choice$parameters),
    log_likelihood = choice$log_likelihood * (n / observations(request)),
    is_chain = !is.null(request$draws),
    score = choice$score,
    criterion = request$criterion,
    candidates = choice$candidates,
    folds = choice$folds,
    repeats = choice$repeats,
    leaders = leaders,
    resolution = choice$resolution,
    resolution_varies = choice$resolution_varies,
    heaps = structure(list2DF(choice$heaps[c("unit", "share")]), origin = choice$heaps$origin),
    range = choice$range,
    bounds = choice$bounds,
    period = request$period,
    seen = choice$seen,
    censoring = count_sets(request),
    has_entries = !is.null(request$entries),
    atoms = list2DF(choice$law$atoms),
    shape = choice$law$shape,
    tails = choice$law$tails,
    tally = choice$tally,
    template = request$template,
    values = if (keeps_values) sort(all_values(request)),
    format = fit_format
  )
  structure(fit, class = c("vfold_density", "density"))
}

# do.call() puts whole vectors and functions in the call, which would print for pages.
without_inline_data <- function(call) {
  if (is.function(call[[1L]])) {
    call[[1L]] <- quote(vfold_density)
  }
  abridge <- function(argument) {
    is_short <- is.language(argument) || (!is.recursive(argument) && length(argument) <= 5L)
    if (is_short) argument else as.name(paste0("<", class(argument)[1L], ">"))
  }
  as.call(lapply(call, abridge))
}

check_fit <- function(fit) {
  if (missing(fit) || !inherits(fit, "vfold_density")) {
    abort("fit", "`fit` must be a result of `vfold_density()`. Give it as the second argument.")
  }
  if (!is.list(fit) || !isTRUE(fit$format <= fit_format)) {
    abort("fit", "`fit` was not made by this or an earlier version of vfoldrobust. Update it.")
  }
  # Rust checks the law itself. A bare one, as risk_study() makes, has no call and needs no more.
  needed <- c(if (fit$format >= 2L) "tails", if (!is.null(fit$call)) c("n", "resolution", "bounds", "range"))
  for (name in needed) {
    if (is_lost(fit[[name]], name)) {
      abort("fit", "The fit is damaged: its `", name, "` is lost. Fit the data again, or use an intact copy.")
    }
  }
  fit
}

is_lost <- function(field, name) {
  length(field) == 0L || name != "tails" && (!is.numeric(field) || anyNA(field))
}

# Whether the fit is more than atoms on a floor.
has_curve <- function(fit) {
  length(fit$shape$mass) > 0L
}
