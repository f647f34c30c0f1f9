#include "daemon/web/door.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <sys/resource.h>

#include "base/log.h"
#include "daemon/web/password.h"
#include "daemon/web/throttle.h"

#define WAITING_MAX 32
/* The rest of the places are for repeats: the requests of a page come together, and share one hash. */
#define WAITING_FOR_ANOTHER_MAX 8
#define REMEMBERED_MAX 32
#define HASHING_TIMEOUT MINUTE
#define HASHING_NICENESS 10

const char *const entry_names[] = { "unauthenticated", "guest", "admin", "misdirected", "throttled", "busy" };

/* A pool of its own: no check waits for it, and no check's worker has ever held a password. */
static const PoolLimits one_worker = { .max_parallel = 1, .max_workers = 1, .idle_timeout = 5 * SECOND };

typedef struct Fingerprint {
	unsigned char bytes[SHA256_DIGEST_LENGTH];
} Fingerprint;

/* A browser sends the password with every request, and bcrypt is too slow for that. */
typedef struct Remembered {
	Fingerprint password;
	Entry role;
} Remembered;

typedef struct Attempt {
	Link link;
	ClientAddress client;
	char *password;
	AdmissionFn done;
	void *userdata;
} Attempt;

struct Door {
	Manager *manager;
	Throttle throttle;
	Fingerprint key; /* of the others */
	bool has_key;
	Remembered remembered[REMEMBERED_MAX];
	size_t n_remembered; /* ever; the oldest are overwritten */
	List waiting;
	Pool *pool;       /* NULL until it is needed */
	Pending *hashing; /* for the first that waits */
};

static const WebSettings *settings_of(const Door *door) {
	return &door->manager->generation->settings.web;
}

/* Every credential is compared, so the time tells nothing of which one matched. */
static bool matches_any(const Strings *credentials, const char *password, bool with_bcrypt) {
	bool matches = false;

	FOR_EACH (credential, *credentials)
		if (with_bcrypt || credential_kind(*credential) != CREDENTIAL_BCRYPT)
			matches |= password_matches(*credential, password);
	return matches;
}

static Entry find_role(const Strings *of_admins, const Strings *of_guests, const char *password,
		       bool with_bcrypt) {
	if (matches_any(of_admins, password, with_bcrypt))
		return ENTRY_ADMIN;
	return matches_any(of_guests, password, with_bcrypt) ? ENTRY_GUEST : ENTRY_UNAUTHENTICATED;
}

static void run_job(Wire *request, Buffer *reply) {
	const char *password = wire_get_text(request);
	AUTO(strings_clear) Strings of_admins = wire_get_strings(request);
	AUTO(strings_clear) Strings of_guests = wire_get_strings(request);

	setpriority(PRIO_PROCESS, 0, HASHING_NICENESS);
	wire_put_int(reply, find_role(&of_admins, &of_guests, password ?: "", true));
}

const JobKind password_job = { .name = "password", .run = run_job };

static Strings select_bcrypt(const Strings *credentials) {
	Strings hashes = {};

	FOR_EACH (credential, *credentials)
		if (credential_kind(*credential) == CREDENTIAL_BCRYPT)
			strings_add(&hashes, *credential);
	return hashes;
}

static bool take_fingerprint(const Door *door, const char *password, Fingerprint *ret) {
	return door->has_key && HMAC(EVP_sha256(), door->key.bytes, sizeof door->key.bytes,
				     (const unsigned char *)password, strlen(password), ret->bytes, NULL);
}

static Entry recall(const Door *door, const char *password) {
	Fingerprint given;

	if (door->n_remembered == 0 || !take_fingerprint(door, password, &given))
		return ENTRY_UNAUTHENTICATED;
	for (size_t i = 0; i < MIN(door->n_remembered, REMEMBERED_MAX); i++)
		if (CRYPTO_memcmp(&given, &door->remembered[i].password, sizeof given) == 0)
			return door->remembered[i].role;
	return ENTRY_UNAUTHENTICATED;
}

static void remember(Door *door, const char *password, Entry role) {
	Remembered entry = { .role = role };

	if (!door->has_key)
		door->has_key = RAND_bytes(door->key.bytes, sizeof door->key.bytes) == 1;
	if (role != ENTRY_UNAUTHENTICATED && take_fingerprint(door, password, &entry.password))
		door->remembered[door->n_remembered++ % REMEMBERED_MAX] = entry;
}

static void finish(Door *door, Attempt *attempt, Entry entry) {
	const struct in6_addr *network = &attempt->client.network;

	if (entry == ENTRY_UNAUTHENTICATED)
		throttle_note_failure(&door->throttle, network, clock_now());
	usec_t wait = throttle_wait(&door->throttle, network, clock_now());
	if (entry == ENTRY_UNAUTHENTICATED)
		log_warning("A web login from %s failed%s.", attempt->client.text,
			    wait > 0 ? ", and further ones must wait" : "");

	list_remove(&attempt->link);
	attempt->done(&(Admission){ entry, attempt->client, wait }, attempt->userdata);
	explicit_bzero(attempt->password, strlen(attempt->password));
	free(attempt->password);
	free(attempt);
}

static Entry find_role_without_bcrypt(const Door *door, const char *password) {
	const WebSettings *settings = settings_of(door);

	return find_role(&settings->admin.credentials, &settings->guest.credentials, password, false);
}

/* Returns false if only bcrypt can tell. */
static bool try_to_finish(Door *door, Attempt *attempt) {
	AUTO(strings_clear) Strings of_admins = select_bcrypt(&settings_of(door)->admin.credentials);
	AUTO(strings_clear) Strings of_guests = select_bcrypt(&settings_of(door)->guest.credentials);

	/* Even for the right password, or the answer would still tell the guesses apart. */
	if (throttle_wait(&door->throttle, &attempt->client.network, clock_now()) > 0) {
		finish(door, attempt, ENTRY_THROTTLED);
		return true;
	}
	Entry known = recall(door, attempt->password);
	Entry role = known ?: find_role_without_bcrypt(door, attempt->password);
	if (!known && role != ENTRY_ADMIN && of_admins.count + of_guests.count > 0)
		return false;
	finish(door, attempt, role);
	return true;
}

static void on_hashed(JobResult *result, void *userdata);

static void hash_next(Door *door) {
	AUTO(strings_clear) Strings of_admins = select_bcrypt(&settings_of(door)->admin.credentials);
	AUTO(strings_clear) Strings of_guests = select_bcrypt(&settings_of(door)->guest.credentials);
	AUTO(buffer_clear) Buffer payload = {};

	LIST_FOR_EACH (Attempt, attempt, door->waiting)
		try_to_finish(door, attempt);
	if (door->waiting.count == 0)
		return;

	wire_put_text(&payload, LIST_FIRST(Attempt, door->waiting)->password);
	wire_put_strings(&payload, &of_admins);
	wire_put_strings(&payload, &of_guests);
	door->pool = door->pool ?: pool_new("/proc/self/exe", one_worker);
	const JobRequest request = { &password_job, PRIVILEGE_NETWORK, &payload, HASHING_TIMEOUT };
	door->hashing = pool_submit(door->pool, &request, on_hashed, door);
}

static void on_hashed(JobResult *result, void *userdata) {
	Door *door = userdata;
	Attempt *attempt = LIST_FIRST(Attempt, door->waiting);
	int64_t found = result->failure ? -1 : wire_get_int(&result->reply);

	door->hashing = NULL;
	if (found < ENTRY_UNAUTHENTICATED || found > ENTRY_ADMIN || result->reply.broken) {
		log_warning("Cannot check a web password: %s",
			    result->failure ?: "the worker's reply is garbled");
		finish(door, attempt, ENTRY_BUSY);
	} else {
		Entry without_bcrypt = find_role_without_bcrypt(door, attempt->password);
		Entry role = MAX((Entry)found, without_bcrypt);
		remember(door, attempt->password, role);
		finish(door, attempt, role);
	}
	hash_next(door);
}

static bool has_room_for(const Door *door, const char *password) {
	bool is_waiting_already = false;

	LIST_FOR_EACH (Attempt, attempt, door->waiting)
		is_waiting_already |= streq(attempt->password, password);
	return door->waiting.count < (is_waiting_already ? WAITING_MAX : WAITING_FOR_ANOTHER_MAX);
}

static void try_password(Door *door, Attempt *attempt) {
	if (try_to_finish(door, attempt))
		return;
	if (!has_room_for(door, attempt->password)) {
		/* A remembered password would have passed, so this answer too tells that a guess was wrong.
		 */
		throttle_note_failure(&door->throttle, &attempt->client.network, clock_now());
		finish(door, attempt, ENTRY_BUSY);
		return;
	}
	list_append(&door->waiting, &attempt->link);
	if (!door->hashing)
		hash_next(door);
}

void door_knock(Door *door, const Knock *knock, AdmissionFn done, void *userdata) {
	const WebSettings *settings = settings_of(door);
	bool has_passwords = settings->admin.credentials.count + settings->guest.credentials.count > 0;
	Admission admission = { .client = visitor_address(settings, knock->peer, knock->forwarded_for) };

	if (!visitor_host_is_allowed(settings, knock->host)) {
		admission.entry = ENTRY_MISDIRECTED;
	} else if (settings->empty_key || settings->port == 0) {
		/* The server is about to end. Until then, a lost password must not let everyone in. */
		admission.entry = ENTRY_BUSY;
	} else if (has_passwords && knock->password) {
		Attempt *attempt = NEW(Attempt);
		*attempt = (Attempt){ .client = admission.client,
				      .password = xstrdup(knock->password),
				      .done = done,
				      .userdata = userdata };
		try_password(door, attempt);
		return;
	} else if (!has_passwords || settings->admits_anonymous) {
		admission.entry = ENTRY_GUEST;
	}
	done(&admission, userdata);
}

Door *door_new(Manager *manager) {
	Door *door = NEW(Door);

	door->manager = manager;
	return door;
}

void door_reset(Door *door) {
	door->n_remembered = 0;
	pending_cancel(&door->hashing);
	hash_next(door);
}

void door_free(Door *door) {
	pending_cancel(&door->hashing);
	LIST_FOR_EACH (Attempt, attempt, door->waiting)
		finish(door, attempt, ENTRY_BUSY);
	if (door->pool)
		pool_free(door->pool);
	throttle_clear(&door->throttle);
	free(door);
}
