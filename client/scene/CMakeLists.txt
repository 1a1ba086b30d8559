spate_library(USES spate_snapshot spate_effect m)
file(GLOB effects CONFIGURE_DEPENDS effects/*.c)
target_sources(spate_scene PRIVATE ${effects})
add_subdirectory(feed)
