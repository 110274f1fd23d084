# Installs units as a package would. demo.service writes each start and reload to /srv/demo.log.
cd /lib/systemd/system

cat >demo.service <<'UNIT'
[Unit]
StartLimitIntervalSec=0

[Service]
Environment=WORD=first
ExecStartPre=sh -c 'echo "started $WORD" >>/srv/demo.log'
ExecStart=sleep infinity
ExecReload=sh -c 'echo "reloaded $WORD" >>/srv/demo.log'

[Install]
WantedBy=multi-user.target
UNIT

cat >demo.timer <<'UNIT'
[Timer]
OnActiveSec=1year

[Install]
WantedBy=timers.target
UNIT

cat >demo-static.service <<'UNIT'
[Service]
ExecStart=sleep infinity
UNIT

systemctl daemon-reload
