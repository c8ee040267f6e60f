#include "site/assets.h"

// The Makefile defines the path of Prism, and rebuilds this file when an embedded file changes.
asm(R"(
  .pushsection .rodata
profpipe_style:
  .incbin "lib/site/assets/style.css"
  .byte 0
profpipe_script:
  .irp part, catalog, loading, view, numbers, widgets, names, frame, advice, remarks, search, query, index, source, flame, explorer, profiles, changes, difference, matches, variants, memory, main
  .incbin "lib/site/assets/\part\().js"
  .endr
  .byte 0
profpipe_highlighter:
  .ascii "/* Prism, Copyright (c) 2012 Lea Verou, MIT licence: https://prismjs.com */\n"
  .ascii "window.Prism = {manual: true};\n"
  .irp part, core, clike, c, cpp, rust
  .incbin ")" PROFPIPE_PRISM R"(/components/prism-\part\().min.js"
  .ascii ";\n"
  .endr
  .byte 0
  .popsection
)");

extern "C" __attribute__((visibility("hidden"))) const char profpipe_style[], profpipe_script[],
    profpipe_highlighter[];

namespace profpipe::site {

Assets assets() { return {profpipe_style, profpipe_script, profpipe_highlighter}; }

}  // namespace profpipe::site
