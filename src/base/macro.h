#pragma once

#include <assert.h>
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer)-offsetof(Type, member)))

/*
 * `AUTO(thing_free) Thing *thing` is released when it leaves scope, unless MOVE() took it away. That may be
 * all that the variable is for, and clang would then call it unused.
 */
#define AUTO(destructor) __attribute__((cleanup(destructor##_cleanup), unused))
#define DEFINE_AUTO(Type, destructor)                                                                        \
	static inline void destructor##_cleanup(Type **pointer) {                                            \
		if (*pointer)                                                                                \
			destructor(*pointer);                                                                \
	}

/* The same for a structure held by value: `AUTO(buffer_clear) Buffer text = {}`. */
#define DEFINE_AUTO_CLEAR(Type, clear)                                                                       \
	static inline void clear##_cleanup(Type *value) {                                                    \
		clear(value);                                                                                \
	}

/* Yields the variable's value and zeroes the variable: ownership has moved. */
#define MOVE(variable)                                                                                       \
	({                                                                                                   \
		__typeof__(variable) moved_ = (variable);                                                    \
		(variable) = (__typeof__(variable)){ 0 };                                                    \
		moved_;                                                                                      \
	})

/* Points `item` at each element of anything that has `items` and `count`. */
#define FOR_EACH(item, array)                                                                                \
	for (__auto_type item = (array).items; item && item < (array).items + (array).count; item++)
