# Writes NAMESPACE, man/ and inst/AUTHORS. Usage, from the package's root: Rscript tools/generate.R

roxygen2::roxygenise(load_code = "source")

manifest <- c("--manifest-path", "src/rust/Cargo.toml")
metadata <- system2("cargo", c("metadata", "--locked", "--format-version", 1, manifest), TRUE)
Encoding(metadata) <- "UTF-8"
crates <- jsonlite::fromJSON(metadata)$packages
crates <- crates[!is.na(crates$source), ]
crates <- crates[order(crates$name, crates$version, method = "radix"), ]
authors <- vapply(crates$authors, function(names) toString(trimws(sub("<.*", "", names))), "")
unnamed <- !nzchar(authors)
authors[unnamed] <- paste("the", crates$name[unnamed], "developers")
credits <- c(
  "The release tarball bundles these Rust crates, with their licence files, in",
  "src/rust/vendor.tar.xz. Some serve only to build or to test.",
  sprintf(
    "\n%s %s\n  Licence: %s\n  Authors: %s",
    crates$name, crates$version, crates$license, authors
  )
)
writeLines(credits, "inst/AUTHORS", useBytes = TRUE)
