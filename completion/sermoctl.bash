# shellcheck shell=bash
# bash completion for sermoctl, which itself says what fits. Needs the bash-completion package.

# Not by eval: what was typed may contain $(…). No service's name has a backslash.
_sermoctl_unquote() {
    if [[ $1 == [\"\']* ]]; then
        REPLY=${1:1}
        REPLY=${REPLY%"${1:0:1}"}
    else
        REPLY=${1//\\/}
    fi
}

# _sermoctl_offer WORD PART LINE...: readline replaces only PART, the end of the typed WORD after a ":" or "=".
_sermoctl_offer() {
    local typed=$1 kept line candidate REPLY
    _sermoctl_unquote "${typed%"$2"}"
    kept=$REPLY
    for line in "${@:3}"; do
        candidate=${line%%$'\t'*}
        candidate=${candidate#"$kept"}
        if [[ $typed != [\"\']* ]]; then
            printf -v candidate %q "$candidate"
        elif [[ $candidate == *[\"\'\$\`\!]* ]]; then
            continue
        fi
        COMPREPLY+=("$candidate")
    done
}

_sermoctl() {
    # shellcheck disable=SC2034 # _init_completion sets all four.
    local cur prev words cword
    local word arguments=() answer=() REPLY
    _init_completion -n =:@ || return

    for word in "${words[@]:1:cword-1}" "$cur"; do
        _sermoctl_unquote "$word"
        arguments+=("$REPLY")
    done
    mapfile -t answer < <("${1/#\~\//$HOME/}" __complete "${arguments[@]}" 2>/dev/null)

    case ${answer[0]-} in
    words) _sermoctl_offer "$cur" "$2" "${answer[@]:1}" ;;
    files) cur=${cur#-*=} && _filedir ;;
    hosts) _known_hosts_real -a -- "${cur#-*=}" ;;
    command*)
        # The position in COMP_WORDS, where more characters than blanks separate words.
        for word in "${!COMP_WORDS[@]}"; do
            [[ ${COMP_WORDS[word]} == -- ]] && break
        done
        _command_offset $((word + 1))
        ;;
    esac
}

complete -F _sermoctl sermoctl
