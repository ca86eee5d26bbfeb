# Large real columns, each of which stands for a population, and small groups from everyday data sets.
# The defaults are tuned on `standard_columns` and `tuning_columns`; `held_out_columns` are only measured.

data_set <- function(package, set, file = set) {
  found <- new.env()
  utils::data(list = file, package = package, envir = found)
  found[[set]]
}

# Columns of one data set, under "set:column". Without names, the set is itself a vector.
columns_of <- function(package, set, names = NULL, file = set) {
  whole <- data_set(package, set, file)
  columns <- if (is.null(names)) list(whole) else as.list(as.data.frame(whole)[names])
  finite <- function(x) as.numeric(x)[is.finite(x)]
  stats::setNames(lapply(columns, finite), if (is.null(names)) set else paste0(set, ":", names))
}

standard_columns <- function() {
  c(
    columns_of("ggplot2", "diamonds", c("price", "depth", "x")),
    columns_of("ggplot2", "txhousing", c("sales", "median", "inventory")),
    columns_of("survival", "flchain", c("kappa", "futime")),
    columns_of("survival", "nafld1", c("bmi", "weight"), "nafld"),
    columns_of("survival", "nwtco", "edrel"),
    columns_of("nlme", "MathAchieve", c("MathAch", "SES")),
    columns_of("MASS", "SP500"),
    columns_of("datasets", "treering"),
    columns_of("datasets", "sunspot.month"),
    columns_of("mclust", "GvHD.pos", c("CD4", "CD8"), "GvHD"),
    columns_of("mclust", "GvHD.control", c("CD3", "CD8b"), "GvHD")
  )
}

tuning_columns <- function() {
  c(
    columns_of("AER", "CPS1988", c("wage", "experience")),
    columns_of("AER", "CPSSW8", "earnings"),
    columns_of("AER", "CollegeDistance", c("score", "unemp")),
    columns_of("AER", "HealthInsurance", "age"),
    columns_of("AER", "NMES1988", c("income", "age", "visits")),
    columns_of("AER", "STAR", c("read1", "math3")),
    columns_of("AER", "NYSESW"),
    columns_of("carData", "SLID", c("wages", "age")),
    columns_of("carData", "Wells", c("arsenic", "distance")),
    columns_of("mlbench", "Satellite", c("x.1", "x.18", "x.36")),
    columns_of("kernlab", "spam", c("capitalTotal", "capitalAve")),
    columns_of("mlmRev", "Chem97", "gcsescore"),
    columns_of("survival", "flchain", c("lambda", "age")),
    columns_of("survival", "rotterdam", c("rtime", "dtime", "age"), "cancer"),
    columns_of("ggplot2", "txhousing", c("volume", "listings"))
  )
}

held_out_columns <- function() {
  c(
    columns_of("dslabs", "gapminder", c("infant_mortality", "life_expectancy", "fertility", "population", "gdp")),
    columns_of("dslabs", "polls_us_election_2016", c("rawpoll_clinton", "adjpoll_trump", "samplesize")),
    columns_of("dslabs", "us_contagious_diseases", "population"),
    columns_of("mlmRev", "egsingle", "math"),
    columns_of("mlmRev", "star", "math"),
    columns_of("mlmRev", "bdf", c("IQ.verb", "langPOST")),
    columns_of("mlmRev", "Gcsemv", c("written", "course"))
  )
}

small_groups <- function() {
  groups_of <- function(package, set, column, by) {
    whole <- as.data.frame(data_set(package, set))
    groups <- lapply(split(whole[[column]], whole[[by]]), function(x) x[!is.na(x)])
    stats::setNames(groups, paste0(set, ":", column, " ", names(groups)))
  }
  groups <- c(
    groups_of("datasets", "mtcars", "mpg", "cyl"),
    groups_of("datasets", "mtcars", "hp", "am"),
    groups_of("datasets", "chickwts", "weight", "feed"),
    groups_of("datasets", "airquality", "Ozone", "Month"),
    groups_of("datasets", "airquality", "Temp", "Month"),
    groups_of("datasets", "airquality", "Wind", "Month"),
    groups_of("datasets", "airquality", "Solar.R", "Month"),
    groups_of("datasets", "iris", "Sepal.Length", "Species"),
    groups_of("datasets", "iris", "Petal.Length", "Species"),
    groups_of("datasets", "PlantGrowth", "weight", "group"),
    groups_of("datasets", "ToothGrowth", "len", "dose"),
    groups_of("datasets", "InsectSprays", "count", "spray"),
    groups_of("datasets", "warpbreaks", "breaks", "tension"),
    groups_of("ggplot2", "mpg", "hwy", "class"),
    groups_of("ggplot2", "mpg", "cty", "drv"),
    groups_of("ggplot2", "msleep", "sleep_total", "vore"),
    groups_of("MASS", "cats", "Hwt", "Sex"),
    groups_of("MASS", "birthwt", "bwt", "race"),
    groups_of("MASS", "Cars93", "Price", "Type")
  )
  groups[lengths(groups) >= 7]
}

# Forty cells of equal mass and four small ones in the tails, cut between recorded values.
edges_of <- function(column) {
  values <- sort(unique(column))
  cuts <- stats::quantile(column, c(0.002, 0.008, 1:39 / 40, 0.992, 0.998), type = 1)
  ranks <- unique(pmin(findInterval(cuts, values), length(values) - 1))
  (values[ranks] + values[ranks + 1]) / 2
}

# Each method's mean squared Hellinger distance on those cells, less the noise of the other rows, over bw.SJ's.
column_risks <- function(column, methods, n, reps) {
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
