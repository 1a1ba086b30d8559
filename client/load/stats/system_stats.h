/* Reads the system's counters of processor, memory and network use, to name the limits that a run
 * meets. A counter that cannot be read is 0. */
#pragma once

#include "client/load/report/report.h"

#include <sys/types.h>

typedef struct {
    int64_t own_cpu, server_cpu; /* microseconds since the process began */
    int64_t server_memory_kb;
    int64_t busy, idle, throttled, listen_overflows, tcp_memory_pressures; /* of the machine */
} sp_system_counters;

/* `server` is the generator's own, or 0. */
sp_system_counters sp_system_stats_read(pid_t server);

/* Notes the limits that were met between two readings: of the network, and of the processors. */
void sp_system_stats_note_network(sp_report *report, const sp_system_counters *before,
                                  const sp_system_counters *after);
void sp_system_stats_note_cores(sp_report *report, const sp_system_counters *before,
                                const sp_system_counters *after);

/* Raises the descriptor limit for so many clients. If it cannot, the report is of an overloaded
 * generator, and says why. */
void sp_system_stats_raise_file_limit(sp_report *report, int clients, int threads);

/* The generator's own server has the same limit, and needs more: notes it if that may be why the
 * server was full. */
void sp_system_stats_note_full_server(sp_report *report, int clients);

/* Marks the generator overloaded, and names the limit that gave a client this error of libuv's. */
void sp_system_stats_note_error(sp_report *report, int error);
