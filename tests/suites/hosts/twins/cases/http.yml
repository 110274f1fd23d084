type: Builtin/Http
prepare: |
  systemd-run python3 -m http.server --bind 127.0.0.1 --directory /srv 8080
  until curl --silent http://127.0.0.1:8080; do sleep 0.1; done
reset: find /srv -mindepth 1 -delete; cd /srv

starts:
  no page: ''
  a healthy page: echo 'all is well' >health
  a redirect: mkdir health
  a sick page: echo 'out of memory' >health

cases:
  any page:
    ours: { Url: 'http://localhost:8080/health' }
    ansible: { uri: { url: 'http://localhost:8080/health' } }
    from: [a healthy page, a sick page, a redirect]
    fails_from: [no page]
  a status:
    ours: { Url: 'http://localhost:8080/health', Status: 404 }
    ansible: { uri: { url: 'http://localhost:8080/health', status_code: 404 } }
    from: [no page]
    fails_from: [a healthy page]
  a text:
    ours: { Url: 'http://localhost:8080/health', Contains: is well }
    ansible:
      uri: { url: 'http://localhost:8080/health', return_content: true }
      failed_when: "result is failed or 'is well' not in result.content"
    from: [a healthy page]
    fails_from: [a sick page, no page]
  a closed port:
    ours: { Url: 'http://localhost:8081/' }
    ansible: { uri: { url: 'http://localhost:8081/' } }
    fails_from: [no page]

exceptions:
  # A redirect is the answer. It may lead to a healthy sign-in page of a sick site.
  any page, from a redirect: { error: '301' }
