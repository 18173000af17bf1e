template: |
  You work for an online shop's support desk. Decide which team should handle the customer's message.
  The teams are billing, shipping, returns, account, technical and sales. Answer with the team's name only.

  Message: {{text}}
settings:
  temperature: 0
