/*
 * fixtures/schema-N.db is a database as the code of schema version N wrote it, with a row in every table.
 * For a new version, let sermod migrate a copy of the last one, and add a row to each new table.
 */

#include <fcntl.h>

#include "base/io.h"
#include "fixture.h"

#define SCHEMA "SELECT type, name, sql FROM sqlite_master ORDER BY name"

TestSuite(schema, .fini = close_store);

static const char *copy_fixture(int64_t version, const char *name) {
	const char *source = FORMAT(FIXTURES "/schema-%d.db", (int)version);
	const char *path = test_write(name, "");
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);
	AUTO(buffer_clear) Buffer content = {};

	cr_assert_eq(read_file(source, (size_t)1 << 22, &content), 0, "schema version %d needs %s",
		     (int)version, source);
	cr_assert_eq(write_all(fd, content.data, content.size), 0);
	return path;
}

static void expect_same_rows(const char *original) {
	char *tables = FORMAT("%s", query(original, "SELECT name FROM sqlite_master WHERE type = 'table'"));

	for (const char *table; (table = strsep(&tables, ","));) {
		const char *columns = query(
			original, FORMAT("SELECT '[' || name || ']' FROM pragma_table_info('%s')", table));
		/* Opening it notes the time there. */
		const char *sql = FORMAT("SELECT %s FROM %s %s", columns, table,
					 streq(table, "counters") ? "WHERE name != 'opened_wall'" : "");
		const char *rows = query(original, sql);

		cr_expect_str_not_empty(rows, "the fixture has no row in %s", table);
		cr_expect_str_eq(query(database_path(), sql), rows, "%s", table);
	}
}

static void expect_whole_snapshot(void) {
	cr_expect(snapshot.panic.on && !snapshot.damage && snapshot.last_event_id == 2);
	cr_assert_eq(snapshot.services.count, 1);

	const ServiceRecord *record = snapshot.services.items;
	cr_expect(streq(record->name, "web") && record->pause.on && record->intent.action == ACTION_RESTART);
	cr_expect(record->policy.actions.count == 2 && record->policy.backoff == 8 * MINUTE);
	cr_expect(record->rules.count == 1 && record->rules.items[0].progress.matches.count == 1);
}

Test(schema, every_version_has_a_fixture_which_opens_whole) {
	int64_t newest = 0;

	reopen();
	close_store();
	const char *schema = query(database_path(), SCHEMA);
	cr_assert_eq(parse_int(query(database_path(), "PRAGMA user_version"), &newest), 0);

	for (int64_t version = 1; version <= newest; version++) {
		const char *original = copy_fixture(version, "original.db");
		cr_assert_str_eq(query(original, "PRAGMA user_version"), FORMAT("%d", (int)version));

		copy_fixture(version, "state/" DATABASE_FILE);
		reopen();
		expect_whole_snapshot();
		cr_expect_str_eq(list((EventFilter){ .service = "web" }), "web.service is running");
		close_store();

		cr_expect_str_eq(query(database_path(), SCHEMA), schema,
				 "migration %d has changed since its fixture was made", (int)version);
		cr_expect_str_eq(query(database_path(), "PRAGMA integrity_check; PRAGMA foreign_key_check"),
				 "ok");
		expect_same_rows(original);
	}
}
