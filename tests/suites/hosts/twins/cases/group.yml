type: Builtin/Group
prepare: cp -a /etc /opt/etc
reset: cd /opt/etc; cp -a passwd shadow group gshadow subuid subgid /etc

starts:
  nothing: ''
  the group: groupadd --gid 2000 web
  another number: groupadd --gid 2001 web
  a group with members: groupadd --gid 2001 --users www-data,daemon web
  a primary group: groupadd --gid 2001 web; useradd --gid web ada
  its number taken: groupadd --gid 2000 other

cases:
  present:
    ours: { Name: web }
    ansible: { group: { name: web } }
    from: [nothing, the group, a group with members]
  with a number:
    ours: { Name: web, Gid: 2000 }
    ansible: { group: { name: web, gid: 2000 } }
    from: [nothing, the group, another number, a group with members, a primary group]
    fails_from: [its number taken]
  a system group:
    ours: { Name: web, System: true }
    ansible: { group: { name: web, system: true } }
    from: [nothing, the group]
  absent:
    ours: { Name: web, Ensure: Absent }
    ansible: { group: { name: web, state: absent } }
    from: [nothing, the group, a group with members]
    fails_from: [a primary group]
