# Finds or receives the resource server, and becomes it. The shell reads this from its standard input,
# on which the runner sends nothing more until it is asked. starting.rs is the other side.
# The underscores keep its variables from replacing any of the session's.

say() { printf '\ndsc-resource-server: %s\n' "$*"; }

# Whether it is a file or a folder that only this account can write to.
is_private() {
    set -- $(ls -ldn "$1" 2>/dev/null)
    case $1 in [-d]????-??-*) [ "$3" = "$_uid" ] ;; *) false ;; esac
}

# From inside, it does not matter who could rename the folders above.
enter() { is_private "$1" && cd -P "$1" 2>/dev/null && is_private .; }

# An exit code would not do: the shell runs an empty file with success.
is_whole() { [ "$("./$1" name </dev/null)" = "$_name" ]; }

serve() { exec "./$_name" serve "$_pulse" "$_origin"; }

# Its last words are the reason, as in 'mkdir: cannot create directory: Read-only file system'.
give_up() {
    say unusable "'$_folder': ${1##*: }"
    false
}

prepare() {
    _why=$([ -d "$_folder" ] || mkdir -m 700 "$_folder" 2>&1 || [ -d "$_folder" ]) || give_up "$_why" || return
    enter "$_folder" || give_up 'another account owns it or can write to it' || return
    _why=$({ umask 077 && : >"$_partial" && chmod 700 "$_partial"; } 2>&1) || give_up "$_why" || return
    "./$_partial" 2>/dev/null || give_up 'no program may run there (noexec)'
}

# All that is sent is read, even when the disk is full.
receive() {
    say send
    _why=$(head -c "$_size" | { cat 2>&1 >"$_partial" || { cat >/dev/null; false; }; }) || give_up "$_why" || return
    _why=$(is_whole "$_partial" 2>&1 && mv -f "$_partial" "$_name" 2>&1) || give_up "${_why:-the copy is damaged or does not run}"
}

main() {
    set -f
    _uid=$(id -u) _origin=$PWD
    say system "$_uid" $(uname -sm)
    read -r _name _size _token _pulse || return
    _partial=$_name.$_token

    set -- "/var/tmp/.dsc-pipelinerunner-$_uid" "${TMPDIR:-/tmp}/.dsc-pipelinerunner-$_uid"
    if [ -n "$HOME" ] && is_private "$HOME/."; then
        set -- "$HOME/.dsc-pipelinerunner" "$@"
    else
        say unusable "'$HOME': the home folder is missing, or another account can write to it"
    fi

    for _folder; do
        enter "$_folder" && is_private "$_name" && is_whole "$_name" 2>/dev/null && serve
    done
    for _folder; do
        prepare && receive && serve
        enter "$_folder" && rm -f "$_partial" 2>/dev/null
    done
    say nowhere
}

main; exit 1
