pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
spate_library(USES spate_base PkgConfig::utf8proc)
