# Risk over density()'s, false peaks and coverage on autocorrelated draws. Usage: Rscript bench/chains.R [REPS]

source("bench/common.R")
source("bench/bed.R")
source("tests/testthat/helper-looks.R")
reps <- argument(1, 40)
options(vfoldrobust.threads = 1)

truths <- list(
  normal = law("norm"), gamma = law("gamma", 3), Student = law("t", 5),
  bimodal = mix(c(0.6, 0.4), law("norm"), law("norm", 3.5, 0.8))
)

measure <- function(truth, rho, n) {
  grid <- seq(-30, 30, 0.002)
  inverse <- stats::approxfun(truth$p(grid), grid, ties = mean, rule = 2)
  central <- seq(inverse(0.001), inverse(0.999), length.out = 1001)
  deciles <- inverse(1:9 / 10)
  one <- function(rep) {
    set.seed(rep + n)
    x <- inverse(stats::pnorm(c(stats::arima.sim(list(ar = rho), n, sd = sqrt(1 - rho^2)))))
    fit <- vfold_density(coda::mcmc(x))
    band <- predict(fit, deciles, interval = "confidence")
    c(
      sapply(list(fit, stats::density(x)), density_loss, truth, "hellinger"),
      peak_count(dvfold(central, fit)) > peak_count(truth$d(central)),
      mean(band[, "lwr"] <= truth$d(deciles) & truth$d(deciles) <= band[, "upr"])
    )
  }
  means <- rowMeans(sapply(seq_len(reps), one))
  c(risk = means[1] / means[2], `false peak` = means[3], coverage = means[4])
}

for (n in c(4000, 20000)) {
  for (rho in c(0.9, 0.99)) {
    table <- simplify2array(parallel::mclapply(truths, measure, rho, n, mc.cores = 2))
    show_table(paste0("n = ", n, ", rho = ", rho), table)
  }
}
