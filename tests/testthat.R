library(testthat)
library(vfoldrobust)

test_check("vfoldrobust")
