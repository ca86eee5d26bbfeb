skip_if_not_installed("survival")
Surv <- survival::Surv
between <- function(lower, upper) Surv(lower, upper, type = "interval2")
lung <- with(survival::lung, Surv(time, status))
lung_fit <- vfold_density(lung)

# The greatest gap between a fit's distribution function and the true one.
worst_gap <- function(fit, truth, points) max(abs(pvfold(points, fit) - truth(points)))

test_that("the fitted survival lies in Kaplan-Meier's band", {
  cohorts <- list(
    lung, with(subset(survival::colon, etype == 2), Surv(time, status)),
    with(survival::flchain, Surv(futime, death)), with(survival::pbc, Surv(time, status == 2)),
    with(subset(survival::flchain, futime > 0), Surv(age, age + futime / 365.25, death))
  )
  for (times in cohorts) {
    deciles <- unname(quantile(times[times[, "status"] == 1, ncol(times) - 1], 1:9 / 10))
    band <- summary(survival::survfit(times ~ 1), deciles)
    fitted <- predict(vfold_density(times), deciles, "survival")
    expect_true(all(band$lower < fitted & fitted < band$upper))
  }
  expect_between(median(lung_fit), 295, 325)
})

test_that("every kind of censoring, and late entry, recover the law", {
  x <- seeded(1, rgamma(4000, 4))
  limits <- seeded(2, runif(4000, 0, 12))
  late <- seeded(3, runif(4000, 0, 4))
  seen <- late < pmin(x, limits)
  kinds <- list(
    right = Surv(pmin(x, limits), x <= limits), left = Surv(pmax(x, late), x > late, type = "left"),
    visits = between(late + 2 * floor((x - late) / 2), late + 2 * ceiling((x - late) / 2)),
    status = between(ifelse(x > limits, limits, NA), ifelse(x > limits, NA, limits)),
    mixed = between(ifelse(seen, x, floor(x)), ifelse(seen, x, ceiling(x))),
    entry = Surv(late[seen], pmin(x, limits)[seen], (x <= limits)[seen])
  )
  for (kind in names(kinds)) {
    fit <- vfold_density(kinds[[kind]])
    expect_between(worst_gap(fit, function(q) pgamma(q, 4), 2:8), 0, 0.035, kind)
    expect_real_density(fit, kind)
  }
})

test_that("the same records give the same fit, however they are written", {
  same <- function(fit) expect_equal(pvfold(1:9 * 100, fit), pvfold(1:9 * 100, lung_fit), tolerance = 1e-6)
  same(vfold_density(rev(lung), threads = 1))
  same(vfold_density(between(lung[, 1], ifelse(lung[, 2] == 1, lung[, 1], NA))))
  same(vfold_density(lung, weights = rep(7, 228)))
  same(vfold_density(c(lung, Surv(NA_real_, 1)), na.rm = TRUE))
  expect_equal(median(vfold_density(Surv(1e-200 * lung[, 1], lung[, 2]))) * 1e200, median(lung_fit))
  expect_equal(vfold_density(Surv(precip, rep(1, 70)))$shape, vfold_density(precip)$shape)

  counts <- rep(1:2, 114)
  expect_equal(vfold_density(lung, counts = counts)$shape, vfold_density(lung[rep(1:228, counts)])$shape)
  expect_gt(median(vfold_density(lung, weights = lung[, 1])), 1.3 * median(lung_fit))
})

test_that("a chosen law is near survreg()'s, and the likelihood is that of the records", {
  for (times in list(lung, between(pmax(lung[, 1] - 60, 1), lung[, 1] + 60))) {
    fit <- vfold_density(times, est_parametric("weibull"))
    model <- survival::survreg(times ~ 1)
    expect_between(coef(fit) / c(1 / model$scale, exp(coef(model))), 0.98, 1.02)
    expect_equal(c(logLik(fit)), c(logLik(model)), tolerance = 1e-3)
    expect_equal(logLik(fit, times), logLik(fit), tolerance = 1e-6)
  }
})

test_that("brackets give one peak, and the right mass at each edge", {
  edges <- c(0, 10, 15, 20, 25, 35, 50, 75, 100, 150, 200, Inf)
  x <- seeded(1, rlnorm(5000, log(45), 0.7))
  fit <- vfold_density(table(cut(x, edges)))
  expect_lt(worst_gap(fit, function(q) plnorm(q, log(45), 0.7), edges), 0.02)
  expect_between(vfold_modes(fit)$location, 25, 30)
  expect_identical(nobs(fit), 5000L)
  expect_equal(vfold_density(cut(x, edges, right = FALSE))$y, fit$y)
  expect_equal(vfold_density(between(edges[-12], edges[-1]), counts = c(table(cut(x, edges))))$y, fit$y)
})

test_that("histograms may have empty bins, one bin, or very large counts", {
  x <- seeded(1, c(rnorm(500), rnorm(500, 12)))
  bins <- hist(x, 20, plot = FALSE)
  expect_lt(worst_gap(vfold_density(bins), ecdf(x), bins$breaks), 0.02)
  expect_equal(nrow(vfold_modes(vfold_density(bins))), 2)
  bins$counts <- 1e6 * bins$counts
  expect_lt(worst_gap(vfold_density(bins), ecdf(x), bins$breaks), 0.01)
  expect_gt(diff(pvfold(3:4, vfold_density(between(3, 4), counts = 100))), 0.9)
})

test_that("counts from a database are nearly as good as the rows", {
  skip_if_not_installed("dbplyr")
  skip_if_not_installed("RSQLite")
  truth <- function(q) 0.8 * dlnorm(q, 3, 0.4) + 0.2 * dlnorm(q, 5, 0.4)
  losses <- over_seeds(30, {
    ms <- rlnorm(5e4, sample(c(3, 5), 5e4, TRUE, c(0.8, 0.2)), 0.4)
    bins <- dplyr::collect(dplyr::count(dbplyr::memdb_frame(ms = ms), step = floor(50 * log(ms))))
    # One seed would give every sample the same pattern of folds.
    seed <- which.max(ms)
    intervals <- between(exp(bins$step / 50), exp((bins$step + 1) / 50))
    binned <- vfold_density(intervals, counts = bins$n, seed = seed)
    sapply(list(binned, vfold_density(ms, seed = seed)), density_loss, truth, "hellinger")
  })
  expect_lt(sum(losses[1, ]) / sum(losses[2, ]), 1.1)
})

test_that("what the data do not show is said, drawn and left open", {
  expect_output(print(lung_fit), "63 right-censored.*Unseen: .* above 1022")
  expect_warning(mean(lung_fit), "above 1022", class = "vfoldrobust_warning_unseen")
  expect_silent(c(mean(lung_fit, c(0, 1000)), quantile(lung_fit)))
  expect_warning(quantile(lung_fit, 0.99), class = "vfoldrobust_warning_unseen")
  expect_identical(quantile(lung_fit, 0.99, interval = "confidence")[, "upr"], Inf)
  expect_identical(unname(predict(lung_fit, 1100, "survival", "confidence")[, "lwr"]), 0)
  band <- predict(lung_fit, c(300, 1300), interval = "confidence")
  expect_between((band[, "upr"] - band[, "lwr"]) / band[, "fit"], c(0.2, 3), c(1, 20))
  expect_match(drawn_text(drawn(plot(lung_fit))), "say nothing", all = FALSE)

  x <- seeded(1, rlnorm(200))
  below <- vfold_density(Surv(pmax(x, 0.5), x > 0.5, type = "left"))
  expect_identical(below$seen, c(0.5, Inf))
  expect_lt(pvfold(0, below), 1 / 400)
})

test_that("intervals for the survival match Kaplan-Meier's", {
  peer <- summary(survival::survfit(lung ~ 1), c(100, 300, 500))
  own <- predict(lung_fit, c(100, 300, 500), "survival", "confidence")
  expect_between((own[, "upr"] - own[, "lwr"]) / (peer$upper - peer$lower), 0.8, 1.25)
})

test_that("what makes no sense is refused by name", {
  expect_refusal(vfold_density(Surv(1:9, rep(0, 9))), "data", "Every row")
  expect_refusal(vfold_density(Surv(1:9, rep(0, 9), type = "left")), "data", "Every row")
  expect_refusal(vfold_density(suppressWarnings(between(1:3, c(2, 1, 4)))), "data", "end before they start")
  expect_refusal(vfold_density(Surv(1:3, factor(c("none", "a", "b")))), "data", "mright")
  expect_refusal(vfold_density(table(cut(1000 + 1:50, 1000 + 0:5 * 10))), "data", "dig.lab")
  expect_refusal(vfold_density(lung, bounds = c(0, 500)), "bounds", "outside")
  expect_refusal(vfold_density(hist(precip, plot = FALSE), counts = 1:7), "counts", "own counts")
  expect_refusal(bw.vfold(lung), "data", "bw.vfold")
  expect_refusal(vfold_breaks(lung), "data", "vfold_breaks")
  expect_refusal(vfold_density(lung, est_custom(normal_fit, 1)), "data", "est_custom")
  expect_refusal(vfold_density(hist(precip, plot = FALSE), est_histogram()), "data", "est_histogram")
  expect_refusal(vfold_density(lung, folds = rep(1:2, 114)), "data", "`folds`")
  expect_refusal(dvfold(lung, lung_fit), "data", "Surv")
})

test_that("awkward records give a density or a classed error", {
  for (seed in 1:150) {
    times <- seeded(seed, {
      n <- sample(c(2, 3, 5, 20, 200), 1)
      x <- round(sample(c(1, 1, 1e6), 1) * (rt(n, 2) + sample(c(0, 5, 1e4), 1)), sample(c(0, 1, 9), 1))
      kind <- sample(4, n, TRUE, rexp(4)^3)
      between(ifelse(kind == 2, -Inf, x), ifelse(kind == 3, Inf, x + (kind == 4) * sample(3, n, TRUE)))
    })
    if (length(unique(times[, "status"])) == 1 && times[1, "status"] %in% c(0, 2)) {
      expect_refusal(vfold_density(times), "data", "Every row")
    } else {
      fit <- vfold_density(times)
      expect_between(c(logLik(fit), suppressWarnings(median(fit))), -1e300, 1e300, paste("seed", seed))
    }
  }
})

test_that("a row of exact zeros beside bins is an atom", {
  fit <- vfold_density(between(c(0, 0, 1, 2, 3), c(0, 1, 2, 3, NA)), counts = c(300, 100, 200, 100, 40))
  expect_equal(unlist(fit$atoms), c(value = 0, mass = 300 / 740))
  expect_lt(max(abs(pvfold(1:3, fit) - c(400, 600, 700) / 740)), 0.02)
})

test_that("values censored at zero lie below it, and rounded follow-up ends with its cell", {
  y <- seeded(1, round(3 * rnorm(300, -0.5), 1))
  expect_between(pvfold(0, vfold_density(Surv(pmax(y, 0), y > 0, type = "left"))) - mean(y <= 0), -0.03, 0.03)
  weeks <- seeded(1, ceiling(rexp(500, 0.01)))
  expect_equal(vfold_density(Surv(pmin(weeks, 52), weeks <= 52))$seen[2], 52.5)
})

test_that("every criterion takes censored data, and so does augment()", {
  for (criterion in all_criteria) {
    expect_between(median(vfold_density(lung, criterion = criterion)), 290, 330, criterion)
  }
  skip_if_not_installed("generics")
  expect_equal(sum(generics::augment(lung_fit, lung)$.log_density), c(logLik(lung_fit)))
})

test_that("rare events are fitted, by a chosen law too", {
  times <- Surv(c(3, 5, rep(10, 98)), c(1, 1, rep(0, 98)))
  greatest <- 2 * log(2 / 988) - 2
  expect_between(logLik(vfold_density(times, est_parametric("exponential"))) - greatest, -0.01, 0)
})

test_that("the inside of a bin is no evidence, however many rows it holds", {
  fit <- vfold_density(between(0:3, c(1:3, NA)), counts = c(1e8, 2e8, 1e8, 1e7))
  expect_equal(sum(vfold_modes(fit)$p.value < 0.05), 1)
  limits <- predict(fit, c(1, 1.5), "cdf", "confidence")
  expect_between(limits[, "upr"] - limits[, "lwr"], c(0, 0.01), c(0.01, 0.1))
  expect_equal(nrow(vfold_modes(vfold_density(hist(seeded(1, rlnorm(5e4)), plot = FALSE)))), 1)
})

test_that("a member that fits the noise does not keep the others out", {
  ms <- seeded(115, rlnorm(5e4, sample(c(3, 5), 5e4, TRUE, c(0.8, 0.2)), 0.4))
  bins <- as.data.frame(table(step = floor(50 * log(ms))), stringsAsFactors = FALSE)
  step <- as.numeric(bins$step)
  fit <- vfold_density(between(exp(step / 50), exp((step + 1) / 50)), counts = bins$Freq)
  expect_equal(nrow(vfold_modes(fit)), 2)
})
