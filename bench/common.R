# What the benchmarks share. Run `bench/install` once, then each from the repository's root.

library(vfoldrobust)

geometric_mean <- function(x) exp(mean(log(x), na.rm = TRUE))

# The script's argument at this position, as a number.
argument <- function(position, default) {
  given <- commandArgs(trailingOnly = TRUE)
  if (length(given) < position) default else as.numeric(given[[position]])
}

show_table <- function(title, table, digits = 2) {
  cat("\n", title, "\n", sep = "")
  print(knitr::kable(table, digits = digits))
}

size_names <- function(sizes) sub("e\\+0*", "e", format(sizes, scientific = TRUE))

# In seconds, to the microsecond.
clock <- function() as.double(Sys.time())

# The median milliseconds of each of the `calls`, which take turns on the `inputs` for about
# `seconds`. A call that fails has no time.
race <- function(calls, inputs, seconds = 0.5) {
  time_of <- function(call, input) {
    start <- clock()
    call(input)
    1e3 * (clock() - start)
  }
  round_on <- function(input) {
    vapply(calls, function(call) {
      tryCatch(suppressWarnings(time_of(call, input)), error = function(error) NA_real_)
    }, 0)
  }
  round_on(inputs[[1]])
  rounds <- list()
  deadline <- clock() + seconds
  while (length(rounds) < 3 || clock() < deadline) {
    rounds[[length(rounds) + 1]] <- round_on(inputs[[1 + length(rounds) %% length(inputs)]])
  }
  apply(do.call(rbind, rounds), 2, stats::median, na.rm = TRUE)
}

# Several samples where they are small, so that no figure rests on the luck of one.
samples_of <- function(density, n) {
  replicate(max(1, min(20, 2e5 %/% n)), reference_density(density)$r(n), simplify = FALSE)
}

# The exact Gaussian estimate at a peer's bandwidth. On heavy tails the 512 points that density()
# returns are far worse, and would flatter this package.
gaussian_estimate <- function(x, bw) {
  vfold_density(x, est_kernel(bw), V = 2, repeats = 1, criterion = "ls", resolution = 0)
}

# A fixed seed gives every sample of one size the same pattern of folds. This varies it.
seed_for <- function(x) which.min(x) * length(x) + which.max(x)

reference_names <- function() reference_density()$id

# Methods by sizes: the geometric mean, over densities, of the risk over the `baseline` method's.
# A density on which either of the two never gave a fit is left out.
relative_risks <- function(study, baseline) {
  risks <- tapply(study$risk, study[c("method", "n", "density")], identity)
  ratios <- sweep(risks, 2:3, risks[baseline, , ], `/`)
  apply(ratios, 1:2, geometric_mean)[unique(as.character(study$method)), , drop = FALSE]
}
