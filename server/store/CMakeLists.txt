pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.37)
spate_library(USES spate_base spate_text PkgConfig::sqlite PkgConfig::jansson)
file(GLOB schema CONFIGURE_DEPENDS schema/*.sql)
spate_embed(spate_store SP_SCHEMA_FILES ${schema})
