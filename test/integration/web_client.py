"""HTTP to the sermo-web of a host, from that host's own loopback."""

import base64
import http.client
import json
import re
from dataclasses import dataclass, field, replace

from harness import CHECKOUT, Host
from waiting import PATIENCE, wait_until

PORT = 9797
ADMIN = "hush-admin: a #b$c"
GUEST = "hush-guest"
WEB = {"port": PORT, "password": ADMIN, "guest_password": GUEST}

# What docs/web.md configures.
SITE = "web1.example.com"
CERTIFICATE = "/etc/ssl/certs/sermo.pem"
KEY = "/etc/ssl/private/sermo.key"


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        assert self.headers.get_content_type() == "application/json", self
        return json.loads(self.text)


@dataclass(frozen=True)
class Client:
    host: Host
    password: str | None = None
    port: int = PORT
    source: str = "127.0.0.1"
    # Every response so far, shared with the clients that are derived from this one.
    received: list = field(default_factory=list)

    def but(self, **changes):
        return replace(self, **changes)

    def connect(self):
        connection = self.host.socket()
        try:
            connection.settimeout(PATIENCE)
            connection.bind((self.source, 0))
            connection.connect(("127.0.0.1", self.port))
        except OSError:
            connection.close()
            raise
        return connection

    def send(self, method, path, **headers):
        """Returns the connection. X_Name is the header X-Name, and None leaves a header out."""
        if self.password is not None:
            login = base64.b64encode(f"whoever:{self.password}".encode()).decode()
            headers = {"Authorization": f"Basic {login}", **headers}
        headers = {name.replace("_", "-"): value for name, value in headers.items() if value is not None}
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.sock = self.connect()
        connection.request(method, path, headers=headers)
        return connection

    def ask(self, method, path, status=200, **headers):
        """Asserts the status unless that is None."""
        __tracebackhide__ = True
        connection = self.send(method, path, **headers)
        try:
            reply = connection.getresponse()
            response = Response(reply.status, reply.headers, reply.read().decode())
        finally:
            connection.close()
        self.received.append(response)
        assert status in (None, response.status), f"{method} {path}: {response.status} {response.text[:500]}"
        return response

    def get(self, path, status=200, **headers):
        __tracebackhide__ = True
        return self.ask("GET", path, status, **headers)

    def api(self, path, status=200):
        __tracebackhide__ = True
        return self.get(f"/api/{path}", status).json

    def post_headers(self):
        generation = self.get("/api/services", None).headers["X-Sermo-Generation"]
        return {"X_Sermo_Csrf": "1", "X_Sermo_Generation": generation}

    def post(self, path, status=200, **headers):
        __tracebackhide__ = True
        answer = self.ask("POST", f"/api/{path}", status, **self.post_headers() | headers).json
        assert status == 200 or (answer["ok"] is False and answer["message"]), answer
        return answer

    def status_of(self, path):
        """None if nothing answers."""
        try:
            return self.get(path, None).status
        except (OSError, http.client.HTTPException):
            return None

    def wait_until_ready(self):
        wait_until(lambda: self.status_of("/readyz") == 200, f"sermo-web on port {self.port}")

    def transcript(self):
        return "\n".join(f"{response.headers}{response.text}" for response in self.received)


def admit_strangers(host):
    """Lets clients have an address in 198.51.100.0/24. All of 127.0.0.0/8 counts as one client."""
    host.run("ip", "address", "add", "198.51.100.1/24", "dev", "lo")


def serve(host):
    """Starts sermod as it is configured, and returns an administrator."""
    host.start_sermod()
    admin = Client(host, ADMIN)
    admin.wait_until_ready()
    return admin


def from_the_manual(language, containing):
    """The one block of docs/web.md in that language that has this text."""
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (CHECKOUT / "docs/web.md").read_text())
    [block] = [block for block in blocks if containing in block]
    return block


def start_proxy(host, *names):
    """nginx as the manual has it. The names lead to the host itself, which trusts the certificate."""
    host.sh(f"echo 127.0.0.1 {' '.join(names)} >>/etc/hosts")
    host.run(
        *["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"],
        *["-subj", f"/CN={SITE}", "-addext", f"subjectAltName={','.join(f'DNS:{name}' for name in names)}"],
        *["-keyout", KEY, "-out", CERTIFICATE],
    )
    host.sh(f"cat {CERTIFICATE} >>/etc/ssl/certs/ca-certificates.crt")
    host.write("/etc/nginx/conf.d/sermo.conf", from_the_manual("nginx", "proxy_pass"))
    host.init.restart("nginx")
