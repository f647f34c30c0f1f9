"""systemd as a test host's init system."""

from init_system import SLEEPER, InitSystem

UNIT_SECTION = {
    "After",
    "Before",
    "BindsTo",
    "ConditionPathExists",
    "PartOf",
    "RefuseManualStop",
    "Requires",
    "StartLimitBurst",
    "StartLimitIntervalSec",
    "Wants",
}

# They are for hardware and consoles, and are half of what systemd loads at each boot and each reload.
UNUSED_UNITS = [
    "*binfmt*",
    "*setup*.target",
    "emergency*",
    "initrd*",
    "kmod*",
    "modprobe*",
    "rescue*",
    "runlevel*",
    "systemd-ask-password*",
    "systemd-firstboot*",
    "systemd-fsck*",
    "systemd-initctl*",
    "systemd-modules-load*",
    "systemd-pcrphase*",
    "systemd-pstore*",
    "systemd-random-seed*",
    "systemd-repart*",
    "systemd-sysext*",
    "systemd-update-utmp*",
]


def unit_file(settings):
    lines = {"Unit": [], "Service": []}
    for key, value in {"StartLimitIntervalSec": 0, **SLEEPER, **settings}.items():
        lines["Unit" if key in UNIT_SECTION else "Service"].append(f"{key}={value}\n")
    return "".join(f"[{section}]\n{''.join(entries)}" for section, entries in lines.items())


class Systemd(InitSystem):
    name = "systemd"
    has_polkit = True
    ties = ("Requires", "BindsTo", "PartOf")

    def prepare(self):
        # Debian's `systemctl enable` takes it for an LSB script and fails, so the package leaves it out too.
        self.host.file("/etc/init.d/sermod").unlink(missing_ok=True)

    def trim(self):
        for pattern in UNUSED_UNITS:
            for unit in list(self.host.file("/usr/lib/systemd/system").rglob(pattern)):
                if not unit.is_dir():
                    unit.unlink()

    def full_name(self, unit):
        return f"{unit}.service"

    def cgroup(self, unit):
        return f"system.slice/{unit}.service"

    def write_unit(self, unit, settings):
        self.host.file(f"/etc/systemd/system/{unit}.service").write_text(unit_file(settings))

    def rescan(self):
        self.host.systemctl("daemon-reload")

    def argv(self, verb, unit):
        return ["systemctl", verb, unit]

    def command(self, verb, units, wait=True, **options):
        self.host.systemctl(verb, *([] if wait else ["--no-block"]), *units, **options)

    def states(self, *units):
        return self.host.systemctl("is-active", *units, status=None).stdout.split()

    def main_pid(self, unit):
        return int(self.host.unit_property(unit, "MainPID"))

    def is_busy(self):
        return bool(self.host.systemctl("list-jobs", "--no-legend").stdout)

    def begin_shutdown(self):
        self.host.systemctl("--no-block", "poweroff")

    def stop_bus(self):
        self.stop("dbus.service", "dbus.socket")

    def start_bus(self):
        self.start("dbus.socket", "dbus.service")

    def tune_daemon(self, name, *settings):
        drop_in = self.host.file(f"/etc/systemd/system/sermod.service.d/{name}.conf")
        drop_in.parent.mkdir(exist_ok=True)
        drop_in.write_text("\n".join(["[Service]", *settings]))

    def set_daemon_environment(self, **variables):
        self.tune_daemon("environment", *(f"Environment={key}={value}" for key, value in variables.items()))

    def end_daemon(self, signal):
        if self.host.unit_property("sermod", "Restart") != "no":
            self.tune_daemon("stay-down", "Restart=no")
            self.rescan()
        self.host.systemctl("kill", "--kill-whom=main", f"--signal={signal}", "sermod")

    def daemon_failures(self):
        return [
            entry["MESSAGE"] for entry in self.host.journal("UNIT=sermod.service") if "UNIT_RESULT" in entry
        ]

    def daemon_log(self, **fields):
        matches = [f"{name}={value}" for name, value in fields.items()]
        return self.host.journal("SYSLOG_IDENTIFIER=sermod", *matches)

    def whole_log(self):
        self.host.run("journalctl", "--sync", status=None)
        return self.host.run("journalctl", "--all", "--no-hostname", "--output=short-precise").stdout
