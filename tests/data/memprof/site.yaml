---
# One site, of which nine tenths are cold.
HeapProfileRecords:
  - GUID: _Z4makev
    AllocSites:
      - Callstack:
          - { Function: _Z4makev, LineOffset: 1, Column: 5, IsInlineFrame: false }
          - { Function: _Z4loadv, LineOffset: 2, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 900, TotalLifetime: 300000, TotalLifetimeAccessDensity: 0 }
      - Callstack:
          - { Function: _Z4makev, LineOffset: 1, Column: 5, IsInlineFrame: false }
          - { Function: _Z5servev, LineOffset: 4, Column: 7, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 100, TotalLifetime: 10, TotalLifetimeAccessDensity: 900 }
...
