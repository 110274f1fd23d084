type: Builtin/User
prepare: cp -a /etc /opt/etc
reset: cd /opt/etc; cp -a passwd shadow group gshadow subuid subgid /etc; find /home /srv -mindepth 1 -delete

starts:
  nothing: ''
  a plain account: useradd --create-home ada
  a full account: useradd --create-home --uid 2000 --gid users --groups adm,sudo --shell /bin/bash --comment 'Ada L' --password '*6*hash' ada
  an account in other groups: useradd --create-home --groups adm,staff ada
  a group of its name: groupadd ada
  its number taken: useradd --uid 2000 other

cases:
  present:
    ours: { Name: ada }
    ansible: { user: { name: ada } }
    from: [nothing, a plain account, a full account, a group of its name]
  everything:
    ours: { Name: ada, Uid: 2000, Group: users, Groups: [sudo, adm], Shell: /bin/bash, Comment: Ada L }
    ansible: { user: { name: ada, uid: 2000, group: users, groups: [sudo, adm], append: true, shell: /bin/bash, comment: Ada L } }
    from: [nothing, a plain account, a full account]
    fails_from: [its number taken]
  further groups:
    ours: { Name: ada, Groups: [sudo, adm] }
    ansible: { user: { name: ada, groups: [sudo, adm], append: true } }
    from: [nothing, an account in other groups, a full account]
  only these groups:
    ours: { Name: ada, Groups: [sudo, adm], ExclusiveGroups: true }
    ansible: { user: { name: ada, groups: [sudo, adm] } }
    from: [an account in other groups, a full account]
  no further groups:
    ours: { Name: ada, Groups: [], ExclusiveGroups: true }
    ansible: { user: { name: ada, groups: [] } }
    from: [nothing, a plain account, a full account]
  an unknown group:
    ours: { Name: ada, Groups: [unknown] }
    ansible: { user: { name: ada, groups: [unknown], append: true } }
    fails_from: [nothing, a plain account]
  a primary group by number:
    ours: { Name: ada, Group: '100' }
    ansible: { user: { name: ada, group: '100' } }
    from: [nothing, a plain account, a full account]
  a home:
    ours: { Name: ada, Home: /srv/ada }
    ansible: { user: { name: ada, home: /srv/ada } }
    from: [nothing, a plain account]
  a system account:
    ours: { Name: ada, System: true, CreateHome: false, Shell: /usr/sbin/nologin }
    ansible: { user: { name: ada, system: true, create_home: false, shell: /usr/sbin/nologin } }
    from: [nothing, a plain account]
  a password:
    ours: { Name: ada, PasswordHash: '`$6`$salt`$hash' }
    ansible: { user: { name: ada, password: '$6$salt$hash' } }
    from: [nothing, a plain account, a full account]
  absent:
    ours: { Name: ada, Ensure: Absent }
    ansible: { user: { name: ada, state: absent } }
    from: [nothing, a plain account, a full account]
  absent with its home:
    ours: { Name: ada, Ensure: Absent, RemoveHome: true }
    ansible: { user: { name: ada, state: absent, remove: true } }
    from: [a plain account]

exceptions:
  # Ansible quietly takes the group `users`.
  present, from a group of its name: { error: "There is a group 'ada' already" }
