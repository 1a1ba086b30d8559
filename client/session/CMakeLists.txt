spate_library(NAME client_session USES spate_base m)
