# A collection of candidates is a list of specs. A spec is one family with one value of each
# option, and a `grid` of tuning values, or NULL for the family's own.

new_spec <- function(family, grid, ...) {
  spec <- list(family = family, grid = grid, ...)
  class(spec) <- "vfold_spec"
  spec
}

new_candidates <- function(specs) {
  class(specs) <- "vfold_candidates"
  specs
}

# A spec for each combination of the options in `...`.
new_family <- function(family, grid, ...) {
  specs <- list(new_spec(family, grid))
  options <- list(...)
  for (name in names(options)) {
    with_value <- function(value) lapply(specs, `[[<-`, name, value)
    specs <- unlist(lapply(options[[name]], with_value), recursive = FALSE)
  }
  new_candidates(specs)
}

# The specs in families that were joined by c() or list(), to any depth.
flatten_specs <- function(candidates) {
  if (inherits(candidates, "vfold_spec")) {
    return(list(candidates))
  }
  if (!is.null(candidates) && (!is.list(candidates) || is.data.frame(candidates))) {
    abort(
      "candidates", "`candidates` must come from the est_*() functions, not ",
      describe_value(candidates), ". For instance, use `c(est_kernel(), est_histogram())`."
    )
  }
  unlist(lapply(candidates, flatten_specs), recursive = FALSE, use.names = FALSE)
}

# The specs as Rust takes them: rules evaluated, and custom fits wrapped.
prepare_specs <- function(candidates, request) {
  specs <- flatten_specs(candidates)
  if (length(specs) == 0L) {
    abort("candidates", "`candidates` is empty. Give a family, such as `est_auto()`.")
  }
  check_families(specs, request)
  # A default grid holds some tens of candidates.
  size <- function(spec) if (is.null(spec$grid)) 20L else length(spec$grid)
  check_candidate_count(sum(vapply(specs, size, 0L)))
  lapply(evaluate_rules(specs, request), function(spec) {
    if (spec$family != "custom") {
      return(spec)
    }
    check_listable(request)
    with_trainer(spec, request)
  })
}

check_candidate_count <- function(count) {
  if (count > limits$candidates) {
    abort_limit("The number of candidates", count, limits$candidates)
  }
}

# Calls one of Rust's entry points. In its result, `specs` are those that it was given.
run_candidates <- function(rust_function, request, candidates) {
  specs <- prepare_specs(candidates, request)
  result <- rust_function(request, specs)
  lapply(specs, replay_conditions)
  c(from_rust(result), list(specs = specs))
}

entry_table <- function(entries, specs) {
  list2DF(entry_columns(entries, specs))
}

# The family, label and parameter of each in Rust's list of candidates.
entry_columns <- function(entries, specs) {
  for (row in which(entries$family == "custom")) {
    spec <- specs[[entries$spec[row]]]
    entries$label[row] <- spec$labels[entries$index[row]]
    entries$parameter[row] <- spec$parameters[entries$index[row]]
  }
  entries[c("family", "label", "parameter")]
}

#' @export
c.vfold_candidates <- function(...) {
  new_candidates(flatten_specs(list(...)))
}

#' @export
print.vfold_candidates <- function(x, ...) {
  cat("Candidate density estimators\n", paste0("  ", vapply(x, describe_spec, ""), "\n"), sep = "")
  invisible(x)
}

describe_spec <- function(spec) {
  grid <- if (spec$family == "custom") spec$labels else spec$grid
  if (is.numeric(grid)) {
    grid <- signif(grid, 3)
  }
  options <- unlist(spec[c("kernel", "basis", "wavelet", "rule")])
  details <- c(
    options,
    if (!is.null(spec$transform) && spec$transform != "none") paste(spec$transform, "scale"),
    if (isTRUE(spec$ends)) "estimated ends"
  )
  paste0(
    spec$family,
    if (length(details) > 0L) paste0(" (", toString(details), ")"),
    ": ",
    if (is.null(grid)) "chosen from the data" else toString(grid, width = 60)
  )
}
