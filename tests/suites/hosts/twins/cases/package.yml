type: Builtin/Package
prepare: sh -e /opt/tests/make-debs.sh
reset: |
  install() { apt-get install --yes -qq "$@"; }
  dpkg-query --show -f '${Package}\n' 'demo-*' | xargs -r dpkg --purge --force-hold

starts:
  nothing: ''
  the old version: install demo-tool=1.0-1
  the new version: install demo-tool
  the old version with changed settings: install demo-tool=1.0-1; echo mine >/etc/demo-tool.conf
  only its settings: install demo-tool; dpkg --remove demo-tool
  a held package: install demo-tool=1.0-1; apt-mark hold demo-tool
  a package with a dependency: install demo-app
  a provider: install demo-provider

cases:
  one:
    ours: { Name: demo-tool }
    ansible: { apt: { name: demo-tool } }
    from: [nothing, the old version, only its settings, a held package]
  several:
    ours: { Name: [demo-tool, demo-app] }
    ansible: { apt: { name: [demo-tool, demo-app] } }
    from: [nothing, the old version, a package with a dependency]
  one that recommends another:
    ours: { Name: demo-suite }
    ansible: { apt: { name: demo-suite } }
    from: [nothing]
  a name that ends in a plus:
    ours: { Name: demo-c++ }
    ansible: { apt: { name: demo-c++ } }
    from: [nothing]
  a virtual name:
    ours: { Name: demo-virtual }
    ansible: { apt: { name: demo-virtual } }
    from: [nothing, a provider]
  several with an unknown one:
    ours: { Name: [demo-tool, demo-unknown] }
    ansible: { apt: { name: [demo-tool, demo-unknown] } }
    fails_from: [nothing]
  a name that would fit as a pattern:
    ours: { Name: demo.tool }
    ansible: { apt: { name: demo.tool } }
    fails_from: [nothing]
  the old version:
    ours: { Name: demo-tool, Version: 1.0-1 }
    ansible: { apt: { name: demo-tool=1.0-1, allow_downgrade: true } }
    from: [nothing, the old version, the new version]
  the new version:
    ours: { Name: demo-tool, Version: 2.0-1 }
    ansible: { apt: { name: demo-tool=2.0-1 } }
    from: [the old version, the old version with changed settings]
    fails_from: [a held package]
  a range of versions:
    ours: { Name: demo-tool, Version: 1.* }
    ansible: { apt: { name: demo-tool=1.*, allow_downgrade: true } }
    from: [nothing, the old version, the new version]
  a version with an epoch:
    ours: { Name: demo-lib, Version: '1:1.0-1' }
    ansible: { apt: { name: 'demo-lib=1:1.0-1' } }
    from: [nothing]
  an unknown version:
    ours: { Name: demo-tool, Version: 3.0-1 }
    ansible: { apt: { name: demo-tool=3.0-1 } }
    fails_from: [the old version]
  absent:
    ours: { Name: [demo-tool, demo-app, demo-unknown], Ensure: Absent }
    ansible: { apt: { name: [demo-tool, demo-app, demo-unknown], state: absent } }
    from: [nothing, the new version, only its settings, a package with a dependency]
    fails_from: [a held package]
  absent with what needs it:
    ours: { Name: [demo-lib, demo-app], Ensure: Absent }
    ansible: { apt: { name: [demo-lib, demo-app], state: absent } }
    from: [a package with a dependency]
  absent though another needs it:
    ours: { Name: demo-lib, Ensure: Absent }
    ansible: { apt: { name: demo-lib, state: absent } }
    from: [a package with a dependency]
  a rival:
    ours: { Name: demo-rival }
    ansible: { apt: { name: demo-rival } }
    from: [nothing, the new version]

exceptions:
  # Only what is named is removed.
  absent though another needs it, from a package with a dependency: { error: also remove demo-app. }
  a rival, from the new version: { error: also remove demo-tool. }
  # A name is that of one package.
  a virtual name, from nothing: { error: no package 'demo-virtual' }
  a virtual name, from a provider: { error: no package 'demo-virtual' }
