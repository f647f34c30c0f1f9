#pragma once

#include "check/protocol/page.h"

/* Reports the mapping's `container` unless it can be the name or ID of one. */
void docker_judge_name(Parser *parser, const Node *node, const char *name);
