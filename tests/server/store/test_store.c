#include "server/store/store.h"

#include "common/os/file.h"
#include "common/os/path.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

#include <sys/stat.h>

typedef struct {
    sp_store *store;
    int64_t now;
    int warnings, answers, faults, forgotten;
    int64_t last_id;
    sp_error warning;
} owner;

static int64_t unix_time(void *context) {
    return ((owner *)context)->now;
}

static void warn(void *context, const char *message) {
    owner *self = context;
    self->warnings++;
    sp_error_set(&self->warning, "%s", message);
}

static void open_store(owner *self, const char *path) {
    *self = (owner){.now = 1000};
    self->store = sp_store_create(
        &(sp_store_config){path, unix_time, .warn = warn, .context = self}, &self->warning);
}

typedef struct {
    owner *self;
    int64_t key, id;
    size_t name_bytes;
} insertion;

static void insert(sp_database *database, void *data) {
    insertion *row = data;
    row->id = SP_EXECUTE(database,
                         "INSERT INTO accounts (name, name_key, created) "
                         "VALUES (hex(zeroblob(?)), ?, ?) RETURNING id",
                         SP_INTEGER(row->name_bytes / 2), SP_INTEGER(row->key),
                         SP_INTEGER(sp_database_now(database)));
}

static void insert_twice(sp_database *database, void *data) {
    insert(database, data);
    insert(database, data);
}

static void on_inserted(void *asker, void *data, const sp_error *fault) {
    const insertion *row = data;
    row->self->answers++;
    row->self->faults += fault != NULL;
    row->self->forgotten += !asker;
    row->self->last_id = row->id;
}

static bool ask(owner *self, sp_transaction *run, insertion row, bool low_priority) {
    row.self = self;
    return sp_store_ask(self->store, &(sp_store_job){run, on_inserted, self, &row, sizeof row,
                                                     .low_priority = low_priority});
}

static void finish_jobs(owner *self) {
    while (sp_store_work(self->store)) {
    }
    sp_store_answer(self->store);
}

static void count_accounts(sp_database *database, void *count) {
    *(int64_t *)count = SP_EXECUTE(database, "SELECT count(*) FROM accounts");
}

static int64_t accounts(const owner *self) {
    int64_t count = -1;
    require(sp_store_run_now(self->store, count_accounts, &count));
    return count;
}

TEST(a_job_is_answered_once_and_one_that_fails_changes_nothing) {
    owner self;
    open_store(&self, ":memory:");
    require(ask(&self, insert, (insertion){.key = 1}, false));
    require(ask(&self, insert_twice, (insertion){.key = 2}, false));
    sp_store_answer(self.store);
    assert_int_equal(self.answers, 0);
    finish_jobs(&self);
    finish_jobs(&self);
    assert_int_equal(self.answers, 2);
    assert_int_equal(self.faults, 1);
    assert_int_equal(accounts(&self), 1);
    sp_store_destroy(self.store);
}

TEST(a_flood_of_low_priority_neither_delays_nor_crowds_out_other_jobs) {
    owner self;
    open_store(&self, ":memory:");
    int taken = 0;
    while (ask(&self, insert, (insertion){.key = taken}, true))
        taken++;
    assert_int_equal(taken, SP_MAX_LOW_PRIORITY_JOBS);
    require(ask(&self, insert_twice, (insertion){.key = -1}, false));
    require(sp_store_work(self.store));
    sp_store_answer(self.store);
    assert_int_equal(self.faults, 1);
    sp_store_destroy(self.store);
}

TEST(jobs_outlast_their_asker_and_the_store) {
    scratch place = {0};
    owner self;
    open_store(&self, scratch_path(&place, "spate.db"));
    require(ask(&self, insert, (insertion){.key = 1}, false));
    sp_store_forget(self.store, &self);
    finish_jobs(&self);
    require(ask(&self, insert, (insertion){.key = 2}, false));
    sp_store_destroy(self.store);
    assert_int_equal(self.forgotten, 2);
    open_store(&self, place.path);
    assert_int_equal(accounts(&self), 2);
    sp_store_destroy(self.store);
    remove_scratch(&place);
}

static void limit_pages(sp_database *database, void *unused) {
    (void)unused;
    SP_EXECUTE(database, "PRAGMA max_page_count = 1");
}

static void lift_limit(sp_database *database, void *unused) {
    (void)unused;
    SP_EXECUTE(database, "PRAGMA max_page_count = 100000");
}

TEST(a_full_disk_is_told_once_a_minute_and_storing_resumes_with_room) {
    owner self;
    open_store(&self, ":memory:");
    require(sp_store_run_now(self.store, limit_pages, NULL));
    for (int i = 0; i < 10; i++, self.now += 10) {
        require(ask(&self, insert, (insertion){.key = i, .name_bytes = 100000}, false));
        finish_jobs(&self);
    }
    assert_int_equal(self.faults, 10);
    assert_int_equal(self.warnings, 2);
    assert_contains(self.warning.text, "the disk is full");
    require(sp_store_run_now(self.store, lift_limit, NULL));
    require(ask(&self, insert, (insertion){.name_bytes = 100000}, false));
    finish_jobs(&self);
    assert_int_equal(accounts(&self), 1);
    sp_store_destroy(self.store);
}

static void assert_left_alone(const char *path, const char *words) {
    size_t sizes[2];
    sp_error error;
    uint8_t *before = sp_file_read(path, 1 << 24, &sizes[0], &error);
    owner self;
    open_store(&self, path);
    assert_contains(self.warning.text, words);
    assert_contains(self.warning.text, path);
    if (ask(&self, insert, (insertion){.key = -1}, false)) finish_jobs(&self);
    assert_int_equal(self.faults, self.answers);
    sp_store_destroy(self.store);
    uint8_t *after = sp_file_read(path, 1 << 24, &sizes[1], &error);
    require(before && after && sizes[0] == sizes[1]);
    assert_memory_equal(before, after, sizes[0]);
    free(before);
    free(after);
}

static void change_file(const char *path, const char *sql) {
    sqlite3 *connection;
    require(sqlite3_open(path, &connection) == SQLITE_OK);
    require(sqlite3_exec(connection, sql, NULL, NULL, NULL) == SQLITE_OK);
    sqlite3_close(connection);
}

TEST(a_file_that_is_damaged_or_foreign_or_newer_is_left_as_it_is) {
    scratch place = {0};
    assert_left_alone(write_scratch(&place, "text.db", "Dear diary, today I ...", 23), "damaged");
    change_file(scratch_path(&place, "foreign.db"), "CREATE TABLE recipes (name)");
    assert_left_alone(place.path, "not Spate's");

    owner self;
    open_store(&self, scratch_path(&place, "spate.db"));
    require(ask(&self, insert, (insertion){.name_bytes = 100000}, false));
    sp_store_destroy(self.store);
    change_file(place.path, "PRAGMA user_version = 1000");
    assert_left_alone(place.path, "a later release");
    change_file(place.path, "PRAGMA user_version = 1");
    FILE *file = fopen(place.path, "r+b");
    require(file && fseek(file, -10L * 4096, SEEK_END) == 0);
    require(fputs("scribble", file) >= 0 && fclose(file) == 0);
    assert_left_alone(place.path, "damaged");
    remove_scratch(&place);
}

TEST(one_server_at_a_time_has_a_folder_and_only_its_user_can_read_it) {
    scratch place = {0};
    sp_path folder = sp_path_join(scratch_path(&place, "deep"), "er");
    program server;
    start_server(&server, WORDS("--data", folder.text));
    assert_fails(WORDS("serve", "--listen", "127.0.0.1:0", "--data", folder.text), 1,
                 "another server is using this data folder");
    kill_program(&server);
    start_server(&server, WORDS("--data", folder.text));
    stop_server(&server);
    struct stat status;
    require(stat(sp_path_join(folder.text, "spate.db").text, &status) == 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_fails(WORDS("serve", "--listen", "127.0.0.1:0", "--data", "/dev/null/data"), 1,
                 "/dev/null/data: Not a directory");
    remove_scratch(&place);
}

TEST(the_default_folder_goes_by_the_port_and_port_0_leaves_nothing) {
    scratch place = {0};
    setenv("XDG_STATE_HOME", scratch_path(&place, "state"), 1);
    require(mkdir(scratch_path(&place, "tmp"), 0700) == 0);
    setenv("TMPDIR", place.path, 1);
    program first;
    start_server(&first, WORDS(NULL));
    assert_int_not_equal(remove(place.path), 0);
    stop_server(&first);
    assert_int_equal(remove(place.path), 0);
    unsetenv("TMPDIR");
    assert_false(sp_path_exists(scratch_path(&place, "state")));

    program second;
    start_server(&second, WORDS("--listen", first.address));
    stop_server(&second);
    sp_path folder =
        sp_path_join(scratch_path(&place, "state/spate"), strchr(first.address, ':') + 1);
    assert_true(sp_path_exists(sp_path_join(folder.text, "spate.db").text));
    remove_scratch(&place);
}

RUN_TESTS(CASE(a_job_is_answered_once_and_one_that_fails_changes_nothing),
          CASE(a_flood_of_low_priority_neither_delays_nor_crowds_out_other_jobs),
          CASE(jobs_outlast_their_asker_and_the_store),
          CASE(a_full_disk_is_told_once_a_minute_and_storing_resumes_with_room),
          CASE(a_file_that_is_damaged_or_foreign_or_newer_is_left_as_it_is),
          CASE(one_server_at_a_time_has_a_folder_and_only_its_user_can_read_it),
          CASE(the_default_folder_goes_by_the_port_and_port_0_leaves_nothing))
