/* The lobby's answers over HTTP. `sp_lobby_page` routes to them. */
#pragma once

#include "server/lobby/state.h"

/* A page of plain text that no cache keeps. */
void sp_page_say(sp_page *page, int status, const char *text);

/* In Prometheus' text format. */
void sp_page_metrics(sp_lobby *lobby, sp_page *page);
