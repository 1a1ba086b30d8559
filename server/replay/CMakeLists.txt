pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
spate_library(USES spate_match PkgConfig::zstd)
