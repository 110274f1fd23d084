a line before another, from the line as a comment:
  /srv/f: -rw-r--r-- root:root '#PermitRootLogin no\nUsePAM yes\nBanner none\n'
a line before another, from the line twice:
  /srv/f: -rw-r--r-- root:root 'Banner none\nPermitRootLogin no\nPort 22\nPermitRootLogin no\n'
a line that looks like a replacement, from the line:
  /srv/f: -rw-r--r-- root:root 'Port \\1 & \\0\nPermitRootLogin no\nUsePAM yes\n'
a line with a match, from a longer line:
  /srv/f: -rw-r--r-- root:root 'PermitRootLogin no\n'
a line with a match, from a private file of another account:
  /srv/f: -rw------- ada:ada 'PermitRootLogin no\n'
a line with a match, from an empty file:
  /srv/f: -rw-r--r-- root:root 'PermitRootLogin no\n'
a line with a match, from another value:
  /srv/f: -rw-r--r-- root:root 'Port 22\nPermitRootLogin no\nUsePAM yes\n'
a line with a match, from bytes that are not UTF-8:
  /srv/f: -rw-r--r-- root:root '# Troms\xf8\nPermitRootLogin no\n'
a line with a match, from the line: {}
a line with a match, from the line as a comment:
  /srv/f: -rw-r--r-- root:root '#PermitRootLogin no\nUsePAM yes\nPermitRootLogin no\n'
a line with a match, from two other values:
  /srv/f: -rw-r--r-- root:root 'PermitRootLogin yes\nPermitRootLogin no\n'
a line, from a longer line:
  /srv/f: -rw-r--r-- root:root 'PermitRootLogin none\nPermitRootLogin no\n'
a line, from an empty file:
  /srv/f: -rw-r--r-- root:root 'PermitRootLogin no\n'
a line, from another value:
  /srv/f: -rw-r--r-- root:root 'Port 22\nPermitRootLogin yes\nUsePAM yes\nPermitRootLogin no\n'
a line, from no file: {}
a line, from no last line break:
  /srv/f: -rw-r--r-- root:root 'Port 22\nPermitRootLogin no\n'
a line, from the line: {}
a line, from the line as a comment:
  /srv/f: -rw-r--r-- root:root '#PermitRootLogin no\nUsePAM yes\nPermitRootLogin no\n'
a line, from the line twice: {}
a match for the comment too, from the line: {}
a match for the comment too, from the line as a comment:
  /srv/f: -rw-r--r-- root:root 'PermitRootLogin no\nUsePAM yes\n'
a match that does not fit the line, from an empty file:
  /srv/f: -rw-r--r-- root:root 'PermitRootLogin no\n'
a match that does not fit the line, from another value:
  /srv/f: -rw-r--r-- root:root 'Port 22\nPermitRootLogin no\nUsePAM yes\n'
a match that does not fit the line, from the line: {}
an absent line, from a longer line: {}
an absent line, from no file: {}
an absent line, from the line:
  /srv/f: -rw-r--r-- root:root 'Port 22\nUsePAM yes\n'
an absent line, from the line as a comment: {}
an absent line, from the line twice:
  /srv/f: -rw-r--r-- root:root 'Port 22\n'
an absent match, from a private file of another account:
  /srv/f: -rw------- ada:ada ''
an absent match, from another value:
  /srv/f: -rw-r--r-- root:root 'Port 22\nUsePAM yes\n'
an absent match, from the line as a comment: {}
an absent match, from the line twice:
  /srv/f: -rw-r--r-- root:root 'Port 22\n'
an invalid line, from the line: {}
