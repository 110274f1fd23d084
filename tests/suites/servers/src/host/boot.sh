# A host's first process: it shuts the machine out, and becomes systemd.
set -eu
root=$1 capabilities=$2
cd "$root"

mount -t proc proc proc
for path in proc/sys proc/sysrq-trigger proc/irq proc/bus; do
    [ ! -e $path ] || mount --bind -o ro $path $path
done
mount -t sysfs -o ro sysfs sys
# systemd uses what it finds here, so the host has version 2 alone, also where the machine has both.
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t tmpfs -o mode=755 run run

mount -t tmpfs -o mode=755 dev dev
for device in null zero full random urandom tty; do
    cp -a /dev/$device dev
done
mkdir dev/pts dev/shm
mount -t devpts -o newinstance,ptmxmode=666,mode=620,gid=5 devpts dev/pts
ln -s pts/ptmx dev/ptmx

# The kernel has one boot id for all.
cat proc/sys/kernel/random/uuid >run/boot-id
mount --bind -o ro run/boot-id proc/sys/kernel/random/boot_id

pivot_root . mnt
export PATH=/usr/sbin:/usr/bin
umount --lazy /mnt
exec setpriv --bounding-set "$capabilities" env -i container=other /lib/systemd/systemd
