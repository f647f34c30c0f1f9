/* The schema and its history. A released migration is never edited: a change is a new one. */

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "store/database.h"

/* "SRMO" */
#define APPLICATION_ID 0x53524d4f
#define STEPS_PER_SIGN_OF_LIFE 1000
/* Of the log, before it is copied into the file. A page that changed often is then written only once. */
#define CHECKPOINT_SIZE 4096000

/*
 * Migration N makes schema version N + 1. Times are microseconds: since the epoch where the column is
 * called `time` or `*_wall`, else on the boot clock of the row's service.
 */
static const char *const migrations[] = {
	"CREATE TABLE events ("
	"  id INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL,"
	"  service TEXT, rule TEXT, check_name TEXT, action TEXT, status TEXT,"
	"  message TEXT NOT NULL, output TEXT, caller_uid INTEGER"
	");"
	"CREATE INDEX events_by_service ON events (service, id);"

	"CREATE TABLE switches ("
	"  name TEXT PRIMARY KEY, is_on INTEGER NOT NULL, source TEXT NOT NULL,"
	"  changed_wall INTEGER NOT NULL"
	") WITHOUT ROWID;"

	"CREATE TABLE services ("
	"  name TEXT PRIMARY KEY,"
	"  boot_id TEXT NOT NULL, saved_at INTEGER NOT NULL, saved_wall INTEGER NOT NULL,"
	"  paused INTEGER NOT NULL, pause_source TEXT NOT NULL, pause_changed_wall INTEGER NOT NULL,"
	"  backoff INTEGER NOT NULL,"
	"  accounted_until INTEGER NOT NULL, awaited_unit TEXT,"
	"  stop_unproven INTEGER NOT NULL, stopped_by TEXT NOT NULL"
	") WITHOUT ROWID;"

	"CREATE TABLE intents ("
	"  service TEXT PRIMARY KEY REFERENCES services ON DELETE CASCADE,"
	"  action TEXT NOT NULL, since INTEGER NOT NULL,"
	"  automatic INTEGER NOT NULL, started INTEGER NOT NULL, reported INTEGER NOT NULL"
	") WITHOUT ROWID;"

	"CREATE TABLE intent_dependents ("
	"  service TEXT NOT NULL REFERENCES services ON DELETE CASCADE,"
	"  unit TEXT NOT NULL"
	");"
	"CREATE INDEX intent_dependents_by_service ON intent_dependents (service);"

	"CREATE TABLE actions ("
	"  service TEXT NOT NULL REFERENCES services ON DELETE CASCADE,"
	"  at INTEGER NOT NULL"
	");"
	"CREATE INDEX actions_by_service ON actions (service);"

	"CREATE TABLE residuals ("
	"  service TEXT NOT NULL REFERENCES services ON DELETE CASCADE,"
	"  pid INTEGER NOT NULL, start_ticks INTEGER NOT NULL"
	");"
	"CREATE INDEX residuals_by_service ON residuals (service);"

	"CREATE TABLE rules ("
	"  service TEXT NOT NULL REFERENCES services ON DELETE CASCADE,"
	"  name TEXT NOT NULL, firing INTEGER NOT NULL,"
	"  true_cycles INTEGER NOT NULL, true_since INTEGER NOT NULL,"
	"  false_cycles INTEGER NOT NULL, false_since INTEGER NOT NULL,"
	"  PRIMARY KEY (service, name)"
	") WITHOUT ROWID;"

	"CREATE TABLE rule_matches ("
	"  service TEXT NOT NULL REFERENCES services ON DELETE CASCADE,"
	"  rule TEXT NOT NULL, cycles_ago INTEGER NOT NULL, at INTEGER NOT NULL"
	");"
	"CREATE INDEX rule_matches_by_rule ON rule_matches (service, rule);",

	"CREATE INDEX events_by_time ON events (time);"
	"CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;"

	/* See history.h. Buckets and days start at minutes since the epoch. */
	"CREATE TABLE series ("
	"  id INTEGER PRIMARY KEY, service TEXT NOT NULL, kind INTEGER NOT NULL, check_name TEXT NOT NULL,"
	"  last_day INTEGER NOT NULL, UNIQUE (service, kind, check_name)"
	");"

	"CREATE TABLE buckets ("
	"  tier INTEGER NOT NULL, start INTEGER NOT NULL, PRIMARY KEY (tier, start)"
	") WITHOUT ROWID;"

	"CREATE TABLE samples ("
	"  tier INTEGER NOT NULL, start INTEGER NOT NULL, kind INTEGER NOT NULL, series INTEGER NOT NULL,"
	"  up INTEGER NOT NULL, total INTEGER NOT NULL, down_buckets INTEGER NOT NULL,"
	"  observed INTEGER NOT NULL,"
	"  n INTEGER NOT NULL, sum REAL NOT NULL, low REAL NOT NULL, high REAL NOT NULL,"
	"  PRIMARY KEY (tier, start, kind, series)"
	") WITHOUT ROWID;"

	"CREATE TABLE horizons (tier INTEGER PRIMARY KEY, start INTEGER NOT NULL);"

	"CREATE TABLE spans ("
	"  service TEXT NOT NULL, kind INTEGER NOT NULL,"
	"  start_wall INTEGER NOT NULL, end_wall INTEGER NOT NULL,"
	"  check_name TEXT NOT NULL, message TEXT NOT NULL,"
	"  PRIMARY KEY (service, kind, start_wall)"
	") WITHOUT ROWID;"
	"CREATE INDEX spans_by_end ON spans (end_wall);"

	"CREATE TABLE last_batch (id INTEGER PRIMARY KEY, writer INTEGER NOT NULL, batch INTEGER NOT NULL);"

	"CREATE TABLE outbox ("
	"  id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, notifier TEXT NOT NULL, notice TEXT NOT NULL"
	");"

	"CREATE TABLE episodes ("
	"  service TEXT NOT NULL, topic TEXT NOT NULL, state TEXT NOT NULL,"
	"  PRIMARY KEY (service, topic)"
	") WITHOUT ROWID;",

	/* In the other tables a watch counts as a service; see WATCH_KEY_PREFIX. */
	"ALTER TABLE events ADD COLUMN watch TEXT;"
	"CREATE INDEX events_by_watch ON events (watch, id) WHERE watch IS NOT NULL;"

	"CREATE TABLE heartbeats ("
	"  name TEXT PRIMARY KEY, was_beaten INTEGER NOT NULL,"
	"  boot_id TEXT NOT NULL, at INTEGER NOT NULL, at_wall INTEGER NOT NULL"
	") WITHOUT ROWID;",
};

static void migrate(Database *database, int64_t version) {
	for (size_t i = version; i < COUNT(migrations); i++) {
		AUTO_FREE char *script = xformat(
			"BEGIN IMMEDIATE; %s PRAGMA application_id = %d; PRAGMA user_version = %zu; COMMIT;",
			migrations[i], APPLICATION_ID, i + 1);
		database_run_script(database, script);
	}
}

void database_set_cache_size(Database *database, int64_t cache_size) {
	AUTO_FREE char *sql = xformat("PRAGMA cache_size = -%" PRIi64, MAX(cache_size / 1024, 1));
	database_run(database, sql, "");
}

static void prepare(Database *database, int64_t cache_size) {
	int64_t version = database_number(database, "PRAGMA user_version");
	int64_t application = database_number(database, "PRAGMA application_id");
	bool is_new = database_number(database, "SELECT count(*) FROM sqlite_master") == 0;

	if (database->failure < 0)
		return;
	if (version < 0 || (!is_new && application != APPLICATION_ID))
		database->failure =
			error_set(&database->error, DATABASE_FOREIGN, "it belongs to another program");
	else if (version > (int64_t)COUNT(migrations))
		database->failure =
			error_set(&database->error, DATABASE_FOREIGN,
				  "it has schema version %" PRIi64 ", from a newer Sermo; this one knows %zu",
				  version, COUNT(migrations));

	/* They can be chosen only now. A commit writes whole pages, most of them for a few changed bytes. */
	if (is_new)
		database_run_script(database, "PRAGMA page_size = 1024; PRAGMA auto_vacuum = INCREMENTAL");
	/* FULL, because an operation's intent must survive a power cut. */
	database_run_script(database, "PRAGMA journal_mode = WAL;"
				      "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
				      "PRAGMA journal_size_limit = 4194304; PRAGMA temp_store = MEMORY;");
	int64_t page_size = database_number(database, "PRAGMA page_size");
	if (page_size > 0)
		sqlite3_wal_autocheckpoint(database->sqlite, (int)(CHECKPOINT_SIZE / page_size));
	database_set_cache_size(database, cache_size);
	migrate(database, version);
}

static int create_file(const char *directory, const char *path) {
	int r = make_directories(directory, 0700);
	if (r < 0)
		return r;
	/* It holds command output. SQLite gives its side files the same mode. */
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	return fd < 0 && errno != EEXIST ? -errno : 0;
}

/* SQLite would take it for a new one, and delete the log. */
static bool is_cut_to_nothing(const char *path) {
	AUTO_FREE char *log = xformat("%s-wal", path);
	struct stat status;

	return stat(path, &status) == 0 && status.st_size == 0 && stat(log, &status) == 0 &&
	       status.st_size > 0;
}

static int note_progress(void *userdata) {
	((Database *)userdata)->progress++;
	return 0;
}

int database_find(const char *directory, Error *error) {
	AUTO_FREE char *path = xformat("%s/" DATABASE_FILE, directory);

	if (access(path, F_OK) == 0)
		return 0;
	error_set_errno(error, -errno, "cannot open %s", path);
	return -EIO;
}

int database_open(Database *database, const char *directory, int64_t cache_size, Error *error) {
	AUTO_FREE char *path = xformat("%s/" DATABASE_FILE, directory);

	database->sqlite = NULL;
	database->failure = 0;
	if (is_cut_to_nothing(path))
		return error_set(error, DATABASE_DAMAGED, "cannot open %s: it is empty, but its log is not",
				 path);
	int r = create_file(directory, path);
	if (r < 0) {
		error_set_errno(error, r, "cannot create %s", path);
		return r == -ENOSPC ? r : -EIO;
	}

	r = sqlite3_open_v2(path, &database->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
	database_check(database, r);
	if (database->failure == 0) {
		sqlite3_busy_timeout(database->sqlite, 2000);
		sqlite3_progress_handler(database->sqlite, STEPS_PER_SIGN_OF_LIFE, note_progress, database);
	}
	prepare(database, cache_size);
	if (database->failure == 0)
		return 0;

	r = error_set(error, database->failure, "cannot open %s: %s", path, database->error.message);
	database_abandon(database);
	return r;
}

void database_close(Database *database) {
	sqlite3_close(MOVE(database->sqlite));
	database->failure = 0;
}

void database_abandon(Database *database) {
	if (database->sqlite)
		sqlite3_db_config(database->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	database_close(database);
}
