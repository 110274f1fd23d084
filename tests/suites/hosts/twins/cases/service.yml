type: Builtin/Service
prepare: sh -e /opt/tests/make-units.sh
reset: |
  systemctl stop 'demo*'
  systemctl reset-failed
  find /etc/systemd/system /run/systemd/system /srv -name 'demo*' -delete
  systemctl daemon-reload

starts:
  stopped and disabled: ''
  running and disabled: systemctl start demo
  stopped and enabled: systemctl enable demo
  running and enabled: systemctl enable --now demo
  enabled until the next boot: systemctl enable --runtime demo
  failed: systemctl start demo; systemctl kill --signal KILL demo; until systemctl is-failed demo; do sleep 0.05; done
  masked: systemctl mask demo

cases:
  running:
    ours: { Name: demo, State: Running }
    ansible: { systemd_service: { name: demo, state: started } }
    from: [stopped and disabled, stopped and enabled, running and disabled, failed]
    fails_from: [masked]
  stopped:
    ours: { Name: demo.service, State: Stopped }
    ansible: { systemd_service: { name: demo.service, state: stopped } }
    from: [stopped and disabled, running and enabled, failed, masked]
  enabled:
    ours: { Name: demo, Enabled: true }
    ansible: { systemd_service: { name: demo, enabled: true } }
    from: [stopped and disabled, running and disabled, stopped and enabled, enabled until the next boot]
    fails_from: [masked]
  disabled:
    ours: { Name: demo, Enabled: false }
    ansible: { systemd_service: { name: demo, enabled: false } }
    from: [stopped and disabled, running and enabled, masked]
  running and enabled:
    ours: { Name: demo, State: Running, Enabled: true }
    ansible: { systemd_service: { name: demo, state: started, enabled: true } }
    from: [stopped and disabled, running and enabled]
  stopped and disabled:
    ours: { Name: demo, State: Stopped, Enabled: false }
    ansible: { systemd_service: { name: demo, state: stopped, enabled: false } }
    from: [running and enabled]
  a timer:
    ours: { Name: demo.timer, State: Running, Enabled: true }
    ansible: { systemd_service: { name: demo.timer, state: started, enabled: true } }
    from: [stopped and disabled]
  a unit that cannot be enabled:
    ours: { Name: demo-static, State: Running, Enabled: true }
    ansible: { systemd_service: { name: demo-static, state: started, enabled: true } }
    from: [stopped and disabled]
  an unknown unit:
    ours: { Name: unknown, State: Running }
    ansible: { systemd_service: { name: unknown, state: started } }
    fails_from: [stopped and disabled]

exceptions:
  # It would not start at boot, which is what Enabled asks for.
  a unit that cannot be enabled, from stopped and disabled: { error: '[Install]' }
