#include "chance.h"

static uint64_t state;

void chance_seed(uint64_t seed) {
	state = seed;
}

/* SplitMix64. */
static uint64_t next(void) {
	uint64_t value = state += 0x9e3779b97f4a7c15;

	value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
	value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
	return value ^ (value >> 31);
}

unsigned chance_below(unsigned bound) {
	return (unsigned)(next() % bound);
}

bool chance_percent(unsigned percent) {
	return percent > 0 && chance_below(100) < percent;
}

usec_t chance_between(usec_t least, usec_t most) {
	return least + (usec_t)(next() % (uint64_t)(most - least + 1));
}

usec_t chance_spread(usec_t most) {
	return chance_between(0, most >> chance_below(10));
}
