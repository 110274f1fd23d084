# Keeps one host until standard input closes, as it does however the test ends, and then removes it.
# The host's disk and network are in this script's namespaces, so they outlast a restart and nothing else.
set -eu
umask 022
boot=$1 base=$2 scratch=$3 cgroups=$4 capabilities=$5
shift 5
cgroup=$cgroups/test-host-$$
root=$scratch/root

remove_cgroup() {
    while [ -d "$1" ]; do
        { echo 1 >"$1/cgroup.kill" && find "$1" -depth -type d -delete; } 2>/dev/null || sleep 0.05
    done
}

# A host is left behind only when its keeper was killed too.
for other in "$cgroups"/test-host-*; do
    [ -d "/proc/${other##*-}" ] || remove_cgroup "$other"
done

mount -t tmpfs -o mode=755 scratch "$scratch"
cd "$scratch"
mkdir changes work base root
mount --bind -o ro "$base" base
mount -t overlay -o lowerdir=base,upperdir=changes,workdir=work overlay root

# The remaining arguments are pairs: a folder of the machine, and where the host sees it.
while [ $# -gt 0 ]; do
    mkdir -p "$root$2"
    mount --bind -o ro "$1" "$root$2"
    shift 2
done

boot_once() {
    remove_cgroup "$cgroup"
    mkdir "$cgroup"
    sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$cgroup" \
        unshare --mount --pid --uts --ipc --cgroup --fork sh -c "$boot" boot "$root" "$capabilities"
}

(
    while status=0; boot_once || status=$?; [ $status -eq 133 ]; do :; done
    echo "The host's first process ended with $status." >&2
) </dev/null &
booting=$!

cat >/dev/null
kill $booting 2>/dev/null || :
wait $booting 2>/dev/null || :
remove_cgroup "$cgroup"
