pkg_check_modules(curl REQUIRED IMPORTED_TARGET GLOBAL libcurl)
spate_library(USES spate_accounts spate_store spate_text PkgConfig::curl PkgConfig::openssl PkgConfig::uv)
