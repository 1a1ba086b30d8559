spate_library(USES spate_proof spate_base spate_os spate_snapshot spate_socket spate_text spate_wire PkgConfig::uv
              ${WSLAY_LIBRARY} spate_http_head spate_websocket)
