/* The probes that speak in datagrams. Their specimens cover silence, garbage and most refusals. */

#include <arpa/inet.h>
#include <math.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/io.h"
#include "check/protocol/snmp-message.h"
#include "fixture.h"

#define PUT(buffer, literal) buffer_append(buffer, literal, sizeof(literal) - 1)

typedef struct Responder Responder;

struct Responder {
	/* An empty reply is not sent. */
	void (*respond)(Responder *responder, const Buffer *request, Buffer *reply);
	const void *settings;
	bool changes_port;
	_Atomic unsigned n_seen; /* of whatever it counts */
	int fd;
	int port;
	pthread_t thread;
};

static void *respond_until_shut(void *userdata) {
	Responder *responder = userdata;
	AUTO_CLOSE int other = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	char content[2048];

	for (;;) {
		AUTO(buffer_clear) Buffer request = {};
		AUTO(buffer_clear) Buffer reply = {};
		struct sockaddr_storage sender;
		socklen_t size = sizeof sender;

		ssize_t length = recvfrom(responder->fd, content, sizeof content, 0,
					  (struct sockaddr *)&sender, &size);
		if (length <= 0)
			return NULL;
		buffer_append(&request, content, length);
		responder->respond(responder, &request, &reply);
		if (reply.size > 0)
			sendto(responder->changes_port ? other : responder->fd, reply.data, reply.size, 0,
			       (struct sockaddr *)&sender, size);
	}
}

static void responder_stop(void *userdata) {
	Responder *responder = userdata;

	shutdown(responder->fd, SHUT_RDWR);
	pthread_join(responder->thread, NULL);
	fd_close(&responder->fd);
	free(responder);
}

/* At a path, or at a loopback address and the model's port, if it has one. */
static Responder *responder_start(const char *place, const Responder *model) {
	struct sockaddr_in address = { AF_INET, htons(model->port), { inet_addr(place) } };
	struct sockaddr_un path = { AF_UNIX };
	Responder *responder = NEW(Responder);

	responder->respond = model->respond;
	responder->settings = model->settings;
	responder->changes_port = model->changes_port;
	responder->fd = socket(*place == '/' ? AF_UNIX : AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (*place == '/') {
		text_copy(path.sun_path, sizeof path.sun_path, place);
		cr_assert_eq(bind(responder->fd, (struct sockaddr *)&path, sizeof path), 0);
	} else {
		cr_assert_eq(bind(responder->fd, (struct sockaddr *)&address, sizeof address), 0);
		getsockname(responder->fd, (struct sockaddr *)&address, &(socklen_t){ sizeof address });
		responder->port = ntohs(address.sin_port);
	}
	cr_assert_eq(pthread_create(&responder->thread, NULL, respond_until_shut, responder), 0);
	arena_adopt(test_arena(), responder, responder_stop);
	return responder;
}

#define RESPONDER(place, ...) responder_start(place, &(Responder){ __VA_ARGS__ })

static const CheckResult *run_against(const Responder *responder, const char *keys) {
	return run_check(FORMAT("{port: %d, %s}", responder->port, keys));
}

static void answer_dns_late(Responder *responder, const Buffer *request, Buffer *reply) {
	static const char question[] = "\1\0\0\1\0\0\0\0\0\0\3www\7example\0\0\1\0\1";

	if (responder->n_seen++ == 0 || request->size != 2 + sizeof question - 1 ||
	    memcmp(request->data + 2, question, sizeof question - 1) != 0)
		return;
	buffer_append(reply, request->data, 2);
	PUT(reply, "\x81\x80\0\1\0\3\0\0\0\0\3www\7example\0\0\1\0\1");
	PUT(reply, "\xc0\x0c\0\5\0\1\0\0\0\0\0\4\1a\xc0\x10");
	PUT(reply, "\1a\xc0\x10\0\1\0\1\0\0\0\0\0\4\xc0\0\2\7");
	PUT(reply, "\1a\xc0\x10\0\1\0\1\0\0\0\0\0\4\xc0\0\2\3");
}

Test(dns, asks_again_and_at_the_next_address) {
	const CheckResult *result = run_against(RESPONDER("127.0.0.1", answer_dns_late),
						"type: dns, host: both.test, query: www.example.");

	expect_result("dns", result, CHECK_OK, "answers 192.0.2.3,192.0.2.7 for www.example.");
	expect_datum(result, "rcode", "NOERROR");
	expect_datum(result, "answers", "3");
}

static void answer_tftp(Responder *responder, const Buffer *request, Buffer *reply) {
	if (streq(request->data + 2, "boot"))
		PUT(reply, "\0\3\0\1content");
	else
		PUT(reply, "\0\5\0\1File not found\0");
}

Test(tftp, takes_an_answer_from_another_port) {
	const Responder *server = RESPONDER("127.0.0.1", answer_tftp, .changes_port = true);
	const CheckResult *result = run_against(server, "type: tftp");

	expect_result("missing", result, CHECK_OK, "does not serve sermo-tftp-check");
	expect_datum(result, "tftp_error_code", "1");
	expect_datum(result, "tftp_error", "File not found");
	expect_datum(run_against(server, "type: tftp, query: boot"), "reply", "data");
}

typedef struct Time {
	unsigned stratum;
	int offset;
	unsigned leap;
	unsigned dispersion;
} Time;

static void answer_ntp(Responder *responder, const Buffer *request, Buffer *reply) {
	const Time *time = responder->settings;
	uint64_t seconds = clock_wall() / SECOND + UINT64_C(2208988800) + time->offset;

	buffer_append(reply, (uint8_t[]){ time->leap << 6 | 0x24, time->stratum, 0, 0xf6 }, 4);
	PUT(reply, "\0\0\x80\0");
	buffer_put_big_endian(reply, time->dispersion << 16, 4);
	PUT(reply, "GPS\0\0\0\0\0\0\0\0\0");
	buffer_append(reply, request->data + 40, 8);
	buffer_put_big_endian(reply, seconds << 32, 8);
	buffer_put_big_endian(reply, seconds << 32, 8);
}

Test(ntp, reports_the_offset) {
	/* The last lies beyond 2036, where the seconds start anew. */
	static const Time rows[] = { { 1, 1000 }, { 1, -1000 }, { 1, 1000000000 } };

	for (size_t i = 0; i < COUNT(rows); i++) {
		const CheckResult *result =
			run_against(RESPONDER("127.0.0.1", answer_ntp, &rows[i]), "type: ntp");

		expect_result("ntp", result, CHECK_OK, "stratum 1");
		cr_expect_float_eq(strtod(datum_text(result, "offset_seconds"), NULL), rows[i].offset, 20);
		expect_datum(result, "reference_id", "GPS");
		expect_datum(result, "root_delay_ms", "500.000");
		expect_datum(result, "precision_seconds", "0.000976562");
	}
}

Test(clock, names_the_first_limit_that_the_closest_server_misses) {
	static const struct {
		Time first;
		Time second;
		CheckStatus status;
		const char *server;
		const char *failure;
	} rows[] = {
		{ { 2, 50 }, { 2, 0 }, CHECK_OK, "127.0.0.1", "(absent)" },
		{ { 2, 500 }, { 3, 0, 0, 2 }, CHECK_OK, "127.0.0.2", "(absent)" },
		{ { 2, 900 }, { 9, -500, 0, 9 }, CHECK_NOT_OK, "127.0.0.2", "offset" },
		{ { 2, 500, 3 }, { 2, 900 }, CHECK_NOT_OK, "127.0.0.1", "unsynchronized" },
		{ { 16, 500 }, { 2, 900 }, CHECK_NOT_OK, "127.0.0.1", "unsynchronized" },
		{ { 4, 0, 0, 9 }, { 2, 900 }, CHECK_NOT_OK, "127.0.0.1", "stratum" },
		{ { 3, 0, 0, 3 }, { 2, 900 }, CHECK_NOT_OK, "127.0.0.1", "root_dispersion" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Responder *first = RESPONDER("127.0.0.1", answer_ntp, &rows[i].first);
		RESPONDER("127.0.0.2", answer_ntp, &rows[i].second, .port = first->port);
		const CheckResult *result = run_against(
			first, "type: clock, max_offset: 100s, max_stratum: 3, max_root_dispersion: 2s, "
			       "servers: [unknown.test, 127.0.0.3, 127.0.0.1, 127.0.0.2]");

		expect_result(FORMAT("row %zu", i), result, rows[i].status, "");
		expect_datum(result, "server", rows[i].server);
		expect_datum(result, "clock_failure", rows[i].failure);
	}
}

Test(clock, tells_no_reply_from_no_address) {
	const Responder *elsewhere = RESPONDER("127.0.0.1", answer_ntp, &(const Time){ 1 });
	const CheckResult *result =
		run_against(elsewhere, "type: clock, max_offset: 1s, servers: [unknown.test, 127.0.0.3]");

	expect_result("closed", result, CHECK_NOT_OK, "refused");
	expect_datum(result, "clock_failure", "(absent)");
	expect_result("unknown", run_against(elsewhere, "type: clock, max_offset: 1s, servers: unknown.test"),
		      CHECK_UNAVAILABLE, "cannot resolve");
}

/* chronyd's floating-point numbers. */
#define MINUS_2_5 0x07600000
#define ONE_QUARTER 0x00800000

typedef struct Chronyd {
	unsigned stratum;
	uint32_t correction;
	unsigned step_status;
} Chronyd;

static void put_tracking(const Chronyd *chronyd, Buffer *reply) {
	PUT(reply, "\xc0\0\2\1\xc0\0\2\1\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\0");
	buffer_put_big_endian(reply, chronyd->stratum, 2);
	buffer_put_big_endian(reply, chronyd->stratum ? 0 : 3, 2);
	buffer_put_big_endian(reply, 1700000000, 8);
	buffer_put_zeros(reply, 4);
	buffer_put_big_endian(reply, chronyd->correction, 4);
	for (int i = 0; i < 8; i++)
		buffer_put_big_endian(reply, i == 2 ? MINUS_2_5 : ONE_QUARTER, 4);
}

/* Counts the steps. */
static void answer_chronyd(Responder *responder, const Buffer *request, Buffer *reply) {
	static const uint8_t codes[] = { [33] = 5, [44] = 12, [14] = 2, [43] = 1 };
	const Chronyd *chronyd = responder->settings;
	uint8_t command = request->data[5];

	responder->n_seen += command == 43;
	buffer_append(reply,
		      (uint8_t[16]){ 6, 2, [5] = command, [7] = codes[command],
				     [9] = command == 43 ? chronyd->step_status : 0 },
		      16);
	buffer_append(reply, request->data + 8, 4);
	buffer_put_zeros(reply, 8);
	if (command == 33)
		put_tracking(chronyd, reply);
	for (unsigned count = 1; reply->size < request->size; count++)
		buffer_put_big_endian(reply, count, 4);
}

Test(chrony, reports_its_tracking_and_leaves_no_socket) {
	static const Chronyd chronyd = { 3, MINUS_2_5 };
	static const Pair data[] = {
		{ "synchronized", "true" },       { "offset_seconds", "-2.500000000" },
		{ "reference_id", "C0000201" },   { "reference_address", "192.0.2.1" },
		{ "frequency_ppm", "-2.500" },    { "reference_time", "2023-11-14T22:13:20Z" },
		{ "frequency_abs_ppm", "2.500" }, { "root_dispersion_ms", "250.000" },
		{ "sources_unresolved", "5" },
	};
	const char *path = test_path("chronyd.sock");
	AUTO(strings_clear) Strings left = {};

	expect_result("stopped", run_check(FORMAT("{type: chrony, socket: %s}", path)), CHECK_NOT_OK,
		      "No such file");
	RESPONDER(path, answer_chronyd, &chronyd);
	const CheckResult *result =
		run_check(FORMAT("{type: chrony, socket: %s, expect: {sources: 1}}", path));
	expect_result("chrony", result, CHECK_OK, "synchronized at stratum 3");
	for (size_t i = 0; i < COUNT(data); i++)
		expect_datum(result, data[i].name, data[i].value);

	result = run_check(FORMAT("{type: clock, source: chrony, socket: %s, max_offset: 2s}", path));
	expect_result("clock", result, CHECK_NOT_OK,
		      "the clock is 2.5s ahead of chronyd's time, more than 2s");
	expect_datum(result, "clock_failure", "offset");
	expect_datum(result, "value", "2.5");

	cr_assert_eq(list_directory(test_path(""), &left), 0);
	cr_expect_eq(left.count, 1);
}

Test(makestep, steps_only_a_clock_that_chronyd_knows_to_be_wrong) {
	static const struct {
		Chronyd chronyd;
		unsigned n_steps;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ { 3, MINUS_2_5 }, 1, CHECK_OK, "stepped the clock back by 2.5s" },
		{ { 3, ONE_QUARTER }, 1, CHECK_OK, "forward by 250ms" },
		{ { 0, MINUS_2_5 }, 0, CHECK_NOT_OK, "not synchronized" },
		{ { 3, 0 }, 0, CHECK_NOT_OK, "takes the clock to be right" },
		{ { 3, MINUS_2_5, 1 }, 1, CHECK_NOT_OK, "failed the command" },
		{ { 3, MINUS_2_5, 2 }, 1, CHECK_NOT_OK, "does not allow" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *path = test_path(FORMAT("%zu.sock", i));
		const Responder *chronyd = RESPONDER(path, answer_chronyd, &rows[i].chronyd);
		AUTO(check_result_clear) CheckResult result = {};
		Check check;

		cr_assert(
			check_parse_in(PLACE_ACTION, test_parser(),
				       test_yaml(FORMAT("{type: makestep, socket: %s, timeout: 20s}", path)),
				       "step", &check));
		check_execute(&check, &(CheckContext){}, &result);
		expect_result(path, &result, rows[i].status, rows[i].message);
		cr_expect_eq(chronyd->n_seen, rows[i].n_steps, "%s", rows[i].message);
	}
}

Test(ber, round_trips_at_each_change_of_width) {
	static const int64_t numbers[] = { 0, 127, 128, -1, -128, -129, INT32_MAX, INT64_MAX, INT64_MIN };
	static const size_t sizes[] = { 0, 127, 128, 255, 256, 65536 };
	AUTO(buffer_clear) Buffer message = {};

	for (size_t i = 0; i < COUNT(numbers); i++)
		ber_put_integer(&message, numbers[i]);
	cr_expect_arr_eq(message.data, "\2\1\0\2\1\x7f\2\2\0\x80\2\1\xff", 13);
	for (size_t i = 0; i < COUNT(sizes); i++)
		ber_put_text(&message, BER_OCTETS, repeat("x", sizes[i]));

	Bytes bytes = bytes_of(&message);
	for (size_t i = 0; i < COUNT(numbers); i++)
		cr_expect_eq(ber_take_integer(&bytes, BER_INTEGER), numbers[i]);
	for (size_t i = 0; i < COUNT(sizes); i++)
		cr_expect_eq(ber_take(&bytes, BER_OCTETS).size, sizes[i]);
	cr_expect(bytes.size == 0 && !bytes.broken);
	cr_expect(ber_take(&(Bytes){ (const uint8_t *)"\4\x80\0\0", 4 }, BER_OCTETS).broken);
}

static const SnmpEngine engine = { { (const uint8_t *)"\0\0\0\0\0\0\0\0\0\0\0\2", 12 }, 7, 1234 };

Test(snmp, derives_the_key_of_rfc_3414) {
	SnmpKey key;

	cr_assert(snmp_derive_key("maplesyrup", &engine, &key));
	cr_expect_arr_eq(key.bytes,
			 "\x66\x95\xfe\xbc\x92\x88\xe3\x62\x82\x23\x5f\xc7\x15\x1f\x12\x84\x97\xb3\x8f\x3f",
			 SNMP_KEY_SIZE);
}

/* It signs with the passphrase in its settings, and hides its time from a discovery. */
static void answer_snmp(Responder *responder, const Buffer *request, Buffer *reply) {
	static const char system[] = "\x30\x0f\6\x08\x2b\6\1\2\1\1\1\0\4\3box"
				     "\x30\x13\6\x08\x2b\6\1\2\1\1\2\0\6\7\x2b\6\1\4\1\xbf\x08"
				     "\x30\x0e\6\x08\x2b\6\1\2\1\1\3\0\x43\2\x30\x39";
	char report[] = "\x30\x0f\6\x0a\x2b\6\1\6\3\x0f\1\1?\0\x41\1\1";
	SnmpMessage message;
	SnmpKey key;

	snmp_parse(request, &message);
	snmp_derive_key("maplesyrup", &engine, &key);
	bool is_authentic = snmp_is_authentic(request, &message, &key);
	bool is_timely = message.engine.time == engine.time;

	report[12] = is_authentic ? 2 : 5;
	message.engine = is_authentic ? engine : (SnmpEngine){ engine.id };
	message.pdu = is_authentic && is_timely ? SNMP_RESPONSE : SNMP_REPORT;
	message.bindings = message.pdu == SNMP_RESPONSE
				   ? (Bytes){ (const uint8_t *)system, sizeof system - 1 }
				   : (Bytes){ (const uint8_t *)report, sizeof report - 1 };
	snmp_derive_key(responder->settings, &engine, &key);
	snmp_compose(&message, is_authentic ? &key : NULL, reply);
}

Test(snmp, version_3_learns_the_time_and_checks_the_signature) {
	const Responder *agent = RESPONDER("127.0.0.1", answer_snmp, "maplesyrup");
	const char *keys = "type: snmp, user: watcher, password: maplesyrup";
	const CheckResult *result = run_against(agent, keys);

	expect_result("right", result, CHECK_OK, "describes its system");
	expect_datum(result, "version", "box");
	expect_datum(result, "fingerprint", ".1.3.6.1.4.1.8072");
	expect_datum(result, "sys_uptime_seconds", "123");
	expect_result("wrong", run_against(agent, "type: snmp, user: watcher, password: treacle1"),
		      CHECK_UNAVAILABLE, "refused the login");
	expect_result("forged", run_against(RESPONDER("127.0.0.1", answer_snmp, "treacle1"), keys),
		      CHECK_NOT_OK, "not signed");
}

#define LEASE(interface, expiry)                                                                             \
	"lease {\n  interface \"" interface "\";\n  fixed-address 192.0.2.9;\n  expire " expiry ";\n}\n"

Test(dhclient, needs_the_socket_and_a_current_lease) {
	static const struct {
		const char *keys;
		const char *leases;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "", LEASE("eth0", "4 2099/01/01 00:00:00"), CHECK_OK, "192.0.2.9 on eth0 lasts another" },
		{ "", LEASE("eth0", "epoch 4000000000; # Tue"), CHECK_OK, "lasts another" },
		{ "", LEASE("eth0", "never"), CHECK_OK, "never expires" },
		{ "", LEASE("eth0", "1 2001/01/01 00:00:00"), CHECK_NOT_OK, "has expired" },
		{ "", LEASE("eth0", "never") LEASE("eth0", "epoch 5"), CHECK_NOT_OK, "has expired" },
		{ "", LEASE("eth0", "never") LEASE("eth1", "epoch 5"), CHECK_OK, "on eth0" },
		{ "", LEASE("eth0", "never") LEASE("eth1", "epoch 4000000000") LEASE("eth0", "epoch 5"),
		  CHECK_OK, "on eth1" },
		{ "interface: eth1", LEASE("eth0", "never"), CHECK_NOT_OK, "holds no lease for eth1" },
		{ "", "", CHECK_NOT_OK, "holds no lease" },
	};
	const Responder *client = RESPONDER("127.0.0.1", answer_tftp);

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *keys = FORMAT("type: dhclient, host: 127.0.0.1, lease_file: %s, %s",
					  test_write("leases", rows[i].leases), rows[i].keys);
		expect_result(rows[i].leases, run_against(client, keys), rows[i].status, rows[i].message);
	}
	expect_datum(run_against(client, "type: dhclient, host: 127.0.0.1"), "state", "07");
	expect_result("elsewhere", run_against(client, "type: dhclient"), CHECK_NOT_OK,
		      "no UDP socket is bound to 0.0.0.0:");
}

Test(icmp, judges_the_state_and_the_latency) {
	static const struct {
		const char *keys;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "metric: state, expect: up", CHECK_OK, "127.0.0.1 is up" },
		{ "metric: state, expect: down, interface: lo", CHECK_NOT_OK, "127.0.0.1 is up" },
		{ "metric: latency, threshold: {op: '<', value: 60000}", CHECK_OK, "below 60,000" },
		{ "metric: latency, change: {delta: 0}", CHECK_NOT_OK, "the latency to 127.0.0.1" },
	};
	AUTO_CLOSE int raw = socket(AF_INET, SOCK_RAW | SOCK_CLOEXEC, IPPROTO_ICMP);
	double slow = 1e6;

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_result(rows[i].keys,
			      run_check(FORMAT("{type: icmp, host: 127.0.0.1, %s}", rows[i].keys)),
			      raw < 0 ? CHECK_UNAVAILABLE : rows[i].status,
			      raw < 0 ? "raw socket" : rows[i].message);
	if (raw < 0)
		return;
	expect_result("change",
		      run_check_in(&(CheckContext){ .memory = &(Buffer){ (char *)&slow, sizeof slow } },
				   "{type: icmp, host: 127.0.0.1, metric: latency, change: {delta: 50}}"),
		      CHECK_OK, "changed from 1,000,000 to");
	expect_result("unknown", run_check("{type: icmp, host: unknown.test, metric: state, expect: down}"),
		      CHECK_UNAVAILABLE, "cannot resolve unknown.test");
}

Test(datagram, rejects_bad_keys) {
	const Rejection rows[] = {
		{ "type: dns, query: a..b", "expected a domain name" },
		{ FORMAT("type: dns, query: %s.b", repeat("a", 64)), "expected a domain name" },
		{ "type: dns, resolvconf: true, host: a", "either 'host' or 'resolvconf'" },
		{ "type: ntp, socket: /run/a", "socket" },
		{ "type: tftp, tls: true", "tls" },
		{ "type: openvpn, transport: sctp", "tcp" },
		{ "type: dhcp, mac: '02:00:5e'", "expected a MAC address" },
		{ "type: dhcp, interface: lo, host: a", "a broadcast" },
		{ "type: dhclient, host: localhost", "expected an IPv4 address" },
		{ "type: dhclient, interface: eth0", "needs 'lease_file'" },
		{ FORMAT("type: snmp, user: %s", repeat("a", 33)), "at most 32 bytes" },
		{ FORMAT("type: chrony, socket: /%s/s", repeat("a", 90)), "too long" },
		{ "type: clock, max_offset: 1s", "the source 'ntp' needs 'servers'" },
		{ "type: clock, max_offset: 1s, servers: ['a:123']", "without port" },
		{ "type: clock, max_offset: 1s, servers: a, socket: /run/a",
		  "belongs to the source 'chrony'" },
		{ "type: clock, max_offset: 1s, source: chrony, servers: a", "belongs to the source 'ntp'" },
		{ "type: clock, max_offset: 1s, source: chrony, host: a, socket: /run/a", "replaces 'host'" },
		{ "type: icmp, host: '::1', metric: state, expect: up", "only IPv4" },
		{ "type: icmp, host: a, metric: latency", "needs 'threshold' or 'change'" },
		{ "type: icmp, host: a, metric: latency, change: {delta: 1}, threshold: {op: '>', value: 1}",
		  "either" },
		{ "type: icmp, host: a, metric: state, on: change, change: {delta: 1}",
		  "belongs to the metric 'latency'" },
	};

	expect_rejections("timeout: 1s", rows, COUNT(rows));
}
