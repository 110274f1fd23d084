- hosts: all
  remote_user: deploy
  become: true
  gather_facts: false
  vars: { Port: 443 }
  tasks:
    - apt: { name: nginx }
    - user: { name: shop, system: true, shell: /usr/sbin/nologin, create_home: false }
    - copy: { src: files/shop/, dest: /srv/shop, owner: shop, directory_mode: '0755', mode: '0644' }
    - copy: { content: "{{ lookup('env', 'SHOP_TLS_KEY') }}", dest: /etc/nginx/shop.key, mode: '0600' }
      notify: Reload
    - copy: { src: files/shop.crt, dest: /etc/nginx/shop.crt }
      notify: Reload
    - template: { src: files/nginx.conf.j2, dest: /etc/nginx/nginx.conf, validate: nginx -t -c %s }
      notify: Reload
    - systemd_service: { name: nginx, state: started, enabled: true }
    - uri: { url: 'https://127.0.0.1:{{ Port }}/', validate_certs: false, return_content: true }
      register: answer
      failed_when: "'Welcome' not in answer.content"
  handlers:
    - name: Reload
      systemd_service: { name: nginx, state: reloaded }
