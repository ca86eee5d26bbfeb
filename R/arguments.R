# The arguments that every way of choosing shares: their defaults, and their checks.

criteria <- c("baraud", "birge", "pooled", "ls", "kl")

# These judge each fold alone, so they need enough points in it.
foldwise_criteria <- c("baraud", "birge")

shared_arguments <- alist(
  criterion = "baraud", V = 5, theta = 1 / 4, folds = NULL, holdout = NULL, repeats = NULL,
  seed = 1, weights = NULL, counts = NULL, bounds = c(-Inf, Inf), resolution = NULL, atoms = NULL,
  period = NULL, na.rm = FALSE, threads = getOption("vfoldrobust.threads", 2)
)

# Gives `f` those of the shared arguments that it lacks, after its `...`.
with_shared_arguments <- function(f) {
  own <- formals(f)
  formals(f) <- c(own, shared_arguments[!names(shared_arguments) %in% names(own)])
  f
}

default_request <- lapply(shared_arguments[c("criterion", "V", "theta", "seed", "bounds")], eval)

# Checks `x` and the shared arguments of a `call` to such a function, and lists them for Rust.
# Defaults are not checked: on a small sample that would take as long as the choice itself.
check_request <- function(frame, call, defaults = default_request) {
  given <- names(call)[-1L]
  if (!identical(given, "x")) {
    check_names(given, names(frame))
  }
  na.rm <- any(given == "na.rm") && check_flag(frame$na.rm, "na.rm")
  is_dependent <- is.object(frame$x) && is_chain(frame$x)
  x <- if (is_dependent) unclass(one_chain(frame$x)) else frame$x
  weights <- if (is_dependent && is.null(frame$weights)) attr(x, "weights") else frame$weights
  request <- c(check_rows(x, na.rm, weights, frame$counts, frame$folds), defaults)
  request$threads <- check_count(frame$threads, "threads", 1, limits$threads)
  request <- with_options(request, frame, given)
  if (is.null(request$period) && is.object(frame$x)) {
    request$period <- own_period(frame$x)
  }
  if (!is.null(request$period)) {
    request <- on_circle(request)
  }
  if (length(given) > 1L) {
    request <- check_split(request, any(given == "V") && !is.null(frame$V))
  }
  if (is_dependent) as_runs(request) else request
}

with_options <- function(request, frame, given) {
  for (name in given) {
    request[[name]] <- switch(name,
      criterion = check_choice(frame$criterion, criteria, name, length(request$criterion) > 1L),
      V = if (is.null(frame$V)) request$V else check_count(frame$V, name, 2, limits$folds),
      theta = check_number(frame$theta, name, 0, 0.5, open = TRUE),
      holdout = if (!is.null(frame$holdout)) check_number(frame$holdout, name, 0, 1, open = TRUE),
      repeats = if (!is.null(frame$repeats)) check_count(frame$repeats, name, 1, limits$repeats),
      seed = check_seed(frame$seed),
      bounds = check_bounds(frame$bounds, request$template),
      resolution = if (!is.null(frame$resolution)) check_unit(frame$resolution, request$template),
      atoms = check_atoms(frame$atoms, request$template),
      period = if (!is.null(frame$period)) check_period(frame$period, request$template),
      next
    )
  }
  request
}

check_names <- function(given, known) {
  if (!"x" %in% given) {
    abort("data", "`x` is missing. Give the data as the first argument.")
  }
  if (!all(given %in% known)) {
    abort_extra_argument(setdiff(given, known)[1L], sort(known))
  }
}

check_bounds <- function(bounds, template) {
  if (is.object(bounds)) {
    bounds <- as_numbers(bounds, "bounds", template)
  }
  if (!is.numeric(bounds) || length(bounds) != 2L || anyNA(bounds) || bounds[1L] >= bounds[2L]) {
    abort(
      "bounds", "`bounds` must be two numbers, the lower one first. ",
      "Use -Inf or Inf for an end that is not known."
    )
  }
  as.double(bounds)
}

# Rust finds the atoms if given NULL, and otherwise takes only those listed.
check_atoms <- function(atoms, template) {
  if (is.null(atoms) || isTRUE(atoms)) {
    return(NULL)
  }
  atoms <- if (isFALSE(atoms)) double() else as_numbers(atoms, "atoms", template)
  if (!all(is.finite(atoms))) {
    abort("argument", "`atoms` must be finite values, NULL to find them, or FALSE for none.")
  }
  sort(atoms)
}

check_unit <- function(resolution, template) {
  if (is.object(resolution)) {
    lengths <- if (is.object(template)) .difftime(double(), time_unit(template)) else template
    # A step is a difference, which matters for degrees Celsius.
    resolution <- diff(as_numbers(resolution * rep(0:1, each = length(resolution)), "resolution", lengths))
  }
  check_number(resolution, "resolution", 0)
}

# Checks that V, folds, holdout, repeats and the criterion go together.
check_split <- function(request, has_v) {
  given <- c(V = has_v, folds = !is.null(request$folds), holdout = !is.null(request$holdout))
  if (sum(given) > 1L) {
    abort(
      "argument", paste0("`", names(which(given)), "`", collapse = " and "),
      " each say how to split the data. Give only one of them."
    )
  }
  if (given[["folds"]]) {
    refuse_unless_plain(request, "`folds`", "Give `V` instead.")
    if (max(request$repeats, 1) > 1) {
      abort("argument", "`folds` fixes the split, so `repeats` cannot vary it. Give only one.")
    }
    request$folds <- number_folds(request$folds, request$criterion)
  } else if (has_v) {
    n <- observations(request)
    check_fold_count(min(request$V, n), "V", n, request$criterion, request$repeats)
  }
  request
}

# Fold labels of any type, as numbers from 0 that do not depend on the order of the rows.
number_folds <- function(folds, criterion) {
  if (anyNA(folds)) {
    abort("folds", "`folds` has missing values. Give each row a fold.")
  }
  labels <- sort(unique(as.vector(folds)))
  if (length(labels) < 2L && length(folds) >= 2L) {
    abort("folds", "`folds` has one label among the rows that count. Use at least two.")
  }
  check_fold_count(length(labels), "folds", length(folds), criterion, 1)
  match(as.vector(folds), labels) - 1
}

check_fold_count <- function(count, name, n, criterion, repeats) {
  if (count * max(repeats, 1) > limits$folds) {
    what <- paste0("The number of folds from `", name, "` and `repeats`")
    abort_limit(what, count * max(repeats, 1), limits$folds)
  }
  most <- max(20, n %/% 25)
  if (count > most && any(criterion %in% foldwise_criteria)) {
    abort(
      "folds", "`", name, "` makes ", format_count(count), " folds, too small for the tests of ",
      "\"baraud\" and \"birge\". Use at most ", format_count(most), ", or a `criterion` among ",
      quote_all(setdiff(criteria, foldwise_criteria)), "."
    )
  }
}
