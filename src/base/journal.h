#pragma once

/* A reader of the journal, with automatic release. */

#include <systemd/sd-journal.h>

#include "base/macro.h"

DEFINE_AUTO(sd_journal, sd_journal_close)
