# The ways of choosing: a bandwidth, breaks, a whole estimator, or every candidate's score.

#' Choose a kernel bandwidth
#'
#' Picks the bandwidth for [density()] by robust V-fold cross-validation. Use it where you would use
#' [bw.SJ()] or [bw.ucv()]: `density(x, bw = bw.vfold(x))`.
#'
#' The candidates are the estimates
#' \deqn{\hat f_h(t) = \frac{1}{nh} \sum_{i=1}^n K\left(\frac{t - x_i}{h}\right)}{
#'   f(t) = sum K((t - x_i) / h) / (n h)}
#' for a grid of bandwidths \eqn{h}, where the kernel \eqn{K} has standard deviation 1. The robust
#' criteria aim at the least Hellinger distance to the truth. On heavy tails that calls for a wider
#' bandwidth than [bw.SJ()], which aims at the least squared error.
#'
#' Scores are nearly level around the best bandwidth, so the winner on a grid jumps with the split. With
#' `bw = NULL` the answer is a weighted mean over the default grid instead, which holds still; see
#' `vignette("method")`. It differs a little from the winner of [est_kernel()], and is the same under
#' `"pooled"` as under `"baraud"`. A grid that you give is used as it is, and its winner is returned.
#'
#' On rounded data the default grid starts at 0.6 recording units, below which `density()` draws a
#' comb. Atoms are left out of the choice, but `density()` will still smooth them, and it knows
#' nothing of `bounds`. [vfold_density()] handles both.
#'
#' @inheritParams vfold_density
#' @param bw The bandwidths to choose from: numbers, or names of the rules that [density()] knows,
#'   as in [est_kernel()]. `NULL` picks a grid from the data.
#' @param kernel One of the seven kernels of [density()]. Give `density()` the same one.
#' @return One positive number, in the units of `x`: days for dates, and seconds for times. For a
#'   constant sample it is arbitrary, and comes with a warning.
#' @inherit vfold_density references
#' @seealso [vfold_density()] for the criteria, the treatment of the data and the limits.
#' @examples
#' x <- faithful$eruptions
#' plot(density(x, bw = bw.vfold(x)))
#'
#' # One wild value hardly moves it.
#' c(bw.vfold(x), bw.vfold(c(x, 9999)))
#'
#' # Let it judge between R's own rules.
#' bw.vfold(x, bw = c("nrd0", "SJ", "ucv"))
#' @export
bw.vfold <- with_shared_arguments(function(x, bw = NULL, kernel = "gaussian", ...) {
  request <- check_request(environment(), match.call())
  refuse_unless_plain(request, "`bw.vfold()`, like `density()`,")
  if (!missing(kernel)) {
    kernel <- check_choice(kernel, kernels, "kernel")
  }
  specs <- list(list(family = "kernel", kernel = kernel, transform = "none"))
  if (!is.null(bw)) {
    specs[[1L]]$grid <- check_bandwidths(bw)
    specs <- evaluate_rules(specs, request)
  }
  choice <- from_rust(rust_bandwidth(request, specs))
  if (choice$is_constant) {
    warn(
      "constant", "`x` has no spread to smooth, only repeated values, so the bandwidth is ",
      "arbitrary. `vfold_density()` reports such values as atoms."
    )
  }
  if (choice$at_edge) {
    warn_at_edge(specs[[1L]], paste("bandwidth", format(choice$bw, digits = 3)))
  }
  choice$bw
})

#' Choose the breaks of a histogram
#'
#' Picks the breaks for [hist()] by robust V-fold cross-validation:
#' `hist(x, breaks = vfold_breaks)`. For dates and times, write `hist(x, breaks = vfold_breaks(x))`.
#'
#' For equal bins, the number is a weighted mean of those tried, which is steadier than the winner.
#'
#' The breaks always cover the data, so `hist()` counts every value. A wild value gets a wide outer
#' bin, and leaves the bulk as it was; `hist()` then draws densities rather than counts. On rounded
#' data the breaks fall between recorded values.
#'
#' @inheritParams vfold_density
#' @param type `"regular"` for bins of equal width, as in [est_histogram()]; `"irregular"` for bins
#'   that follow the data, as in [est_irregular()]; `"best"` lets the two compete.
#' @return The increasing breaks, with the class of `x` if that is a date, a time or a duration.
#' @inherit vfold_density references
#' @seealso [vfold_density()] for the criteria, the treatment of the data and the limits.
#' @examples
#' hist(faithful$waiting, breaks = vfold_breaks)
#' hist(rivers, breaks = vfold_breaks(rivers, "irregular"))
#' @export
vfold_breaks <- with_shared_arguments(function(x, type = c("regular", "irregular", "best"), ...) {
  request <- check_request(environment(), match.call())
  refuse_unless_plain(request, "`vfold_breaks()`, like `hist()`,")
  if (is.table(x) && identical(sys.function(sys.parent()), graphics::hist.default)) {
    abort(
      "data", "`hist()` counts the entries of a table, not the values that they count. ",
      "Give it the values, as in `hist(rep(as.numeric(names(x)), x), vfold_breaks)`."
    )
  }
  families <- switch(check_choice(type, c("regular", "irregular", "best"), "type"),
    regular = "histogram",
    irregular = "irregular",
    best = c("histogram", "irregular")
  )
  breaks <- from_rust(rust_breaks(request, lapply(families, new_spec, grid = NULL)))
  restore_class(breaks, request$template)
})

#' Choose and fit a density estimator
#'
#' Lets candidate estimators compete by robust V-fold cross-validation, then refits the winner on
#' the whole sample. With no other argument it gives [est_auto()], an average of several kinds of
#' estimator that the same scores weigh.
#'
#' @section Criteria:
#' The sample is split at random into \eqn{V} folds. Each candidate \eqn{m} is trained without fold
#' \eqn{j}, which gives the density \eqn{s_{m,j}}{s[m,j]}, and is judged on that fold. The lowest
#' score wins. Among equal scores the earlier family wins, and within it the smoother candidate.
#'
#' The three robust criteria test candidates against one another with the tests of [robust_test()],
#' in which no single point can outweigh the rest. They charge a candidate its squared Hellinger
#' distance \eqn{h^2(t, u) = \frac{1}{2} \int (\sqrt{t} - \sqrt{u})^2}{h^2(t, u) = 1/2 integral
#' (sqrt(t) - sqrt(u))^2} to the farthest one that beats it:
#' \deqn{\frac{1}{V} \sum_{j=1}^V \max \{ h^2(s_{l,j}, s_{m,j}) : l \textrm{ beats } m
#'   \textrm{ on fold } j \}.}{mean over j of max { h^2(s[l,j], s[m,j]) : l beats m on fold j }.}
#'
#' | `criterion` | Score |
#' |---|---|
#' | `"baraud"` | the formula above, with Baraud's test |
#' | `"birge"` | the formula above, with Birgé's ball test |
#' | `"pooled"` | one charge, between fits on the whole sample, by Baraud's statistic averaged over folds |
#' | `"ls"` | least squares: the integral of the squared density, less twice its mean on the fold |
#' | `"kl"` | Kullback-Leibler: minus the mean log-density on the fold; one stray point can decide it |
#'
#' Scores are computed on a mesh of cells, so they are close to these formulas but not equal to
#' them. They vary a little with `seed`, as the split does.
#'
#' @section How the data are read:
#' 1. Rows that are missing (with `na.rm = TRUE`) or of weight 0 are dropped.
#' 2. The recording unit is found, and each rounded value is spread over its cell. No default
#'    candidate has features finer than the unit.
#' 3. A sample on a few uneven values, such as a price list, is a discrete law: each value is an atom.
#' 4. Heaps, such as too many multiples of 5, are rows that were rounded to a wider unit. They are
#'    spread over their wider cells, so the fit is the law before rounding.
#' 5. A value with far more rows than its neighbours, heaping and copied rows can explain is an atom.
#'    Atoms are set aside, and come back in the fit as point masses.
#' 6. Ties that remain, such as duplicated rows, go to one fold together.
#'
#' The result depends neither on the order of the rows nor on the number of threads. Choosing does
#' not use or change R's random stream.
#'
#' @section Limits:
#' Past one of these, the call is refused at once.
#'
#' | What | At most |
#' |---|---|
#' | values in `x`, with their counts | 2e9; 1e8 counted ones for `est_custom()` or a rule in `bw` |
#' | candidates | 2,000, where a default grid counts as 20 |
#' | `V`, and `V` times `repeats` | 100,000 |
#' | `V` under `"baraud"` and `"birge"` | 20, or n / 25 if that is more |
#' | `repeats` | 1,000 |
#' | `threads` | 256 |
#' | equal bins; irregular bins | 100,000; 500 |
#' | terms; components; knots | 10,000; 40; 60 |
#'
#' Ctrl-C stops a long call. In an interactive session, one that takes over two seconds shows its
#' progress.
#'
#' @param x The sample: numbers, dates, times or durations, as a vector, a time series, or a matrix
#'   or data frame of one column. A one-way [table] is read as its values, each repeated by its
#'   count. For censored, binned and periodic data, see [vfold_data]. For a formula, several
#'   columns, a list or MCMC draws, see [vfold_list].
#' @param data A data frame in which to look up a formula, `weights`, `counts` and `folds`.
#' @param candidates The estimators to choose from: [est_auto()], or families such as
#'   [est_kernel()], joined by `c()` or `list()`. If the winner ends a grid that you gave, a warning
#'   says so.
#' @param ... Must be empty. The arguments that follow need their full names.
#' @param criterion `"baraud"`, `"birge"` or `"pooled"`, which are robust, or the classical `"ls"` or
#'   `"kl"`. See Criteria in [vfold_density()].
#' @param V The number of folds, from 2. A sample of fewer values gets one fold for each. Give only
#'   one of `V`, `folds` and `holdout`.
#' @param theta The radius of the balls in Birgé's test, between 0 and 1/2.
#' @param folds A fold label for each value of `x`, in place of a random split.
#' @param holdout The share of the data to validate on, in place of folds.
#' @param repeats The number of independent splits whose scores are averaged. `NULL` gives about 15
#'   folds in all. It means 1 with `folds` or `holdout`, and for [est_auto()] by itself.
#' @param seed A whole number that picks the split.
#' @param weights Sampling weights, on any scale. They count in the choice as well as in the fit. If
#'   each row holds a different value of a well-filled lattice, they are read as a table's counts.
#' @param counts How many observations each row stands for, as whole numbers. Unlike `weights`, they
#'   set the size of the sample.
#' @param atoms The values that are point masses, and no others. `NULL` finds them, and `FALSE` allows
#'   none.
#' @param bounds The known ends of the support. They count in the choice as well as in the fit.
#' @param period For data on a circle: its length, such as 24, or its two ends. See [vfold_data].
#' @param resolution The unit to which `x` was rounded. `NULL` detects it. 0 takes the values as
#'   exact, ties included.
#' @param na.rm Whether to drop rows whose value or weight is missing. Otherwise they are an error.
#' @param threads The most threads to use.
#' @return A plain list of class `c("vfold_density", "density")`, which can be saved or sent to a
#'   worker. It has the fields of a [density()] result and these:
#'   * `x`, `y`: points that draw the curve, as plain numbers. They are evenly spaced only where that
#'     can show it.
#'   * `bw`: the bandwidth, or `NA` unless a kernel won on the scale of the data.
#'   * `family`, `label`, `parameter`, `score`: the winner. `family` is the name after `est_`, and
#'     is `NA` if the sample is all atoms.
#'   * `resolution`: the recording unit, or 0 if there is none.
#'   * `atoms`: a data frame of the `value` and `mass` of each atom.
#'   * `heaps`: a data frame of each wider `unit` that some rows were rounded to, and their `share`.
#'   * `format`: the number of this layout. Later versions of the package will still read it.
#'
#'   Its other fields serve the methods, and may change. A kernel fit of up to 20,000 values keeps
#'   them, for [summary.vfold_density()]; no other fit holds the sample. For its intervals, every fit keeps
#'   the range of the data, and counts on cells of at least five rows.
#' @references Birgé, L., Magalhães, N. and Massart, P. (2015). A new V-fold type procedure based on
#'   robust tests. \doi{10.48550/arXiv.1506.04692}
#'
#' Birgé, L. (2006). Model selection via testing: an alternative to (penalized) maximum likelihood
#'   estimators. *Annales de l'Institut Henri Poincaré, Probabilités et Statistiques*, 42, 273-325.
#'
#' Magalhães, N. and Rozenholc, Y. (2014). An efficient algorithm for T-estimation.
#'   \doi{10.48550/arXiv.1405.0362}
#' @seealso [dvfold()], [plot.vfold_density()] and [summary.vfold_density()] to use the fit;
#'   [vfold_scores()] for every candidate's score.
#' @examples
#' fit <- vfold_density(faithful$eruptions)
#' fit
#' plot(fit)
#'
#' # Waiting times that are often zero, and never negative.
#' set.seed(1)
#' waits <- rbinom(500, 1, 0.7) * rexp(500)
#' plot(vfold_density(waits, bounds = c(0, Inf)))
#' curve(0.7 * dexp(x), 0, 6, add = TRUE, lty = 2)
#'
#' # Your own field of candidates.
#' vfold_density(precip, c(est_kernel(), est_histogram(), est_parametric()))
#' @export
vfold_density <- with_shared_arguments(function(x, candidates = est_auto(), ..., data = NULL) {
  call <- match.call()
  if (!missing(x) && (!is.null(data) || holds_samples(x))) {
    return(fit_samples(environment(), call, parent.frame()))
  }
  request <- check_request(environment(), call)
  choice <- run_candidates(rust_choose, request, candidates)
  fit <- new_fit(choice, request, without_inline_data(call))
  if (choice$at_edge) {
    warn_at_edge(choice$specs[[choice$winner$spec]], fit$label)
  }
  fit
})

#' Score every candidate
#'
#' Scores every candidate in full, under several criteria on the same folds. [vfold_density()] finds
#' the same winner sooner, by skipping the tests that cannot change it.
#'
#' @inheritParams vfold_density
#' @param criterion One or more of the criteria of [vfold_density()].
#' @inheritSection vfold_density Criteria
#' @return A data frame with a row for each candidate, in the order given: `family`, `label`,
#'   `parameter` (the tuning value), then a column of scores for each criterion. It has no rows if
#'   the sample is all atoms. For [est_auto()] by itself the rows are its members, and `weight` is their
#'   share of the fit under the first criterion.
#' @inherit vfold_density references
#' @seealso [plot.vfold_scores()]
#' @examples
#' scores <- vfold_scores(faithful$eruptions, c(est_kernel(), est_histogram()))
#' scores[which.min(scores$baraud), ]
#' plot(scores)
#' @export
vfold_scores <- with_shared_arguments(
  function(x, candidates = est_auto(), criterion = c("baraud", "birge", "pooled", "ls", "kl"),
           ...) {
    defaults <- utils::modifyList(default_request, list(criterion = criteria))
    request <- check_request(environment(), match.call(), defaults)
    new_scores(run_candidates(rust_scores, request, candidates), request$criterion)
  }
)

# Every candidate fitted to the whole sample, as `entries` and their bare `fits`.
fit_all <- with_shared_arguments(function(x, candidates, ...) {
  request <- check_request(environment(), match.call())
  all <- run_candidates(rust_fit_all, request, candidates)
  list(entries = entry_table(all$entries, all$specs), fits = all$fits)
})

warn_at_edge <- function(spec, label) {
  # A set of rules is no range, and one of them has to be the largest.
  if (is.null(spec$from_rules)) {
    warn(
      "edge", "The winner (", label, ") is at the end of the grid given, so a better value may ",
      "lie beyond it. Widen the grid, or leave it out."
    )
  }
}
