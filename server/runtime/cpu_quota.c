#include "server/runtime/cpu_quota.h"

#include "common/base/numbers.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first or second number in a file. 0 if it is missing or is a word, such as "max". */
static int64_t read_number(const char *folder, const char *name, bool second) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    char line[64];
    bool read = fgets(line, sizeof line, file);
    fclose(file);
    return read ? strtoll(line + (second ? strcspn(line, " ") : 0), NULL, 10) : 0;
}

static int quota_of(const char *folder, bool version_2) {
    int64_t quota = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    int64_t period = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_period_us", version_2);
    if (quota <= 0 || period <= 0 || quota / period >= INT_MAX / 100) return INT_MAX;
    return sp_max((int)(100 * quota / period), 1);
}

/* A container may have its own group mounted at the top, and the folders of `group` missing. */
static int tightest_quota(const char *root, const char *group, bool version_2) {
    char folder[PATH_MAX];
    int top = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, version_2 ? "" : "/cpu");
    if (top + strlen(group) >= sizeof folder) return INT_MAX;
    snprintf(folder + top, sizeof folder - (size_t)top, "%s", group);
    int tightest = quota_of(folder, version_2);
    for (char *slash; (slash = strrchr(folder + top, '/'));) {
        *slash = '\0';
        tightest = sp_min(tightest, quota_of(folder, version_2));
    }
    return tightest;
}

static bool lists_cpu(char *controllers) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0) return true;
    return false;
}

int sp_cpu_quota_percent(const char *root) {
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    if (!groups) return INT_MAX;
    int tightest = INT_MAX;
    /* Each line is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. */
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (!rest) continue;
        bool version_2 = !controllers[0];
        if (version_2 || lists_cpu(controllers))
            tightest = sp_min(tightest, tightest_quota(root, rest, version_2));
    }
    fclose(groups);
    return tightest;
}
