#compdef sermoctl
# zsh completion for sermoctl, which itself says what fits.

local -a answer candidates
local line

answer=(${(f)"$(${${(Q)words[1]}/#\~\//$HOME/} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})

case $answer[1] in
words)
    # _describe wants WORD:DESCRIPTION.
    for line in $answer[2,-1]; do
        candidates+=("${${line//:/\\:}/$'\t'/:}")
    done
    _describe argument candidates
    ;;
files)
    compset -P 1 '-*='
    _files
    ;;
hosts)
    compset -P 1 '-*='
    compset -P 1 '*@'
    _hosts
    ;;
command*)
    compset -n $((${answer[1]#command } + 2))
    _normal
    ;;
*)
    return 1
    ;;
esac
