# The main job on real data. Usage: Rscript tools/demo.R PICTURE.png

library(vfoldrobust)

picture <- commandArgs(trailingOnly = TRUE)[[1]]
samples <- list(
  "faithful$eruptions" = faithful$eruptions,
  "MASS::galaxies" = MASS::galaxies,
  "quakes$mag" = quakes$mag,
  "rivers" = rivers,
  "precip" = precip,
  "MASS::Boston$medv" = MASS::Boston$medv
)

bandwidths <- function(x) {
  criteria <- c("baraud", "birge", "pooled", "ls", "kl")
  ours <- vapply(criteria, function(criterion) bw.vfold(x, criterion = criterion), 0)
  # bw.ucv() warns when it runs into the end of its search range, as it does on rounded data.
  c(ours, bw.ucv = suppressWarnings(bw.ucv(x)), bw.SJ = bw.SJ(x))
}
cat("\nGaussian kernel bandwidths\n")
table <- t(vapply(samples, bandwidths, double(7)))
print(noquote(formatC(signif(table, 3), format = "fg")), right = TRUE)

png(picture, width = 1800, height = 1100, res = 150)
par(mfrow = c(2, 3), cex.main = 1)
for (name in names(samples)) {
  x <- samples[[name]]
  plot(vfold_density(x), xlab = name, lwd = 2)
  lines(density(x, bw = "SJ"), col = "#D55E00")
  rug(x, quiet = TRUE)
}
legend("topright", c("vfold_density()", "bw.SJ"), col = c(1, "#D55E00"), lwd = 2:1, bty = "n")
invisible(dev.off())
cat("\nThe fits are drawn in ", picture, "\n", sep = "")
