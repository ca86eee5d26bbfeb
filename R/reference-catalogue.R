# The 43 reference densities. Each entry is a function that builds its law.

berlinet_devroye <- list(
  "uniform" = function() stats_law("unif"),
  "exponential" = function() stats_law("exp"),
  "Maxwell" = function() stats_law("weibull", 2, sqrt(2)),
  "double exponential" = function() symmetric_law(stats_law("exp")),
  "logistic" = function() stats_law("logis"),
  "Cauchy" = function() stats_law("cauchy"),
  "extreme value" = function() {
    new_law(function(x) exp(-x - exp(-x)), function(x) exp(-exp(-x)), function(p) -log(-log(p)))
  },
  "infinite peak" = function() stats_law("beta", 1 / 2, 1),
  "Pareto" = function() pareto_law(1),
  "symmetric Pareto" = function() symmetric_law(pareto_law(0)),
  "normal" = function() stats_law("norm"),
  "lognormal" = function() stats_law("lnorm"),
  "uniform scale mixture" = function() uniform_mixture(1 / 2, c(-1 / 2, -5), c(1 / 2, 5)),
  "Matterhorn" = function() {
    symmetric_law(new_law(
      d = function(x) ifelse(x > 0, 2 / (x * log(x)^2), Inf),
      p = function(x) -2 / log(x),
      q = function(p) exp(-2 / p),
      support = c(0, exp(-2))
    ))
  },
  "logarithmic peak" = function() log_peak_law(),
  "isosceles triangle" = function() triangle_law(),
  "beta (2,2)" = function() stats_law("beta", 2, 2),
  "chi-square (1)" = function() stats_law("chisq", 1),
  "normal cubed" = function() {
    root <- function(x) sign(x) * abs(x)^(1 / 3)
    new_law(
      d = function(x) stats::dnorm(root(x)) / (3 * root(x)^2),
      p = function(x) stats::pnorm(root(x)),
      q = function(p) stats::qnorm(p)^3,
      breaks = 0
    )
  },
  "inverse exponential" = function() {
    new_law(
      d = function(x) ifelse(x > 0, exp(-x^-0.5 - 1.5 * log(x)) / 2, 0),
      p = function(x) exp(-x^-0.5),
      q = function(p) log(p)^-2,
      support = c(0, Inf)
    )
  },
  "Marronite" = function() normal_mixture(c(1, 2) / 3, c(-20, 0), c(1 / 4, 1)),
  "skewed bimodal" = function() marron_wand[["skewed bimodal"]](),
  "claw" = function() marron_wand[["claw"]](),
  "smooth comb" = function() marron_wand[["smooth comb"]](),
  "caliper" = function() {
    root <- function(x) pmin(x - 0.1, 1)^(1 / 3)
    symmetric_law(new_law(
      d = function(x) 4 * (1 - root(x)),
      p = function(x) stats::pbeta(root(x), 3, 2),
      q = function(p) 0.1 + stats::qbeta(p, 3, 2)^3,
      support = c(0.1, 1.1)
    ))
  },
  "trimodal uniform" = function() uniform_mixture(c(1, 2, 1) / 4, c(-20.1, -1, 20), c(-20, 1, 20.1)),
  "sawtooth" = function() mixture_law(1 / 10, lapply(seq(-9, 9, by = 2), triangle_law)),
  "bilogarithmic peak" = function() {
    mixture_law(1 / 2, list(log_peak_law(), reflected_law(log_peak_law())))
  }
)

marron_wand <- list(
  "Gaussian" = function() stats_law("norm"),
  "skewed unimodal" = function() {
    normal_mixture(c(1, 1, 3) / 5, c(0, 1 / 2, 13 / 12), c(1, 2 / 3, 5 / 9))
  },
  "strongly skewed" = function() normal_mixture(1 / 8, 3 * ((2 / 3)^(0:7) - 1), (2 / 3)^(0:7)),
  "kurtotic unimodal" = function() normal_mixture(c(2, 1) / 3, 0, c(1, 1 / 10)),
  "outlier" = function() normal_mixture(c(1, 9) / 10, 0, c(1, 1 / 10)),
  "bimodal" = function() normal_mixture(1 / 2, c(-1, 1), 2 / 3),
  "separated bimodal" = function() normal_mixture(1 / 2, c(-3, 3) / 2, 1 / 2),
  "skewed bimodal" = function() normal_mixture(c(3, 1) / 4, c(0, 3 / 2), c(1, 1 / 3)),
  "trimodal" = function() normal_mixture(c(9, 9, 2) / 20, c(-6, 6, 0) / 5, c(3 / 5, 3 / 5, 1 / 4)),
  "claw" = function() {
    normal_mixture(c(1 / 2, rep(1 / 10, 5)), c(0, 0:4 / 2 - 1), c(1, rep(1 / 10, 5)))
  },
  "double claw" = function() {
    times <- c(2, 7)
    normal_mixture(rep(c(0.49, 1 / 350), times), c(-1, 1, -3:3 / 2), rep(c(2 / 3, 0.01), times))
  },
  "asymmetric claw" = function() {
    k <- -2:2
    normal_mixture(c(1 / 2, 2^(1 - k) / 31), c(0, k + 1 / 2), c(1, 2^-k / 10))
  },
  "asymmetric double claw" = function() {
    times <- c(2, 3, 3)
    normal_mixture(
      rep(c(0.46, 1 / 300, 7 / 300), times),
      c(-1, 1, -(1:3) / 2, 1:3 / 2),
      rep(c(2 / 3, 0.01, 0.07), times)
    )
  },
  "smooth comb" = function() {
    k <- 0:5
    normal_mixture(2^(5 - k) / 63, (65 - 96 / 2^k) / 21, 32 / 63 / 2^k)
  },
  "discrete comb" = function() {
    sizes <- rep(c(2 / 7, 1 / 21), each = 3)
    normal_mixture(sizes, c(12 * 0:2 - 15, 2 * 8:10) / 7, sizes)
  }
)

reference_builders <- c(berlinet_devroye, marron_wand)

reference_catalogue <- local({
  id <- c(paste0("bd", seq_along(berlinet_devroye)), paste0("mw", seq_along(marron_wand)))
  among <- function(...) id %in% paste0("bd", c(...))
  tails <- rep("light", length(id))
  tails[among(1, 8, 13:17, 25:28)] <- "none"
  tails[among(12, 19)] <- "moderate"
  tails[among(6, 9, 10, 20)] <- "heavy"
  data.frame(
    id = id,
    name = names(reference_builders),
    bounded = !among(8, 14, 15, 18, 19, 28),
    square_integrable = !among(8, 14, 18, 19),
    tails = tails
  )
})
