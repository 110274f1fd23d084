# Adds small packages to apt's repository.
cd /var/local/debs

# Takes a name, a version, and further lines of the control file.
begin() {
    tree=$(mktemp -d) name=$1 version=$2
    shift 2
    chmod 755 "$tree"
    mkdir -p "$tree/DEBIAN" "$tree/usr/share/demo"
    echo "$version" >"$tree/usr/share/demo/$name"
    printf '%s\n' "Package: $name" "Version: $version" 'Architecture: all' \
        'Maintainer: Tests <tests@example.test>' 'Description: For tests' "$@" >"$tree/DEBIAN/control"
}

with_settings() {
    mkdir "$tree/etc"
    echo "default of $version" >"$tree/etc/$name.conf"
    echo "/etc/$name.conf" >"$tree/DEBIAN/conffiles"
}

with_postinst() {
    printf '#!/bin/sh -e\n%s\n' "$1" >"$tree/DEBIAN/postinst"
    chmod 755 "$tree/DEBIAN/postinst"
}

finish() { dpkg-deb -Znone --build "$tree" . >/dev/null; }

for each in 1.0-1 2.0-1; do
    begin demo-tool $each; with_settings; finish
done
begin demo-lib 1:1.0-1; finish
begin demo-app 1.0-1 'Depends: demo-lib'; finish
begin demo-suite 1.0-1 'Recommends: demo-lib'; finish
begin demo-rival 1.0-1 'Conflicts: demo-tool'; finish
begin demo-provider 1.0-1 'Provides: demo-virtual'; finish
begin demo-c++ 1.0-1; finish
begin demo-broken 1.0-1; with_postinst '[ -e /run/mended ] || { echo "The licence is missing." >&2; exit 1; }'; finish

begin demo-curious 1.0-1
printf 'Template: demo-curious/colour\nType: string\nDefault: blue\nDescription: Which colour?\n' >"$tree/DEBIAN/templates"
with_postinst '. /usr/share/debconf/confmodule
db_input critical demo-curious/colour || :
db_go
db_get demo-curious/colour
echo "$RET $DEBIAN_FRONTEND" >/srv/colour'
finish

apt-ftparchive packages . >Packages
apt-get update -qq
