# Runs a study's design. A cell is one density and one sample size; its samples are drawn in
# blocks, each from a random stream of its own, so that no plan can change them.

block_size <- 25L

# The `rows` of the study, their `losses` with a column for each sample, and each method's first
# `errors` and `warnings`.
run_design <- function(design, seed) {
  cells <- list(n = design$sizes, density = names(design$truths))
  starts <- seq(0, design$reps - 1, by = block_size)
  blocks <- combinations(c(cells, list(reps = pmin(block_size, design$reps - starts))))
  needs <- users_globals(design)
  progress <- progressr::progressor(nrow(blocks))
  results <- keep_seed({
    # The streams would inherit these from the session.
    RNGkind(normal.kind = "default", sample.kind = "default")
    future.apply::future_lapply(
      .mapply(list, blocks, NULL), run_block,
      design = design, progress = progress,
      future.seed = as.integer(seed), future.globals = needs$globals, future.packages = needs$packages
    )
  })
  cell <- rep(seq_len(prod(lengths(cells))), length(starts))
  losses <- split(lapply(results, `[[`, "losses"), cell)
  rows <- combinations(c(list(loss = design$loss_names, method = design$method_names), cells))
  list(
    rows = rows[study_keys],
    losses = do.call(rbind, lapply(unname(losses), do.call, what = cbind)),
    errors = first_of_each(lapply(results, `[[`, "errors")),
    warnings = first_of_each(lapply(results, `[[`, "warnings"))
  )
}

combinations <- function(values) {
  expand.grid(values, KEEP.OUT.ATTRS = FALSE, stringsAsFactors = FALSE)
}

# What the user's functions need from the session, and a worker would lack. future follows a function
# into those that it calls, but not into a list or an environment that holds more.
users_globals <- function(design) {
  found <- list(used = NULL, packages = NULL, visited = list())
  visit <- function(value) {
    if (is.list(value)) {
      return(lapply(unclass(value), visit))
    }
    is_own <- function(home) !is.null(home) && identical(topenv(home, NULL), globalenv())
    home <- if (is.function(value)) environment(value) else if (is.environment(value)) value
    if (!is_own(home) || identical(value, globalenv()) || any(vapply(found$visited, identical, NA, value))) {
      return(NULL)
    }
    found$visited <<- c(found$visited, value)
    if (is.environment(value)) {
      return(visit(as.list(value)))
    }
    needs <- future::getGlobalsAndPackages(value, home)
    found$used <<- union(found$used, names(needs$globals))
    found$packages <<- union(found$packages, needs$packages)
    visit(needs$globals)
  }
  visit(design)
  # A function carries its local variables with it, and they could hide globals of the same name.
  globals <- mget(intersect(as.character(found$used), names(globalenv())), globalenv())
  list(globals = globals, packages = found$packages)
}

run_block <- function(block, design, progress) {
  truth <- design$truths[[block$density]]
  # All are drawn first, so that a method that draws cannot change the samples.
  samples <- replicate(block$reps, draw_sample(truth, block$n), simplify = FALSE)
  judges <- make_judges(design, truth)
  outcomes <- unlist(lapply(samples, function(x) lapply(judges, attempt, x)), recursive = FALSE)
  progress()
  failure <- rep(NA_real_, length(design$loss_names))
  losses <- lapply(outcomes, function(outcome) if (is.null(outcome$error)) outcome$value else failure)
  list(
    losses = matrix(unlist(losses, use.names = FALSE), ncol = block$reps),
    errors = first_of_each(lapply(outcomes, `[[`, "error")),
    warnings = first_of_each(lapply(outcomes, `[[`, "warning"))
  )
}

draw_sample <- function(truth, n) {
  x <- truth$r(n)
  if (!is.numeric(x) || length(x) != n || !all(is.finite(x))) {
    abort("density", "In `densities`, `r(n)` must return `n` finite numbers.")
  }
  x
}

# For each method, a function from a sample to its losses.
make_judges <- function(design, truth) {
  measure <- function(estimate) {
    force(estimate)
    if (!is.function(design$loss)) {
      return(named_losses(estimate, truth, design$loss))
    }
    value <- design$loss(estimate, truth)
    if (!is.numeric(value) || length(value) != 1L || is.na(value)) {
      abort("argument", "`loss` must return one number, not ", describe_value(value), ".")
    }
    as.double(value)
  }
  judges <- lapply(design$methods, function(method) function(x) measure(method(x)))
  if (!is.null(design$oracle)) {
    judges$oracle <- function(x) {
      fits <- lapply(fit_all(x, design$oracle)$fits, as_bare_fit)
      do.call(pmin, lapply(fits, measure))
    }
  }
  judges
}

# Enough of a fit for density_loss(), dvfold() and their kin.
as_bare_fit <- function(table) {
  structure(c(table, list(template = double(), format = fit_format)), class = "vfold_density")
}

# The `value` of `judge(x)` or the message of its `error`, and that of its first `warning`.
attempt <- function(judge, x) {
  warnings <- NULL
  note <- function(warning) {
    warnings <<- c(warnings, conditionMessage(warning))
    tryInvokeRestart("muffleWarning")
  }
  outcome <- tryCatch(
    list(value = withCallingHandlers(judge(x), warning = note)),
    error = function(error) list(error = conditionMessage(error))
  )
  c(outcome, warning = warnings[1L])
}

# The first message under each name.
first_of_each <- function(messages) {
  messages <- unlist(messages)
  messages[!duplicated(names(messages))]
}

list_messages <- function(messages) {
  paste0("  ", names(messages), ": ", messages, collapse = "\n")
}
