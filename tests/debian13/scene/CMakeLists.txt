# scene.wasm alone, by the browser client's own rules. ../check.sh builds this.
cmake_minimum_required(VERSION 3.20)
project(spate_scene LANGUAGES NONE)

get_filename_component(root ../../.. ABSOLUTE)
set(here ${root}/client/web)
set(out ${PROJECT_BINARY_DIR})
include(${here}/scene.cmake)
add_custom_target(scene ALL DEPENDS scene.wasm)
