# Every part of the format, out of order, with the largest numbers.
Contexts:
  - Guid: 1
    TotalRootEntryCount: 12
    Counters: [10]
    Unhandled:
      - { Guid: 9, Counters: [2, 1] }
      - { Guid: 8, Counters: [3] }
    Callsites:
      - []
      - - Guid: 0xffffffffffffffff
          Counters: [4]
        - Guid: 20
          Counters: [6, 1, 2]
          Callsites:
            - - { Guid: 20, Counters: [1, 0, 0] }
FlatProfiles:
  - { Guid: 60, Counters: [18446744073709551615, 9007199254740993] }
  - { Guid: 20, Counters: [0, 0, 0] }
