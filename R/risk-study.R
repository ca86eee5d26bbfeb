#' Compare density estimators by simulation
#'
#' Draws samples from known densities, runs each method on the same samples, and averages the
#' losses.
#'
#' The `risk` is the mean loss over the samples, and `se` its standard error. With a `baseline`,
#' `ratio` is \eqn{r = \bar{a} / \bar{b}}, where \eqn{a} and \eqn{b} are the losses of the method
#' and of the baseline on the samples where both worked. Its standard error is that of the mean of
#' \eqn{(a - r b) / \bar{b}}, so the noise that the two share cancels.
#'
#' A method fails on a sample if it signals an error or returns something that is not a density.
#' That sample is counted in `failed` and left out of the method's risk; `print()` shows the first
#' message. A method that fails on every sample is an error. The methods' warnings are gathered into one.
#'
#' # Parallel runs and progress
#'
#' The study needs the packages future.apply and progressr. It follows [future::plan()], so
#' `plan(multisession)` or a cluster spreads it, and gives the same numbers under any plan. It
#' leaves your random stream as it was. Wrap the call in [progressr::with_progress()] to see a
#' progress bar.
#'
#' @param methods A named list of functions. Each takes a sample and returns an estimate, in any
#'   form that [density_loss()] takes.
#' @param densities Names or ids of [reference densities][reference_density], or a list of them.
#'   An entry may also be your own density: a list of its density, distribution and random
#'   functions `d(x)`, `p(q)` and `r(n)`. The list's names, if any, label the results.
#' @param n Sample sizes.
#' @param reps The number of samples for each density and size. A study may compute up to
#'   \eqn{10^8} losses in all.
#' @param loss One or more of [density_loss()]'s losses, or a function of an estimate and a truth
#'   that returns one number. The truth has functions `d` and `p`.
#' @param seed Picks the samples. Studies with the same `seed`, `densities`, `n` and `reps` see the
#'   same ones.
#' @param baseline The name of a method, or `"oracle"`, to which the others are compared.
#' @param oracle Candidates, such as `est_kernel()`. Adds a method `"oracle"`: the least loss of
#'   any of them on each sample, which no rule that picks among them can beat.
#' @returns A data frame of class `risk_study`, with a row for each `density`, `n`, `method` and
#'   `loss`. Its other columns are `risk`, `se`, `failed` and, with a baseline, `ratio` and
#'   `ratio_se`. [summary.risk_study()] averages and plots it.
#' @inherit reference_density references
#' @family comparisons
#' @examplesIf requireNamespace("future.apply") && requireNamespace("progressr")
#' methods <- list(
#'   vfold = function(x) vfold_density(x, est_kernel()),
#'   SJ = function(x) density(x, bw = "SJ"),
#'   hist = function(x) hist(x, plot = FALSE)
#' )
#' gamma <- list(d = \(x) dgamma(x, 3), p = \(q) pgamma(q, 3), r = \(n) rgamma(n, 3))
#' study <- risk_study(methods, list("claw", gamma = gamma), n = 200, reps = 20, baseline = "SJ")
#' study
#' plot(study)
#' @export
risk_study <- function(methods, densities, n, reps, loss = "hellinger", seed = 1, baseline = NULL,
                       oracle = NULL) {
  if (missing(methods) || missing(densities) || missing(n) || missing(reps)) {
    abort("argument", "Give all of `methods`, `densities`, `n` and `reps`.")
  }
  design <- check_design(methods, densities, n, reps, loss, oracle)
  if (!is.null(baseline)) {
    baseline <- check_choice(baseline, design$method_names, "baseline")
  }
  run <- run_design(design, check_seed(seed))
  hopeless <- setdiff(design$method_names, run$rows$method[rowSums(!is.na(run$losses)) > 0L])
  if (length(hopeless) > 0L) {
    abort("method", "Mend the `methods` that failed on every sample:\n", list_messages(run$errors[hopeless]))
  }
  if (length(run$warnings) > 0L) {
    warn("method", "Some `methods` warned. The first of each:\n", list_messages(run$warnings))
  }
  table <- cbind(run$rows, risks(run$losses))
  if (!is.null(baseline)) {
    table <- cbind(table, ratios(run, baseline))
  }
  structure(table, run = run, baseline = baseline, class = c("risk_study", "data.frame"))
}

# Stated in ?risk_study. Every loss is kept, for paired comparisons.
most_losses <- 1e8

check_design <- function(methods, densities, n, reps, loss, oracle) {
  check_installed(c("future.apply", "progressr"), "`risk_study()`")
  method_names <- check_methods(methods, has_oracle = !is.null(oracle))
  if (!is.null(oracle) && length(flatten_specs(oracle)) == 0L) {
    abort("candidates", "`oracle` is empty. Give a family, such as `est_kernel()`.")
  }
  if (!is.numeric(n) || length(n) == 0L) {
    abort("argument", "`n` must be one or more sample sizes, not ", describe_value(n), ".")
  }
  if (!is.function(loss)) {
    loss <- check_choice(loss, loss_names, "loss", several = TRUE)
  }
  design <- list(
    methods = methods,
    method_names = method_names,
    oracle = oracle,
    truths = check_truths(densities),
    sizes = unique(vapply(n, check_count, 0, "n", 2, limits$values, USE.NAMES = FALSE)),
    reps = check_number(reps, "reps", 1, whole = TRUE),
    loss = loss,
    loss_names = if (is.function(loss)) "custom" else loss
  )
  count <- design$reps * prod(lengths(design[c("method_names", "truths", "sizes", "loss_names")]))
  if (count > most_losses) {
    abort_limit("The number of losses from `reps`, `n`, `densities` and `methods`", count, most_losses)
  }
  design
}

# The names of the methods, the oracle included.
check_methods <- function(methods, has_oracle) {
  if (!is.list(methods) || !all(vapply(methods, is.function, NA)) || length(methods) == 0L) {
    abort("argument", "`methods` must be a list of functions, such as `list(kde = density)`.")
  }
  method_names <- c(names(methods), if (has_oracle) "oracle")
  if (is.null(names(methods)) || !are_labels(method_names)) {
    abort(
      "argument", "`methods` must have distinct names, as in `list(kde = density)`",
      if (has_oracle) ", and leave \"oracle\" to the `oracle`", "."
    )
  }
  method_names
}

are_labels <- function(names) {
  !anyNA(names) && all(nzchar(names)) && !anyDuplicated(names)
}

check_installed <- function(packages, purpose) {
  absent <- packages[!vapply(packages, requireNamespace, NA, quietly = TRUE)]
  if (length(absent) > 0L) {
    abort("package", purpose, " needs more packages. Run `install.packages(", deparse(absent), ")`.")
  }
}

# The densities as tables that can be drawn from, named by their labels.
check_truths <- function(densities) {
  if (has_functions(densities, "r")) {
    densities <- list(densities)
  }
  if (!(is.character(densities) || is.list(densities)) || length(densities) == 0L) {
    abort("density", "`densities` must be names or a list, not ", describe_value(densities), ".")
  }
  truths <- lapply(densities, as_truth)
  field <- function(name) vapply(truths, function(truth) c(truth[[name]], "custom")[1L], "")
  labels <- field("name")
  # Three names belong to both sets of reference densities.
  shared <- labels %in% labels[duplicated(labels)]
  labels[shared] <- paste0(labels, " (", field("id"), ")")[shared]
  given <- which(nzchar(names(densities)) & !is.na(names(densities)))
  labels[given] <- names(densities)[given]
  if (!are_labels(labels)) {
    abort("density", "`densities` has two entries with one name. Give each a name of its own.")
  }
  stats::setNames(truths, labels)
}

as_truth <- function(density) {
  if (is.character(density) || inherits(density, "reference_density")) {
    return(as_table(density, "densities"))
  }
  if (!has_functions(density, c("d", "p", "r"))) {
    abort(
      "density", "Each of `densities` must be a reference density, its name, or a list of ",
      "functions `d`, `p` and `r`, not ", describe_value(density), "."
    )
  }
  # A wrong generator is refused now, not on a worker.
  keep_seed(draw_sample(density, 2))
  structure(c(density[c("d", "p", "r")], table_of_law(density, "densities")), class = "density_table")
}
