# Who may approve, and how. Nobody is enrolled here: craik init enrols you, keeps these settings, and signs them.
approvers: {}
quorum:
  skills: 1
  rollback: 1
  learnings: 1
  policy: 1
runner: static
provisionalLearnings: false
