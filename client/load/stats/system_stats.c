#include "client/load/stats/system_stats.h"

#include "common/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <uv.h>

enum { SPARE_DESCRIPTORS = 24, DESCRIPTORS_A_THREAD = 5, FULL_PERCENT = 95, FILE_BYTES = 8192 };

/* Empty if it cannot be read. */
static void read_start(const char *path, char text[static FILE_BYTES]) {
    FILE *stream = fopen(path, "re");
    text[stream ? fread(text, 1, FILE_BYTES - 1, stream) : 0] = '\0';
    if (stream) fclose(stream);
}

static int64_t number_after(const char *path, const char *label) {
    char text[FILE_BYTES] = "";
    read_start(path, text);
    const char *found = strstr(text, label);
    return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

static int64_t cpu_of(pid_t process) {
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

/* The file's first line holds names, and its second their values. */
static int64_t tcp_count(const char *netstat, const char *name) {
    const char *found = strstr(netstat, name);
    const char *value = found ? strchr(found, '\n') : NULL;
    for (const char *next = netstat; value && next <= found; next++)
        if (*next == ' ') value = strchr(value + 1, ' ');
    return value ? strtoll(value, NULL, 10) : 0;
}

sp_system_counters sp_system_stats_read(pid_t server) {
    enum { IDLE = 3, WAITING = 4, KINDS = 8 };
    char text[FILE_BYTES] = "";
    read_start("/proc/net/netstat", text);
    sp_system_counters counters = {.own_cpu = cpu_of(0),
                                   .throttled =
                                       number_after("/sys/fs/cgroup/cpu.stat", "nr_throttled"),
                                   .listen_overflows = tcp_count(text, " ListenOverflows "),
                                   .tcp_memory_pressures = tcp_count(text, " TCPMemoryPressures ")};
    read_start("/proc/stat", text);
    char *next = text + strcspn(text, " ");
    for (int kind = 0; kind < KINDS; kind++)
        *(kind == IDLE || kind == WAITING ? &counters.idle : &counters.busy) +=
            strtoll(next, &next, 10);
    if (!server) return counters;
    snprintf(text, sizeof text, "/proc/%d/status", (int)server);
    counters.server_memory_kb = number_after(text, "VmRSS:");
    counters.server_cpu = cpu_of(server);
    return counters;
}

void sp_system_stats_note_network(sp_report *report, const sp_system_counters *before,
                                  const sp_system_counters *after) {
    if (before->listen_overflows < after->listen_overflows)
        sp_report_note(report,
                       "A listen queue on this machine overflowed %s times, which delays joins by "
                       "a second or more. Lengthen --ramp, or raise net.core.somaxconn.",
                       sp_grouped(after->listen_overflows - before->listen_overflows).text);
    if (before->tcp_memory_pressures < after->tcp_memory_pressures)
        sp_report_note(report, "This machine ran short of memory for TCP, which slows every "
                               "connection. Raise net.ipv4.tcp_mem.");
}

void sp_system_stats_note_cores(sp_report *report, const sp_system_counters *before,
                                const sp_system_counters *after) {
    int64_t busy = after->busy - before->busy;
    int64_t all = busy + after->idle - before->idle;
    if (before->busy && busy > 0 && 100 * busy >= FULL_PERCENT * all)
        sp_report_note(report,
                       "This machine's cores were %d%% busy, so whatever runs on it, the generator "
                       "too, had to wait for them.",
                       (int)(100 * busy / all));
    if (before->busy && before->throttled < after->throttled)
        sp_report_note(report, "The container's CPU quota (cpu.max) held it back %s times.",
                       sp_grouped(after->throttled - before->throttled).text);
}

void sp_system_stats_raise_file_limit(sp_report *report, int clients, int threads) {
    struct rlimit limit;
    rlim_t wanted = (rlim_t)clients + SPARE_DESCRIPTORS + (rlim_t)threads * DESCRIPTORS_A_THREAD;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur == wanted) return;
    report->overloaded = true;
    sp_report_note(report,
                   "The limit of %s open files is too low for %s clients. Raise it to %s with "
                   "`ulimit -n`.",
                   sp_grouped((int64_t)limit.rlim_cur).text, sp_grouped(clients).text,
                   sp_grouped((int64_t)wanted).text);
}

void sp_system_stats_note_full_server(sp_report *report, int clients) {
    struct rlimit limit;
    if (report->stats.disconnects[spate_REASON_SERVER_FULL] &&
        getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_max < (rlim_t)clients * 9 / 8 + 128)
        sp_report_note(report,
                       "The server may open only %s files, which limits its connections. Raise "
                       "that with `ulimit -n`.",
                       sp_grouped((int64_t)limit.rlim_max).text);
}

void sp_system_stats_note_error(sp_report *report, int error) {
    const char *limit = "memory";
    if (error == UV_EMFILE) limit = "descriptors for this process (`ulimit -n`)";
    if (error == UV_ENFILE) limit = "descriptors for the whole system (fs.file-max)";
    if (error == UV_EADDRNOTAVAIL) limit = "local ports (net.ipv4.ip_local_port_range)";
    report->overloaded = true;
    sp_report_note(report, "The generator ran out of %s.", limit);
}
