type: Builtin/Line
prepare: useradd --no-create-home ada
reset: find /srv -mindepth 1 -delete; cd /srv

starts:
  no file: ''
  an empty file: touch f
  the line: printf 'Port 22\nPermitRootLogin no\nUsePAM yes\n' >f
  the line as a comment: printf '#PermitRootLogin no\nUsePAM yes\n' >f
  another value: printf 'Port 22\nPermitRootLogin yes\nUsePAM yes\n' >f
  a longer line: printf 'PermitRootLogin none\n' >f
  the line twice: printf 'PermitRootLogin no\nPort 22\nPermitRootLogin no\n' >f
  two other values: printf 'PermitRootLogin yes\nPermitRootLogin maybe\n' >f
  no last line break: printf 'Port 22' >f
  bytes that are not UTF-8: printf '# Troms\370\nPermitRootLogin yes\n' >f
  a private file of another account: echo 'PermitRootLogin yes' >f; chown ada:ada f; chmod 600 f

cases:
  a line:
    ours: { Path: /srv/f, Line: PermitRootLogin no }
    ansible: { lineinfile: { path: /srv/f, line: PermitRootLogin no } }
    from: [an empty file, the line, the line as a comment, another value, a longer line, the line twice, no last line break]
    fails_from: [no file]
  a line with a match:
    ours: { Path: /srv/f, Line: PermitRootLogin no, Match: '^PermitRootLogin\s' }
    ansible: { lineinfile: { path: /srv/f, line: PermitRootLogin no, regexp: '^PermitRootLogin\s' } }
    from:
      - an empty file
      - the line
      - the line as a comment
      - another value
      - two other values
      - a longer line
      - bytes that are not UTF-8
      - a private file of another account
  a match for the comment too:
    ours: { Path: /srv/f, Line: PermitRootLogin no, Match: '^#?PermitRootLogin' }
    ansible: { lineinfile: { path: /srv/f, line: PermitRootLogin no, regexp: '^#?PermitRootLogin' } }
    from: [the line, the line as a comment]
  a match that does not fit the line:
    ours: { Path: /srv/f, Line: PermitRootLogin no, Match: '^PermitRootLogin yes' }
    ansible: { lineinfile: { path: /srv/f, line: PermitRootLogin no, regexp: '^PermitRootLogin yes' } }
    from: [an empty file, the line, another value]
  a line that looks like a replacement:
    ours: { Path: /srv/f, Line: 'Port \1 & \0', Match: '^(Port)' }
    ansible: { lineinfile: { path: /srv/f, line: 'Port \1 & \0', regexp: '^(Port)' } }
    from: [the line]
  a line before another:
    ours: { Path: /srv/f, Line: Banner none, Before: '^PermitRootLogin' }
    ansible: { lineinfile: { path: /srv/f, line: Banner none, insertbefore: '^PermitRootLogin', firstmatch: true } }
    from: [the line twice, the line as a comment]
  an invalid line:
    ours: { Path: /srv/f, Line: Port none, Validate: '! grep none %s' }
    ansible: { lineinfile: { path: /srv/f, line: Port none, validate: "sh -c '! grep none %s'" } }
    fails_from: [the line]
  an absent line:
    ours: { Path: /srv/f, Line: PermitRootLogin no, Ensure: Absent }
    ansible: { lineinfile: { path: /srv/f, line: PermitRootLogin no, state: absent } }
    from: [no file, the line, the line as a comment, a longer line, the line twice]
  an absent match:
    ours: { Path: /srv/f, Match: '^PermitRootLogin', Ensure: Absent }
    ansible: { lineinfile: { path: /srv/f, regexp: '^PermitRootLogin', state: absent } }
    from: [the line as a comment, another value, the line twice, a private file of another account]

exceptions:
  # Ansible replaces the last, though many programs read the first.
  a line with a match, from two other values: { error: ReplaceAll }
