# shellcheck shell=bash
# How the demo's stories are told. Every command shown is run as shown, and a surprise ends the demo.

bold='' cyan='' plain=''
if [[ -t 1 && -z ${NO_COLOR:-} && ${TERM:-dumb} != dumb ]]; then
    bold=$'\e[1m' cyan=$'\e[36m' plain=$'\e[0m'
fi
export SYSTEMD_PAGER=cat
chapters=0

chapter() {
    # Time to read the last one, if anybody is watching.
    if [[ -t 1 ]] && ((chapters > 0)); then sleep 2; fi
    chapters=$((chapters + 1))
    printf '\n%s%d. %s%s\n' "$bold" "$chapters" "$1" "$plain"
}

say() {
    printf '\n%s\n' "$*" | fold --spaces --width=100
}

# show COMMAND [EXPECTED EXIT STATUS]
show() {
    local status=0
    printf '\n%s# %s%s\n' "$cyan" "$1" "$plain"
    eval "$1" </dev/null || status=$?
    ((status == 0)) || echo "(exit status $status)"
    if ((status != ${2:-0})); then
        echo "demo: that should have ended with exit status ${2:-0}" >&2
        exit 1
    fi
}

# await COMMAND waits in silence until it succeeds.
await() {
    local deadline=$((SECONDS + 90))
    until eval "$1" >/dev/null 2>&1 </dev/null; do
        if ((SECONDS > deadline)); then
            echo "demo: gave up waiting for: $1" >&2
            exit 1
        fi
        sleep 0.2
    done
}

# serve_dashboard SERMOCTL PORT, in the directory of sermo.yml
serve_dashboard() {
    local password
    password=$(head -c 9 /dev/urandom | od -An -tx1 | tr -d ' ')
    install -m 600 /dev/stdin web-password <<<"$password"

    chapter "The dashboard"
    show "echo 'web: {port: $2, password_file: web-password}' >>sermo.yml"
    show "$1 daemon reload"
    await "/usr/bin/python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", $2))'"
    say "Open it in a browser on this machine. Any user name will do."
    printf '\n  %shttp://127.0.0.1:%s/%s\n  Password: %s\n' "$bold" "$2" "$plain" "$password"
}

offer_shell() {
    say "Your turn; \`sermoctl help\` lists the commands. \`exit\` ends the demo."
    PS1='demo:\w# ' bash --norc -i || true
}
