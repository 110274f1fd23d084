a timer, from stopped and disabled:
  /etc/systemd/system/timers.target.wants/demo.timer: lrwxrwxrwx root:root -> /lib/systemd/system/demo.timer
  unit demo.timer: active enabled
a unit that cannot be enabled, from stopped and disabled:
  unit demo-static.service: active static
an unknown unit, from stopped and disabled: {}
disabled, from masked: {}
disabled, from running and enabled:
  /etc/systemd/system/multi-user.target.wants/demo.service: gone
  unit demo.service: active disabled
disabled, from stopped and disabled: {}
enabled, from enabled until the next boot:
  /etc/systemd/system/multi-user.target.wants/demo.service: lrwxrwxrwx root:root -> /lib/systemd/system/demo.service
  unit demo.service: inactive enabled
enabled, from masked: {}
enabled, from running and disabled:
  /etc/systemd/system/multi-user.target.wants/demo.service: lrwxrwxrwx root:root -> /lib/systemd/system/demo.service
  unit demo.service: active enabled
enabled, from stopped and disabled:
  /etc/systemd/system/multi-user.target.wants/demo.service: lrwxrwxrwx root:root -> /lib/systemd/system/demo.service
  unit demo.service: inactive enabled
enabled, from stopped and enabled: {}
running and enabled, from running and enabled: {}
running and enabled, from stopped and disabled:
  /etc/systemd/system/multi-user.target.wants/demo.service: lrwxrwxrwx root:root -> /lib/systemd/system/demo.service
  /srv/demo.log: -rw-r--r-- root:root 'started first\n'
  unit demo.service: active enabled
running, from failed:
  /srv/demo.log: -rw-r--r-- root:root 'started first\nstarted first\n'
  unit demo.service: active disabled
running, from masked: {}
running, from running and disabled: {}
running, from stopped and disabled:
  /srv/demo.log: -rw-r--r-- root:root 'started first\n'
  unit demo.service: active disabled
running, from stopped and enabled:
  /srv/demo.log: -rw-r--r-- root:root 'started first\n'
  unit demo.service: active enabled
stopped and disabled, from running and enabled:
  /etc/systemd/system/multi-user.target.wants/demo.service: gone
  unit demo.service: inactive disabled
stopped, from failed: {}
stopped, from masked: {}
stopped, from running and enabled:
  unit demo.service: inactive enabled
stopped, from stopped and disabled: {}
