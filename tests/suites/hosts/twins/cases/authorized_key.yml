type: Builtin/AuthorizedKey
collection: ansible.posix
prepare: useradd --create-home ada
reset: |
  cd /home/ada
  rm -rf .ssh
  key='ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB'
  other='ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC'
  keys() { mkdir -m 700 .ssh; printf "$1" >.ssh/authorized_keys; chmod 600 .ssh/*; chown -R ada: .ssh; }

starts:
  no folder: ''
  no keys: keys ''
  the key: keys "$key ada@desk\n"
  other keys: keys "# The team\n$other bob@desk\n"
  no last line break: keys "$other bob@desk"
  the key among others: keys "# The team\n$key ada@desk\n$other bob@desk\n"
  the key with another comment: keys "$key old@desk\n"
  the key with options: keys "command=\"echo a b\",no-pty $key ada@desk\n"
  a folder that all may write: keys "$other bob@desk\n"; chmod -R a+w .ssh
  the key as a comment: keys "# $key ada@desk\n"

cases:
  present:
    ours: { User: ada, Key: &key ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk }
    ansible: { ansible.posix.authorized_key: { user: ada, key: *key } }
    from:
      - no folder
      - no keys
      - the key
      - other keys
      - no last line break
      - the key among others
      - the key with another comment
      - the key with options
      - the key as a comment
      - a folder that all may write
  with options:
    ours: { User: ada, Key: &limited 'command="echo a b",no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk' }
    ansible: { ansible.posix.authorized_key: { user: ada, key: *limited } }
    from: [no folder, the key, the key with options]
  with options apart:
    ours: { User: ada, Key: *key, Options: no-pty }
    ansible: { ansible.posix.authorized_key: { user: ada, key: *key, key_options: no-pty } }
    from: [no folder, the key with options]
  exclusive:
    ours: { User: ada, Key: *key, Exclusive: true }
    ansible: { ansible.posix.authorized_key: { user: ada, key: *key, exclusive: true } }
    from: [the key, no last line break]
  for an unknown account:
    ours: { User: unknown, Key: *key }
    ansible: { ansible.posix.authorized_key: { user: unknown, key: *key } }
    fails_from: [no folder]
  absent:
    ours: { User: ada, Key: *key, Ensure: Absent }
    ansible: { ansible.posix.authorized_key: { user: ada, key: *key, state: absent } }
    from: [no folder, the key, other keys, the key among others, the key with options, the key as a comment]

exceptions:
  # A key is known by itself, and options that are not given stay.
  present, from the key with another comment: {}
  present, from the key with options: {}
