spate_library(USES spate_engine spate_stream)
