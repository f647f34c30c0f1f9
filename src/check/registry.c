#include "base/text.h"
#include "check/type.h"

extern const CheckType check_service;

const CheckType *const check_types[] = {
	&check_service,
	NULL,
};

/* So that a file written for them is told "not supported" rather than "did you mean". */
static const char planned_types[] =
	" acpid ajp amqp asterisk autofs avahi ceph cert chrony clamd clock cloudflared config count dbus"
	" dhclient dhcp diskio dns docker fail2ban firewall_rules fpm ftp glusterfs guacd hdparm heartbeat "
	"icmp"
	" imap influxdb influxdb-query ipp journal kafka ldap libraries libvirt listening liveness load "
	"lockfile"
	" lvm lvmpolld mariadb memcached memory metric mongodb mongodb-query mountd mqtt mysql nagios nebula "
	"net"
	" nfs nntp ntp nut openvpn openvswitch pop ports postgres postgresql pressure process_count "
	"prometheus"
	" raid rdp replication route rpcbind rspamd rsync send_expect sensors sieve size smart smb smtp snmp"
	" spamd sql sqlite sqlite3 ssh stale_binary statd storage strays swap syncthing tcp_connections tftp"
	" unifi varnish websocket ";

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
