"""What the tests ask of a host's init system, in words that mean the same on each."""

from abc import ABC, abstractmethod

SLEEPER = {"Type": "exec", "ExecStart": "/bin/sleep infinity"}


class InitSystem(ABC):
    """Units go by their bare names. Their settings and states are spelled as systemd spells them.

    A command's options are those of Host.run(), and wait=False, which returns while it is under way.
    """

    name = ""
    has_polkit = False
    # The settings by which a unit can depend on another.
    ties = ()

    def __init__(self, host):
        self.host = host

    @abstractmethod
    def prepare(self):
        """Does what is left to do once Sermo's files are there."""

    @abstractmethod
    def trim(self):
        """Removes what makes every boot slower, and only further packages might need."""

    # Units

    @abstractmethod
    def full_name(self, unit):
        """The name by which Sermo reports it."""

    @abstractmethod
    def cgroup(self, unit):
        """Its control group, below /sys/fs/cgroup."""

    @abstractmethod
    def write_unit(self, unit, settings):
        """By default its one process just sleeps. It counts from the next rescan()."""

    @abstractmethod
    def rescan(self): ...

    @abstractmethod
    def argv(self, verb, unit):
        """What an administrator would type."""

    @abstractmethod
    def command(self, verb, units, wait=True, **options): ...

    def start(self, *units, **options):
        self.command("start", units, **options)

    def stop(self, *units, **options):
        self.command("stop", units, **options)

    def restart(self, *units, **options):
        self.command("restart", units, **options)

    def reload(self, *units, **options):
        self.command("reload", units, **options)

    @abstractmethod
    def states(self, *units):
        """Each is active, inactive, failed, activating or deactivating. Sermo is not asked."""

    def state(self, unit):
        return self.states(unit)[0]

    @abstractmethod
    def main_pid(self, unit):
        """0 if there is none."""

    @abstractmethod
    def is_busy(self):
        """Whether any unit is being started or stopped."""

    @abstractmethod
    def begin_shutdown(self): ...

    @abstractmethod
    def stop_bus(self): ...

    @abstractmethod
    def start_bus(self): ...

    # sermod

    @abstractmethod
    def set_daemon_environment(self, **variables):
        """For its starts after the next rescan()."""

    @abstractmethod
    def end_daemon(self, signal):
        """Sends it this signal, and sees to it that it stays down until it is started."""

    @abstractmethod
    def daemon_failures(self):
        """A line for each time that it crashed or exited with an error."""

    @abstractmethod
    def daemon_log(self, **fields):
        """Its entries that have these fields, oldest first, as `journalctl --output=json` gives them."""

    @abstractmethod
    def whole_log(self):
        """Everything that anyone has logged so far, and sermod's standard error."""
