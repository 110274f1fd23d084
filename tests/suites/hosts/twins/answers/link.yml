absent, from a dangling link:
  /srv/l: gone
absent, from a file:
  /srv/l: gone
absent, from a link to another folder:
  /srv/l: gone
absent, from nothing: {}
absolute, from a dangling link:
  /srv/l: lrwxrwxrwx root:root -> /srv/new
absolute, from a file: {}
absolute, from a folder with content: {}
absolute, from a link to another folder:
  /srv/l: lrwxrwxrwx root:root -> /srv/new
absolute, from a relative link:
  /srv/l: lrwxrwxrwx root:root -> /srv/new
absolute, from nothing:
  /srv/l: lrwxrwxrwx root:root -> /srv/new
absolute, from the link: {}
relative, from a relative link: {}
relative, from nothing:
  /srv/l: lrwxrwxrwx root:root -> new
relative, from the link:
  /srv/l: lrwxrwxrwx root:root -> new
to what is missing by mistake, from nothing: {}
to what is missing by mistake, from the link: {}
to what is missing, from a dangling link: {}
to what is missing, from a file:
  /srv/l: lrwxrwxrwx root:root -> missing
to what is missing, from nothing:
  /srv/l: lrwxrwxrwx root:root -> missing
to what is missing, from the link:
  /srv/l: lrwxrwxrwx root:root -> missing
