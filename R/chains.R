# Draws from Markov chains, as coda and posterior hold them. Neither package is needed.

is_chain <- function(x) {
  inherits(x, c("mcmc", "mcmc.list", "draws", "rvar", "vfold_chain"))
}

# A vector for each variable, with one chain after another. Each has any importance `weights` with it.
chain_variables <- function(x) {
  columns <- draw_columns(x)
  weights <- importance(columns)
  columns[c(".chain", ".iteration", ".draw", ".log_weight")] <- NULL
  lapply(columns, function(draws) if (is.numeric(draws)) new_chain(draws, weights) else draws)
}

new_chain <- function(draws, weights = NULL) {
  structure(as.double(draws), weights = weights, class = "vfold_chain")
}

importance <- function(columns) {
  logs <- columns[[".log_weight"]]
  if (!is.null(logs)) exp(logs - max(logs))
}

draw_columns <- function(x, name = "") {
  if (inherits(x, "rvar")) {
    return(rvar_columns(attr(x, "draws"), name))
  }
  if (inherits(x, "draws_rvars")) {
    return(do.call(c, unname(Map(draw_columns, unclass(x), names(x)))))
  }
  if (inherits(x, c("mcmc.list", "draws_list"))) {
    chains <- lapply(unclass(x), draw_columns)
    return(do.call(Map, c(c, unname(chains))))
  }
  if (is.list(x)) {
    rows <- if (inherits(x, "draws_df")) order(x[[".chain"]], x[[".iteration"]]) else TRUE
    return(lapply(unclass(x), `[`, rows))
  }
  # The variables run along the last dimension.
  rank <- length(dim(x))
  labels <- if (rank > 1L) dimnames(x)[[rank]]
  count <- if (rank > 1L) dim(x)[rank] else 1L
  matrix_columns(matrix(unclass(x), ncol = count, dimnames = list(NULL, labels)))
}

rvar_columns <- function(draws, name) {
  places <- do.call(paste, c(expand.grid(lapply(dim(draws)[-1L], seq_len)), sep = ","))
  labels <- if (length(places) > 1L) paste0(name, "[", places, "]") else name
  matrix_columns(matrix(draws, ncol = length(places), dimnames = list(NULL, labels)))
}

matrix_columns <- function(x) {
  stats::setNames(lapply(seq_len(ncol(x)), function(column) x[, column]), colnames(x))
}

# The only variable of a chain.
one_chain <- function(x) {
  variables <- if (inherits(x, "vfold_chain")) list(x) else chain_variables(x)
  if (length(variables) != 1L) {
    abort("data", "`x` has ", length(variables), " variables. Give one at a time.")
  }
  variables[[1L]]
}

# A run of rejected proposals becomes one heavier row, and the folds become runs of successive rows.
as_runs <- function(request) {
  if (!is.null(request$holdout) || !is.null(request$counts) || max(request$repeats, 1) > 1) {
    abort("argument", "A chain is split into runs of draws. Leave out `holdout`, `repeats` and `counts`.")
  }
  draws <- length(request$x)
  starts <- which(c(TRUE, !(request$x[-1L] == request$x[-draws]) %in% TRUE))
  # Too few moves to split: such a chain is read as a plain sample.
  if (length(starts) < 2 * request$V) {
    return(request)
  }
  lengths <- diff(c(starts, draws + 1))
  request$weights <- if (is.null(request$weights)) {
    lengths
  } else {
    rowsum(request$weights, rep(starts, lengths), reorder = FALSE)[, 1L]
  }
  runs <- floor((seq_along(starts) - 1) * request$V / length(starts))
  request$folds <- if (is.null(request$folds)) runs else request$folds[starts]
  request[c("x", "draws")] <- list(request$x[starts], draws)
  request
}
