"""Probes of binary protocols, against the servers that start quickly."""

import pytest

from waiting import wait_until

pytestmark = [
    pytest.mark.full,
    pytest.mark.host_packages(
        "avahi-daemon",
        "libvirt-daemon",
        "mosquitto",
        "nfs-ganesha",
        "nfs-kernel-server",
        "openssh-server",
        "openvswitch-switch",
        "php-fpm",
        "samba",
        "slapd",
        "xrdp",
    ),
]

PASSWORD = "a: b #c$d ñ€"


@pytest.mark.meets("avahi", server="Avahi")
def test_avahi(host):
    host.assert_probe({"type": "avahi"}, "failed", "has no owner")
    assert host.init.states("avahi-daemon") == ["inactive"]

    with host.serving("mdns", "/usr/sbin/avahi-daemon --no-rlimits"):
        host.assert_notices_freeze({"type": "avahi"}, "mdns")
        data = host.probe_until("ok", {"type": "avahi", "expect": {"state": "running"}}).data
    assert (data["version"], data["version_string"], data["running"]) == ("0.8", "avahi 0.8", "true")
    assert data["hostname"] == host.run("hostname").stdout.strip()


@pytest.mark.meets("libvirt", server="libvirtd")
def test_libvirt(host):
    check = {"type": "libvirt", "query": "test:///default"}
    host.write(
        "/etc/libvirt/libvirtd.conf",
        'listen_tls = 0\nlisten_tcp = 1\nlisten_addr = "127.0.0.1"\nauth_tcp = "none"\n',
    )
    # Only the built-in test driver: the others would look at the machine's devices and firewall.
    host.run("mkdir", "/no-drivers")
    with host.serving("virt", "/usr/sbin/libvirtd --listen", Environment="LIBVIRT_DRIVER_DIR=/no-drivers"):
        data = host.assert_notices_freeze({**check, "domain": "test"}, "virt").data
        assert (data["version"], data["transport"], data["domain.state"]) == ("9.0.0", "unix", "running")
        assert (data["domains"], data["domains.active"], data["domains.inactive"]) == ("1", "1", "0")
        assert (data["node.cpus"], data["node.memory_mb"]) == ("16", "3072")
        assert data["hostname"] == host.run("hostname").stdout.strip()

        assert host.assert_probe({**check, "host": "127.0.0.1"}, "ok").data["transport"] == "tcp"
        host.assert_probe({**check, "domain": "absent"}, "refused", "Domain not found")
        host.assert_probe({**check, "query": "xen:///system"}, "refused", "no connection driver")
    host.assert_probe(check, "failed")


def fingerprint(host, kind):
    return host.run("ssh-keygen", "-lf", f"/etc/ssh/ssh_host_{kind}_key.pub").stdout.split()[1]


@pytest.mark.meets("ssh", server="OpenSSH")
def test_ssh(host):
    host.run("useradd", "visitor")
    host.run("chpasswd", input=f"visitor:{PASSWORD}\n")
    login = {"type": "ssh", "user": "visitor", "password": PASSWORD, "host_key": fingerprint(host, "ed25519")}

    def log():
        return host.run("journalctl", "--unit=ssh", "--output=cat").stdout

    with host.running("ssh"):
        data = host.assert_notices_freeze({"type": "ssh"}, "ssh").data
        assert (data["fingerprint"], data["host_key_algo"]) == (login["host_key"], "ssh-ed25519")
        assert data["protocol"] == "2.0"
        assert data["server_version"].startswith(f"SSH-2.0-{data['version']} Debian")

        stranger = {**login, "user": "stranger", "host_key": fingerprint(host, "ecdsa")}
        host.assert_probe(stranger, "refused", "which is not 'host_key'")
        host.assert_probe(login, "ok", "accepts the login")
        wait_until(lambda: "Accepted password for visitor" in log())
        assert "stranger" not in log()
        host.assert_probe({**login, "password": "wrong"}, "unavailable", "refused the login")


@pytest.mark.parametrize(
    ("setting", "status", "message"),
    [
        ("PasswordAuthentication no", "unavailable", "takes no password"),
        ("KexAlgorithms sntrup761x25519-sha512@openssh.com", "unavailable", "no algorithm in common"),
    ],
)
def test_a_strict_ssh_server_is_not_down(host, setting, status, message):
    login = {"type": "ssh", "user": "root", "password": "x", "host_key": fingerprint(host, "ed25519")}
    host.write("/etc/ssh/sshd_config.d/test.conf", setting + "\n")
    with host.running("ssh"):
        host.assert_probe(login, status, message)


def test_a_crowded_ssh_server_refuses(host):
    host.write("/etc/ssh/sshd_config.d/test.conf", "MaxStartups 1\n")
    with host.running("ssh"):
        idler = host.spawn("bash", "-c", "exec 3</dev/tcp/127.0.0.1/22; head -n1 <&3; exec cat <&3")
        assert idler.stdout.readline().startswith("SSH-")
        host.assert_probe({"type": "ssh"}, "refused", "MaxStartups")


def configure_samba(host, *settings):
    lines = ["[global]", "map to guest = bad user", "load printers = no", *settings]
    lines += ["[files]", "path = /srv", "[private]", "path = /srv", "valid users = root"]
    host.write("/etc/samba/smb.conf", "\n".join(lines) + "\n")
    host.run("useradd", "--badname", "rené", status=None)
    host.run("smbpasswd", "-s", "-a", "rené", input=f"{PASSWORD}\n{PASSWORD}\n")
    return {"type": "smb", "user": "rené", "password": PASSWORD, "query": "files"}


@pytest.mark.meets("smb", server="Samba")
def test_smb(host):
    login = configure_samba(host)
    with host.running("smbd"):
        data = host.assert_notices_freeze({"type": "smb"}, "smbd").data
        assert (data["version"], data["protocol"]) == ("3.1.1", "SMB3")
        assert (data["signing_required"], data["authenticated"]) == ("false", "false")

        for user in ("rené", "WORKGROUP\\rené", "rené@WORKGROUP"):
            data = host.assert_probe({**login, "user": user}, "ok").data
            assert (data["authenticated"], data["share_access"], data.get("shares")) == ("true", "ok", None)
        host.assert_probe({**login, "password": "wrong"}, "unavailable", "LOGON_FAILURE")
        host.assert_probe({**login, "user": "stranger"}, "unavailable", "guest")
        host.assert_probe({**login, "query": "private"}, "unavailable", "ACCESS_DENIED")
        host.assert_probe({**login, "query": "absent"}, "refused", "BAD_NETWORK_NAME")


@pytest.mark.parametrize(
    ("protocol", "version"),
    [
        ("SMB2_02", "2.0.2"),
        ("SMB2_10", "2.1"),
        ("SMB3_00", "3.0"),
        ("SMB3_02", "3.0.2"),
        ("SMB3_11", "3.1.1"),
    ],
)
def test_smb_signs_in_every_dialect(host, protocol, version):
    login = configure_samba(host, "server signing = mandatory", f"server max protocol = {protocol}")
    with host.running("smbd"):
        data = host.assert_probe({**login, "expect": {"shares": 3}}, "ok").data
    assert (data["version"], data["signing_required"]) == (version, "true")


def test_smb_that_demands_encryption_is_not_down(host):
    login = configure_samba(host, "server smb encrypt = required")
    with host.running("smbd"):
        host.assert_probe({"type": "smb"}, "ok")
        host.assert_probe(login, "unavailable", "ACCESS_DENIED")


@pytest.mark.meets("openvswitch", server="Open vSwitch")
def test_openvswitch(host):
    insert = '["Open_vSwitch", {"op": "insert", "table": "Open_vSwitch", "row": {"ovs_version": "3.1.0"}}]'
    host.run("ovsdb-tool", "create", "/srv/ovs.db", "/usr/share/openvswitch/vswitch.ovsschema")
    host.run("ovsdb-tool", "transact", "/srv/ovs.db", insert)
    remotes = "--remote=ptcp:6640:127.0.0.1 --remote=punix:/run/ovs.sock --unixctl=/run/ovs.ctl"
    with host.serving("ovsdb", f"/usr/sbin/ovsdb-server /srv/ovs.db {remotes}"):
        data = host.assert_notices_freeze({"type": "openvswitch"}, "ovsdb").data
        assert (data["version"], data["databases"]) == ("3.1.0", "Open_vSwitch,_Server")
        host.assert_probe({"type": "ovsdb", "socket": "/run/ovs.sock"}, "ok")


@pytest.mark.meets("rdp", server="xrdp")
def test_rdp(host):
    with host.serving("desktop", "/usr/sbin/xrdp --nodaemon"):
        assert host.assert_notices_freeze({"type": "rdp"}, "desktop").data["security"] == "tls"


@pytest.mark.meets("mqtt", server="Mosquitto")
def test_mqtt(host):
    long_password = PASSWORD * 20
    host.run("mosquitto_passwd", "-c", "-b", "/etc/mosquitto/users", "me", long_password)
    host.write(
        "/etc/mosquitto/mosquitto.conf",
        "per_listener_settings true\n"
        "listener 1883 127.0.0.1\nallow_anonymous true\n"
        "listener 1884 127.0.0.1\npassword_file /etc/mosquitto/users\n",
    )
    guarded = {"type": "mqtt", "port": 1884}
    with host.running("mosquitto"):
        assert host.assert_notices_freeze({"type": "mqtt"}, "mosquitto").data["connack"] == "accepted"
        host.assert_probe({**guarded, "user": "me", "password": long_password}, "ok")
        host.assert_probe({**guarded, "user": "me", "password": "wrong"}, "unavailable", "refused the login")
        host.assert_probe(guarded, "unavailable", "demands a login")


@pytest.mark.meets("ldap", server="OpenLDAP")
def test_ldap(host):
    host.sh(
        "cd /srv; openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout ldap.key -out ldap.pem"
    )
    host.write(
        "/srv/slapd.conf",
        "include /etc/ldap/schema/core.schema\n"
        "TLSCertificateFile /srv/ldap.pem\nTLSCertificateKeyFile /srv/ldap.key\n"
        "database ldif\ndirectory /srv\nsuffix dc=test\nrootdn cn=admin,dc=test\nrootpw secret\n",
    )
    login = {"type": "ldap", "user": "cn=admin,dc=test", "password": "secret"}
    with host.serving("directory", "/usr/sbin/slapd -d 0 -f /srv/slapd.conf -h 'ldap:/// ldaps:///'"):
        assert host.assert_notices_freeze({"type": "ldap"}, "directory").data["result"] == "success"
        assert host.assert_probe(login, "ok").data["bind"] == "simple"
        host.assert_probe({**login, "password": "wrong"}, "unavailable", "invalidCredentials")
        secure = {**login, "host": "localhost", "port": 636, "tls": True, "ca_file": "/srv/ldap.pem"}
        host.assert_probe(secure, "ok")


@pytest.mark.meets("fpm", server="PHP-FPM")
def test_fpm(host):
    host.write(
        "/etc/php/8.2/fpm/pool.d/watched.conf",
        "[watched]\nuser = www-data\nlisten = 127.0.0.1:9000\npm = static\npm.max_children = 2\n"
        "ping.path = /ping\npm.status_path = /status\n",
    )
    with host.running("php8.2-fpm"):
        data = host.assert_notices_freeze({"type": "fpm", "status_path": "/status"}, "php8.2-fpm").data
        assert (data["pool"], data["process_manager"], data["slow_requests"]) == ("watched", "static", "0")
        counters = "active_processes idle_processes total_processes max_active_processes listen_queue"
        counters += " max_listen_queue max_children_reached accepted_conn uptime_seconds"
        assert all(data[name].isdigit() for name in counters.split())

        assert "pool" not in host.assert_probe({"type": "fpm", "status_path": "/absent"}, "ok").data
        stock_pool = {"type": "fpm", "socket": "/run/php/php8.2-fpm.sock"}
        host.assert_probe(stock_pool, "refused", "ping.path")
        host.assert_notices_freeze({**stock_pool, "require_pong": False}, "php8.2-fpm")


@pytest.mark.meets("rpcbind", server="rpcbind")
def test_rpcbind(host):
    with host.running("rpcbind.socket", "rpcbind"):
        assert host.assert_notices_freeze({"type": "rpcbind"}, "rpcbind").data["rpc_status"] == "success"
        host.assert_probe({"type": "nfs", "port": 111}, "failed", "prog_unavail")


@pytest.mark.meets("statd", "mountd", server="nfs-utils")
def test_statd_and_mountd(host):
    with host.running("rpcbind.socket", "rpcbind"):
        with host.serving("monitor", "/sbin/rpc.statd --foreground --no-notify --port 662"):
            assert host.assert_notices_freeze({"type": "statd"}, "monitor").data["program"] == "100024"
        with host.serving("mounter", "/usr/sbin/rpc.mountd --foreground --port 20048"):
            assert host.assert_notices_freeze({"type": "mountd"}, "mounter").data["rpc_status"] == "success"


@pytest.mark.meets("nfs", server="NFS-Ganesha")
@pytest.mark.parametrize(("versions", "rpc_status"), [("3, 4", "success"), ("4", "prog_mismatch")])
def test_nfs(host, versions, rpc_status):
    host.write(
        "/srv/ganesha.conf",
        f"NFS_CORE_PARAM {{ Protocols = {versions}; Enable_NLM = false; Enable_RQUOTA = false; }}\n",
    )
    command = "/usr/bin/ganesha.nfsd -F -L STDERR -f /srv/ganesha.conf -p /run/ganesha.pid"
    with host.running("rpcbind.socket", "rpcbind"), host.serving("ganesha", command, KillSignal="SIGKILL"):
        assert host.assert_notices_freeze({"type": "nfs"}, "ganesha").data["rpc_status"] == rpc_status
