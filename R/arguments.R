# The arguments that every way of choosing shares: their defaults, and their checks.

criteria <- c("baraud", "birge", "pooled", "ls", "kl")

# These judge each fold alone, so they need enough points in it.
foldwise_criteria <- c("baraud", "birge")

shared_arguments <- alist(
  criterion = "baraud", V = 5, theta = 1 / 4, folds = NULL, holdout = NULL, repeats = NULL,
  seed = 1, weights = NULL, bounds = c(-Inf, Inf), resolution = NULL, na.rm = FALSE,
  threads = getOption("vfoldrobust.threads", 2)
)

# Gives `f` those of the shared arguments that it lacks, after its `...`.
with_shared_arguments <- function(f) {
  own <- formals(f)
  formals(f) <- c(own, shared_arguments[!names(shared_arguments) %in% names(own)])
  f
}

# Checks `x` and the shared arguments in the `frame` of such a function, and lists them for Rust.
check_request <- function(frame, several_criteria = FALSE) {
  if (evalq(...length(), frame) > 0L) {
    known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
    eval(bquote(check_no_dots(..., .known = .(known))), frame)
  }
  if (evalq(missing(x), frame)) {
    abort("data", "`x` is missing. Give the data as the first argument.")
  }
  rows <- check_rows(frame$x, frame$weights, frame$folds, check_flag(frame$na.rm, "na.rm"))
  criterion <- check_choice(frame$criterion, criteria, "criterion", several_criteria)
  c(
    list(
      x = rows$x,
      weights = rows$weights,
      template = rows$template,
      bounds = check_bounds(frame$bounds, rows$template),
      resolution = if (!is.null(frame$resolution)) check_unit(frame$resolution, rows$template),
      criterion = criterion,
      theta = check_number(frame$theta, "theta", 0, 0.5, open = TRUE),
      seed = check_seed(frame$seed),
      threads = check_count(frame$threads, "threads", 1, limits$threads)
    ),
    check_split(frame, rows, criterion)
  )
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

check_unit <- function(resolution, template) {
  if (inherits(resolution, "difftime") && is.object(template)) {
    resolution <- as.double(resolution, units = time_unit(template))
  }
  check_number(resolution, "resolution", 0)
}

# How to split: one of V, folds and holdout, with the number of repeats.
check_split <- function(frame, rows, criterion) {
  repeats <- if (!is.null(frame$repeats)) check_count(frame$repeats, "repeats", 1, limits$repeats)
  n <- length(rows$x)
  if (is.null(frame$folds) && is.null(frame$holdout)) {
    V <- min(check_count(frame$V, "V", 2, limits$folds), max(n, 2))
    check_fold_count(V, "V", n, criterion, repeats)
    return(list(V = V, repeats = repeats))
  }
  given <- c(
    V = !evalq(missing(V), frame) && !is.null(frame$V),
    folds = !is.null(frame$folds),
    holdout = !is.null(frame$holdout)
  )
  if (sum(given) > 1L) {
    abort(
      "argument", paste0("`", names(which(given)), "`", collapse = " and "),
      " each say how to split the data. Give only one of them."
    )
  }
  if (given[["holdout"]]) {
    holdout <- check_number(frame$holdout, "holdout", 0, 1, open = TRUE)
    return(list(holdout = holdout, repeats = if (is.null(repeats)) 1 else repeats))
  }
  if (!is.null(repeats) && repeats > 1) {
    abort("argument", "`folds` fixes the split, so `repeats` cannot vary it. Give only one.")
  }
  list(folds = number_folds(rows$folds, criterion), repeats = 1)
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
