#include "store/outbox.h"

#include "store/database.h"

static void run_add_letter(Database *database, Arena *arena, void *data) {
	const StoredLetter *letter = data;

	database_run(database, "INSERT INTO outbox (key, notifier, notice) VALUES (?, ?, ?)", "iss",
		     letter->key, letter->notifier, letter->notice);
}

void store_add_letter(Store *store, const StoredLetter *letter) {
	static const StoreTask task = { run_add_letter, .writes = true };

	if (!store)
		return;
	Arena *arena = arena_new();
	const StoredLetter copy = { letter->key, arena_strdup(arena, letter->notifier),
				    arena_strdup(arena, letter->notice) };
	store_submit(store, &task, arena, arena_copy(arena, &copy, sizeof copy), NULL, NULL);
}

static void run_remove_letter(Database *database, Arena *arena, void *data) {
	database_run(database, "DELETE FROM outbox WHERE key = ?", "i", *(const int64_t *)data);
}

void store_remove_letter(Store *store, int64_t key) {
	static const StoreTask task = { run_remove_letter, .writes = true };

	if (!store)
		return;
	Arena *arena = arena_new();
	store_submit(store, &task, arena, arena_copy(arena, &key, sizeof key), NULL, NULL);
}

static void run_statement(Database *database, Arena *arena, void *sql) {
	database_run(database, sql, "");
}

static void submit_statement(Store *store, const char *sql) {
	static const StoreTask task = { run_statement, .writes = true };

	if (!store)
		return;
	Arena *arena = arena_new();
	store_submit(store, &task, arena, arena_strdup(arena, sql), NULL, NULL);
}

void store_remove_all_letters(Store *store) {
	submit_statement(store, "DELETE FROM outbox");
}

void store_remove_all_episodes(Store *store) {
	submit_statement(store, "DELETE FROM episodes");
}

static void run_save_episode(Database *database, Arena *arena, void *data) {
	const StoredEpisode *episode = data;

	if (episode->state)
		database_run(database, "REPLACE INTO episodes VALUES (?, ?, ?)", "sss", episode->service,
			     episode->topic, episode->state);
	else
		database_run(database, "DELETE FROM episodes WHERE service = ? AND topic = ?", "ss",
			     episode->service, episode->topic);
}

void store_save_episode(Store *store, const StoredEpisode *episode) {
	static const StoreTask task = { run_save_episode, .writes = true };

	if (!store)
		return;
	Arena *arena = arena_new();
	const StoredEpisode copy = { arena_strdup(arena, episode->service),
				     arena_strdup(arena, episode->topic),
				     arena_strdup(arena, episode->state) };
	store_submit(store, &task, arena, arena_copy(arena, &copy, sizeof copy), NULL, NULL);
}

static void run_load_letters(Database *database, Arena *arena, void *data) {
	StoredLetters *letters = data;
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row =
		database_query(database, "SELECT key, notifier, notice FROM outbox ORDER BY id", "");

	while (database_next(database, row))
		*ARENA_PUSH(arena, *letters) = (StoredLetter){ sqlite3_column_int64(row, 0),
							       arena_strdup(arena, column_text(row, 1)),
							       arena_strdup(arena, column_text(row, 2)) };
}

static void run_load_episodes(Database *database, Arena *arena, void *data) {
	StoredEpisodes *episodes = data;
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row = database_query(database, "SELECT service, topic, state FROM episodes", "");

	while (database_next(database, row))
		*ARENA_PUSH(arena, *episodes) = (StoredEpisode){ arena_strdup(arena, column_text(row, 0)),
								 arena_strdup(arena, column_text(row, 1)),
								 arena_strdup(arena, column_text(row, 2)) };
}

/* Both count as writes, since only those keep their place in the queue. */
Pending *store_load_letters(Store *store, StoreTaskDoneFn done, void *userdata) {
	static const StoreTask task = { run_load_letters, .writes = true };
	Arena *arena = arena_new();

	return store_submit(store, &task, arena, ARENA_NEW(arena, StoredLetters), done, userdata);
}

Pending *store_load_episodes(Store *store, StoreTaskDoneFn done, void *userdata) {
	static const StoreTask task = { run_load_episodes, .writes = true };
	Arena *arena = arena_new();

	return store_submit(store, &task, arena, ARENA_NEW(arena, StoredEpisodes), done, userdata);
}
