# The web server of docs/resources.md. playbook.yml is the same for Ansible.
variables:
  Port: 443
resources:
  - name: nginx
    type: Builtin/Package
    properties: { Name: nginx }
  - name: shop
    type: Builtin/User
    properties: { Name: shop, System: true, Shell: /usr/sbin/nologin, CreateHome: false }
  - name: Pages
    type: Builtin/Directory
    properties: { Path: /srv/shop, Source: files/shop, Purge: true, Owner: shop, Mode: '0755', FileMode: '0644' }
  - name: Key
    type: Builtin/File
    notify: Builtin/Service/nginx
    properties: { Path: /etc/nginx/shop.key, Content: $(secret 'SHOP_TLS_KEY'), Mode: '0600' }
  - name: Certificate
    type: Builtin/File
    notify: Builtin/Service/nginx
    properties: { Path: /etc/nginx/shop.crt, Source: files/shop.crt }
  - name: Site
    type: Builtin/File
    notify: Builtin/Service/nginx
    properties:
      Path: /etc/nginx/nginx.conf
      Content: $(template 'files/nginx.conf.j2')
      Validate: nginx -t -c %s
  - name: nginx
    type: Builtin/Service
    properties: { Name: nginx, State: Running, Enabled: true, OnNotify: Reload }
  - name: Healthy
    type: Builtin/Http
    dependsOn: Builtin/Service/nginx
    retries: 5
    retryDelaySeconds: 1
    properties: { Url: 'https://127.0.0.1:$Port/', Contains: Welcome, SkipCertificateCheck: true }
