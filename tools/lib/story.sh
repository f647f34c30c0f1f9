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

# offer_shell [--shell]
offer_shell() {
    [[ ${1:-} == --shell ]] || return 0
    say "Your turn; \`sermoctl help\` lists the commands. \`exit\` ends the demo."
    PS1='demo:\w# ' bash --norc -i || true
}
