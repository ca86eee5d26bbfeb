# Risk on real columns, over that of the Gaussian estimate at bw.SJ. Usage: Rscript bench/real.R [REPS]
# A fit to a random part of a column is compared with all the other rows.

source("bench/common.R")
source("bench/columns.R")
source("bench/peers.R")
reps <- argument(1, 20)
sizes <- c(`15` = 15, `50` = 50, `200` = 200, `1000` = 1000)

# Forty cells of equal mass and four small ones in the tails, cut between recorded values.
edges_of <- function(column) {
  values <- sort(unique(column))
  cuts <- stats::quantile(column, c(0.002, 0.008, 1:39 / 40, 0.992, 0.998), type = 1)
  ranks <- unique(pmin(findInterval(cuts, values), length(values) - 1))
  (values[ranks] + values[ranks + 1]) / 2
}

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

# The mean squared Hellinger distance on the cells, less the noise of the other rows.
risks <- function(column, n) {
  edges <- edges_of(column)
  losses <- function(rep) {
    set.seed(1000 * rep + n)
    part <- sample(length(column), n)
    rest <- tabulate(findInterval(column[-part], edges) + 1, length(edges) + 1)
    vapply(methods, function(method) {
      fit <- tryCatch(method(column[part]), error = function(error) list(p = function(q) NA))
      levels <- if (inherits(fit, "vfold_density")) pvfold(edges, fit) else fit$p(edges)
      1 - sum(sqrt(pmax(diff(c(0, levels, 1)), 0) * rest / sum(rest))) - length(edges) / (8 * sum(rest))
    }, 0)
  }
  means <- rowMeans(sapply(seq_len(reps), losses), na.rm = TRUE)
  means[names(means) != "bw.SJ"] / means[["bw.SJ"]]
}

sets <- list(standard = standard_columns(), `held-out` = held_out_columns())
for (set in names(sets)) {
  summarise <- function(n) {
    ratios <- sapply(sets[[set]], risks, n)
    c(apply(ratios, 1, geometric_mean), `vfold_density(), worst column` = max(ratios[1, ]))
  }
  show_table(paste(set, "columns"), sapply(sizes, summarise))
}
