/* The page /metrics, in Prometheus' text format. */
#pragma once

#include "server/http/page.h"
#include "server/lobby/lobby.h"

void sp_metrics_page(const sp_lobby_status *lobby, sp_page *page);
