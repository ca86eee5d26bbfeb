# The user's own estimator as a family of candidates.

#' Your own estimator
#'
#' Enters an R function of yours as a family of candidates, one for each entry of `params`. It is
#' trained on each fold, and competes on the same terms as the built-in families.
#'
#' `fit` gets the training values as sorted plain numbers, without the atoms. If it has an argument
#' called `weights`, that gets their weights, which sum to 1. Otherwise unequal weights are applied by
#' giving it a systematic resample of the values.
#'
#' The density is integrated numerically, and refused if its mass is off by more than 1%. It is cut
#' to the `bounds`. The fit keeps a table of it, and not your function.
#'
#' `fit` runs on R's own thread, with the random stream set from `seed`, and the session's stream is
#' put back afterwards. Its errors and warnings come back with the candidate and the fold named. An
#' error holds the original one as `$parent`.
#'
#' @param fit A function of the training values `x` and one `param`. It returns a vectorised density
#'   function, or anything else that [density_loss()] takes as a density, such as a [density()]
#'   result.
#' @param params A vector or a list of tuning values. Its names, if any, label the candidates.
#' @return Candidates, to be joined by `c()` and given to [vfold_density()] or [vfold_scores()].
#' @family candidates
#' @inherit density_loss references
#' @examples
#' # A normal law around a trimmed mean.
#' trimmed <- function(x, param) {
#'   function(t) dnorm(t, mean(x, trim = param), mad(x))
#' }
#' summary(vfold_density(precip, c(est_custom(trimmed, c(0, 0.25)), est_kernel())))
#' @export
est_custom <- function(fit, params = list(NULL)) {
  if (missing(fit) || !is.function(fit)) {
    abort("candidates", "`fit` must be a function of `x` and `param` that returns a density.")
  }
  if (!(is.atomic(params) || is.list(params)) || length(params) == 0L || is.data.frame(params)) {
    abort("candidates", "`params` must be a vector or a list, with an entry for each candidate.")
  }
  check_candidate_count(length(params))
  params <- as.list(params)
  is_number <- vapply(params, function(param) is.numeric(param) && length(param) == 1L, NA)
  parameters <- if (all(is_number)) unlist(params, use.names = FALSE) else seq_along(params)
  spec <- new_spec(
    "custom", params,
    fit = fit, labels = custom_labels(params), parameters = as.double(parameters)
  )
  new_candidates(list(spec))
}

# Each candidate's name in `params`, or else its value, or else its position.
custom_labels <- function(params) {
  label <- function(position) {
    name <- names(params)[position]
    param <- params[[position]]
    if (!is.null(name) && !is.na(name) && nzchar(name)) {
      name
    } else if (!is.atomic(param) || length(param) != 1L) {
      paste("custom estimator", position)
    } else {
      paste("custom estimator, param =", if (is.character(param)) param else format(param))
    }
  }
  vapply(seq_along(params), label, "")
}

# Adds the function through which Rust gets the table of a candidate, fitted to sorted values.
with_trainer <- function(spec, request) {
  spec$log <- list2env(list(messages = list()))
  spec$train <- for_rust(function(index, x, weights, fold) {
    what <- paste0(
      "The candidate \"", spec$labels[index], "\", ",
      if (fold == 0) "on the whole sample," else paste0("in fold ", fold, ",")
    )
    run_users_code(what, request$seed, spec$log, {
      density <- call_fit(spec$fit, x, spec$grid[[index]], weights)
      table <- list(shape = as_table(density, "fit(x, param)", mass_hints(x))$shape)
      if (length(table$shape$mass) == 0L || diff(fit_values(table, request$bounds, "cdf")) == 0) {
        abort("density", "`fit(x, param)` has no density within `bounds`. Return one that has.")
      }
      table
    })
  })
  spec
}

# Where a density fitted to the sorted `x` has its mass: throughout the bulk, and at isolated
# values. Each hint costs calls to the user's function.
mass_hints <- function(x, count = 48L) {
  wide_gaps <- utils::head(order(diff(x), decreasing = TRUE), count)
  c(thinned(x, count), x[wide_gaps], x[wide_gaps + 1L])
}

call_fit <- function(fit, x, param, weights) {
  n <- length(x)
  if ("weights" %in% names(formals(fit))) {
    return(fit(x, param, weights = if (is.null(weights)) rep(1 / n, n) else weights / sum(weights)))
  }
  if (!is.null(weights)) {
    # A systematic resample follows the weights as closely as n equal ones can.
    x <- x[findInterval((seq_len(n) - 0.5) / n, cumsum(weights) / sum(weights)) + 1L]
  }
  fit(x, param)
}

# Runs `code` on a random stream of its own. Its errors are put down to `what`. Its warnings and
# messages wait in the `log`, since the caller's handlers are out of reach from inside Rust.
run_users_code <- function(what, seed, log, code) {
  on_error <- function(error) {
    abort("custom", what, " failed: ", conditionMessage(error), parent = error)
  }
  on_warning <- function(warning) {
    text <- conditionMessage(warning)
    if (!text %in% log$texts) {
      log$texts <- c(log$texts, text)
      log$sources <- c(log$sources, what)
    }
    tryInvokeRestart("muffleWarning")
  }
  on_message <- function(message) {
    log$messages[[paste(">", conditionMessage(message))]] <- message
    tryInvokeRestart("muffleMessage")
  }
  keep_seed({
    set.seed(seed, "default", "default", "default")
    tryCatch(withCallingHandlers(code, warning = on_warning, message = on_message), error = on_error)
  })
}

replay_conditions <- function(spec) {
  lapply(spec$log$messages, message)
  for (i in seq_along(spec$log$texts)) {
    warn("custom", spec$log$sources[i], " warned: ", spec$log$texts[i])
  }
}
