type: Builtin/Directory
prepare: |
  useradd --no-create-home ada
  mkdir -p /opt/estate/files/site/css
  echo home >/opt/estate/files/site/index.html
  echo plain >/opt/estate/files/site/css/site.css
reset: find /srv -mindepth 1 -delete; cd /srv

starts:
  nothing: ''
  an empty folder: mkdir d
  a private folder of another account: mkdir -m 700 d; echo kept >d/f; chown -R ada:ada d
  a setgid folder: mkdir d; chmod 2775 d
  a file: echo text >d
  a copy: cp -r /opt/estate/files/site d
  an outdated copy: cp -r /opt/estate/files/site d; echo old >d/index.html; rm -r d/css; echo extra >d/extra
  a folder with a link out: mkdir -p d/sub outside; echo kept >outside/f; ln -s /srv/outside d/sub/link

cases:
  present:
    ours: { Path: /srv/d }
    ansible: { file: { path: /srv/d, state: directory } }
    from: [nothing, an empty folder, a private folder of another account]
    fails_from: [a file]
  with its parents:
    ours: { Path: /srv/d/e/f }
    ansible: { file: { path: /srv/d/e/f, state: directory } }
    from: [nothing, an empty folder, a setgid folder]
  everything:
    ours: { Path: /srv/d, Mode: '0750', Owner: www-data, Group: adm }
    ansible: { file: { path: /srv/d, state: directory, mode: '0750', owner: www-data, group: adm } }
    from: [nothing, an empty folder, a private folder of another account, a setgid folder]
  everything with its parents:
    ours: { Path: /srv/d/e, Mode: '0750', Owner: ada }
    ansible: { file: { path: /srv/d/e, state: directory, mode: '0750', owner: ada } }
    from: [nothing, an empty folder]
  sticky:
    ours: { Path: /srv/d/, Mode: '1777' }
    ansible: { file: { path: /srv/d/, state: directory, mode: '1777' } }
    from: [nothing, an empty folder]
  a source:
    ours: { Path: /srv/d, Source: files/site }
    ansible: { copy: { dest: /srv/d/, src: /opt/estate/files/site/, remote_src: true } }
    from: [nothing, an empty folder, a copy, an outdated copy]
  a source for another owner:
    ours: { Path: /srv/d, Source: files/site, Owner: ada, Group: adm }
    ansible: { copy: { dest: /srv/d/, src: /opt/estate/files/site/, remote_src: true, owner: ada, group: adm } }
    from: [nothing, a copy]
  absent:
    ours: { Path: /srv/d, Ensure: Absent }
    ansible: { file: { path: /srv/d, state: absent } }
    from: [nothing, an empty folder, a copy, a file]
  absent with its content:
    ours: { Path: /srv/d, Ensure: Absent, Force: true }
    ansible: { file: { path: /srv/d, state: absent } }
    from: [a copy, a private folder of another account, a folder with a link out]

exceptions:
  # Only what is named is removed.
  absent, from a copy: { error: Force }
  absent, from a file: { error: file }
