id: team-read-only
schema: 1
title: A service refuses writes
explanation: The service was started in read-only mode, which is meant for migrations.
causes: [team-left-read-only]
by_hand: [Ask whether a migration is running.]
references: ["https://wiki.example.com/read-only"]
submission: false
patterns:
  - 'write refused: (?P<service>[\w-]+) is read-only'
rules:
  - pattern: ledger frozen
    near: [orders]
    unless: [rehearsal]
    paste_has: [migration]
    paste_lacks: [thawed]
    sets: {store: ledger}
    asked_only: true
    vague: true
response_flags: [RO]
phrases: [writes are paused while the ledger moves]
unless: [dry run]
captures: ['^(?P<writer>\w+):']
wins_over: [no-route]
quotes: [no-healthy-upstream]
depth: 70
tests:
  matches:
    - text: "orders: write refused: api is read-only"
      values: {service: api, writer: orders}
    - text: "orders: ledger frozen for the migration"
      values: {store: ledger}
    - writes are paused while the ledger moves
  ignores:
    - "dry run: write refused: api is read-only"
    - "orders: ledger frozen for the migration rehearsal"
    - "orders: ledger frozen"
