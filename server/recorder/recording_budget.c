#include "server/recorder/recording_budget.h"

#include "common/text/text.h"
#include "server/runtime/clock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MEASURE_GAP (5 * SP_SECOND) /* others may add to the folder too */
/* A large folder's owners are read over several measures. */
#define OWNER_READ_TIME (SP_SECOND / 5)
#define MAX_DISK_RESERVE (INT64_C(2) << 30)

/* Each is one part in so many. */
enum { OWNER_SHARE = 8, OWNER_OPEN_SHARE = 4, VISITOR_SHARE = 2, DISK_RESERVE_SHARE = 10 };

struct sp_budget_file {
    sp_recording_dir_file file;
    uint32_t owner;
    bool owner_is_known, chosen;
    enum { UNCHECKED, DELETABLE, KEPT } status;
};

void sp_recording_budget_destroy(sp_recording_budget *budget) {
    free(budget->files);
}

static int64_t *owner_bytes(sp_recording_budget *budget, uint32_t owner) {
    return &budget->owner_bytes[owner % SP_OWNER_SLOTS];
}

static void count_bytes(sp_recording_budget *budget, uint32_t owner, int64_t size) {
    budget->bytes += size;
    if (!owner) return;
    budget->visitor_bytes += size;
    *owner_bytes(budget, owner) += size;
}

static void read_owner(const sp_recording_dir *folder, sp_budget_file *entry) {
    int file = sp_recording_dir_open_file(folder->directory, entry->file.name);
    if (file < 0) return;
    entry->owner = sp_recording_file_owner(file);
    entry->owner_is_known = true;
    close(file);
}

/* If it fails, the last measure stands. */
static bool measure(sp_recording_budget *budget, const sp_recording_dir *folder) {
    size_t count;
    sp_recording_dir_file *found = sp_recording_dir_files(folder->directory, &count);
    sp_budget_file *files = found ? calloc(count + 1, sizeof *files) : NULL;
    if (files) {
        budget->measured = sp_clock_now();
        budget->bytes = budget->visitor_bytes = 0;
        memset(budget->owner_bytes, 0, sizeof budget->owner_bytes);
        for (size_t i = 0; i < count; i++) {
            const sp_budget_file *known =
                sp_recording_dir_find(budget->files, budget->count, sizeof *files, &found[i]);
            files[i] = known ? *known : (sp_budget_file){.file = found[i]};
            files[i].chosen = false;
            if (!files[i].owner_is_known && sp_clock_now() < budget->measured + OWNER_READ_TIME)
                read_owner(folder, &files[i]);
            count_bytes(budget, files[i].owner, files[i].file.size);
        }
        free(budget->files);
        budget->files = files;
        budget->count = count;
    }
    free(found);
    return files;
}

static bool is_deletable(const sp_recording_dir *folder, sp_budget_file *entry) {
    if (entry->status != UNCHECKED) return entry->status == DELETABLE;
    const char *name = entry->file.name;
    int file = sp_recording_file_has_dated_name(name)
                   ? sp_recording_dir_open_finished(folder->directory, name)
                   : -1;
    if (file < 0) return false;
    sp_recording_facts facts;
    sp_replay_release(sp_recording_file_read(file, name, folder->creation_mask, &facts));
    close(file);
    entry->status = facts.is_untouched ? DELETABLE : KEPT;
    return facts.is_untouched;
}

/* The passes over the folder, in order. Each goes from the oldest file to the newest. */
typedef enum { OWNERS_OVER_SHARE, VISITORS_OVER_SHARE, EVERYBODY } pass;

/* The sums already include the write that needs the room. */
static bool may_take(sp_recording_budget *budget, int64_t limit, pass step, uint32_t writer,
                     uint32_t victim) {
    bool visitors_over = budget->visitor_bytes > limit / VISITOR_SHARE;
    if (writer && *owner_bytes(budget, writer) > limit / OWNER_SHARE) return victim == writer;
    switch (step) {
    case OWNERS_OVER_SHARE: return victim && *owner_bytes(budget, victim) > limit / OWNER_SHARE;
    case VISITORS_OVER_SHARE: return victim && visitors_over;
    default: return !writer || !visitors_over;
    }
}

/* Marks files, and takes them off the sums, until the folder is within its limit. */
static bool choose_files(sp_recording_budget *budget, const sp_recording_dir *folder,
                         uint32_t writer) {
    int64_t limit = folder->max_bytes;
    for (pass step = OWNERS_OVER_SHARE; step <= EVERYBODY; step++) {
        for (size_t i = budget->count; i > 0 && budget->bytes > limit; i--) {
            sp_budget_file *entry = &budget->files[i - 1];
            if (entry->chosen || !may_take(budget, limit, step, writer, entry->owner) ||
                !is_deletable(folder, entry))
                continue;
            entry->chosen = true;
            count_bytes(budget, entry->owner, -entry->file.size);
        }
    }
    return budget->bytes <= limit;
}

static bool refuse_visitor(const char *of, sp_error *error) {
    return sp_fail(error, "the rooms of this address have used their share of the %s.", of);
}

static bool make_room(sp_recording_budget *budget, const sp_recording_dir *folder,
                      const sp_write_request *request, sp_error *error) {
    int64_t limit = folder->max_bytes;
    if (!measure(budget, folder)) return sp_fail(error, "the folder could not be read.");
    count_bytes(budget, request->owner, request->size);
    bool possible = choose_files(budget, folder, request->owner);
    for (const sp_budget_file *entry = budget->files; entry < budget->files + budget->count;
         entry++)
        if (entry->chosen && !(possible && sp_recording_dir_delete(folder, &entry->file)))
            count_bytes(budget, entry->owner, entry->file.size);
    bool fits = budget->bytes <= limit;
    bool over_share = request->owner && *owner_bytes(budget, request->owner) > limit / OWNER_SHARE;
    count_bytes(budget, request->owner, -request->size);
    if (fits) return true;
    if (over_share) return refuse_visitor("folder", error);
    return sp_fail(error, "the folder has reached its limit of %s bytes.", sp_grouped(limit).text);
}

static bool refuse_visitors(const char *of, sp_error *error) {
    return sp_fail(error, "visitors' rooms have used their share of the %s.", of);
}

static bool check_limit(sp_recording_budget *budget, const sp_recording_dir *folder,
                        const sp_write_request *request, sp_error *error) {
    int64_t limit = folder->max_bytes;
    if (request->owner && request->owner_open_bytes + request->size > limit / OWNER_OPEN_SHARE)
        return refuse_visitor("folder", error);
    if (request->owner && request->visitor_open_bytes + request->size > limit / VISITOR_SHARE)
        return refuse_visitors("folder", error);
    return budget->bytes + request->size <= limit || make_room(budget, folder, request, error);
}

/* Nothing is deleted for the disk's sake, so here a share is where a visitor stops. */
static bool check_disk(sp_recording_budget *budget, const sp_recording_dir *folder,
                       const sp_write_request *request, sp_error *error) {
    int64_t reserve = sp_min64(request->disk.total / DISK_RESERVE_SHARE, MAX_DISK_RESERVE);
    int64_t spare = request->disk.available - reserve;
    if (request->size > spare)
        return sp_fail(error, "the disk is nearly full: its last %s bytes are left free.",
                       sp_grouped(reserve).text);
    bool limit_comes_first = folder->max_bytes && folder->max_bytes - budget->bytes <= spare;
    if (!request->owner || limit_comes_first) return true;
    int64_t own = *owner_bytes(budget, request->owner);
    if (own + request->size > (spare + own) / OWNER_SHARE) return refuse_visitor("disk", error);
    return budget->visitor_bytes + request->size <=
               (spare + budget->visitor_bytes) / VISITOR_SHARE ||
           refuse_visitors("disk", error);
}

bool sp_recording_budget_reserve(sp_recording_budget *budget, const sp_recording_dir *folder,
                                 const sp_write_request *request, sp_error *error) {
    if ((folder->max_bytes || request->owner) &&
        (!budget->measured || sp_clock_now() > budget->measured + MEASURE_GAP))
        measure(budget, folder);
    if (folder->max_bytes && !check_limit(budget, folder, request, error)) return false;
    if (request->disk.total && !check_disk(budget, folder, request, error)) return false;
    count_bytes(budget, request->owner, request->size);
    return true;
}
