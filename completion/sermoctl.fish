# fish completion for sermoctl, which itself says what fits.

function __sermoctl_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l partial (string unescape -- "$typed")
    set -l program (string replace --regex -- '^~/' "$HOME/" $words[1])
    command --query $program; or return
    set -l answer ($program __complete $words[2..] "$partial" 2>/dev/null)
    set -l kept (string match --regex -- '^(?:-[^=]*=)?' "$partial")

    switch "$answer[1]"
        case words
            string join -- \n $answer[2..]
        case files
            # fish completes paths for a command that it does not know, also after an equals sign.
            complete --do-complete="__sermoctl_path $typed"
        case hosts
            set -l user (string match --regex -- '^.*@' "$partial"); and set kept $user
            string join -- \n "$kept"(__fish_print_hostnames)
        case 'command *'
            set -l first (math (string split ' ' $answer[1])[2] + 2)
            complete --do-complete=(string join -- ' ' (string escape -- $words[$first..]) "$typed")
    end
end

complete --command sermoctl --no-files --arguments '(__sermoctl_complete)'
