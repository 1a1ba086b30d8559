find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
spate_library(USES spate_base spate_os PNG::PNG JPEG::JPEG)
