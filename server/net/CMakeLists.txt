spate_library(USES spate_admin spate_agones spate_base spate_http spate_lobby spate_os spate_recorder
              spate_replay spate_runtime spate_socket spate_text spate_webhook
              spate_websocket spate_wire ${WSLAY_LIBRARY}
              ${HTTP_PARSER_LIBRARY} PkgConfig::uv PkgConfig::jansson
              Threads::Threads)
