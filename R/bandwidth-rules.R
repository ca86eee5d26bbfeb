# Bandwidths given as numbers, or as the names of density()'s rules.

bandwidth_rules <- list(
  "nrd0" = function(x) stats::bw.nrd0(x),
  "nrd" = function(x) stats::bw.nrd(x),
  "ucv" = function(x) stats::bw.ucv(x),
  "bcv" = function(x) stats::bw.bcv(x),
  "sj" = function(x) stats::bw.SJ(x),
  "sj-ste" = function(x) stats::bw.SJ(x),
  "sj-dpi" = function(x) stats::bw.SJ(x, method = "dpi")
)

# NULL, doubles, or if there are rules, a list of doubles and rule names.
check_bandwidths <- function(bw) {
  if (is.null(bw)) {
    return(NULL)
  }
  check_candidate_count(length(bw))
  bw <- without_wide_integers(bw)
  if (length(bw) == 0L || inherits(bw, "units") || !(is.numeric(bw) || is.character(bw) || is.list(bw))) {
    abort_bandwidth(bw)
  }
  bw <- unname(lapply(bw, check_bandwidth))
  if (any(vapply(bw, is.character, NA))) bw else unlist(bw)
}

check_bandwidth <- function(bw) {
  bw <- without_wide_integers(bw)
  if (length(bw) != 1L || !(is.numeric(bw) || is.character(bw))) {
    abort_bandwidth(bw)
  }
  if (is.character(bw) && tolower(bw) %in% names(bandwidth_rules)) {
    return(bw)
  }
  # c("SJ", 0.3) has turned its number into text.
  number <- if (is.character(bw)) suppressWarnings(as.double(bw)) else as.double(bw)
  if (!is.finite(number) || number <= 0) {
    abort_bandwidth(bw)
  }
  number
}

abort_bandwidth <- function(bw) {
  abort(
    "candidates", "`bw` must be positive numbers, or rules among ",
    quote_all(sub("sj", "SJ", names(bandwidth_rules))), ", not ", describe_value(bw), "."
  )
}

has_rules <- function(spec) {
  spec$family == "kernel" && is.list(spec$grid)
}

# Turns each rule in the kernels' grids into its number, on the sample less its atoms.
evaluate_rules <- function(specs, request) {
  ruled <- vapply(specs, has_rules, NA)
  if (!any(ruled)) {
    return(specs)
  }
  x <- continuous_values(all_values(request), from_rust(rust_recording(request))$atoms)
  rules <- unique(unlist(lapply(specs[ruled], function(spec) Filter(is.character, spec$grid))))
  values <- vapply(rules, apply_rule, 0, x)
  specs[ruled] <- lapply(specs[ruled], function(spec) {
    spec$grid <- vapply(spec$grid, function(bw) if (is.character(bw)) values[[bw]] else bw, 0)
    spec$from_rules <- TRUE
    spec
  })
  specs
}

# Sorted, so that no rule depends on the order of the rows.
continuous_values <- function(x, atoms) {
  x <- sort(x)
  even <- list(atoms = list(value = atoms, mass = rep(1 / length(atoms), length(atoms))))
  if (length(atoms) == 0L) x else x[atom_masses(x, even) == 0]
}

apply_rule <- function(rule, x) {
  fail <- function(reason, parent = NULL) {
    abort(
      "candidates", "The rule \"", rule, "\" in `bw` fails on these data: ", reason,
      ". Remove it, or leave `bw` out.",
      parent = parent
    )
  }
  # A rule warns when it doubts its answer; here the answer is only a candidate.
  bw <- tryCatch(
    suppressWarnings(bandwidth_rules[[tolower(rule)]](x)),
    error = function(error) fail(conditionMessage(error), error)
  )
  if (!is.finite(bw) || bw <= 0) {
    fail(paste("it gives", format(bw)))
  }
  bw
}
