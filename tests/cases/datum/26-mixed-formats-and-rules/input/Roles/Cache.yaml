variables:
  Tools: [redis-cli, curl]
  Packages:
    - {Name: nginx, Version: 1}
    - {Name: redis, Version: 7, Options: {Memory: 2}}
