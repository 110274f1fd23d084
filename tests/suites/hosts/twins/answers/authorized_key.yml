absent, from no folder: {}
absent, from other keys: {}
absent, from the key:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada ''
absent, from the key among others:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada '# The team\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC bob@desk\n'
absent, from the key as a comment: {}
absent, from the key with options:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada ''
exclusive, from no last line break:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
exclusive, from the key: {}
for an unknown account, from no folder: {}
present, from a folder that all may write:
  /home/ada/.ssh: drwx------ ada:ada
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC bob@desk\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
present, from no folder:
  /home/ada/.ssh: drwx------ ada:ada
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
present, from no keys:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
present, from no last line break:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC bob@desk\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
present, from other keys:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada '# The team\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC bob@desk\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
present, from the key: {}
present, from the key among others: {}
present, from the key as a comment:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada '# ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
present, from the key with another comment:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
present, from the key with options:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
with options apart, from no folder:
  /home/ada/.ssh: drwx------ ada:ada
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
with options apart, from the key with options:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
with options, from no folder:
  /home/ada/.ssh: drwx------ ada:ada
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'command="echo a b",no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
with options, from the key:
  /home/ada/.ssh/authorized_keys: -rw------- ada:ada 'command="echo a b",no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ada@desk\n'
with options, from the key with options: {}
