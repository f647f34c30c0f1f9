#include "base/text.h"
#include "check/type.h"

extern const CheckType check_binary;
extern const CheckType check_changed;
extern const CheckType check_command;
extern const CheckType check_file;
extern const CheckType check_file_exists;
extern const CheckType check_http;
extern const CheckType check_listening;
extern const CheckType check_liveness;
extern const CheckType check_metric;
extern const CheckType check_pidfile;
extern const CheckType check_process;
extern const CheckType check_process_count;
extern const CheckType check_redis;
extern const CheckType check_service;
extern const CheckType check_socket;
extern const CheckType check_stale_binary;
extern const CheckType check_strays;
extern const CheckType check_tcp;

/* clang-format off */
const CheckType *const check_types[] = {
	&check_binary,
	&check_changed,
	&check_command,
	&check_file,
	&check_file_exists,
	&check_http,
	&check_listening,
	&check_liveness,
	&check_metric,
	&check_pidfile,
	&check_process,
	&check_process_count,
	&check_redis,
	&check_service,
	&check_socket,
	&check_stale_binary,
	&check_strays,
	&check_tcp,
	NULL,
};
/* clang-format on */

/* So that a file written for them is told "not supported" rather than "did you mean". */
static const char planned_types[] =
	" acpid ajp amqp asterisk autofs avahi ceph cert chrony clamd clock cloudflared config count dbus"
	" dhclient dhcp diskio dns docker fail2ban firewall_rules fpm ftp glusterfs guacd hdparm heartbeat"
	" icmp imap influxdb influxdb-query ipp journal kafka ldap libraries libvirt"
	" load lockfile lvm lvmpolld mariadb memcached memory mongodb mongodb-query mountd mqtt"
	" mysql nagios nebula net nfs nntp ntp nut openvpn openvswitch pop ports postgres postgresql"
	" pressure prometheus raid rdp replication route rpcbind rspamd rsync send_expect"
	" sensors sieve size smart smb smtp snmp spamd sql sqlite sqlite3 ssh statd storage"
	" swap syncthing tcp_connections tftp unifi varnish websocket ";

const CheckType *check_type_find(const char *name) {
	for (const CheckType *const *type = check_types; *type; type++)
		if (streq((*type)->name, name) || streq((*type)->alias, name))
			return *type;
	return NULL;
}

bool check_type_is_planned(const char *name) {
	AUTO_FREE char *word = xformat(" %s ", name);
	return strstr(planned_types, word);
}
