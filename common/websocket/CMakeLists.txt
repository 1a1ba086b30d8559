spate_library(USES spate_wire ${WSLAY_LIBRARY} ${MD_LIBRARY} resolv)
