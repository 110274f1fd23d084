a system group, from nothing:
  group web: 'x:997:'
  gshadow web: '!::'
a system group, from the group: {}
absent, from a group with members:
  group web: gone
  gshadow web: gone
absent, from a primary group: {}
absent, from nothing: {}
absent, from the group:
  group web: gone
  gshadow web: gone
present, from a group with members: {}
present, from nothing:
  group web: 'x:1000:'
  gshadow web: '!::'
present, from the group: {}
with a number, from a group with members:
  group web: x:2000:daemon,www-data
with a number, from a primary group:
  group web: 'x:2000:'
  passwd ada: x:1000:2000::/home/ada:/bin/sh
with a number, from another number:
  group web: 'x:2000:'
with a number, from its number taken: {}
with a number, from nothing:
  group web: 'x:2000:'
  gshadow web: '!::'
with a number, from the group: {}
