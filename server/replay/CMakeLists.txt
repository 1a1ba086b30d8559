pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
spate_library(USES spate_base spate_engine spate_rules spate_os spate_text spate_wire PkgConfig::zstd)
