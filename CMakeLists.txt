cmake_minimum_required(VERSION 3.20)
project(spate VERSION 0.1.0 LANGUAGES C)

option(SPATE_TESTS "Build the tests, which need cmocka" ON)
option(SPATE_WERROR "Treat warnings as errors" OFF)
option(SPATE_SIM_ONLY "Build only the simulation and its golden check, to try another processor" OFF)
set(SPATE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O3") # asserts stay: they guard against bugs, and none is in a hot loop
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(common/cmake/library.cmake)
include(common/cmake/embed.cmake)

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE SP_RELEASE="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
                    -fstack-protector-strong $<$<BOOL:${SPATE_WERROR}>:-Werror>)
if(SPATE_SANITIZE)
  add_compile_options(-fsanitize=${SPATE_SANITIZE} -fno-sanitize-recover=all -g -O2)
  add_link_options(-fsanitize=${SPATE_SANITIZE})
endif()

if(SPATE_SIM_ONLY)
  set(folders common/base server/sim server/bots)
else()
  find_package(PkgConfig REQUIRED)
  find_package(Threads REQUIRED)
  pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
  pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
  file(GLOB folders CONFIGURE_DEPENDS proto/CMakeLists.txt common/*/CMakeLists.txt
       client/*/CMakeLists.txt server/*/CMakeLists.txt)
  list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()

if(SPATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
