#pragma once

/* What the forms of `sermoctl sla` share. */

#include "base/quantity.h"
#include "ctl/client.h"
#include "terminal/table.h"

/* The five windows as text. `records` has `service` and `windows` for each service. */
int show_windows_of_all(Client *client, const json_t *records);
int show_windows_of_one(Client *client, const json_t *record);

/* A span with its incidents, from a reply of GetSlaReport. */
void print_sla_report(const json_t *report);
void print_sla_series(const json_t *series);

/* Its `ratio`, or "n/a". */
Formatted sla_ratio(const json_t *sla);
Style sla_style(const json_t *sla);
