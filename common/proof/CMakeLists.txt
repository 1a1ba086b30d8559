spate_library(USES spate_wire spate_text PkgConfig::openssl)
