"""sermo-web as a server: who gets in, its life beside sermod, its limits, and a proxy in front."""

import contextlib
import re
import select
import threading

import pytest
import yaml

from harness import SCRATCH, stalling_check, wait_until
from web_client import (
    ADMIN,
    GUEST,
    PORT,
    SITE,
    WEB,
    Client,
    admit_strangers,
    from_the_manual,
    serve,
    start_proxy,
)

CHALLENGE = "WWW-Authenticate"
PAGE = "text/html,application/xhtml+xml"
CONNECTIONS_MAX = 256


def web_pids(host):
    return host.pids("--exact", "sermo-web")


def reconfigure(host, **web):
    host.configure({"web": {"port": PORT, **web}})
    host.sermoctl("daemon", "reload")


def hash_of(host, password, *flags):
    return host.sermoctl("web", "hash-password", "--stdin", *flags, input=password).stdout


def read_until(stream, wanted):
    """Returns the lines up to that one."""
    lines = []
    while wanted not in lines:
        line = stream.readline()
        assert line, f"the stream ended after {lines}"
        lines.append((line if isinstance(line, str) else line.decode()).rstrip("\n"))
    return lines


def is_closed_by_peer(connection):
    try:
        return bool(select.select([connection], [], [], 0)[0]) and connection.recv(4096) == b""
    except ConnectionError:
        return True


def see_roles(host, admin):
    guest, anonymous = admin.but(password=GUEST), admin.but(password=None)
    challenge = f'Basic realm="Sermo {host.run("uname", "-n").stdout.strip()}"'

    assert admin.api("whoami") == {"role": "admin", "can_act": True, "auth": True}
    assert guest.api("whoami") == {"role": "guest", "can_act": False, "auth": True}
    for path in (
        "/api/whoami",
        "/api/stream",
        "/api/nothing",
        "/metrics",
        "/livez?verbose",
        "/readyz?verbose",
    ):
        assert CHALLENGE not in anonymous.get(path, 401).headers, path
    for response in (
        anonymous.get("/", 401),
        anonymous.get("/login", 401),
        guest.get("/login", 401),
        anonymous.get("/api/services", 401, Accept=PAGE, Sec_Fetch_Mode="navigate"),
    ):
        assert response.headers[CHALLENGE].startswith(challenge)
    assert admin.get("/login", 303).headers["Location"] in (".", "./")
    for number, nonsense in enumerate(
        ("Basic", "Basic !!!", "Basic bm8gY29sb24=", "Basic Og==", f"Bearer {GUEST}")
    ):
        anonymous.but(source=f"198.51.100.{number + 10}").get("/api/whoami", 401, Authorization=nonsense)


def see_host_names(admin):
    for name in (
        "localhost",
        f"LOCALHOST:{PORT}",
        "192.0.2.7:80",
        "[::1]",
        f"[::1]:{PORT}",
        "dash.test:8443",
    ):
        admin.get("/api/whoami", Host=name)
    for name in (
        "other.test",
        "localhost.other.test",
        "127.0.0.1.other.test",
        "xdash.test",
        "[other.test]",
        "",
    ):
        for path in ("/", "/api/whoami", "/livez", "/metrics"):
            admin.get(path, 421, Host=name)


def see_headers(admin):
    nonces = set()
    for _ in range(2):
        page = admin.get("/")
        [nonce] = re.findall(r"script-src 'nonce-([^']{16,})'", page.headers["Content-Security-Policy"])
        assert f'nonce="{nonce}"' in page.text
        nonces.add(nonce)
    assert len(nonces) == 2
    for response in admin.received:
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
        assert response.headers["X-Frame-Options"] == "DENY"
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Referrer-Policy"] == "no-referrer"


def see_throttling(admin):
    guesser = admin.but(source="198.51.100.2", password="wrong")

    for attempt in range(5):
        guesser.get("/api/whoami", 401, X_Forwarded_For=f"192.0.2.{attempt}")
    for client in (guesser, guesser.but(password=ADMIN)):
        assert 0 < int(client.get("/api/whoami", 429).headers["Retry-After"]) <= 60
    guesser.but(password=None).get("/livez")
    admin.get("/api/whoami")


def see_passwords_change(host, admin):
    def role(password, source="127.0.0.1"):
        response = admin.but(password=password, source=source).get("/api/whoami", None)
        return response.json["role"] if response.status == 200 else response.status

    bcrypt = hash_of(host, "bcrypt é", "--cost", "4", "--name", "laptop")
    host.write("/etc/sermo/admins", f"# on call\n\n{bcrypt}  in the clear #1  \n", mode=0o600)
    host.write("/etc/sermo/guests", hash_of(host, "salted", "--hash", "sha256"), mode=0o600)
    reconfigure(host, password_file="admins", guest_password_file="guests")
    assert [role(password) for password in ("bcrypt é", "in the clear #1", "salted")] == [
        "admin",
        "admin",
        "guest",
    ]
    assert [role(password, "198.51.100.3") for password in (ADMIN, bcrypt.split()[0], "# on call", None)] == [
        401
    ] * 4

    for lines, why in {"$2b$hush-typo\n": "admins:1", "x\n" * 65: "64"}.items():
        host.write("/etc/sermo/admins", lines, mode=0o600)
        refusal = host.sermoctl("daemon", "reload", status=78).stderr
        assert (why in refusal, "hush-" in refusal) == (True, False), refusal
    host.run("rm", "/etc/sermo/admins")
    assert "admins" in host.sermoctl("config", "validate", status=78).stderr
    assert role("bcrypt é") == "admin"

    reconfigure(host, password=ADMIN, guest=True)
    assert [role(ADMIN), role(None)] == ["admin", "guest"]
    admin.but(password=None).post("panic/on", 403)
    admin.but(password=None).get("/login", 401)
    reconfigure(host)
    assert [role(ADMIN), role(None)] == ["guest", "guest"]
    assert admin.api("whoami")["auth"] is False
    admin.get("/login", 403)
    admin.post("panic/on", 403)

    reconfigure(host, password="${env:UNSET}", guest=True)
    assert "password" in host.wait_for_event("web", event="error")["MESSAGE"]
    wait_until(lambda: not web_pids(host), "sermo-web to end")
    assert admin.status_of("/livez") is None


@pytest.mark.any_init
@pytest.mark.idle_host
def test_who_gets_in(host):
    host.configure({"web": WEB | {"allowed_hosts": ["dash.test"]}})
    admit_strangers(host)
    admin = serve(host)

    see_roles(host, admin)
    see_host_names(admin)
    see_throttling(admin)
    see_headers(admin)
    see_passwords_change(host, admin)
    assert "hush-" not in admin.transcript() + host.init.whole_log()


def test_it_runs_unprivileged_follows_the_configuration_and_comes_back(host):
    host.add_app(checks={"first": stalling_check("first")})
    host.configure({"web": WEB})
    host.init.restart("sermod")
    admin, anonymous = Client(host, ADMIN), Client(host)

    wait_until(lambda: anonymous.status_of("/livez") == 200, "sermo-web to answer")
    assert anonymous.get("/livez").text.strip() == "ok"
    assert anonymous.get("/readyz", 503).text.strip() == "starting"
    assert admin.get("/readyz?verbose", 503).json["ready"] is False
    host.set_flag("first-released")
    admin.wait_until_ready()
    assert anonymous.get("/readyz").text.strip() == "ok"
    live = admin.get("/livez?verbose").json
    assert live.keys() == {"status", "started_at", "now", "uptime", "uptime_seconds", "services"}
    ready = {"ready": True, "status": "ok", "backend": host.init.name, "services": 1, "watches": 0}
    assert admin.get("/readyz?verbose").json == ready

    stream = admin.but(password=GUEST).send("GET", "/api/stream").getresponse()
    assert stream.headers.get_content_type() == "text/event-stream"
    assert stream.readline() == b"retry: 5000\n"
    admin.post("panic/on")
    assert read_until(stream, "data: 1")[-2:] == ["event: change", "data: 1"]
    assert (
        admin.get("/readyz?verbose").json.items()
        >= {"ready": True, "status": "panic mode", "panic": True}.items()
    )

    [pid] = web_pids(host)
    assert host.run("ps", "-o", "user:32=", pid).stdout.strip() == "sermo-web"
    host.assert_confined(pid)
    assert "hush-" not in host.run("cat", f"/proc/{pid}/cmdline", f"/proc/{pid}/environ").stdout
    assert host.run("ss", "-Hltn", f"sport = {PORT}").stdout.split()[3::5] == [f"127.0.0.1:{PORT}"]
    host.run("kill", "-KILL", pid)
    wait_until(lambda: web_pids(host) not in ([], [pid]), "another sermo-web")
    admin.wait_until_ready()

    # nginx has port 80.
    reconfigure(host, port=80)
    assert "80" in host.wait_for_event("in use", event="error")["MESSAGE"]
    assert admin.status_of("/livez") is None
    host.wait_for_cycles("app", 1)
    host.init.stop("nginx")
    admin.but(port=80).wait_until_ready()

    host.configure({})
    host.sermoctl("daemon", "reload")
    wait_until(lambda: not web_pids(host), "sermo-web to end")
    reconfigure(host)
    admin.wait_until_ready()
    host.init.stop("sermod")
    wait_until(lambda: not web_pids(host), "sermo-web to end with sermod")


def see_the_proxy(host, password):
    def curl(path, *options):
        return [
            "curl",
            "--silent",
            "--no-buffer",
            "--user",
            f"me:{password}",
            *options,
            f"https://{SITE}/sermo{path}",
        ]

    def outcome(path, *options):
        report = ["--output", f"{SCRATCH}/body", "--write-out", "%{http_code} %{url_effective}"]
        status, url = host.run(*curl(path, *report, *options)).stdout.split()
        return int(status), url.replace(f"me:{password}@", "")

    for path in ("", "/login"):
        assert outcome(path, "--location") == (200, f"https://{SITE}/sermo/")
    links = re.findall(r'(?:src|href)="([^"#]+)"', host.read(f"{SCRATCH}/body"))
    assert "app.js" in links
    assert [outcome(f"/{link}")[0] for link in links] == [200] * len(links)

    stream = host.spawn(*curl("/api/stream", "--max-time", "60")).stdout
    read_until(stream, "retry: 5000")
    assert outcome("/api/panic/on", "-XPOST", "-HX-Sermo-Csrf: 1", "--interface", "198.51.100.7")[0] == 200
    read_until(stream, "event: change")
    host.wait_for_event(caller="web admin at 198.51.100.7")

    guess = ["--user", "me:wrong", "--interface", "198.51.100.8"]
    statuses = [outcome("/api/whoami", *guess, f"-HX-Forwarded-For: 192.0.2.{n}")[0] for n in range(6)]
    assert statuses == [401] * 5 + [429]
    assert outcome("/api/whoami")[0] == 200


@pytest.mark.any_init
def test_the_manual_puts_it_behind_nginx(host):
    made = host.sermoctl_json("web", "hash-password", "--generate")
    web = yaml.safe_load(from_the_manual("yaml", "trusted_proxies"))["web"]
    host.write(f"/etc/sermo/{web['password_file']}", made["credential"], mode=0o600)
    host.configure({"web": web})
    admit_strangers(host)
    start_proxy(host, SITE)
    serve(host)

    see_the_proxy(host, made["password"])


@contextlib.contextmanager
def flooding(clients_and_paths):
    """Yields the statuses so far."""
    statuses = []
    over = threading.Event()

    def keep_asking(client, path):
        while not over.is_set():
            statuses.append(client.but(received=[]).status_of(path))

    threads = [threading.Thread(target=keep_asking, args=pair) for pair in clients_and_paths]
    try:
        for thread in threads:
            thread.start()
        yield statuses
    finally:
        over.set()
        for thread in threads:
            thread.join()


@pytest.mark.any_init
@pytest.mark.idle_host
@pytest.mark.slow
def test_neither_a_flood_nor_a_frozen_server_holds_the_checks_up(host):
    host.add_app()
    host.configure({"web": WEB | {"password": hash_of(host, ADMIN, "--cost", "10").strip()}})
    admit_strangers(host)
    admin = serve(host)
    [pid] = web_pids(host)
    silent, unfinished = admin.connect(), admin.connect()
    unfinished.sendall(b"GET /livez HTTP/1.1\r\n")
    stream = admin.send("GET", "/api/stream").getresponse()

    admin.get("/livez", 431, X_Padding="x" * 40_000)
    readers = [(admin, path) for path in ("/api/dashboard", "/api/services/app", "/metrics", "/api/events")]
    guessers = [(admin.but(password=f"guess {n}", source=f"198.51.100.{n}"), "/") for n in range(1, 9)]
    with flooding(readers * 2 + guessers) as statuses:
        host.wait_for_cycles("app", 5)
        wait_until(lambda: {200, 429} <= set(statuses), "the flood to be answered")
    assert set(statuses) <= {200, 401, 429, 503}

    with contextlib.ExitStack() as crowd:
        for number in range(CONNECTIONS_MAX + 50):
            crowd.enter_context(admin.but(source=f"198.51.100.{number % 200 + 1}").connect())
        host.wait_for_cycles("app", 1)
        assert len(host.run("ls", f"/proc/{pid}/fd").stdout.split()) < CONNECTIONS_MAX + 20
    admin.wait_until_ready()

    host.run("kill", "-STOP", pid)
    host.sermoctl("restart", "app")
    host.wait_for_cycles("app", 1)
    host.run("kill", "-CONT", pid)

    read_until(stream, ": ping")
    for connection in (silent, unfinished):
        wait_until(
            lambda connection=connection: is_closed_by_peer(connection), "an idle connection to be closed"
        )
    admin.post("panic/on")
    read_until(stream, "event: change")
    assert web_pids(host) == [pid]


@pytest.mark.any_init
@pytest.mark.idle_host
def test_a_crowd_of_guesses_at_a_bcrypt_hash_is_throttled_too(host):
    host.configure({"web": WEB | {"password": hash_of(host, ADMIN, "--cost", "12").strip()}})
    admit_strangers(host)
    admin = serve(host)
    guesser = admin.but(source="198.51.100.2")

    def statuses(clients):
        connections = [client.send("GET", "/api/whoami") for client in clients]
        return [connection.getresponse().status for connection in connections]

    assert statuses([admin] * 12) == [200] * 12
    guesses = statuses(guesser.but(password=f"guess {number}") for number in range(40))
    assert len(guesses) - guesses.count(429) <= 6, guesses
    guesser.get("/api/whoami", 429)


@pytest.mark.any_init
@pytest.mark.idle_host
@pytest.mark.full
def test_a_server_that_hangs_is_replaced(host):
    host.configure({"web": WEB})
    admin = serve(host)
    [pid] = web_pids(host)

    host.run("kill", "-STOP", pid)

    wait_until(lambda: web_pids(host) not in ([], [pid]), "another sermo-web", timeout=180)
    admin.wait_until_ready()
    host.wait_for_event("does not answer", event="error")
