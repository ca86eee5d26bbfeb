# The five criteria on est_auto(), on clean samples and with 1% of wild values. The loss is always
# against the clean density. Usage: Rscript bench/criteria.R [REPS]

source("bench/common.R")
source("bench/bed.R")
reps <- argument(1, 10)

# Moves the first 1% of a sample to between 10 and 1000 times its central range away.
spoil <- function(x) {
  wild <- seq_len(length(x) %/% 100)
  central <- diff(stats::quantile(x, c(0.05, 0.95), names = FALSE))
  replace(x, wild, stats::median(x) + (-1)^wild * central * 10^(1 + 2 * rank(x)[wild] / length(x)))
}

criteria <- c("baraud", "birge", "pooled", "ls", "kl")
densities <- c(sapply(reference_names(), reference_density, simplify = FALSE), held_out_bed)
for (case in c("clean", "wild")) {
  prepare <- if (case == "wild") spoil else identity
  methods <- sapply(criteria, simplify = FALSE, function(criterion) {
    function(x) vfold_density(prepare(x), criterion = criterion, seed = seed_for(x))
  })
  study <- risk_study(methods, densities, c(100, 500), reps, seed = 7)
  show_table(paste0(case, ": risk over that of \"baraud\""), relative_risks(study, "baraud"), 3)
}
