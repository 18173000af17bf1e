# yaml-language-server: $schema=whetstone.schema.json
# "whetstone test" runs these suites. Every flag of a run has a key, and paths are relative to this file.
suites:
  triage:
    prompts: [triage.yaml]
    data: tickets.csv
    scorers: [exact]
    failOn: ["below:0.8"]
