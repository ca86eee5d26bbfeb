# Densities shaped like real data. The defaults are tuned on `tuning_bed`; `held_out_bed` is only ever
# measured. Neither has a named law or a Gaussian mixture.

# One of R's laws, such as "gamma", moved to `at` and stretched by `by` (mirrored if negative).
law <- function(name, ..., at = 0, by = 1) {
  call_r <- function(prefix, x, ...) match.fun(paste0(prefix, name))(x, ...)
  list(
    d = function(x) call_r("d", (x - at) / by, ...) / abs(by),
    p = function(x) call_r("p", (x - at) / by, ..., lower.tail = by > 0),
    r = function(n) at + by * call_r("r", n, ...)
  )
}

mix <- function(weights, ...) {
  parts <- list(...)
  weights <- weights / sum(weights)
  blend <- function(field) {
    function(x) Reduce(`+`, Map(function(w, part) w * part[[field]](x), weights, parts))
  }
  draw <- function(n) {
    counts <- stats::rmultinom(1, n, weights)
    sample(unlist(Map(function(count, part) part$r(count), counts, parts)))
  }
  list(d = blend("d"), p = blend("p"), r = draw)
}

# `whole` where it lies between `from` and `to`.
cut_to <- function(whole, from, to) {
  mass <- whole$p(to) - whole$p(from)
  draw <- function(n) {
    x <- whole$r(ceiling(100 + 2 * n / mass))
    x[x > from & x < to][seq_len(n)]
  }
  list(
    d = function(x) whole$d(x) * (x > from & x < to) / mass,
    p = function(x) (whole$p(pmin(pmax(x, from), to)) - whole$p(from)) / mass,
    r = draw
  )
}

steps <- function(breaks, masses) {
  bins <- Map(function(from, to) law("unif", from, to), utils::head(breaks, -1), breaks[-1])
  do.call(mix, c(list(masses), bins))
}

# The law of `forward(X)`, for an increasing map with this `inverse`, whose derivative is `slope`.
mapped <- function(base, forward, inverse, slope) {
  list(
    d = function(x) {
      height <- base$d(inverse(x)) * slope(x)
      replace(height, !is.finite(height), 0)
    },
    p = function(x) base$p(inverse(x)),
    r = function(n) forward(base$r(n))
  )
}

exponentiated <- function(base) {
  mapped(base, exp, function(x) log(pmax(x, 0)), function(x) 1 / x)
}

sinh_arcsinh <- function(skew, tail) {
  mapped(
    law("norm"),
    function(z) sinh((asinh(z) + skew) / tail),
    function(x) sinh(tail * asinh(x) - skew),
    function(x) tail * cosh(tail * asinh(x) - skew) / sqrt(1 + x^2)
  )
}

tuning_bed <- list(
  "cache latency" = mix(c(7, 3), law("gamma", 3, at = 2, by = 0.3), law("lnorm", 3, 0.6, at = 5)),
  "latency with timeouts" = mix(c(96, 4), law("lnorm", 4, 0.7, at = 20), law("exp", at = 1000, by = 15)),
  "peak on a falling background" = cut_to(
    mix(c(88, 12), law("exp", by = 30), law("cauchy", 45, 1.2)), 5, 120
  ),
  "tariff steps" = steps(c(0, 2, 5, 6, 10, 20), c(10, 35, 25, 20, 10)),
  "contaminated readings" = mix(c(93, 7), law("logis", 20, 0.5), law("unif", 0, 60)),
  "truncated heights" = cut_to(law("norm", 172, 8), 167, Inf),
  "two shifts with a gap" = mix(
    c(6, 4), law("beta", 2, 1.3, at = 6, by = 6), law("beta", 1.2, 3, at = 14, by = 8)
  ),
  "wealth" = exponentiated(mix(c(6, 4), law("logis", 3, 0.35), law("gamma", 2, at = 1.5, by = 1.1))),
  "skewed returns" = mix(c(55, 45), law("t", 4, by = 0.6), law("t", 3, at = -0.4, by = 1.5)),
  "exam marks" = cut_to(mix(c(3, 7), law("logis", 42, 7), law("weibull", 6, by = 85)), 0, 100),
  "failure times" = mix(c(25, 75), law("weibull", 0.6, by = 1), law("weibull", 4, by = 12)),
  "gentle skew" = sinh_arcsinh(0.5, 1.2),
  "shouldered hump" = mix(c(6, 4), law("gamma", 9), law("beta", 3, 3, at = 9, by = 14)),
  "lopsided cusp" = mix(c(3, 7), law("exp", by = -0.5), law("weibull", 0.9, by = 2))
)

held_out_bed <- list(
  "three-tier latency" = mix(
    c(5, 4, 1),
    law("weibull", 1.5, at = 1, by = 0.4), law("gamma", 4, at = 3, by = 1.5), law("lnorm", 4, 0.9)
  ),
  "queue wait" = mix(c(6, 4), law("exp", by = 0.5), law("gamma", 2.5, by = 6)),
  "two lines on a continuum" = mix(
    c(75, 15, 10),
    law("beta", 1.5, 3, by = 100), law("logis", 30, 0.6), law("t", 5, at = 62, by = 1.5)
  ),
  "age bands" = steps(c(18, 25, 35, 50, 65, 67, 90), c(8, 24, 33, 18, 7, 10)),
  "sensor with spikes" = mix(c(95, 5), law("beta", 5, 5, at = -3, by = 6), law("exp", at = 2, by = 25)),
  "claims between excess and cap" = cut_to(law("lnorm", 6, 1.3), 250, 10000),
  "band removed" = mix(
    c(45, 55),
    cut_to(law("gamma", 6), 0, 5), cut_to(law("gamma", 6), 6.5, Inf)
  ),
  "city sizes" = exponentiated(mix(c(7, 3), law("gamma", 5, at = 4, by = 0.4), law("exp", at = 6, by = 1.2))),
  "heavy lopsided errors" = sinh_arcsinh(-0.4, 0.55),
  "bunching below a threshold" = mix(c(88, 12), law("gamma", 5, by = 10), law("exp", at = 60, by = -2)),
  "proportions" = mix(c(3, 5, 2), law("beta", 0.7, 6), law("beta", 6, 5), law("beta", 9, 0.8)),
  "flat-topped hump" = sinh_arcsinh(0.1, 1.8),
  "daily rhythm" = cut_to(
    mix(c(2, 3, 4), law("unif", 0, 24), law("logis", 8.5, 0.6), law("weibull", 3, at = 13, by = 6)), 0, 24
  ),
  "reaction times" = mix(c(4, 96), law("unif", 0, 0.25), exponentiated(law("gamma", 8, at = -2, by = 0.15)))
)

# No step, corner or pole anywhere, so any that a fit draws is false.
smooth_bed <- list(
  "normal" = law("norm"),
  "logistic" = law("logis"),
  "Student" = law("t", 5),
  "gamma" = law("gamma", 5),
  "lognormal" = law("lnorm", 0, 0.4),
  "left skew" = sinh_arcsinh(-0.6, 1),
  "Weibull" = law("weibull", 4),
  "beta" = law("beta", 4, 6),
  "flat top" = sinh_arcsinh(0, 1.6),
  "plateau" = mix(c(1, 1, 1), law("norm", -1.7), law("norm"), law("norm", 1.7)),
  "shoulder" = mix(c(3, 1), law("norm"), law("norm", 2.2)),
  "twin peaks" = mix(c(1, 1), law("norm", -1.6), law("norm", 1.6)),
  "far peaks" = mix(c(1, 2), law("norm", 2, 0.3), law("norm", 4.4, 0.45)),
  "unequal peaks" = mix(c(7, 3), law("gamma", 8), law("logis", 20, 1.3))
)
