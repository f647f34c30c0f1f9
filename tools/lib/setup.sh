# shellcheck shell=bash
# The set-up that tools/demo, tools/install and tools/test share. All that they make goes into one cache
# directory, so root leaves nothing in the checkout.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export SERMO_CACHE=${SERMO_CACHE:-/var/cache/sermo-tools}
export TESTHOST_DIR=${TESTHOST_DIR:-$SERMO_CACHE/testhost}
# A Meson build directory is tied to its sources, so each checkout has its own.
builds=$SERMO_CACHE/builds/$(cksum <<<"$checkout" | cut -d' ' -f1)
umask 022

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

require_root() {
    ((EUID == 0)) || die "needs root; run: sudo $0"
    mkdir -p "$builds"
}

# Prints this script's opening comment.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || echo "$output" >&2
    return "$status"
}

need_packages() {
    local package missing=()
    command -v apt-get >/dev/null || die "sets up Debian only; docs/install.md shows how to build by hand"
    for package; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}"
    # One unreachable third-party source is no reason to give up; the next command tells if it mattered.
    [[ -n ${has_package_lists:-} ]] || quietly apt-get update || true
    has_package_lists=yes
    DEBIAN_FRONTEND=noninteractive quietly apt-get install --yes --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# libcurl only recommends the certificates, and without them no https check can run.
# A maintenance window needs its time zone.
build_packages=(
    gcc libc6-dev meson ninja-build pkgconf scdoc ca-certificates tzdata
    libbson-dev libcrypt-dev libcurl4-openssl-dev libexpat1-dev libjansson-dev libmicrohttpd-dev libmnl-dev
    libpcre2-dev libseccomp-dev libsqlite3-dev libssh2-1-dev libssl-dev libsystemd-dev libyaml-dev
)
# The unit tests and the fuzzer load them.
# shellcheck disable=SC2034
client_packages=(libmariadb3 libmongoc-1.0-0 libpq5)
testhost_packages=(mmdebstrap mount procps systemd-container)
# A report needs only the line numbers.
# shellcheck disable=SC2034
sanitizer_options=(
    '-Db_sanitize=address,undefined' -Doptimization=1 -Dopenrc=true
    -Ddebug=false '-Dc_args=-g1 -fno-sanitize-recover=all'
)

need_build_packages() {
    need_packages "${build_packages[@]}"
}

# A Node that is not Debian's brings its own npm, and Debian's package would remove it.
need_npm() {
    command -v npm >/dev/null || need_packages nodejs npm
}

need_testhost_packages() {
    need_packages "${testhost_packages[@]}"
}

# configure NAME [MESON OPTION...] makes $builds/NAME, anew if the options are not those of last time.
configure() {
    local directory=$builds/$1
    shift
    (
        flock 9
        if [[ $(cat "$directory/options" 2>/dev/null) != "options: $*" ]]; then
            rm -rf "$directory"
            quietly meson setup "$@" "$directory" "$checkout" || exit
            echo "options: $*" >"$directory/options"
        fi
        quietly ninja -C "$directory" build.ninja
    ) 9>"$directory.lock"
}

# compile NAME [TARGET...]
compile() {
    local directory=$builds/$1
    shift
    quietly flock "$directory.lock" ninja -C "$directory" "$@"
}

# stage NAME DIRECTORY builds whatever is installed, and no tests, and installs it under DIRECTORY.
stage() {
    local targets
    mapfile -t targets < <(
        python3 -c 'import json, sys; print(*json.load(sys.stdin)["targets"], sep="\n")' \
            <"$builds/$1/meson-info/intro-install_plan.json"
    )
    compile "$1" "${targets[@]#"$builds/$1/"}" &&
        quietly flock "$builds/$1.lock" meson install -C "$builds/$1" --no-rebuild --destdir "$2"
}

# configure_release enabled|disabled, which is said of the dashboard.
configure_release() {
    local openrc=false
    [[ ! -d /run/openrc ]] || openrc=true
    configure release -Dtests=disabled -Dopenrc=$openrc "-Dui=$1"
}
