#pragma once

/* What the engines at their default sockets have, running or not. These block, and append sorted names. */

#include "base/error.h"
#include "base/strings.h"

int control_list_containers(Strings *names, Error *error);
int control_list_domains(Strings *names, Error *error);
