as another account, from nothing:
  /srv/work/made: -rw-r--r-- ada:ada 'uid=1000(ada) gid=1000(ada) groups=1000(ada),4(adm)\n/home/ada\nada\nada\n'
guarded by a command, from its file:
  /srv/work/made: -rw-r--r-- root:root 'earlier\nagain\n'
guarded by a command, from nothing:
  /srv/work/made: -rw-r--r-- root:root 'again\n'
guarded by a file, from its file: {}
guarded by a file, from nothing:
  /srv/work/made: -rw-r--r-- root:root 'c  b\n'
in a folder, from no folder: {}
in a folder, from nothing:
  /srv/work/made: -rw-r--r-- root:root '/srv/work\n'
one that fails midway, from nothing:
  /srv/work/made: -rw-r--r-- root:root ''
one that fails, from its file: {}
one that fails, from nothing:
  /srv/work/begun: -rw-r--r-- root:root ''
with variables, from nothing:
  /srv/work/made: -rw-r--r-- root:root "it's \xc3\xa9\n80\n"
