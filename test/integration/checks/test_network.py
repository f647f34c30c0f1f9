"""TLS, Unix sockets, interfaces, and who talks to the peer."""

import pytest

from waiting import wait_until

PKI = "/etc/pki-test"
TRUST = {"ca_file": f"{PKI}/server.crt"}
CLIENT = {"client_cert": f"{PKI}/client.crt", "client_key": f"{PKI}/client.key"}

NGINX = f"""
pid /run/tls-nginx.pid;
daemon off;
events {{}}
http {{
    access_log off;
    ssl_certificate {PKI}/server.crt;
    ssl_certificate_key {PKI}/server.key;
    ssl_client_certificate {PKI}/client.crt;
    server {{ listen 8443 ssl; return 444; }}
    server {{
        listen 8443 ssl http2;
        server_name site.test;
        ssl_verify_client optional;
        return 200 '{{"client": "$ssl_client_s_dn"}}';
    }}
}}
"""

REDIS = f"""
port 0
save ""
unixsocket /root/redis.sock
unixsocketperm 600
tls-port 6380
tls-cert-file {PKI}/server.crt
tls-key-file {PKI}/server.key
tls-ca-cert-file {PKI}/client.crt
"""

# Answers each connection with the status of the process at its other end, and that one's descriptors.
MIRROR = """
import os, re, socket, subprocess
for connection, (_, port) in iter(socket.create_server(("127.0.0.1", 7000)).accept, None):
    connection.recv(99)
    owners = subprocess.check_output(["ss", "-Htnp", f"sport = :{port}"], text=True)
    [pid] = re.findall(r"pid=(\\d+)", owners)
    with open(f"/proc/{pid}/status") as status, open("/run/mirrored", "w") as report:
        report.write(status.read())
        for fd in os.listdir(f"/proc/{pid}/fd"):
            print("Fd:", os.readlink(f"/proc/{pid}/fd/{fd}"), file=report)
    connection.close()
"""


def make_certificates(host):
    """Only root can read them."""
    host.sh(f"""
        mkdir -p -m 700 {PKI} && cd {PKI}
        for name in server client; do
            openssl req -x509 -newkey ed25519 -nodes -days 30 -keyout $name.key -out $name.crt \\
                -subj /CN=$name -addext subjectAltName=DNS:site.test,IP:127.0.0.1
        done
    """)


@pytest.mark.meets("http", "cert", server="nginx")
def test_nginx_with_a_client_certificate(host):
    make_certificates(host)
    host.write("/etc/tls-nginx.conf", NGINX)
    host.add_unit("tls-nginx", start=False, ExecStart="/usr/sbin/nginx -c /etc/tls-nginx.conf")
    site = {"type": "http", "url": "https://127.0.0.1:8443/", "server_name": "site.test"}
    named = {**site, "headers": {"Host": "site.test"}, "expect_json": {"client": "CN=client"}}
    with host.running("tls-nginx"):
        healthy = host.probe_until("ok", {**named, **TRUST, **CLIENT, "cert_expires_in_days": 20})
        assert (healthy.data["protocol"], healthy.data["subject"]) == ("HTTP/2", "CN=server")
        assert host.probe({**named, **TRUST}).message == "client in the body is not as expected"
        assert "untrusted" in host.probe({**named, **CLIENT}).message

        served = host.probe({"type": "cert", "host": "127.0.0.1", "port": 8443, **TRUST})
        stored = host.probe({"type": "cert", "path": f"{PKI}/server.crt", "expires_in_days": 31})
    assert (served.status, stored.status) == ("ok", "failed")
    digest = host.sh(f"openssl x509 -in {PKI}/server.crt -outform der | sha256sum").stdout.split()[0]
    assert served.data["fingerprint"] == stored.data["fingerprint"] == digest


@pytest.mark.meets("redis", "send_expect", server="Redis")
def test_redis_over_tls_and_a_socket_for_root(host):
    make_certificates(host)
    host.write("/etc/tls-redis.conf", REDIS)
    host.add_unit("tls-redis", start=False, ExecStart="/usr/bin/redis-server /etc/tls-redis.conf")
    secure = {"type": "redis", "port": 6380, "tls": True, **TRUST}
    local = {"socket": "/root/redis.sock"}
    with host.running("tls-redis"):
        assert host.assert_notices_freeze({**secure, **CLIENT}, "tls-redis").data["role"] == "master"
        assert host.probe(secure).status == "unavailable"
        assert host.probe({"type": "redis", **local}).data["role"] == "master"
        steps = [{"send": "PING\r\n", "expect": "^[+]PONG"}]
        assert host.probe({"type": "send_expect", "steps": steps, **local}).status == "ok"
    assert host.probe({"type": "redis", **local}).status == "failed"


@pytest.mark.parametrize("grants", [{}, TRUST], ids=["plain", "with-grants"])
def test_the_peer_never_talks_to_root(host, grants):
    make_certificates(host)
    host.write("/etc/mirror.py", MIRROR)
    host.add_unit("mirror", start=False, ExecStart="/usr/bin/python3 /etc/mirror.py")
    host.run("rm", "-f", "/run/mirrored")
    with host.running("mirror"):
        wait_until(lambda: host.run("ss", "-Htln", "sport = :7000").stdout, "the mirror")
        host.probe({"type": "redis", "port": 7000, "tls": True, **grants})

    lines = [line.split() for line in host.read("/run/mirrored").splitlines()]
    status = {name: values for name, *values in lines}
    assert "0" not in status["Uid:"] + status["Gid:"] + status["Groups:"]
    assert int(status["CapPrm:"][0], 16) == 0
    assert status["NoNewPrivs:"] == ["1"]
    if grants:
        assert status["Name:"] == ["sermo-probe"]
        # Its line to the worker, and the connection.
        held = [line[1].split(":")[0] for line in lines if line[0] == "Fd:"]
        assert sorted(held) == ["/dev/null"] * 3 + ["socket"] * 2


def test_a_confined_probe_ends_with_its_worker(host):
    host.add_unit(
        "mute", start=False, ExecStart="/usr/bin/redis-server --port 0 --unixsocket /root/mute.sock"
    )
    steps = [{"expect": "never"}]
    check = {"type": "send_expect", "socket": "/root/mute.sock", "steps": steps, "timeout": "1h"}
    with host.running("mute"):
        wait_until(lambda: host.exists("/root/mute.sock"), "the socket")
        host.add_service("waiting", {"service": "mute", "preflight": {"it": check}})
        host.sermoctl("daemon", "reload")
        preflight = host.spawn("sermoctl", "preflight", "waiting")
        wait_until(lambda: host.run("ss", "-Hx", "src", "/root/mute.sock").stdout, "the probe to connect")
        [probe] = host.pids("-x", "sermo-probe")
        host.assert_confined(probe)
        host.run("kill", "-KILL", host.run("ps", "-o", "ppid=", probe).stdout.strip())
        wait_until(lambda: not host.pids("-x", "sermo-probe"), "its end")
        assert host.finish(preflight, status=None).returncode != 0


def test_probes_leave_through_the_chosen_interface(host):
    """The server is in another namespace, behind `right`. `wrong` leads nowhere."""
    host.add_unit("far", PrivateNetwork="yes", ExecStart="/usr/bin/python3 -m http.server 80")
    wait_until(lambda: host.pids("-f", "^/usr/bin/python3 -m http.server"), "its namespace")
    far = host.main_pid("far")
    host.sh(f"""
        ip link add right address 02:00:00:00:00:01 type veth peer name inner netns {far}
        ip link add wrong type veth peer name nowhere
        ip address add 192.0.2.1/24 dev right
        ip address add 198.51.100.1/24 dev wrong
        for link in right wrong nowhere; do ip link set $link up; done
        nsenter -n -t {far} sh -ec 'ip address add 192.0.2.2/24 dev inner; ip link set inner up'
    """)
    tcp = {"type": "tcp", "host": "192.0.2.2", "port": 80}
    http = {"type": "http", "url": "http://192.0.2.2/"}
    ports = {"type": "ports", "host": "192.0.2.2", "ports": "80", "connect_timeout": "200ms"}

    host.probe_until("ok", {**tcp, "interface": "02:00:00:00:00:01"})
    assert host.probe({**http, "interface": "192.0.2.1"}).status == "ok"
    for definition in (tcp, http, ports):
        assert host.probe({**definition, "interface": "wrong", "timeout": "1s"}).status == "failed"
    either = host.probe_until("ok", {**ports, "interface": ["wrong", "right"]})
    assert either.data["interfaces.wrong"] == "closed on 192.0.2.2: 80"
    assert either.data["interfaces.right"] == "ok"

    # More than are tried at once.
    many = host.probe({**ports, "ports": "1-2000", "match": "any", "connect_timeout": "10s"})
    assert (many.status, many.data["open"], many.data["closed"]) == ("ok", 1, 1999)
