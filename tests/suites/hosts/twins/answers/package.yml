a name that ends in a plus, from nothing:
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-c++: -rw-r--r-- root:root crc e6232770
  package demo-c++: 1.0-1 install ok installed
a name that would fit as a pattern, from nothing: {}
a range of versions, from nothing:
  /etc/demo-tool.conf: -rw-r--r-- root:root crc 7d2bba1a
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc e6232770
  package demo-tool: 1.0-1 install ok installed
a range of versions, from the new version:
  /etc/demo-tool.conf: -rw-r--r-- root:root crc 7d2bba1a
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc e6232770
  package demo-tool: 1.0-1 install ok installed
a range of versions, from the old version: {}
a rival, from nothing:
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-rival: -rw-r--r-- root:root crc e6232770
  package demo-rival: 1.0-1 install ok installed
a rival, from the new version:
  /usr/share/demo/demo-rival: -rw-r--r-- root:root crc e6232770
  /usr/share/demo/demo-tool: gone
  package demo-rival: 1.0-1 install ok installed
  package demo-tool: 2.0-1 deinstall ok config-files
a version with an epoch, from nothing:
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-lib: -rw-r--r-- root:root crc 77b7f045
  package demo-lib: 1:1.0-1 install ok installed
a virtual name, from a provider: {}
a virtual name, from nothing:
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-provider: -rw-r--r-- root:root crc e6232770
  package demo-provider: 1.0-1 install ok installed
absent though another needs it, from a package with a dependency:
  /usr/share/demo: gone
  /usr/share/demo/demo-app: gone
  /usr/share/demo/demo-lib: gone
  automatic demo-lib: gone
  package demo-app: gone
  package demo-lib: gone
absent with what needs it, from a package with a dependency:
  /usr/share/demo: gone
  /usr/share/demo/demo-app: gone
  /usr/share/demo/demo-lib: gone
  automatic demo-lib: gone
  package demo-app: gone
  package demo-lib: gone
absent, from a held package: {}
absent, from a package with a dependency:
  /usr/share/demo/demo-app: gone
  package demo-app: gone
absent, from nothing: {}
absent, from only its settings: {}
absent, from the new version:
  /usr/share/demo: gone
  /usr/share/demo/demo-tool: gone
  package demo-tool: 2.0-1 deinstall ok config-files
an unknown version, from the old version: {}
one that recommends another, from nothing:
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-lib: -rw-r--r-- root:root crc 77b7f045
  /usr/share/demo/demo-suite: -rw-r--r-- root:root crc e6232770
  automatic demo-lib: yes
  package demo-lib: 1:1.0-1 install ok installed
  package demo-suite: 1.0-1 install ok installed
one, from a held package: {}
one, from nothing:
  /etc/demo-tool.conf: -rw-r--r-- root:root crc fbbfc8b4
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc 60b755de
  package demo-tool: 2.0-1 install ok installed
one, from only its settings:
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc 60b755de
  package demo-tool: 2.0-1 install ok installed
one, from the old version: {}
several with an unknown one, from nothing: {}
several, from a package with a dependency:
  /etc/demo-tool.conf: -rw-r--r-- root:root crc fbbfc8b4
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc 60b755de
  package demo-tool: 2.0-1 install ok installed
several, from nothing:
  /etc/demo-tool.conf: -rw-r--r-- root:root crc fbbfc8b4
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-app: -rw-r--r-- root:root crc e6232770
  /usr/share/demo/demo-lib: -rw-r--r-- root:root crc 77b7f045
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc 60b755de
  package demo-app: 1.0-1 install ok installed
  package demo-lib: 1:1.0-1 install ok installed
  package demo-tool: 2.0-1 install ok installed
several, from the old version:
  /usr/share/demo/demo-app: -rw-r--r-- root:root crc e6232770
  /usr/share/demo/demo-lib: -rw-r--r-- root:root crc 77b7f045
  automatic demo-lib: yes
  package demo-app: 1.0-1 install ok installed
  package demo-lib: 1:1.0-1 install ok installed
the new version, from a held package: {}
the new version, from the old version:
  /etc/demo-tool.conf: -rw-r--r-- root:root crc fbbfc8b4
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc 60b755de
  package demo-tool: 2.0-1 install ok installed
the new version, from the old version with changed settings:
  /etc/demo-tool.conf.dpkg-dist: -rw-r--r-- root:root crc fbbfc8b4
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc 60b755de
  package demo-tool: 2.0-1 install ok installed
the old version, from nothing:
  /etc/demo-tool.conf: -rw-r--r-- root:root crc 7d2bba1a
  /usr/share/demo: drwxr-xr-x root:root
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc e6232770
  package demo-tool: 1.0-1 install ok installed
the old version, from the new version:
  /etc/demo-tool.conf: -rw-r--r-- root:root crc 7d2bba1a
  /usr/share/demo/demo-tool: -rw-r--r-- root:root crc e6232770
  package demo-tool: 1.0-1 install ok installed
the old version, from the old version: {}
