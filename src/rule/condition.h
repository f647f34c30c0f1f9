#pragma once

/*
 * A rule's `if`, in three-valued logic. Every leaf is a check of the service: a named one, or one that
 * the loader made from an inline probe.
 */

#include "check/result.h"

typedef enum ConditionKind {
	CONDITION_ACTIVE, /* the check is OK */
	CONDITION_FAILED, /* it is not */
	CONDITION_AND,
	CONDITION_OR,
	CONDITION_NOT,
} ConditionKind;

typedef struct Condition {
	ConditionKind kind;
	size_t check; /* of a leaf: its position among the service's checks */
	struct {
		struct Condition *items;
		size_t count;
	} parts;
} Condition;

typedef enum RuleType {
	RULE_GUARD,
	RULE_REMEDIATION,
	RULE_ALERT,
} RuleType;

/* NULL-terminated, in the order of the enum. */
extern const char *const rule_type_names[];

typedef enum Truth {
	TRUTH_UNKNOWN,
	TRUTH_FALSE,
	TRUTH_TRUE,
	TRUTH_PENDING, /* a check has to run first */
} Truth;

typedef struct Judgement {
	Truth truth;
	size_t check; /* the leaf that decided it, or that has to run */
} Judgement;

/* The result of a check, or NULL if it has not run. */
typedef const CheckResult *(*ResultFn)(size_t check, const void *userdata);

/* Lists stop at the first part that decides them, so a probe further right is never asked for. */
Judgement condition_judge(const Condition *condition, RuleType type, ResultFn result_of,
			  const void *userdata);

/* Counts the leaves, and gives the last one's check. */
size_t condition_count_leaves(const Condition *condition, size_t *check);
bool condition_reads(const Condition *condition, size_t check);
