# Draws the README's picture. Usage: Rscript bench/picture.R

library(vfoldrobust)

samples <- list(
  "Old Faithful eruptions (minutes)" = faithful$eruptions,
  "Earthquake magnitudes, in tenths" = quakes$mag,
  "Boston house values, capped at 50" = MASS::Boston$medv
)

png("man/figures/fits.png", width = 1200, height = 380, res = 110)
par(mfrow = c(1, 3), mar = c(4, 4, 1, 1), cex = 0.8)
for (label in names(samples)) {
  x <- samples[[label]]
  fit <- vfold_density(x)
  plug_in <- density(x, "SJ", n = 2048)
  plot(fit, main = "", xlab = label, xlim = extendrange(x), ylim = c(0, max(fit$y, plug_in$y)), type = "n")
  lines(plug_in, col = "#E69F00")
  lines(fit, col = "#0072B2", lwd = 2)
}
legend("topright", c("vfold_density()", "bw.SJ"), col = c("#0072B2", "#E69F00"), lwd = 2:1, bty = "n")
invisible(dev.off())
