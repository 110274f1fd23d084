# Turns the host into one that has dnf and no apt, with a repository of small packages.
rm /etc/debian_version /usr/bin/apt* /usr/bin/dpkg*
mkdir -p /var/local/rpms /etc/yum.repos.d
cd /var/local/rpms

# Takes a name, a version, and further lines of the spec file.
package() {
    name=$1 version=$2
    shift 2
    printf '%s\n' "Name: $name" "Version: $version" 'Release: 1' 'Summary: For tests' 'License: MIT' \
        'BuildArch: noarch' "$@" '%description' '%files' >spec
    rpmbuild --quiet -bb --define "_rpmdir $PWD" spec
}

package demo-tool 1.0
package demo-tool 2.0
package demo-lib 1.0 'Epoch: 1'
package demo-app 1.0 'Requires: demo-lib'
package demo-rival 1.0 'Conflicts: demo-tool'
package demo-heir 1.0 'Obsoletes: demo-old'
package demo-old 1.0
package demo-provider 1.0 'Provides: demo-virtual'

createrepo_c --quiet .
printf '[local]\nname=local\nbaseurl=file://%s\ngpgcheck=0\n' "$PWD" >/etc/yum.repos.d/local.repo
