skip_if_not_installed("ggplot2")

withr::local_seed(1)
two <- data.frame(value = c(rnorm(80), rnorm(40, 3)), kind = rep(c("a", "b"), c(80, 40)))
kernel_layer <- function(...) geom_vfold(..., candidates = est_kernel())
fit_of <- function(x, ...) vfold_density(x, est_kernel(), ...)
aes <- ggplot2::aes
drawn <- function(data, mapping, ...) ggplot2::layer_data(ggplot2::ggplot(data, mapping) + list(...))

test_that("each group and panel has its own fit, with the options given", {
  by_group <- drawn(two, aes(value, colour = kind), kernel_layer(criterion = "ls", V = 3))
  by_panel <- drawn(two, aes(value), kernel_layer(criterion = "ls", V = 3), ggplot2::facet_wrap("kind"))
  fit <- fit_of(two$value[two$kind == "b"], criterion = "ls", V = 3)
  for (curve in list(by_group[by_group$group == 2, ], by_panel[by_panel$PANEL == 2, ])) {
    expect_equal(range(curve$x), range(two$value))
    expect_equal(curve$y, dvfold(curve$x, fit), tolerance = 1e-4)
    expect_equal(curve$count, 40 * curve$y)
    expect_equal(curve$scaled, curve$y / max(curve$y))
  }
})

test_that("weights, bounds and trimming count", {
  data <- data.frame(value = abs(two$value), w = rep(1:2, 60))
  curve <- drawn(data, aes(value, weight = w), kernel_layer(bounds = c(0, Inf)), ggplot2::xlim(-1, 9))
  fit <- fit_of(data$value, weights = data$w, bounds = c(0, Inf))
  expect_equal(range(curve$x), c(0, 9))
  expect_equal(curve$y, dvfold(curve$x, fit), tolerance = 1e-4)
  expect_equal(curve$wdensity, 180 * curve$y)
  expect_warning(drawn(two, aes(value), kernel_layer(bounds = c(0, 9))), class = "vfoldrobust_warning_bounds")
  trimmed <- drawn(two, aes(value, fill = kind), kernel_layer(trim = TRUE))
  expect_equal(range(trimmed$x[trimmed$group == 2]), range(two$value[81:120]))
})

test_that("either orientation, and log and date scales, give the same curve", {
  plain <- drawn(two, aes(value), kernel_layer())
  flipped <- drawn(two, aes(y = value), kernel_layer())
  expect_equal(list(flipped$y, flipped$x), list(plain$x, plain$y))
  height_at_one <- function(curve, x = 1) approx(curve$x, curve$y, x)$y
  logged <- drawn(two, aes(10^value), kernel_layer(), ggplot2::scale_x_log10())
  expect_equal(height_at_one(logged), height_at_one(plain), tolerance = 1e-3)
  dated <- drawn(two, aes(.Date(100 * value)), kernel_layer(bounds = .Date(c(-1e4, Inf))))
  expect_equal(100 * height_at_one(dated, 100), height_at_one(plain), tolerance = 1e-3)
})

test_that("stacked groups share their points, and add up", {
  mapping <- aes(value, ggplot2::after_stat(count), fill = kind)
  stacked <- drawn(two, mapping, stat_vfold(candidates = est_histogram()), ggplot2::xlim(-9, 9))
  groups <- split(stacked, stacked$group)
  expect_identical(groups[[1L]]$x, groups[[2L]]$x)
  top <- groups[[1L]]$ymax
  expect_equal(top, groups[[1L]]$count + groups[[2L]]$count)
  expect_equal(sum(diff(groups[[1L]]$x) * top[-1L]), 120, tolerance = 0.01)
})

test_that("missing values and a degenerate group do not lose the others", {
  gappy <- rbind(two, data.frame(value = NA, kind = "a"))
  expect_warning(drawn(gappy, aes(value), kernel_layer()), "Removed 1 row")
  expect_silent(drawn(gappy, aes(value), kernel_layer(na.rm = TRUE)))
  odd <- rbind(two, data.frame(value = c(1, 2, 2, 2), kind = c("c", "d", "d", "d")))
  expect_warning(
    curves <- drawn(odd, aes(value, fill = kind), kernel_layer()), "1 value \\(fill c, panel 1, group 3\\)",
    class = "vfoldrobust_warning_group"
  )
  expect_equal(unique(curves$group), c(1, 2, 4))
  expect_equal(as.list(curves[curves$atom > 0, c("x", "atom")]), list(x = 2, atom = 1))
})

test_that("an atom is drawn as a spike of its share of the panel", {
  withr::local_pdf(NULL)
  zeros <- data.frame(value = c(two$value + 5, numeric(120)))
  spike <- function(mapping) {
    grob <- ggplot2::layer_grob(ggplot2::ggplot(zeros, mapping) + kernel_layer())[[1L]]
    segment <- grid::getGrob(grob, "atoms")$children[[1L]]
    vapply(segment[c("x0", "x1", "y0", "y1")], as.double, 0, USE.NAMES = FALSE)
  }
  expect_equal(spike(aes(value)), c(1, 1, 1, 11) / 22, tolerance = 0.01)
  expect_equal(spike(aes(y = value)), c(1, 11, 1, 1) / 22, tolerance = 0.01)
})

test_that("geom_density()'s bw, kernel and adjust give a kernel estimate", {
  expect_drawn <- function(layer, candidates) {
    curve <- drawn(two, aes(value), layer)
    expect_equal(curve$y, dvfold(curve$x, vfold_density(two$value, candidates)), tolerance = 1e-4)
  }
  expect_drawn(geom_vfold(adjust = 2), est_kernel(2 * fit_of(two$value)$bw))
  expect_drawn(geom_vfold(bw = 0.3, kernel = "biweight", adjust = 2), est_kernel(0.6, "biweight"))
  expect_drawn(geom_vfold(bw = NULL, adjust = NULL), est_auto())
  expect_drawn(geom_vfold(bw = "SJ"), est_kernel(bw.SJ(two$value)))
})

test_that("other geoms find the stat by name, and pass it options", {
  curve <- drawn(two, aes(value), ggplot2::geom_line(stat = "vfold", candidates = est_kernel(), V = 3))
  expect_equal(curve$y, dvfold(curve$x, fit_of(two$value, V = 3)), tolerance = 1e-4)
  curve <- drawn(two, aes(value), ggplot2::geom_line(stat = "vfold"))
  expect_equal(curve$y, dvfold(curve$x, vfold_density(two$value)), tolerance = 1e-4)
})

test_that("a bad option is refused when the layer is made", {
  bad_options <- list(
    list(criterion = "x"), list(bounds = 1), list(n = 1), list(candidates = "kernel"), list(adjust = 0),
    list(bw = 1, candidates = est_histogram())
  )
  for (bad in bad_options) {
    expect_error(do.call(geom_vfold, bad), class = "vfoldrobust_error")
  }
})

grob_of <- function(plot) {
  withr::local_pdf(NULL)
  ggplot2::layer_grob(plot)[[1L]]
}

test_that("violins stand at their groups, in either orientation, dodged and by name", {
  fits <- vfold_density(value ~ kind, data = two)
  upright <- drawn(two, aes(kind, value), geom_vfold_violin(quantiles = 0.5))
  own <- upright[upright$group == 2, ]
  expect_equal(own$density, dvfold(own$y, fits$b), tolerance = 1e-4)
  expect_equal(c(range(own$y), unique(own$x), max(upright$violinwidth)), c(range(two$value[81:120]), 2, 1))
  expect_equal(own$y[!is.na(own$quantile)], median(fits$b))
  expect_equal(drawn(two, aes(value, kind), geom_vfold_violin(quantiles = 0.5))$x, upright$y)

  named <- drawn(two, aes(kind, value), ggplot2::geom_violin(stat = "vfold", scale = "width"))
  expect_equal(c(tapply(named$violinwidth, named$group, max)), c(`1` = 1, `2` = 1))
  dodged <- ggplot2::ggplot(two, aes("all", value, fill = kind)) + geom_vfold_violin(quantiles = 1:3 / 4)
  expect_equal(unique(as.double(ggplot2::layer_data(dodged)$x)), c(0.775, 1.225))
  expect_s3_class(grob_of(dodged), "grob")
})

test_that("an atom shows in a violin", {
  zeros <- data.frame(value = c(two$value + 5, numeric(120)))
  plot <- ggplot2::ggplot(zeros, aes("a", value)) + geom_vfold_violin()
  rows <- ggplot2::layer_data(plot)
  expect_equal(rows$violinwidth[rows$y == 0], 0.5)
  expect_equal(grid::getGrob(grob_of(plot), "atoms")$children[[3L]]$label, "50%")
})

test_that("ggridges takes the stat, with its quantile lines", {
  skip_if_not_installed("ggridges")
  rows <- drawn(two, aes(value, kind), ggridges::geom_density_ridges(stat = "vfold", quantile_lines = TRUE))
  fit <- vfold_density(two$value[1:80])
  expect_equal(rows$x[rows$group == 1 & rows$datatype == "vline"], qvfold(1:3 / 4, fit))
  expect_equal(rows$height[rows$group == 1], dvfold(rows$x[rows$group == 1], fit), tolerance = 1e-4)
})

test_that("bands, levels and regions are computed, and can be drawn", {
  fit <- vfold_density(two$value)
  plot <- ggplot2::ggplot(two, aes(value, ggplot2::after_stat(count), fill = ggplot2::after_stat(hdr))) +
    geom_vfold(se = TRUE, level = 0.8, quantiles = 0.9)
  rows <- ggplot2::layer_data(plot)
  expect_equal(rows$upper, 120 * predict(fit, rows$x, interval = "confidence", level = 0.8)[, "upr"])
  expect_equal(rows$cdf, pvfold(rows$x, fit))
  region <- vfold_hdr(fit, 0.6)
  expect_between(approx(rows$x, rows$hdr, c(region$lower, region$upper))$y, 0.59, 0.61)
  expect_s3_class(grob_of(plot), "grob")
})

test_that("a periodic curve spans its circle", {
  rows <- drawn(two, aes(value %% 24), geom_vfold(period = 24))
  expect_equal(c(range(rows$x), rows$y[1]), c(0, 24, rows$y[nrow(rows)]))
})

test_that("a filled stack has no holes, and empty data draw nothing", {
  apart <- data.frame(value = two$value + 100 * (two$kind == "b"), kind = two$kind)
  rows <- drawn(apart, aes(value, fill = kind), kernel_layer(position = "fill"))
  expect_between(tapply(rows$ymax - rows$ymin, rows$x, sum), 1 - 1e-9, 1 + 1e-9)
  expect_equal(nrow(expect_silent(drawn(two, aes(NA * value), geom_vfold(na.rm = TRUE)))), 0)
  expect_error(drawn(two, aes(kind, value), geom_vfold()), "geom_vfold_violin")
})

test_that("a spike keeps its share of the panel on any axis", {
  zeros <- data.frame(value = c(two$value + 5, numeric(120)))
  plain <- ggplot2::ggplot(zeros, aes(value)) + geom_vfold()
  negated <- plain + aes(y = -ggplot2::after_stat(density))
  for (plot in list(plain + ggplot2::scale_y_reverse(), plain + ggplot2::scale_y_log10(), negated)) {
    spike <- grid::getGrob(grob_of(plot), "atoms")$children[[1L]]
    expect_between(abs(as.double(spike$y1) - as.double(spike$y0)), 0.43, 0.5)
  }
})

test_that("quantiles keep their meaning on a reversed scale", {
  plot <- ggplot2::ggplot(faithful, ggplot2::aes(waiting)) + geom_vfold(quantiles = 0.1)
  rows <- ggplot2::layer_data(plot + ggplot2::scale_x_reverse())
  expect_between(-rows$x[which(rows$quantile == 0.1)], 49, 53)
  expect_equal(rows$cdf[which(rows$quantile == 0.1)], 0.1, tolerance = 1e-6)
})

test_that("violins take a width, and ask for both axes", {
  plot <- ggplot2::ggplot(iris, ggplot2::aes(Species, Sepal.Width))
  rows <- expect_silent(ggplot2::layer_data(plot + geom_vfold_violin(width = 0.4)))
  expect_equal(range(as.double(rows$xmax - rows$xmin)), c(0.4, 0.4))
  alone <- ggplot2::ggplot(iris, ggplot2::aes(y = Sepal.Width)) + geom_vfold_violin()
  expect_error(ggplot2::layer_data(alone), "needs both")
})
