schema: 1
title: An upstream uses the agreed port
for_each: upstream
side: caller
confirmed_when: upstream.bind_port == 9001 and upstream.is_local
finding: "{{ instance.name }} calls {{ upstream.service.name }} ({{ upstream.service.protocol.value }}) on {{ upstream.bind_port }}."
tests:
  - {name: web calls api, expect: confirmed, says: [web calls api (http) on 9001]}
