#pragma once

/* The simulated host: what is really so, whatever Sermo believes. */

#include <sys/types.h>

#include "backend/backend.h"
#include "base/loop.h"

/* The longest that an answer takes, and so how old the freshest knowledge can be. */
#define BUS_LATENCY (10 * MSEC)
#define WORKER_LATENCY (20 * MSEC)

#define SERVER_EXE "/simulated/server"
#define HELPER_EXE "/simulated/helper"
#define WORKLOAD_EXE "/simulated/workload"
#define SERVER_UID 1000
#define OTHER_UID 1001

typedef struct Unit Unit;

/* It is kept after its exit, so a pointer to it is an identity that is never recycled. */
typedef struct Proc {
	pid_t pid;
	uint64_t start_ticks;
	struct Proc *parent;
	const char *exe;
	bool exe_deleted;
	uid_t uid;
	const char *cgroup;
	Unit *unit;   /* NULL if it is no service's */
	unsigned run; /* of the unit, when it was born */
	usec_t born_at;
	bool delegated;
	bool alive;
	bool ignores_term;
	bool ignores_kill;
	Timer *exit;

	usec_t outlived_stop_at; /* one that Sermo had asked for, if the unit has not run since */
	const struct Deed *terminated_by;
	usec_t terminated_at;
} Proc;

typedef struct Procs {
	Proc **items;
	size_t count;
} Procs;

typedef enum Phase {
	PHASE_INACTIVE,
	PHASE_FAILED,
	PHASE_ACTIVE,
	PHASE_ACTIVATING,
	PHASE_DEACTIVATING,
	PHASE_RELOADING,
	PHASE_AUTO_RESTART,
	PHASE_COUNT,
} Phase;

typedef enum Order {
	ORDER_NONE,
	ORDER_START,
	ORDER_STOP,
	ORDER_RESTART,
	ORDER_RELOAD,
	ORDER_RESET,
} Order;

typedef enum Orderer {
	BY_SERMO,
	BY_ADMIN,
	BY_DEPENDENCY,
	BY_SYSTEM,
} Orderer;

typedef enum Flag {
	FLAG_HEALTHY,
	FLAG_VALID, /* its configuration, which the preflight tests */
	FLAG_BUSY,  /* what the guard looks for */
	FLAG_COUNT,
} Flag;

extern const char *const phase_names[];
extern const char *const order_names[];
extern const char *const flag_names[];

/* Each is supervised as the service of the same name. */
struct Unit {
	const char *name;
	const char *cgroup;
	bool leaves_children; /* KillMode=process */
	bool restarts_itself; /* Restart=always */
	bool has_socket;
	bool can_reload;
	Unit *part_of; /* whose stop takes it down too, unless that ignores dependents */

	Phase phase;
	Order job;
	Orderer job_by;
	unsigned run;
	Proc *main;
	bool flags[FLAG_COUNT];
	Timer *timer;

	usec_t changed_at; /* its phase or job */
	usec_t run_began_at;
	usec_t active_at;
	usec_t stopping_at;
	UnitHistory journal;
	usec_t server_seen_at; /* when a process that fits the strict selector last exited */
};

/* How often things go wrong, in percent. */
typedef struct Weather {
	unsigned slowness;
	unsigned worker_failures;
	unsigned store_failures;
	unsigned lost_queries;
	unsigned lost_replies;
	unsigned job_failures;
	unsigned pid_races;
} Weather;

/* Both run the same executable as the same user. */
enum {
	UNIT_DB,
	UNIT_TWIN,
	UNIT_COUNT
};

typedef struct World {
	Weather weather;
	Unit units[UNIT_COUNT];
	Procs living;
	Procs ever;
	pid_t last_pid;
	bool store_opens;
	usec_t shutting_down_since; /* these two are 0 while that is not so */
	usec_t upgrading_since;
	Proc *daemon;
	bool daemon_is_dead; /* its memory is being freed, and nothing that it does meanwhile happens */
} World;

extern World world;
extern const char *const unit_names[];

/* world.c */
void world_begin(void);
void world_end(void);

/* procs.c */
Proc *proc_find(pid_t pid);
/* Takes a free PID unless `model` names one. */
Proc *proc_spawn(Proc model);
Proc *proc_spawn_in(Unit *unit, Proc *parent, const char *exe, uid_t uid);
void proc_exit(Proc *proc);
void proc_exit_within(Proc *proc, usec_t time);
/* It exits, and a stranger has its PID at once. */
void proc_recycle(Proc *proc);
void proc_receive(Proc *proc, int signal_number);
bool proc_is_server(const Proc *proc);

/* units.c */
Unit *unit_find(const char *name);
void unit_begin(Unit *unit, bool running);
/* Returns whether systemd accepts it. If there is something to do, the unit then has a job. */
bool unit_order(Unit *unit, Order order, Orderer by);
void unit_on_main_exit(Unit *unit);

static inline size_t unit_index(const Unit *unit) {
	return unit - world.units;
}

static inline bool unit_is_in_transition(const Unit *unit) {
	return unit->phase > PHASE_ACTIVE;
}

static inline bool unit_is_stopped(const Unit *unit) {
	return unit->phase < PHASE_ACTIVE;
}
