#pragma once

/* For a function that meson.build names: calls from other files reach __wrap_NAME() instead. */
#define WRAPPED(name) extern __typeof__(name) __wrap_##name, __real_##name
