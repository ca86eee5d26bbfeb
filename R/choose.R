# The ways of choosing: a bandwidth, breaks, a whole estimator, or every candidate's score.

#' @export
bw.vfold <- with_shared_arguments(function(x, bw = NULL, kernel = "gaussian", ...) {
  request <- check_request(environment(), match.call())
  if (!missing(kernel)) {
    kernel <- check_choice(kernel, kernels, "kernel")
  }
  specs <- list(list(family = "kernel", kernel = kernel, transform = "none"))
  if (!is.null(bw)) {
    specs[[1L]]$grid <- check_bandwidths(bw)
    specs <- evaluate_rules(specs, request)
  }
  choice <- from_rust(rust_bandwidth(request, specs))
  if (choice$only_atoms) {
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

#' @export
vfold_breaks <- with_shared_arguments(function(x, type = c("regular", "irregular", "best"), ...) {
  request <- check_request(environment(), match.call())
  families <- switch(check_choice(type, c("regular", "irregular", "best"), "type"),
    regular = "histogram",
    irregular = "irregular",
    best = c("histogram", "irregular")
  )
  breaks <- from_rust(rust_breaks(request, lapply(families, new_spec, grid = NULL)))
  restore_class(breaks, request$template)
})

#' @export
vfold_density <- with_shared_arguments(function(x, candidates = est_auto(), ...) {
  request <- check_request(environment(), match.call())
  choice <- run_candidates(rust_choose, request, candidates)
  fit <- new_fit(choice, request, match.call())
  if (choice$at_edge) {
    warn_at_edge(choice$specs[[choice$winner$spec]], fit$label)
  }
  fit
})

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
