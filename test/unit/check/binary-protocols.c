/* What these probes send, and the keys that they refuse. Their peers' answers are in test/specimens. */

#include <sys/socket.h>

#include "check/protocol/ntlm.h"
#include "fixture.h"

#define BYTES(literal) (literal), sizeof(literal) - 1
#define HOST_KEY "host_key: 'SHA256:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU'"

typedef struct Request {
	const char *keys;
	const char *bytes; /* a '?' stands for any */
	size_t size;
} Request;

/* It says "garbage" to the right request, and hangs up on any other. */
static void await_request(int fd, void *userdata) {
	const Request *request = userdata;
	char byte;

	for (size_t i = 0; i < request->size; i++)
		if (recv(fd, &byte, 1, 0) != 1 || (byte != request->bytes[i] && request->bytes[i] != '?'))
			return;
	send(fd, BYTES("garbage, and enough of it for any header\r\n"), MSG_NOSIGNAL);
	while (recv(fd, &byte, 1, 0) > 0)
		continue;
}

Test(binary_protocols, send_the_right_request) {
	static const Request rows[] = {
		{ "type: ajp", BYTES("\x12\x34\0\1\x0a") },
		{ "type: rabbitmq", BYTES("AMQP\0\0\x09\1") },
		{ "type: kafka", BYTES("\0\0\0\x0f\0\x12\0\0????\0\5sermo") },
		{ "type: rdp", BYTES("\3\0\0\x13\x0e\xe0\0\0\0\0\0\1\0\x08\0\3\0\0\0") },
		{ "type: mqtt", BYTES("\x10\x17\0\4MQTT\4\2\0\x3c\0\x0bsermo-check") },
		{ "type: mqtt, user: u", BYTES("\x10\x1a\0\4MQTT\4\x82\0\x3c\0\x0bsermo-check\0\1u") },
		{ "type: mqtt, password: p",
		  BYTES("\x10\x1c\0\4MQTT\4\xc2\0\x3c\0\x0bsermo-check\0\0\0\1p") },
		{ "type: ldap", BYTES("\x30\x0c\2\1\1\x60\7\2\1\3\4\0\x80\0") },
		{ "type: ldap, user: o=x, password: p", BYTES("\x30\x10\2\1\1\x60\x0b\2\1\3\4\3o=x\x80\1p") },
		{ "type: nfsd", BYTES("\x80\0\0\x28????\0\0\0\0\0\0\0\2\0\1\x86\xa3\0\0\0\3\0\0\0\0") },
		{ "type: rpc.mountd", BYTES("\x80\0\0\x28????\0\0\0\0\0\0\0\2\0\1\x86\xa5\0\0\0\3\0\0\0\0") },
		{ "type: nsm", BYTES("\x80\0\0\x28????\0\0\0\0\0\0\0\2\0\1\x86\xb8\0\0\0\1\0\0\0\0") },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Server *server = server_script(SERVER_TCP, await_request, (void *)&rows[i]);

		expect_result(rows[i].keys, run_check(FORMAT("{%s, %s}", rows[i].keys, server_keys(server))),
			      CHECK_NOT_OK, "does not answer like");
	}
}

Test(binary_protocols, refuse_keys_that_cannot_work) {
	const Rejection rows[] = {
		{ "type: ajp, socket: /run/x", "socket" },
		{ "type: rdp, tls: true", "tls" },
		{ "type: nfs, user: me", "user" },
		{ "type: ldap, user: 'cn=me'", "needs both" },
		{ "type: ldap, password: x", "needs both" },
		{ FORMAT("type: mqtt, password: %s", repeat("x", 65536)), "at most 65535 bytes" },
		{ "type: fpm, expect: {pool: www}", "only with 'status_path'" },
		{ "type: fpm, require_pong: false, expect: {ping: pong}", "needs 'require_pong'" },
		{ FORMAT("type: fpm, status_path: %s", repeat("/x", 600)), "longer than" },
		{ "type: libvirt, query: 'qemu+ssh://other/system'", "must be DRIVER:///system" },
		{ "type: libvirt, query: 'qemu:///session'", "must be DRIVER:///system" },
		{ "type: libvirt, query: 'qemu:///embed?root=/x'", "must be DRIVER:///system" },
		{ "type: libvirt, on_change: true", "state of a 'domain'" },
		{ "type: smb, query: files", "'query' needs 'user'" },
		{ "type: smb, password: x", "'password' needs 'user'" },
		{ "type: smb, user: me, query: //host/files", "without a server or a path" },
		{ "type: ssh, user: me, password: x", "needs 'host_key'" },
		{ "type: ssh, password: x, " HOST_KEY, "needs both" },
		{ "type: ssh, host_key: 'MD5:00:11'", "must be SHA256:" },
		{ "type: ssh, host_key: 'SHA256:short'", "must be SHA256:" },
		{ "type: avahi, bus_name: a.b", "bus_name" },
	};

	expect_rejections("timeout: 1s", rows, COUNT(rows));
}

#define SERVICE "bus_name: a.b, object_path: /, "

Test(binary_protocols, refuse_a_bus_or_a_call_that_makes_no_sense) {
	static const Rejection rows[] = {
		{ "query: 'unixexec:path=/bin/true'", "must start with unix: or tcp:" },
		{ "query: 'autolaunch:'", "must start with unix: or tcp:" },
		{ "query: 'unix:path=/x;unixexec:path=/bin/true'", "not a list" },
		{ "query: 'unix:path=relative'", "expected unix:path=" },
		{ "query: 'unix:path=/x%00'", "expected unix:path=" },
		{ "query: 'unix:path=/x%2'", "expected unix:path=" },
		{ "query: 'unix:tmpdir=/tmp'", "expected unix:path=" },
		{ "query: 'tcp:host=localhost'", "expected unix:path=" },
		{ "query: 'tcp:port=65536'", "expected unix:path=" },
		{ "query: 'unix:path=/x', socket: /x", "keep one" },
		{ "host: localhost", "host" },
		{ "interface: lo", "has no interface" },
		{ "bus_name: a.b", "come together" },
		{ "probe: peer", "needs 'bus_name'" },
		{ "on_change: true", "needs 'bus_name'" },
		{ "bus_name: ':1.2', object_path: /", "a well-known name" },
		{ "bus_name: a.b, object_path: /a/", "an object path" },
		{ SERVICE "dbus_interface: a.b", "needs 'probe: introspect'" },
		{ SERVICE "probe: introspect, dbus_interface: a", "an interface name" },
		{ SERVICE "probe: introspect, property: P", "needs 'probe: property'" },
		{ SERVICE "expect: {property_value: 1}", "needs 'probe: property'" },
		{ SERVICE "probe: property, property: P", "needs 'dbus_interface' and 'property'" },
	};

	expect_rejections("type: dbus", rows, COUNT(rows));
}

Test(binary_protocols, write_utf16) {
	static const struct {
		const char *text;
		const char *utf16;
		size_t size;
	} rows[] = {
		{ "añ€", BYTES("a\0\xf1\0\xac\x20") },
		{ "𝄞", BYTES("\x34\xd8\x1e\xdd") },
		{ "\xe9z\x80\xe2\x82", BYTES("\xe9\0z\0\x80\0\xe2\0\x82\0") },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO(buffer_clear) Buffer utf16 = {};

		buffer_put_utf16(&utf16, rows[i].text);
		cr_expect(utf16.size == rows[i].size && memcmp(utf16.data, rows[i].utf16, utf16.size) == 0,
			  "row %zu", i);
	}
}
