# Finds or receives the resource server, and becomes it. The shell reads this from its standard input,
# on which the runner sends nothing more until it is asked. starting.rs is the other side.

say() { printf '\ndsc-resource-server: %s\n' "$*"; }

# Whether it is a file or a folder that only this account can write to.
is_private() {
    set -- $(ls -ldn "$1" 2>/dev/null)
    case $1 in [-d]????-??-*) [ "$3" = "$uid" ] ;; *) false ;; esac
}

# From inside, it does not matter who could rename the folders above.
enter() { [ ! -h "$1" ] && cd -P "$1" 2>/dev/null && is_private .; }

is_whole() { "./$1" verify "$name" </dev/null; }

serve() { exec "./$name" serve "$pulse" "$origin"; }

# Its last words are the reason, as in 'mkdir: cannot create directory: Read-only file system'.
give_up() {
    say unusable "'$folder': ${1##*: }"
    false
}

prepare() {
    why=$([ -d "$folder" ] || mkdir -m 700 "$folder" 2>&1 || [ -d "$folder" ]) || give_up "$why" || return
    enter "$folder" || give_up 'another account owns it or can write to it' || return
    why=$({ umask 077 && : >"$partial" && chmod 700 "$partial"; } 2>&1) || give_up "$why" || return
    "./$partial" 2>/dev/null || give_up 'no program may run there (noexec)'
}

# All that is sent is read, even when the disk is full.
receive() {
    say send
    why=$(head -c "$size" | { cat 2>&1 >"$partial" || { cat >/dev/null; false; }; }) || give_up "$why" || return
    why=$(is_whole "$partial" 2>&1 && mv -f "$partial" "$name" 2>&1) || give_up "${why:-the program does not run}"
}

main() {
    set -f
    uid=$(id -u) origin=$PWD
    say system $(uname -sm)
    read -r name size token pulse || return
    partial=$name.$token

    set -- "/var/tmp/.dsc-pipelinerunner-$uid" "${TMPDIR:-/tmp}/.dsc-pipelinerunner-$uid"
    if [ -n "$HOME" ] && is_private "$HOME/."; then
        set -- "$HOME/.dsc-pipelinerunner" "$@"
    else
        say unusable "'$HOME': the home folder is missing, or another account can write to it"
    fi

    for folder; do
        enter "$folder" && is_private "$name" && is_whole "$name" 2>/dev/null && serve
    done
    for folder; do
        prepare && receive && serve
        enter "$folder" && rm -f "$partial" 2>/dev/null
    done
    say nowhere
}

main; exit 1
