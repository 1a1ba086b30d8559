spate_library(USES spate_wire ${WSLAY_LIBRARY} PkgConfig::openssl)
