type: Builtin/Link
reset: find /srv -mindepth 1 -delete; cd /srv; mkdir new old; echo kept >old/f

starts:
  nothing: ''
  the link: ln -s /srv/new l
  a relative link: ln -s new l
  a link to another folder: ln -s /srv/old l
  a dangling link: ln -s missing l
  a file: echo text >l
  a folder with content: cp -r old l

cases:
  absolute:
    ours: { Path: /srv/l, Target: /srv/new }
    ansible: { file: { path: /srv/l, src: /srv/new, state: link } }
    from: [nothing, the link, a relative link, a link to another folder, a dangling link]
    fails_from: [a file, a folder with content]
  relative:
    ours: { Path: /srv/l, Target: new }
    ansible: { file: { path: /srv/l, src: new, state: link } }
    from: [nothing, the link, a relative link]
  to what is missing:
    ours: { Path: /srv/l, Target: missing, Force: true }
    ansible: { file: { path: /srv/l, src: missing, state: link, force: true, follow: false } }
    from: [nothing, the link, a dangling link, a file]
  to what is missing by mistake:
    ours: { Path: /srv/l, Target: missing }
    ansible: { file: { path: /srv/l, src: missing, state: link } }
    fails_from: [nothing, the link]
  absent:
    ours: { Path: /srv/l, Ensure: Absent }
    ansible: { file: { path: /srv/l, state: absent } }
    from: [nothing, a link to another folder, a dangling link, a file]

exceptions:
  # Only a link is removed.
  absent, from a file: { error: file }
