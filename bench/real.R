# Risk on real columns, over that of the Gaussian estimate at bw.SJ. Usage: Rscript bench/real.R [REPS]
# A fit to a random part of a column is compared with all the other rows.

source("bench/common.R")
source("bench/columns.R")
source("bench/peers.R")
reps <- argument(1, 20)
sizes <- c(`15` = 15, `50` = 50, `200` = 200, `1000` = 1000)

# The default's members on the whole sample, at other weights: `reweigh` takes their scores.
reweighed <- function(reweigh) {
  function(x) {
    members <- vfoldrobust:::fit_all(x, est_auto())
    scores <- vfold_scores(x, criterion = "baraud")
    weights <- reweigh(scores$baraud)[match(members$entries$label, scores$label)]
    fits <- lapply(members$fits, vfoldrobust:::as_bare_fit)
    list(p = function(q) drop(sapply(fits, pvfold, q = q) %*% weights) / sum(weights))
  }
}

methods <- c(
  `vfold_density()` = vfold_density,
  `its members, equally weighted` = reweighed(function(scores) rep(1, length(scores))),
  `its best member alone` = reweighed(function(scores) seq_along(scores) == which.min(scores)),
  peers[c("logspline", "bw.SJ")]
)

sets <- list(standard = standard_columns(), `held-out` = held_out_columns())
for (set in names(sets)) {
  summarise <- function(n) {
    ratios <- simplify2array(parallel::mclapply(sets[[set]], column_risks, methods, n, reps, mc.cores = 2))
    c(apply(ratios, 1, geometric_mean), `vfold_density(), worst column` = max(ratios[1, ]))
  }
  show_table(paste(set, "columns"), sapply(sizes, summarise))
}
