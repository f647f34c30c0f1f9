#pragma once

/* Doubly linked lists of objects that embed a Link. Zero is an empty List and an unlinked Link. */

#include "base/macro.h"

typedef struct Link {
	struct Link *previous;
	struct Link *next;
	struct List *list;
} Link;

typedef struct List {
	Link *first;
	Link *last;
	size_t count;
} List;

/* Does nothing if the link is in no list. */
static inline void list_remove(Link *link) {
	List *list = link->list;

	if (!list)
		return;
	*(link->previous ? &link->previous->next : &list->first) = link->next;
	*(link->next ? &link->next->previous : &list->last) = link->previous;
	list->count--;
	*link = (Link){};
}

/* Both take the link out of the list that it was in. */
static inline void list_append(List *list, Link *link) {
	list_remove(link);
	*link = (Link){ .previous = list->last, .list = list };
	*(list->last ? &list->last->next : &list->first) = link;
	list->last = link;
	list->count++;
}

static inline void list_prepend(List *list, Link *link) {
	list_remove(link);
	*link = (Link){ .next = list->first, .list = list };
	*(list->first ? &list->first->previous : &list->last) = link;
	list->first = link;
	list->count++;
}

static inline void *list_object(Link *link, size_t offset) {
	return link ? (char *)link - offset : NULL;
}

/* For objects whose Link is called `link`. */
#define LIST_FIRST(Type, list) ((Type *)list_object((list).first, offsetof(Type, link)))
#define LIST_LAST(Type, list) ((Type *)list_object((list).last, offsetof(Type, link)))
#define LIST_NEXT(Type, item) ((Type *)list_object((item) ? (item)->link.next : NULL, offsetof(Type, link)))

/* The body may remove the current item, and no other. */
#define LIST_FOR_EACH(Type, item, list)                                                                      \
	for (Type *item = LIST_FIRST(Type, list), *item##_next = LIST_NEXT(Type, item); item;                \
	     item = item##_next, item##_next = LIST_NEXT(Type, item))
