#pragma once

#include "check/result.h"

/* Writes to the terminals of the blockers that are the result's incidents, and concludes it. */
void mount_alert_blockers(const char *path, CheckResult *result);
