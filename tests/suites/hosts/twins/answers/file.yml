a source, from a private file of another account:
  /srv/f: -rw-r----- root:root 'a\r\n\x00\xff$HOME {{ x }}'
a source, from nothing:
  /srv/f: -rw-r----- root:root 'a\r\n\x00\xff$HOME {{ x }}'
a source, from other text:
  /srv/f: -rw-r----- root:root 'a\r\n\x00\xff$HOME {{ x }}'
absent, from a dangling link:
  /srv/f: gone
absent, from a folder:
  /srv/f: gone
absent, from a link:
  /srv/f: gone
absent, from nothing: {}
absent, from other text:
  /srv/f: gone
an owner by number, from other text:
  /srv/f: -rw-r--r-- 4242:4243 'old\n'
an unknown owner, from other text: {}
content by force, from a dangling link:
  /srv/f: -rw-r--r-- root:root 'new\n'
content by force, from a link:
  /srv/f: -rw-r--r-- root:root 'new\n'
content in a folder, from a setgid parent:
  /srv/in/f: -rw-r--r-- root:ada 'new\n'
content in a folder, from nothing: {}
content, from a folder: {}
content, from a link:
  /srv/f: -rw-r--r-- root:root 'new\n'
content, from a private file of another account:
  /srv/f: -rw------- ada:ada 'new\n'
content, from an empty file:
  /srv/f: -rw-r--r-- root:root 'new\n'
content, from nothing:
  /srv/f: -rw-r--r-- root:root 'new\n'
content, from other text:
  /srv/f: -rw-r--r-- root:root 'new\n'
content, from the same text: {}
content, from the same text in a setuid file: {}
content, from the text without its line break:
  /srv/f: -rw-r--r-- root:root 'new\n'
everything, from a private file of another account:
  /srv/f: -rw-r----- ada:adm 'new\n'
everything, from nothing:
  /srv/f: -rw-r----- ada:adm 'new\n'
everything, from the same text:
  /srv/f: -rw-r----- ada:adm 'new\n'
everything, from the same text in a setuid file:
  /srv/f: -rw-r----- ada:adm 'new\n'
invalid content, from nothing: {}
invalid content, from other text: {}
invalid content, from the same text: {}
no content, from an empty file: {}
no content, from nothing:
  /srv/f: -rw-r--r-- root:root ''
no content, from other text:
  /srv/f: -rw-r--r-- root:root ''
only a mode, from a private file of another account: {}
only a mode, from other text:
  /srv/f: -rw------- root:root 'old\n'
setuid for another owner, from nothing:
  /srv/f: -rwsr-xr-x ada:root 'new\n'
setuid for another owner, from other text:
  /srv/f: -rwsr-xr-x ada:root 'new\n'
setuid for another owner, from the same text:
  /srv/f: -rwsr-xr-x ada:root 'new\n'
text beyond ASCII, from nothing:
  /srv/é f: -rw-r--r-- root:root 'Troms\xc3\xb8 \xe2\x98\x83\r\n'
valid content, from nothing:
  /srv/f: -rw-r--r-- root:root 'new\n'
valid content, from other text:
  /srv/f: -rw-r--r-- root:root 'new\n'
