# Runs a program as an account, or says why not. The arguments are the account, the program and its own.
# It gets none of the caller's environment, which holds the pipeline's tokens, and starts in its own home.
become() {
    set -f
    PATH=$PATH:/usr/sbin:/usr/bin:/sbin:/bin
    _account=$1 _own=$(id -u)
    shift
    _uid=$(id -u -- "$_account" 2>/dev/null) || { echo "There is no account '$_account'" >&2; exit 1; }
    set -- /bin/sh -c '[ "$(id -u)" = "$0" ] || { echo "It was started as $(id -un)" >&2; exit 1; }; cd 2>/dev/null || cd /; exec env "$@"' \
        "$_uid" ${DOTNET_ROOT:+"DOTNET_ROOT=$DOTNET_ROOT"} "$@"
    if [ "$_uid" = "$_own" ]; then
        set -- "HOME=$HOME" "$@"
    elif [ "$_own" = 0 ] && command -v runuser >/dev/null; then
        set -- runuser -u "$_account" -- "$@"
    else
        set -- sudo -n -H -u "$_account" -- "$@"
    fi
    # PowerShell takes any line on standard error for the end, also a mere warning of sudo's.
    { _why=$(env -i "PATH=$PATH" ${LANG:+"LANG=$LANG"} "$@" 2>&1 >&3 3>&-); } 3>&1 || { echo $_why >&2; exit 1; }
    exit 0
}
