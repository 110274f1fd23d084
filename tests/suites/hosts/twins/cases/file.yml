type: Builtin/File
prepare: |
  useradd --no-create-home ada
  mkdir -p /opt/estate/files
  printf 'a\r\n\0\377$HOME {{ x }}' >/opt/estate/files/bytes
reset: find /srv -mindepth 1 -delete; cd /srv

starts:
  nothing: ''
  the same text: echo new >f
  other text: echo old >f
  the text without its line break: printf new >f
  an empty file: touch f
  a private file of another account: echo old >f; chown ada:ada f; chmod 600 f
  the same text in a setuid file: echo new >f; chmod 4755 f
  a folder: mkdir f
  a link: echo old >other; ln -s other f
  a dangling link: ln -s missing f
  a setgid parent: mkdir in; chgrp ada in; chmod 2775 in

cases:
  content:
    ours: { Path: /srv/f, Content: "new\n" }
    ansible: { copy: { dest: /srv/f, content: "new\n" } }
    from:
      - nothing
      - the same text
      - other text
      - the text without its line break
      - an empty file
      - a private file of another account
      - the same text in a setuid file
      - a link
    fails_from: [a folder]
  content by force:
    ours: { Path: /srv/f, Content: "new\n", Force: true }
    ansible: { copy: { dest: /srv/f, content: "new\n" } }
    from: [a link, a dangling link]
  no content:
    ours: { Path: /srv/f, Content: '' }
    ansible: { copy: { dest: /srv/f, content: '' } }
    from: [nothing, other text, an empty file]
  text beyond ASCII:
    ours: { Path: /srv/é f, Content: "Tromsø ☃\r\n" }
    ansible: { copy: { dest: /srv/é f, content: "Tromsø ☃\r\n" } }
    from: [nothing]
  everything:
    ours: { Path: /srv/f, Content: "new\n", Mode: '0640', Owner: ada, Group: adm }
    ansible: { copy: { dest: /srv/f, content: "new\n", mode: '0640', owner: ada, group: adm } }
    from: [nothing, the same text, a private file of another account, the same text in a setuid file]
  setuid for another owner:
    ours: { Path: /srv/f, Content: "new\n", Mode: '4755', Owner: ada }
    ansible: { copy: { dest: /srv/f, content: "new\n", mode: '4755', owner: ada } }
    from: [nothing, the same text, other text]
  only a mode:
    ours: { Path: /srv/f, Mode: '0600' }
    ansible: { file: { path: /srv/f, mode: '0600' } }
    from: [other text, a private file of another account]
  an owner by number:
    ours: { Path: /srv/f, Owner: '4242', Group: '4243' }
    ansible: { file: { path: /srv/f, owner: '4242', group: '4243' } }
    from: [other text]
  an unknown owner:
    ours: { Path: /srv/f, Owner: nobody-here }
    ansible: { file: { path: /srv/f, owner: nobody-here } }
    fails_from: [other text]
  content in a folder:
    ours: { Path: /srv/in/f, Content: "new\n" }
    ansible: { copy: { dest: /srv/in/f, content: "new\n" } }
    from: [a setgid parent]
    fails_from: [nothing]
  a source:
    ours: { Path: /srv/f, Source: files/bytes, Mode: '0640', Owner: root, Group: root }
    ansible: { copy: { dest: /srv/f, src: /opt/estate/files/bytes, remote_src: true, mode: '0640', owner: root, group: root } }
    from: [nothing, other text, a private file of another account]
  valid content:
    ours: { Path: /srv/f, Content: "new\n", Validate: grep -q new %s }
    ansible: { copy: { dest: /srv/f, content: "new\n", validate: grep -q new %s } }
    from: [nothing, other text]
  invalid content:
    ours: { Path: /srv/f, Content: "new\n", Validate: grep -q old %s }
    ansible: { copy: { dest: /srv/f, content: "new\n", validate: grep -q old %s } }
    from: [the same text]
    fails_from: [nothing, other text]
  absent:
    ours: { Path: /srv/f, Ensure: Absent }
    ansible: { file: { path: /srv/f, state: absent } }
    from: [nothing, other text, a link, a dangling link, a folder]

exceptions:
  # Only a file is replaced or removed unasked.
  content, from a link: { error: Force }
  absent, from a folder: { error: folder }
