a source for another owner, from a copy:
  /srv/d: drwxr-xr-x ada:adm
  /srv/d/css: drwxr-xr-x ada:adm
  /srv/d/css/site.css: -rw-r--r-- ada:adm 'plain\n'
  /srv/d/index.html: -rw-r--r-- ada:adm 'home\n'
a source for another owner, from nothing:
  /srv/d: drwxr-xr-x ada:adm
  /srv/d/css: drwxr-xr-x ada:adm
  /srv/d/css/site.css: -rw-r--r-- ada:adm 'plain\n'
  /srv/d/index.html: -rw-r--r-- ada:adm 'home\n'
a source, from a copy: {}
a source, from an empty folder:
  /srv/d/css: drwxr-xr-x root:root
  /srv/d/css/site.css: -rw-r--r-- root:root 'plain\n'
  /srv/d/index.html: -rw-r--r-- root:root 'home\n'
a source, from an outdated copy:
  /srv/d/css: drwxr-xr-x root:root
  /srv/d/css/site.css: -rw-r--r-- root:root 'plain\n'
  /srv/d/index.html: -rw-r--r-- root:root 'home\n'
a source, from nothing:
  /srv/d: drwxr-xr-x root:root
  /srv/d/css: drwxr-xr-x root:root
  /srv/d/css/site.css: -rw-r--r-- root:root 'plain\n'
  /srv/d/index.html: -rw-r--r-- root:root 'home\n'
absent with its content, from a copy:
  /srv/d: gone
  /srv/d/css: gone
  /srv/d/css/site.css: gone
  /srv/d/index.html: gone
absent with its content, from a folder with a link out:
  /srv/d: gone
  /srv/d/sub: gone
  /srv/d/sub/link: gone
absent with its content, from a private folder of another account:
  /srv/d: gone
  /srv/d/f: gone
absent, from a copy:
  /srv/d: gone
  /srv/d/css: gone
  /srv/d/css/site.css: gone
  /srv/d/index.html: gone
absent, from a file:
  /srv/d: gone
absent, from an empty folder:
  /srv/d: gone
absent, from nothing: {}
everything with its parents, from an empty folder:
  /srv/d/e: drwxr-x--- ada:root
everything with its parents, from nothing:
  /srv/d: drwxr-x--- ada:root
  /srv/d/e: drwxr-x--- ada:root
everything, from a private folder of another account:
  /srv/d: drwxr-x--- www-data:adm
everything, from a setgid folder:
  /srv/d: drwxr-x--- www-data:adm
everything, from an empty folder:
  /srv/d: drwxr-x--- www-data:adm
everything, from nothing:
  /srv/d: drwxr-x--- www-data:adm
present, from a file: {}
present, from a private folder of another account: {}
present, from an empty folder: {}
present, from nothing:
  /srv/d: drwxr-xr-x root:root
sticky, from an empty folder:
  /srv/d: drwxrwxrwt root:root
sticky, from nothing:
  /srv/d: drwxrwxrwt root:root
with its parents, from a setgid folder:
  /srv/d/e: drwxr-sr-x root:root
  /srv/d/e/f: drwxr-sr-x root:root
with its parents, from an empty folder:
  /srv/d/e: drwxr-xr-x root:root
  /srv/d/e/f: drwxr-xr-x root:root
with its parents, from nothing:
  /srv/d: drwxr-xr-x root:root
  /srv/d/e: drwxr-xr-x root:root
  /srv/d/e/f: drwxr-xr-x root:root
