x <- two_hills(3000)

# Runs for minutes unless it is stopped.
long_call <- function() {
  vfold_scores(x, est_kernel(1:1000 / 1000), "birge", V = 100, repeats = 1000)
}

test_that("Ctrl-C stops a call within half a second, and leaves R usable", {
  skip_on_cran()
  skip_on_os("windows")
  # A shell's background jobs ignore the signal, and the call would then run to its end.
  hears_signal <- tryCatch(
    {
      tools::pskill(Sys.getpid(), tools::SIGINT)
      Sys.sleep(0.2)
      FALSE
    },
    interrupt = function(condition) TRUE
  )
  skip_if_not(hears_signal, "SIGINT is ignored")
  expected <- bw.vfold(x)
  sent_file <- withr::local_tempfile()
  parent <- Sys.getpid()
  sender <- parallel::mcparallel({
    Sys.sleep(0.7)
    saveRDS(Sys.time(), sent_file)
    tools::pskill(parent, tools::SIGINT)
  })
  stopped <- tryCatch(long_call(), interrupt = function(condition) Sys.time())
  parallel::mccollect(sender)
  expect_between(as.double(stopped - readRDS(sent_file), units = "secs"), 0, 0.5)
  expect_identical(bw.vfold(x), expected)
})

test_that("a time limit stops a call with R's own error", {
  skip_on_cran()
  withr::defer(setTimeLimit())
  limited <- function() {
    setTimeLimit(elapsed = 0.3)
    long_call()
  }
  expect_error(limited(), "elapsed time limit")
})

test_that("progress shows after two seconds, if R is interactive", {
  shown <- function(...) paste(capture.output(show_progress(...), type = "message"), collapse = "")
  expect_equal(shown(0.4, 1.9, FALSE, wanted = TRUE), "")
  expect_equal(shown(0.4, 3, FALSE, wanted = FALSE), "")
  expect_match(shown(0.4, 3, FALSE, wanted = TRUE), "40% after 3 s")
  expect_match(shown(1, 3, TRUE, wanted = TRUE), "^\r +\r$")
})

test_that("forked children work after their parent has used threads", {
  skip_on_os("windows")
  expected <- vfold_density(x, threads = 2)$y
  results <- parallel::mclapply(1:2, function(i) vfold_density(x, threads = 2)$y, mc.cores = 2)
  expect_identical(results, list(expected, expected))
})

test_that("socket workers choose the same, and return whole fits", {
  skip_on_cran()
  cluster <- parallel::makePSOCKcluster(1)
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, eval, bquote(.libPaths(.(.libPaths()))))
  fit <- parallel::clusterCall(cluster, vfold_density, x, est_kernel())[[1]]
  expect_identical(pvfold(-2:2, fit), pvfold(-2:2, vfold_density(x, est_kernel())))
})

test_that("what crosses to and from Rust survives gctorture()", {
  skip_on_cran()
  request_for <- with_shared_arguments(function(x, ...) check_request(environment(), match.call()))
  request <- request_for(x[1:30], V = 2)
  specs <- prepare_specs(c(est_kernel(0.5), est_histogram(3)), request)
  crossings <- function() {
    choice <- rust_choose(request, specs)
    list(choice, rust_scores(request, specs), fit_values(choice$law, 0.5, "quantile"))
  }
  expected <- crossings()
  gctorture(TRUE)
  tortured <- crossings()
  gctorture(FALSE)
  expect_identical(tortured, expected)
})
