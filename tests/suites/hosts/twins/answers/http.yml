a closed port, from no page: {}
a status, from a healthy page: {}
a status, from no page: {}
a text, from a healthy page: {}
a text, from a sick page: {}
a text, from no page: {}
any page, from a healthy page: {}
any page, from a redirect: {}
any page, from a sick page: {}
any page, from no page: {}
