spate_library(USES spate_base spate_engine spate_options)
