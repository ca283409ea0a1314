schema: 1
title: A task has no working Vault token
explanation: >-
  Nomad could not get or renew the task's Vault token, or Vault refused it. The role or the auth method may be missing,
  the token's policies may not cover the secret, or Vault may be sealed or out of reach.
depth: 53
wins_over: [task-start-failed, task-restarting, nomad-acl-denied, consul-acl-denied]
patterns:
  - '(failed|unable) to (derive|renew|recover|write) vault token'
  - 'vault: (server )?(failed to derive|error deriving|renewal of token failed)|vault token creation failed'
  - 'vault used in the job but missing vault token|vault (\S+ )?not enabled (and|but) (vault policies requested|used in the job)'
  - 'no client configuration found for vault cluster'
rules:
  - pattern: '\bvault\.(read|write|list|pki|token)\b'
    near: ['code: (40[03]|503)|permission denied|missing client token|invalid token|vault is sealed']
captures:
  - '(?P<dependency>vault\.(?:read|write|list|pki)\([^)]*\))'
  - 'role "(?P<role>[^"]+)" could not be found'
  - '\btask(?:=| ")(?P<task>[\w.-]+)'
phrases:
  - failed to derive vault token
  - failed to renew vault token
by_hand:
  - "See whether Vault is unsealed: vault status"
  - "Read the role that the task logs in with: vault read auth/<auth path>/role/<role>"
tests:
  matches:
    - text: 'Vault: failed to derive vault token: failed to login with JWT: Code: 400. Errors: * role "cart" could not be found'
      values: {role: cart}
    - text: "Template failed: vault.read(kv/data/cart): Error making API request. Code: 403. Errors: * permission denied"
      values: {dependency: vault.read(kv/data/cart)}
    - 'client.vault: error deriving token: error="failed to unwrap the token"'
    - 'Vault "default" not enabled but used in the job'
  ignores:
    - "Vault: new Vault token acquired"
    - "Error reading secret/cart: Error making API request. Code: 403. Errors: * permission denied"
