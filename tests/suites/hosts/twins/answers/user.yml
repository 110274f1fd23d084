a home, from a plain account:
  /srv/ada: drwxr-xr-x ada:ada
  /srv/ada/.bash_logout: -rw-r--r-- ada:ada as /etc/skel/.bash_logout
  /srv/ada/.bashrc: -rw-r--r-- ada:ada as /etc/skel/.bashrc
  /srv/ada/.profile: -rw-r--r-- ada:ada as /etc/skel/.profile
  passwd ada: x:1000:1000::/srv/ada:/bin/sh
a home, from nothing:
  /srv/ada: drwxr-xr-x ada:ada
  /srv/ada/.bash_logout: -rw-r--r-- ada:ada as /etc/skel/.bash_logout
  /srv/ada/.bashrc: -rw-r--r-- ada:ada as /etc/skel/.bashrc
  /srv/ada/.profile: -rw-r--r-- ada:ada as /etc/skel/.profile
  group ada: 'x:1000:'
  gshadow ada: '!::'
  passwd ada: x:1000:1000::/srv/ada:/bin/sh
  shadow ada: '!:DAY:0:99999:7:::'
  subgid ada: 100000:65536
  subuid ada: 100000:65536
a password, from a full account:
  shadow ada: '$6$salt$hash:DAY:0:99999:7:::'
a password, from a plain account:
  shadow ada: '$6$salt$hash:DAY:0:99999:7:::'
a password, from nothing:
  /home/ada: drwxr-xr-x ada:ada
  /home/ada/.bash_logout: -rw-r--r-- ada:ada as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:ada as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:ada as /etc/skel/.profile
  group ada: 'x:1000:'
  gshadow ada: '!::'
  passwd ada: x:1000:1000::/home/ada:/bin/sh
  shadow ada: '$6$salt$hash:DAY:0:99999:7:::'
  subgid ada: 100000:65536
  subuid ada: 100000:65536
a primary group by number, from a full account: {}
a primary group by number, from a plain account:
  /home/ada: drwxr-xr-x ada:users
  /home/ada/.bash_logout: -rw-r--r-- ada:users as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:users as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:users as /etc/skel/.profile
  passwd ada: x:1000:100::/home/ada:/bin/sh
a primary group by number, from nothing:
  /home/ada: drwxr-xr-x ada:users
  /home/ada/.bash_logout: -rw-r--r-- ada:users as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:users as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:users as /etc/skel/.profile
  passwd ada: x:1000:100::/home/ada:/bin/sh
  shadow ada: '!:DAY:0:99999:7:::'
  subgid ada: 100000:65536
  subuid ada: 100000:65536
a system account, from a plain account:
  passwd ada: x:1000:1000::/home/ada:/usr/sbin/nologin
a system account, from nothing:
  group ada: 'x:997:'
  gshadow ada: '!::'
  passwd ada: x:999:997::/home/ada:/usr/sbin/nologin
  shadow ada: '!:DAY::::::'
absent with its home, from a plain account:
  /home/ada: gone
  /home/ada/.bash_logout: gone
  /home/ada/.bashrc: gone
  /home/ada/.profile: gone
  group ada: gone
  gshadow ada: gone
  passwd ada: gone
  shadow ada: gone
  subgid ada: gone
  subuid ada: gone
absent, from a full account:
  /home/ada: drwxr-xr-x 2000:users
  /home/ada/.bash_logout: -rw-r--r-- 2000:users as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- 2000:users as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- 2000:users as /etc/skel/.profile
  group adm: 'x:4:'
  group sudo: 'x:27:'
  gshadow adm: '*::'
  gshadow sudo: '*::'
  passwd ada: gone
  shadow ada: gone
  subgid ada: gone
  subuid ada: gone
absent, from a plain account:
  /home/ada: drwxr-xr-x 1000:1000
  /home/ada/.bash_logout: -rw-r--r-- 1000:1000 as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- 1000:1000 as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- 1000:1000 as /etc/skel/.profile
  group ada: gone
  gshadow ada: gone
  passwd ada: gone
  shadow ada: gone
  subgid ada: gone
  subuid ada: gone
absent, from nothing: {}
an unknown group, from a plain account: {}
an unknown group, from nothing: {}
everything, from a full account: {}
everything, from a plain account:
  /home/ada: drwxr-xr-x ada:users
  /home/ada/.bash_logout: -rw-r--r-- ada:users as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:users as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:users as /etc/skel/.profile
  group adm: x:4:ada
  group sudo: x:27:ada
  gshadow adm: '*::ada'
  gshadow sudo: '*::ada'
  passwd ada: x:2000:100:Ada L:/home/ada:/bin/bash
everything, from its number taken: {}
everything, from nothing:
  /home/ada: drwxr-xr-x ada:users
  /home/ada/.bash_logout: -rw-r--r-- ada:users as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:users as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:users as /etc/skel/.profile
  group adm: x:4:ada
  group sudo: x:27:ada
  gshadow adm: '*::ada'
  gshadow sudo: '*::ada'
  passwd ada: x:2000:100:Ada L:/home/ada:/bin/bash
  shadow ada: '!:DAY:0:99999:7:::'
  subgid ada: 100000:65536
  subuid ada: 100000:65536
further groups, from a full account: {}
further groups, from an account in other groups:
  group sudo: x:27:ada
  gshadow sudo: '*::ada'
further groups, from nothing:
  /home/ada: drwxr-xr-x ada:ada
  /home/ada/.bash_logout: -rw-r--r-- ada:ada as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:ada as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:ada as /etc/skel/.profile
  group ada: 'x:1000:'
  group adm: x:4:ada
  group sudo: x:27:ada
  gshadow ada: '!::'
  gshadow adm: '*::ada'
  gshadow sudo: '*::ada'
  passwd ada: x:1000:1000::/home/ada:/bin/sh
  shadow ada: '!:DAY:0:99999:7:::'
  subgid ada: 100000:65536
  subuid ada: 100000:65536
no further groups, from a full account:
  group adm: 'x:4:'
  group sudo: 'x:27:'
  gshadow adm: '*::'
  gshadow sudo: '*::'
no further groups, from a plain account: {}
no further groups, from nothing:
  /home/ada: drwxr-xr-x ada:ada
  /home/ada/.bash_logout: -rw-r--r-- ada:ada as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:ada as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:ada as /etc/skel/.profile
  group ada: 'x:1000:'
  gshadow ada: '!::'
  passwd ada: x:1000:1000::/home/ada:/bin/sh
  shadow ada: '!:DAY:0:99999:7:::'
  subgid ada: 100000:65536
  subuid ada: 100000:65536
only these groups, from a full account: {}
only these groups, from an account in other groups:
  group staff: 'x:50:'
  group sudo: x:27:ada
  gshadow staff: '*::'
  gshadow sudo: '*::ada'
present, from a full account: {}
present, from a group of its name:
  /home/ada: drwxr-xr-x ada:users
  /home/ada/.bash_logout: -rw-r--r-- ada:users as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:users as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:users as /etc/skel/.profile
  passwd ada: x:1000:100::/home/ada:/bin/sh
  shadow ada: '!:DAY:0:99999:7:::'
  subgid ada: 100000:65536
  subuid ada: 100000:65536
present, from a plain account: {}
present, from nothing:
  /home/ada: drwxr-xr-x ada:ada
  /home/ada/.bash_logout: -rw-r--r-- ada:ada as /etc/skel/.bash_logout
  /home/ada/.bashrc: -rw-r--r-- ada:ada as /etc/skel/.bashrc
  /home/ada/.profile: -rw-r--r-- ada:ada as /etc/skel/.profile
  group ada: 'x:1000:'
  gshadow ada: '!::'
  passwd ada: x:1000:1000::/home/ada:/bin/sh
  shadow ada: '!:DAY:0:99999:7:::'
  subgid ada: 100000:65536
  subuid ada: 100000:65536
