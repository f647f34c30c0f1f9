#pragma once

/* What notifications need after a restart: the messages that wait, and the episodes that someone was told of.
 */

#include "store/store.h"

typedef struct StoredLetter {
	int64_t key;
	const char *notifier;
	const char *notice;
} StoredLetter;

typedef struct StoredLetters {
	StoredLetter *items;
	size_t count;
} StoredLetters;

typedef struct StoredEpisode {
	const char *service;
	const char *topic;
	const char *state;
} StoredEpisode;

typedef struct StoredEpisodes {
	StoredEpisode *items;
	size_t count;
} StoredEpisodes;

/* These copy what they are given, and do nothing without a store. */
void store_add_letter(Store *store, const StoredLetter *letter);
void store_remove_letter(Store *store, int64_t key);
void store_remove_all_letters(Store *store);
void store_remove_all_episodes(Store *store);
/* A `state` of NULL removes it. */
void store_save_episode(Store *store, const StoredEpisode *episode);

/* The callback's `data` is StoredLetters, oldest first, or StoredEpisodes. No later write is among them. */
Pending *store_load_letters(Store *store, StoreTaskDoneFn done, void *userdata);
Pending *store_load_episodes(Store *store, StoreTaskDoneFn done, void *userdata);
