find_package(PNG REQUIRED)
spate_library(USES spate_base PNG::PNG)
