command: [node, server.js]
env: {DATA: "{dir}"}
allow-writes: true
scenarios:
  one-voucher-twice:
    setup:
      - {tool: open_account, as: account}
    together:
      - {tool: redeem, arguments: {account: "{account.id}", code: WINTER-7Q4X}}
      - {tool: redeem, arguments: {account: "{account.id}", code: WINTER-7Q4X}}
    then:
      - {tool: list_accounts}
invariants:
  no-negative-balance: {read: list_accounts, holds: 'all(.accounts[]; .balance >= 0)'}
