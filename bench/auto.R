# The risk of vfold_density() beside logspline, mclust and the Gaussian estimate at bw.SJ.
# Usage: Rscript bench/auto.R [REPS]. Samples of 5000 get a quarter as many.

source("bench/common.R")
source("bench/bed.R")
source("bench/peers.R")
reps <- argument(1, 20)

methods <- c(list(vfold = function(x) vfold_density(x, seed = seed_for(x))), peers)
beds <- list(reference = reference_names(), `held out` = held_out_bed, tuning = tuning_bed)
losses <- c("hellinger", "l1")

for (bed in names(beds)) {
  study <- rbind(
    as.data.frame(risk_study(methods, beds[[bed]], c(100, 500), reps, losses, seed = 6)),
    as.data.frame(risk_study(methods, beds[[bed]], 5000, max(2, reps %/% 4), losses, seed = 6))
  )
  for (loss in losses) {
    ours_over <- function(peer) relative_risks(study[study$loss == loss, ], peer)["vfold", ]
    show_table(paste0(bed, ", ", loss, ": our risk over each peer's"), t(sapply(names(peers), ours_over)))
  }
  hellinger <- study[study$loss == "hellinger", ]
  risks <- tapply(hellinger$risk, hellinger[c("density", "n", "method")], identity)
  over_best <- risks[, , "vfold"] / apply(risks[, , names(peers)], 1:2, min, na.rm = TRUE)
  over_sj <- risks[, , "vfold"] / risks[, , "bw.SJ"]
  show_table(paste0(bed, ": by density"), rbind(
    `over each density's best peer` = round(apply(over_best, 2, geometric_mean), 2),
    `worst over bw.SJ` = apply(over_sj, 2, function(ratios) {
      sprintf("%.2f (%s)", max(ratios, na.rm = TRUE), names(which.max(ratios)))
    })
  ))
  show_table(paste0(bed, ": failed fits"), tapply(hellinger$failed, hellinger[c("method", "n")], sum))
}
