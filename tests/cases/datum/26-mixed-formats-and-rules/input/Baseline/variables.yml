Label: none
Path: [/usr/bin, /bin]
Frozen: {Args: [a, b], Other: 1}
Log: {Level: info, Keep: 7, Sinks: {Syslog: true}}
Tools: [vim, wget, jq]
Packages:
  - {Name: nginx, Version: 2, Source: apt}
  - {Name: telnet, Version: 3}
  - {Name: redis, Version: '7', Options: {Memory: 1, Persist: false}}
