# Checks for Rust, then writes src/Makevars from its template. Run by `configure`.
#
# VFOLDROBUST_TARGET_DIR keeps Cargo's build products in that directory between installs, and
# VFOLDROBUST_PROFILE picks a Cargo profile other than "release".

requirements <- read.dcf("DESCRIPTION", "SystemRequirements")[[1]]
oldest_rust <- sub(".*rustc \\(>= ([0-9.]+)\\).*", "\\1", requirements)

refuse <- function(problem) {
  message(
    "\nvfoldrobust is compiled with Rust ", oldest_rust, " or later, but ", problem, ".\n",
    "Install Rust from <https://rustup.rs>, or run `rustup update` if you have rustup.\n",
    "Your system's cargo and rustc packages also serve, if they are recent enough.\n",
    "Then install vfoldrobust again.\n"
  )
  quit(status = 1)
}

# rustup installs here, which is often missing from the PATH of a graphical R session.
rustup_bin <- file.path(Sys.getenv("HOME"), ".cargo", "bin")
Sys.setenv(PATH = paste(Sys.getenv("PATH"), rustup_bin, sep = .Platform$path.sep))

for (tool in c("cargo", "rustc")) {
  if (!nzchar(Sys.which(tool))) {
    refuse(paste0("`", tool, "` was not found"))
  }
  banner <- suppressWarnings(system2(tool, "--version", stdout = TRUE))[1]
  version <- numeric_version(sub("^[a-z]+ ([0-9.]+).*", "\\1", banner), strict = FALSE)
  if (is.na(version)) {
    refuse(paste0("`", tool, " --version` failed"))
  }
  if (version < oldest_rust) {
    refuse(paste0("this is ", tool, " ", version))
  }
  message("Using ", banner)
}

kept_target <- Sys.getenv("VFOLDROBUST_TARGET_DIR")
is_arm <- R.version$arch == "aarch64"
settings <- c(
  PROFILE = Sys.getenv("VFOLDROBUST_PROFILE", "release"),
  TARGET_DIR = if (nzchar(kept_target)) kept_target else "rust/target/install",
  WINDOWS_TARGET = if (is_arm) "aarch64-pc-windows-gnullvm" else "x86_64-pc-windows-gnu"
)

makevars <- if (.Platform$OS.type == "windows") "src/Makevars.win" else "src/Makevars"
lines <- readLines(paste0(makevars, ".in"))
for (name in names(settings)) {
  lines <- gsub(paste0("@", name, "@"), settings[[name]], lines, fixed = TRUE)
}
# A binary connection keeps the line endings that make expects, on Windows too.
connection <- file(makevars, "wb")
writeLines(lines, connection)
close(connection)
