# shellcheck shell=bash
# What tools/install and tools/uninstall share.

# It is not in the cache, so that it outlasts the checkout and the build.
# shellcheck disable=SC2034
installed_list=/var/lib/sermo-tools/installed

# installed_by BUILD lists the files of its last `meson install`. sermo.yml is not among them.
installed_by() {
    local path
    while read -r path; do
        if [[ $path == /* && ! -d $path ]]; then echo "$path"; fi
    done <"$1/meson-logs/install-log.txt"
}

# Removes the files that are listed on standard input, and those of Sermo's own directories that empties.
remove_files() {
    local path
    while read -r path; do
        rm -f "$path"
        while path=${path%/*} && [[ $path/ == */sermo/* ]] && rmdir "$path" 2>/dev/null; do :; done
    done
}

under_systemd() {
    [[ -d /run/systemd/system ]]
}

sermod_runs() {
    if under_systemd; then
        systemctl --quiet is-active sermod.service
    else
        [[ -d /run/openrc ]] && rc-service sermod status &>/dev/null
    fi
}

# control_sermod stop|restart
control_sermod() {
    if under_systemd; then
        systemctl "$1" sermod.service
    else
        quietly rc-service sermod "$1"
    fi
}

refuse_if_packaged() {
    if [[ $(dpkg-query -W -f '${db:Status-Status}' sermo 2>/dev/null) == installed ]]; then
        die "Sermo is installed as a package here, and its files are dpkg's; use apt"
    fi
}
