type: Builtin/Command
prepare: useradd --create-home --groups adm ada
reset: find /srv -mindepth 1 -delete; cd /srv; mkdir -m 777 work

starts:
  nothing: ''
  its file: echo earlier >work/made
  no folder: rmdir work

cases:
  guarded by a file:
    ours: { Run: "echo 'a  b' | tr a c >/srv/work/made", Creates: /srv/work/made }
    ansible: { shell: { cmd: "echo 'a  b' | tr a c >/srv/work/made", creates: /srv/work/made } }
    from: [nothing, its file]
  guarded by a command:
    ours: { Run: echo again >>/srv/work/made, Unless: grep -q again /srv/work/made }
    ansible: { shell: grep -q again /srv/work/made || echo again >>/srv/work/made }
    from: [nothing, its file]
  in a folder:
    ours: { Run: pwd >made, Directory: /srv/work, Creates: /srv/work/made }
    ansible: { shell: { cmd: pwd >made, chdir: /srv/work, creates: /srv/work/made } }
    from: [nothing]
    fails_from: [no folder]
  with variables:
    ours: { Run: printenv WORD PORT >/srv/work/made, Environment: { WORD: "it's é", PORT: 80 }, Creates: /srv/work/made }
    ansible: { shell: printenv WORD PORT >/srv/work/made, environment: { WORD: "it's é", PORT: 80 } }
    from: [nothing]
  as another account:
    ours: { Run: (id; printenv HOME USER LOGNAME) >/srv/work/made, User: ada, Creates: /srv/work/made }
    ansible: { shell: (id; printenv HOME USER LOGNAME) >/srv/work/made, become: true, become_user: ada }
    from: [nothing]
  one that fails:
    ours: { Run: touch /srv/work/begun; exit 3, Creates: /srv/work/made }
    ansible: { shell: { cmd: touch /srv/work/begun; exit 3, creates: /srv/work/made } }
    from: [its file]
    fails_from: [nothing]
  one that fails midway:
    ours: { Run: "false\ntouch /srv/work/made", Creates: /srv/work/made }
    ansible: { shell: { cmd: "false\ntouch /srv/work/made", creates: /srv/work/made } }
    from: [nothing]

exceptions:
  # A script ends at its first command that fails.
  one that fails midway, from nothing: { error: exit code 1 }
