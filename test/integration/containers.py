"""Real engines in a test host: Podman's service for Docker's API, and libvirtd with its test driver."""

from waiting import wait_until

PACKAGES = ("busybox-static", "libvirt-clients", "libvirt-daemon", "podman", "runc")
DOCKER_SOCKET = "/run/docker.sock"
TEST_DRIVER = "test:///default"

IDLE = "/bin/busybox sleep 9000 & wait"
# As PID 1, a process heeds SIGTERM only if it asks for it.
OBEDIENT = ("sh", "-c", f"trap 'exit 0' TERM; trap 'exit 3' USR1; {IDLE}")
STUBBORN = ("sleep", "9000")


def start_podman(host):
    # A test host has no kernel keyring, no overlays on its overlay and no controllers.
    storage = 'driver="vfs"\nrunroot="/run/containers/storage"\ngraphroot="/var/lib/containers/storage"'
    limits = 'netns="none"\nkeyring=false\ndefault_ulimits=[]\ndefault_sysctls=[]\npids_limit=0'
    host.write("/etc/containers/storage.conf", f"[storage]\n{storage}\n")
    host.write("/etc/containers/containers.conf", f"[containers]\n{limits}\n")
    host.sh("tar -cP /bin/busybox | podman import --quiet - box")
    serve = f"/usr/bin/podman system service --time 0 unix://{DOCKER_SOCKET}"
    host.add_unit("engine", ExecStart=serve, KillMode="process")
    wait_until(lambda: host.exists(DOCKER_SOCKET), "Podman's socket")


def run_container(host, name, command=OBEDIENT, *options, client="podman"):
    host.run(client, "run", "--detach", "--name", name, *options, "box", "/bin/busybox", *command)


def virsh(host, *arguments):
    return host.run("virsh", "--connect", "test+unix:///default", *arguments).stdout.strip()


def start_libvirtd(host):
    """It has the running domain "test", and listens on TCP too."""
    listening = 'listen_tls = 0\nlisten_tcp = 1\nlisten_addr = "127.0.0.1"\nauth_tcp = "none"\n'
    host.write("/etc/libvirt/libvirtd.conf", listening)
    # The other drivers would look at the machine's devices and firewall.
    host.run("mkdir", "/no-drivers")
    host.run("systemctl", "stop", "libvirtd*")
    host.add_unit(
        "virt",
        Type="notify",
        ExecStart="/usr/sbin/libvirtd --listen",
        Environment="LIBVIRT_DRIVER_DIR=/no-drivers",
    )
    # The test driver forgets everything when its last client leaves.
    host.add_unit("witness", ExecStart="/usr/bin/virsh --connect test+unix:///default event --all --loop")
    wait_until(
        lambda: virsh(host, "desc", "test", "kept") and virsh(host, "desc", "test") == "kept", "the witness"
    )
