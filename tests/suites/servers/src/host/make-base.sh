# Makes the Debian that every test host starts from. It runs in mount and process namespaces of its own.
set -eu
root=$1 release=$2 mirror=$3
export DEBIAN_FRONTEND=noninteractive LC_ALL=C
umask 022

inside() { chroot "$root" env PATH=/usr/sbin:/usr/bin TMPDIR=/tmp "$@"; }
apt_install() { inside apt-get install --yes --no-install-recommends "$@"; }

eval "$(apt-config shell http_proxy Acquire::http::Proxy)"
export http_proxy
debootstrap --variant=minbase "$release" "$root" "$mirror"
mount -t proc proc "$root/proc"
cp /etc/hosts "$root/etc/hosts"
echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"

# This still shares the machine's network, so no package may start a daemon.
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
chmod +x "$root/usr/sbin/policy-rc.d"
inside apt-get update
# A server; what PowerShell needs; what Ansible needs; and the tools to make and install packages of both kinds.
apt_install systemd systemd-sysv dbus openssh-server sudo procps iproute2 curl openssl git \
    '?name(^libicu[0-9]+$)' \
    python3 python3-apt \
    apt-utils dnf rpm createrepo-c
rm "$root/usr/sbin/policy-rc.d"

# From here on, apt knows only a folder.
inside apt-get clean
apt_install --download-only nginx postgresql postgresql-client
mkdir "$root/var/local/debs"
mv "$root"/var/cache/apt/archives/*.deb "$root/var/local/debs"
inside sh -c 'cd /var/local/debs && apt-ftparchive packages . >Packages'
echo 'deb [trusted=yes] file:/var/local/debs ./' >"$root/etc/apt/sources.list"
inside apt-get update

# These would touch the kernel, want a console, or start work at a time of their own.
inside systemctl mask \
    systemd-sysctl.service systemd-binfmt.service proc-sys-fs-binfmt_misc.automount \
    proc-sys-fs-binfmt_misc.mount systemd-modules-load.service modprobe@.service \
    systemd-random-seed.service systemd-pstore.service systemd-remount-fs.service \
    dev-hugepages.mount sys-fs-fuse-connections.mount sys-kernel-config.mount \
    sys-kernel-debug.mount sys-kernel-tracing.mount systemd-journald-audit.socket \
    systemd-logind.service getty.target getty-static.service console-getty.service \
    e2scrub_reap.service $(cd "$root/lib/systemd/system" && echo *.timer)

# Each only ends the host's first process. keep.sh boots the host again after the status 133.
for command in halt poweroff reboot shutdown; do
    inside dpkg-divert --local --rename "/sbin/$command"
    rm -f "$root/sbin/$command"
    cat >"$root/sbin/$command" <<'SCRIPT'
#!/bin/sh
case "${0##*/} $* " in
    reboot* | *' -r '* | *' --reboot '*) exec systemctl --no-block exit 133 ;;
    *) exec systemctl --no-block exit 0 ;;
esac
SCRIPT
    chmod +x "$root/sbin/$command"
done

echo test-host >"$root/etc/hostname"
echo '127.0.0.1 localhost test-host' >"$root/etc/hosts"
: >"$root/etc/resolv.conf"
: >"$root/etc/machine-id"
rm -f "$root/var/lib/dbus/machine-id"
