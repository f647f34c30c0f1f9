"""Several units and services in one host, written at one go, and what the tests ask about them."""

from harness import SCRATCH, as_yaml, counting_check, restart_rule, wait_until

TRAIL = f"{SCRATCH}/trail"

LEAVES_TRAIL = {
    "ExecStartPost": f"/bin/sh -c 'echo start %N >>{TRAIL}'",
    "ExecStopPost": f"/bin/sh -c 'echo stop %N >>{TRAIL}'",
}

LOGGER = {"systemd": ["systemd-journald"], "openrc": ["rsyslog"]}

# No cooldown to speak of, so that nothing but the hold under test keeps a rule from acting.
EAGER = {"cooldown": "1ms"}


def write_files(host, files):
    for path, text in files.items():
        host.file(path).write_text(text)


def add_units(host, start=True, **units):
    """Each keyword is a unit's name and its settings. Later starts and stops leave a line in the trail."""
    for name, settings in units.items():
        host.init.write_unit(name, LEAVES_TRAIL | settings)
    host.init.rescan()
    if start:
        host.init.start(*units)
    host.file(TRAIL).write_text("")


def configure_services(host, **services):
    """Fast cycles and quick operations. The service "clock" only counts cycles, for wait_for_cycles()."""
    clock = {"service": LOGGER, "checks": {"counter": counting_check("clock")}}
    write_files(
        host,
        {
            f"/etc/sermo/services/{name}.yml": as_yaml({"interval": "300ms", "settle": "0", **keys})
            for name, keys in {"clock": clock, **services}.items()
        },
    )


def supervise(host, **services):
    configure_services(host, **services)
    host.sermoctl("config", "validate")
    host.start_sermod()


def kept_up(**keys):
    """A service that is restarted as soon as its unit is not active."""
    checks = {"up": {"type": "service", "expect": "active"}}
    return {"checks": checks, "rules": {"revive": restart_rule("up")}, "policy": EAGER, **keys}


def restarted_on(flag, **keys):
    """A service that is restarted, once, when the flag is set."""
    condition = {"file": {"path": f"{SCRATCH}/{flag}"}}
    return {
        "rules": {"heal": {"type": "remediation", "if": condition, "then": {"action": "restart"}}},
        **keys,
    }


def alert_rule(condition, message):
    then = {"action": "alert", "message": message}
    return {"type": "alert", "if": condition, "clear": {"cycles": 1}, "then": then}


def stall(name):
    """A unit's command that sets the flag NAME-reached, and ends once the test sets NAME-released."""
    flag = f"{SCRATCH}/{name}"
    return f"/bin/sh -c 'touch {flag}-reached; until test -e {flag}-released; do sleep 0.1; done'"


def take_trail(host):
    """The starts and stops since the last call, as "start app" and so on."""
    return host.sh(f"cat {TRAIL}; : >{TRAIL}").stdout.splitlines()


def active_states(host, *units):
    return host.init.states(*units)


def wait_for_unit(host, unit, state):
    wait_until(lambda: host.init.state(unit) == state, f"{unit} to be {state}")


def objections(host, service):
    """What `sermoctl explain` says would hold a restart back, by gate."""
    gates = host.sermoctl_json("explain", service, status=None)["gates"]
    return {gate["gate"]: gate["reason"] for gate in gates if not gate["ok"]}


def seconds(entry):
    """When a log entry was written."""
    return int(entry["__REALTIME_TIMESTAMP"]) / 1e6
