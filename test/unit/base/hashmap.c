#include "base/hashmap.h"

#include "support.h"

Test(hashmap, zero_is_an_empty_map) {
	AUTO(hashmap_clear) Hashmap map = {};

	hashmap_remove(&map, "a");
	cr_expect_null(hashmap_get(&map, "a"));
}

Test(hashmap, keeps_its_entries_while_it_grows_and_loses_others) {
	AUTO(hashmap_clear) Hashmap map = {};
	int values[1000];

	for (size_t i = 0; i < COUNT(values); i++)
		hashmap_set(&map, FORMAT("%zu", i), &values[i]);
	for (size_t i = 0; i < 2 * COUNT(values); i += 2)
		hashmap_remove(&map, FORMAT("%zu", i));

	cr_expect_eq(map.count, COUNT(values) / 2);
	for (size_t i = 0; i < COUNT(values); i++)
		cr_assert_eq(hashmap_get(&map, FORMAT("%zu", i)), i % 2 ? &values[i] : NULL, "%zu", i);
}

Test(hashmap, a_replaced_entry_no_longer_needs_its_old_key) {
	AUTO(hashmap_clear) Hashmap map = {};
	char key[] = "a";

	hashmap_set(&map, key, key);
	hashmap_set(&map, "a", &map);
	key[0] = 'b';
	cr_expect(map.count == 1 && hashmap_get(&map, "a") == &map);
}
