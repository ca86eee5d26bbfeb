fits <- vfold_density(Sepal.Length ~ Species, data = iris)
law <- function(fit) fit[c("shape", "atoms", "n", "resolution")]

test_that("each group, column or element gets the fit of a single call", {
  expect_s3_class(fits, "vfold_list")
  expect_identical(lapply(fits, law), lapply(c(by(iris$Sepal.Length, iris$Species, vfold_density)), law))
  singles <- lapply(lapply(faithful, vfold_density, est_kernel(), V = 3), law)
  for (x in list(faithful, as.matrix(faithful), as.list(faithful))) {
    expect_identical(lapply(vfold_density(x, est_kernel(), V = 3), law), singles)
  }
  expect_identical(law(vfold_density(~waiting, data = faithful)), law(vfold_density(faithful$waiting)))
  expect_identical(vfold_density(Sepal.Length ~ Species, iris, threads = 1)$setosa$y, fits$setosa$y)
  by_rule <- vfold_density(faithful, est_kernel("SJ"))
  expect_equal(sapply(by_rule, `[[`, "bw"), sapply(faithful, bw.SJ))
  expect_length(vfold_density(faithful, est_custom(normal_fit, 1)), 2)
})

test_that("weights, counts and censoring are looked up in the data", {
  own <- mtcars[mtcars$am == 1, ]
  weighted <- vfold_density(mpg ~ am, data = mtcars, weights = wt, counts = gear)
  expect_identical(law(weighted$`1`), law(vfold_density(own$mpg, weights = own$wt, counts = own$gear)))
  skip_if_not_installed("survival")
  lung <- survival::lung
  by_sex <- vfold_density(survival::Surv(time, status) ~ sex, data = lung)
  women <- with(lung[lung$sex == 2, ], survival::Surv(time, status))
  expect_identical(law(by_sex[[2]]), law(vfold_density(women)))
})

test_that("a sample that cannot be fitted is named once, and loses no other", {
  samples <- list(good = precip, short = 1, gappy = c(1, NA, 3), also = 2)
  expect_warning(kept <- vfold_density(samples), '"short", "also"', class = "vfoldrobust_warning_group")
  expect_named(kept, "good")
  expect_message(columns <- vfold_density(iris), '"Species"', class = "vfoldrobust_message_skipped")
  expect_length(columns, 4)
  expect_length(expect_silent(vfold_density(Ozone ~ Month, data = airquality)), 5)
  expect_refusal(vfold_density(faithful, V = 1), "argument", "`V`")
  expect_refusal(vfold_density(nothing ~ Species, data = iris), "data", "nothing")
  expect_refusal(vfold_density(precip, data = iris), "argument", "formula")
  expect_refusal(vfold_density(list("a")), "data", "no column")
})

test_that("a small group takes the variable's recording unit", {
  rows <- data.frame(y = c(round(10 * two_hills(300)), 2, 6, 6, 10), g = rep(c("big", "few"), c(300, 4)))
  expect_gt(vfold_density(rows$y[301:304])$resolution, 1)
  expect_equal(vfold_density(y ~ g, data = rows)$few$resolution, 1)
})

test_that("names stay text, whatever they hold", {
  odd <- c("a, b", "stop('no')", "007", "")
  rows <- list2DF(list(y = two_hills(160), x = rep(odd, 40), `my g` = rep(c("b", "a, b"), each = 80)))
  split <- vfold_density(y ~ x + `my g`, data = rows)
  expect_length(unique(names(split)), 8)
  expect_setequal(summary(split)$x, odd)
  skip_if_not_installed("generics")
  expect_named(generics::tidy(split), c("x.1", "my g", "x", "y", "cdf", "atom"))
})

test_that("the methods answer for every fit", {
  expect_output(print(fits), "3 density estimates of Sepal.Length by Species.*virginica")
  expect_identical(summary(fits[2:3])$Species, iris$Species[c(51, 101)])
  expect_identical(predict(fits, 5:6, "cdf"), sapply(fits, pvfold, q = 5:6))
  expect_identical(quantile(fits, 1:2 / 3)["setosa", ], quantile(fits$setosa, 1:2 / 3))
  expect_equal(predict(fits, 5, interval = "confidence")$lwr[1], predict(fits[[1]], 5, interval = "c")[2])
  expect_named(quantile(fits, 0.5, interval = "confidence"), c("Species", "prob", "fit", "lwr", "upr"))
  expect_s3_class(quantile(vfold_density(list(.Date(precip), .Date(rivers))), 0.5)$fit, "Date")
  expect_equal(sum(names(drawn(plot(fits, band = TRUE))) == "C_polygon"), 3)
  expect_true("waiting" %in% drawn_text(drawn(plot(vfold_density(faithful)))))
  skip_if_not_installed("ggplot2")
  expect_equal(generics::glance(fits)$median, unname(sapply(fits, median)))
  expect_length(unique(ggplot2::layer_data(ggplot2::autoplot(fits))$group), 3)
  expect_length(unique(ggplot2::layer_data(ggplot2::autoplot(vfold_density(faithful)))$PANEL), 2)
})

test_that("the keys follow the fits that the user drops, adds or renames", {
  fits <- vfold_density(Sepal.Width ~ Species, iris)
  fits$setosa <- NULL
  expect_equal(as.character(summary(fits[1:2])$Species), c("versicolor", "virginica"))
  fits$all <- vfold_density(iris$Sepal.Width)
  expect_equal(summary(fits)[c("group", "nobs")], data.frame(group = names(fits), nobs = c(50, 50, 150)))
})

test_that("the data may come second beside candidates, and a formula may drop a term", {
  named <- vfold_density(Sepal.Width ~ Species, est_kernel(), data = iris)$setosa$bw
  expect_equal(vfold_density(Sepal.Width ~ Species, iris, candidates = est_kernel())$setosa$bw, named)
  expect_equal(vfold_density(Sepal.Width ~ Species, iris, est_kernel())$setosa$bw, named)
  expect_named(vfold_density(Sepal.Width ~ . - Petal.Width, iris[c(2, 4, 5)]), levels(iris$Species))
  expect_equal(vfold_density(cut(Sepal.Width, 4:9 / 2 - 0.05) ~ Species, iris)$setosa$n, 50)
  expect_refusal(vfold_density(Sepal.Width ~ Species, iris[0, ]), "data", "no rows")
})

test_that("a group that is off the common lattice keeps its own unit", {
  values <- seeded(1, c(round(rnorm(2000, 50, 10)), rnorm(200, 50, 0.1)))
  fits <- vfold_density(values ~ rep(1:2, c(2000, 200)))
  expect_equal(unname(sapply(fits, `[[`, "resolution")), c(1, 0))
})
